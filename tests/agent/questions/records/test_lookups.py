from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoline import Chat
from isoline.agent.compound import split
from isoline.agent.questions import read_question
from isoline.agent.suggestions import suggestions


def cases():
    plant = ""
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines():
        plant = line[1:] if line.startswith("@") else plant
        if " => " in line:
            yield plant, *line.split(" => ")


@pytest.mark.parametrize(("plant", "turns", "expected"), list(cases()))
def test_questions_about_records(understood, plant, turns, expected):
    found = understood(plant, turns)
    assert found.startswith(expected) if ": " in expected else found == expected


@pytest.mark.parametrize(
    ("turns", "kind"),
    [
        ("what's the trend of yield with Si?", "effect"),
        ("what happens to yield when Si drifts up", "effect"),
        ("Si drifted from 0.9 to 0.85, yield?", "change"),
        ("Last week we ran 0.9 Si and 0.75 Mg. What yield should we get?", "predict"),
        ("Heat 30001 came in at 0.9 Si and 0.75 Mg, what's the yield?", "predict"),
        ("top 3 inputs for yield", "rank"),
        ("what does Si mean", "about"),
        ("how many heats are near 0.9 Si?", "reliability"),
        ("yield at 0.9 Si // what's the spread?", "reliability"),
        ("how many heats failed // what matters most for yield?", "rank"),
    ],
)
def test_questions_for_the_model_stay_with_it(understood, turns, kind):
    assert understood("press", turns).split()[0] == kind


ASKS = [
    "average yield",
    "how many heats failed",
    "Ppk of yield",
    "list the heats",
    "is yield drifting",
    "top 3 heats by Si",
]
UNREADABLE = [
    *("on night shift", "for customer X", "excluding trials", "before the reline", "on the new die", "at weekends"),
    *("with high Mg", "after the shutdown", "by operator", "not in March", "for export orders", "in the summer"),
]


@given(st.sampled_from(ASKS), st.sampled_from(["", "in May", "with Si over 0.9"]), st.sampled_from(UNREADABLE))
def test_a_filter_that_cannot_be_read_is_never_dropped(plants, ask, known, unknown):
    assert read_question(plants["press"], f"{ask} {known}").query.kind == "records"
    assert read_question(plants["press"], f"{ask} {known} {unknown}").query is None


SPELLINGS = ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%Y/%m/%d"]


@given(st.dates(date(2001, 1, 1), date(2060, 1, 1)), st.integers(0, 900), *[st.sampled_from(SPELLINGS)] * 2)
def test_dates_are_read_in_any_spelling(plants, first, days, one, other):
    last = first + timedelta(days)
    among = read_question(plants["mill"], f"mean hardness from {first:{one}} to {last:{other}}").query.lookup.among
    assert (among.first_day, among.last_day) == (first, last)


WORDS = sorted({word for _, turns, _ in cases() for word in turns.split()})


@given(st.sampled_from(["press", "mill", "concrete"]), st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_any_jumble_of_words_gets_a_reading(understood, plant, words):
    assert understood(plant, " ".join(words))


def test_a_what_if_starts_from_the_heats_own_inputs(plants):
    model = plants["press"]
    recorded = model.point(model.records.x[list(model.ledger.labels).index(model.ledger.names.index("24817"))])
    assert read_question(model, "what if heat 24817 had 0.95 Si?").query.at == {**recorded, "Si": 0.95}


@pytest.mark.parametrize(
    ("question", "is_first"),
    [
        ("which of the last 50 heats had Si over 0.9?", True),
        ("mean yield of the last 50 heats with Si over 0.9", False),
    ],
)
def test_a_filter_comes_after_the_latest_heats_or_before(plants, question, is_first):
    assert read_question(plants["press"], question).query.lookup.among.latest_first == is_first


def test_they_are_the_heats_that_were_ranked(plants):
    model = plants["press"]
    ranking = read_question(model, "Which 3 heats had the highest Si?")
    entries = (-model.recorded("Si")).argsort()[:3]
    names = read_question(model, "what was their yield?", ranking).query.lookup.among.heats
    assert names == tuple(model.ledger.names[model.ledger.labels[entry]] for entry in entries)


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Which heats failed in March and why?", 2),
        ("what happened to 24817? Is yield drifting?", 2),
        ("average yield in May and what's the Ppk?", 2),
        ("which heats had Si over 1 and were below 330 MPa?", 1),
        ("Heat 24817 failed; what happened?", 1),
    ],
)
def test_compound_questions_are_split_between_requests(plants, question, count):
    assert len(split(plants["press"], question)) == count


@pytest.mark.parametrize("plant", ["press", "mill"])
def test_a_table_is_offered_a_question_about_its_records(plants, plant):
    chat = Chat(plants[plant])
    chat.ask(suggestions(chat.subject)[-1])
    assert chat.turns[0].steps[0].query.kind == "records"

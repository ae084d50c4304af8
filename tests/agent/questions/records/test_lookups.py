from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isoline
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


def test_in_january_the_year_is_that_of_the_records(plants, monkeypatch):
    monkeypatch.setattr("isoline.agent.questions.records.dates.today", lambda: date(2027, 1, 2))
    lookup = read_question(plants["press"], "Has yield shifted at any point during the year?").query.lookup
    assert (lookup.ask, lookup.among.first_day, lookup.among.last_day) == ("time", date(2026, 1, 1), date(2026, 12, 31))


@pytest.mark.parametrize(
    ("question", "kind", "outputs"),
    [
        ("why is the impact so poor on batch 612?", "records", ("Charpy energy",)),
        ("what's the impact of hold time?", "effect", ("Hardness", "Charpy energy")),
        ("how does hold time impact hardness?", "effect", ("Hardness",)),
        ("is hardness worse on nights than days?", "records", ("Hardness",)),
    ],
)
def test_a_word_with_two_senses_is_read_by_its_place(small_plant, question, kind, outputs):
    query = read_question(small_plant, question).query
    assert (query.kind, query.outputs) == (kind, outputs)


def test_a_word_with_two_senses_may_be_in_the_columns_own_name():
    table = pd.DataFrame({"Ni (wt%)": [n / 10 for n in range(12)], "Impact energy (J)": [20, 26, 31] * 4})
    model = isoline.fit(table, "Impact energy", estimator="cae-paper")
    assert read_question(model, "mean impact").query.lookup.statistic == "mean"
    assert read_question(model, "what is the impact of Ni?").query.kind == "effect"


def test_answers_use_the_tables_own_word(small_plant):
    text = Chat(small_plant).ask("how many had hardness over 250?").text
    assert "batches" in text
    assert "heat" not in text
    assert small_plant.card.record_noun == "batches"


@pytest.mark.parametrize(("header", "noun"), [("CoilID", "coil"), ("Schmelze", "heat"), ("<b>Acme</b> no", "record")])
def test_a_headers_own_text_never_becomes_the_word(small_plant, header, noun):
    assert replace(small_plant.ledger, label_name=header).noun == noun


def test_the_specification_can_be_asked_for(plants):
    assert "yield strength of at least 295 MPa" in Chat(plants["press"]).ask("What is the spec?").text
    assert "No specification" in Chat(plants["mill"]).ask("What is the spec?").text


def test_an_answer_names_the_remark_that_it_passed_over(plants):
    answer = Chat(plants["press"]).ask("Oh dear. Sales need a figure for a quote. What's the mean yield?")
    assert ", taking no account of 'Sales need a figure for a quote'." in answer.text


def test_a_limit_after_a_verb_of_making_is_on_an_input(small_plant):
    lookup = read_question(small_plant, "mean hardness and energy of batches processed below 60").query.lookup
    assert [condition.name for condition in lookup.among.where] == ["Hold time"]

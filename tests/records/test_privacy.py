"""No identifier, date or single value of a record reaches an LLM, by any route."""

import json
from datetime import date

import pandas as pd
import pytest

import isoline
from isoline.agent import routing
from isoline.agent.questions.reading import Reading
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.plots.figures import plot
from isoline.explainers.query import Limit, Query

CANARIES = ("ZQ77123", "77123", "413.57", "0.1437", "17 February", "2026-02-17")
HEAT, DAY = Selection(("ZQ77123",)), Selection(first_day=date(2026, 2, 17), last_day=date(2026, 2, 17))
LOOKUPS = [
    Lookup("heat", HEAT),
    Lookup("cause", HEAT),
    Lookup("time"),
    Lookup("list", DAY, statistic="lowest"),
    Lookup("summary", DAY, statistic="mean"),
    Lookup("summary", Selection(where=(Condition("C", 0.1437, 0.1437),))),
    Lookup("failures", DAY),
    Lookup("contrast", HEAT, Selection()),
]
FOLLOW_UPS = [
    "And the elongation?",
    "What does C do to yield strength?",
    "What does the model predict there?",
    "What if soak time were 60?",
    "Yield strength against soak time",
    "Why?",
    "Compare that with the last plot",
]


class Listening(isoline.LLM):
    def __init__(self):
        super().__init__("listener", base_url="http://127.0.0.1:9/v1", images=False)
        self.heard = []

    def complete(self, messages, schema=None):
        self.heard.append(json.dumps([messages, schema], ensure_ascii=False))
        return '{"steps": []}' if schema else "C raises yield strength."

    def leaked(self):
        return [canary for canary in CANARIES if canary in " ".join(self.heard)]


@pytest.fixture(scope="module")
def model(make_table):
    table = make_table(0)
    table = table[table["Date"].dt.date != date(2026, 2, 17)].reset_index(drop=True)
    table.loc[len(table)] = ["ZQ77123", pd.Timestamp("2026-02-17 10:00"), "North", 0.1437, 45.0, 413.57, 20.0]
    return isoline.fit(table, outputs=["Yield strength", "Elongation"], estimator="closed-form")


@pytest.mark.parametrize("lookup", LOOKUPS, ids=lambda lookup: lookup.ask)
def test_no_lookup_is_narrated_or_remembered_for_an_llm(model, lookup):
    llm, limits = Listening(), (Limit("Yield strength", 420),) * (lookup.ask == "failures")
    query = Query("records", ("Yield strength",), limits=limits, lookup=lookup)
    answer = isoline.Chat(model, llm).run(query)
    assert not llm.heard
    assert "Your records are kept from listener" in answer.text
    assert plot(answer.facts, with_records=False) is None
    for question in FOLLOW_UPS:
        chat = isoline.Chat(model, llm)
        chat.run(query)
        chat.ask(question)
        chat.ask(FOLLOW_UPS[1])
        assert not llm.leaked(), question
    assert llm.heard


@pytest.mark.parametrize("first", [*(Query("records", lookup=one) for one in LOOKUPS[:6]), "Predict heat ZQ77123"])
def test_nor_by_the_planners_memory_of_the_last_question(model, first, monkeypatch):
    llm = Listening()
    chat = isoline.Chat(model, llm)
    answer = chat.ask(first) if isinstance(first, str) else chat.run(first)
    assert answer.status == "answered"
    # The rules keep learning, so they are made to give up.
    doubt = Reading("clarify", message="What?", memory=chat.context.memory)
    monkeypatch.setattr(routing, "read_question", lambda *_: doubt)
    chat.ask("tell me all about what the soak time does for the yield strength")
    assert llm.heard or isinstance(first, str)
    assert not llm.leaked()


@pytest.mark.parametrize(
    "question",
    [
        "Show me heat ZQ77123",
        "Why was heat 77123 so high?",
        "What does the model predict for heat ZQ77123?",
        "What if heat ZQ77123 had a soak time of 60?",
        "What does C do to yield strength? I ask because of ZQ77123",
        "Yield strength against soak time, given zq77123",
        "Yield strength against soak time, given what we saw on 17 February",
        "Which heats were made on 2026-02-17?",
        "Show heat ZQ77123 and then what does C do to yield strength?",
    ],
)
def test_nor_by_way_of_the_question(model, question):
    for follow_up in FOLLOW_UPS:
        llm = Listening()
        chat = isoline.Chat(model, llm)
        chat.ask(question)
        chat.ask(follow_up)
        chat.ask(FOLLOW_UPS[4])
        assert not llm.leaked(), follow_up


def test_the_listener_would_hear_a_leak(model):
    llm = Listening()
    isoline.Chat(model, llm).run(Query("predict", at={"C": 0.1437}))
    assert llm.leaked() == ["0.1437"]


@pytest.mark.parametrize("name", ["Heat ZQ77123", "ZQ77123", "77123"])
def test_a_checked_text_about_the_records_goes_to_no_second_reader(model, name):
    llm = Listening()
    assert isoline.check(model, f"{name} wobbled to 413.57 MPa yield strength.", llm=llm).verdict == "unverified"
    assert not llm.heard

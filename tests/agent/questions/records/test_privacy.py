import json

import pytest

from isoline import LLM, Chat
from isoline.explainers.query import Query

CANARY = "H26-0431"


class Listener(LLM):
    def __init__(self):
        super().__init__("mock", "http://127.0.0.1:9/v1")
        self.heard = []

    def complete(self, messages, schema=None):
        self.heard.append(json.dumps([messages, schema], ensure_ascii=False))
        return '{"steps": []}' if schema else "Nothing to add."


@pytest.mark.parametrize(
    "turns",
    [
        f"why was coil {CANARY} soft? // what about its tensile? // and on night shift?",
        f"coil {CANARY} // what if we had coiled it at 600? // and at 620? // compare that with the last answer",
        f"{CANARY} // what if we had coiled it at 600? // hardness thoughts with carbon, then",
        f"Coil {CANARY} came in at 0.1 C, what's the hardness?",
        "Coil H27-0431 came in at 0.1 C, what's the hardness?",
        f"musings regarding {CANARY} hardness and carbon",
        "how many coils failed for customer Acme",
    ],
)
def test_nothing_about_the_records_goes_to_the_llm(plants, turns):
    chat = Chat(plants["mill"], llm := Listener())
    for turn in turns.split(" // "):
        chat.ask(turn)
    assert llm.heard == []


def test_a_later_question_for_the_model_carries_no_heat(plants):
    chat = Chat(plants["mill"], llm := Listener())
    for turn in (f"why was {CANARY} soft?", "hardness thoughts with carbon, then", "effect of C on hardness"):
        chat.ask(turn)
    assert llm.heard
    assert "0431" not in "".join(llm.heard)


def test_a_short_identifier_that_is_read_as_a_value_is_kept_back(small_plant):
    chat = Chat(small_plant, llm := Listener())
    answer = chat.ask("hardness for 612")
    assert answer.status == "answered"
    assert llm.heard == []
    chat.ask("hardness at 612 °C")
    assert "612" in "".join(llm.heard)


@pytest.mark.parametrize("question", [f"hardness like {CANARY}", "x " * 600 + CANARY], ids=["short", "long"])
def test_the_words_beside_a_typed_query_are_kept_back(plants, question):
    chat = Chat(plants["mill"], llm := Listener())
    chat.run(Query("rank", ("Hardness",)), question)
    assert llm.heard == []
    chat.run(Query("rank", ("Hardness",)), "what matters for hardness?")
    assert llm.heard


def test_an_older_what_if_on_a_heat_stays_private_when_compared(plants):
    model = plants["mill"]
    chat = Chat(model, llm := Listener())
    chat.ask(f"what if {CANARY} had been coiled at 600?")
    # A lookup that is refused clears the point, and leaves no answer to compare.
    chat.ask("show coil H26-9999")
    unrelated = dict(model.point(model.records.x[0]))
    chat.ask("hardness for " + ", ".join(f"{name} {value}" for name, value in unrelated.items()))
    assert not chat.context.memory.of_heat
    llm.heard.clear()
    assert chat.ask("compare that with the last answer").query.kind == "change"
    chat.ask("and the tensile strength?")
    assert llm.heard == []

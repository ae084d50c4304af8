import json

import pytest

from isoline import LLM, Chat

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

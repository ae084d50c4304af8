"""The size of the prompt for a point question, as a llama.cpp server counts it."""

import httpx2

import isoline
from benchmarks.speed.interfaces import MODELS, POINTS, TABLE
from benchmarks.speed.timing import against, heading, line


def prompts(address):
    heading("Tokens in the prompt for a point question", "Model", "One output", "Every output")
    with httpx2.Client(base_url=address, timeout=60, trust_env=False) as server:

        def tokens(model, question):
            text = server.post("/apply-template", json={"messages": isoline.Chat(model).prompt(question)}).json()[
                "prompt"
            ]
            assert "Data density" in text, question
            count = len(server.post("/tokenize", json={"content": text}).json()["tokens"])
            return against(f"{count:,}", count < 1500)

        for name, point in zip(MODELS, POINTS, strict=True):
            if name != TABLE:
                model, place = (
                    isoline.load(name),
                    " and ".join(f"{value} {element}" for element, value in point.items()),
                )
                line(
                    f"`{name}`", *(tokens(model, f"predict {what} at {place}") for what in (model.outputs[0].label, ""))
                )

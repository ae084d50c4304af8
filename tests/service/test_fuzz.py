"""Schemathesis against every route. For a longer run: ISOLINE_FUZZ_EXAMPLES=200 pytest -s tests/service/test_fuzz.py"""

import os
from collections import Counter
from contextlib import nullcontext

import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from isoline.service.app import create_app
from isoline.service.settings import Settings

EXAMPLES = int(os.environ.get("ISOLINE_FUZZ_EXAMPLES", "4"))
FREE_TEXT = ("question", "text")
QUESTIONS = ["what does Si do?", "why?", "yield at 1 Mn", "which inputs matter most?", "yield >= 300"]


def grounded(description, known):
    """With names that exist in place of any text, since random ones would seldom get past a 404."""

    def ground(name, node):
        if "anyOf" in node:
            node["anyOf"] = [ground(name, choice) for choice in node["anyOf"]]
        if "items" in node:
            node["items"], node["maxItems"] = ground(name, node["items"]), 2
        if name in ("at", "points") and node.get("type") == "object":
            values = {"anyOf": [{"type": "number", "minimum": 0.4, "maximum": 1.1}, node["additionalProperties"]]}
            return {"type": "object", "properties": dict.fromkeys(known["x"], values), "additionalProperties": False}
        if name in known and node.get("type") in ("string", "integer"):
            return {"anyOf": [{"enum": known[name]}, node]} if name in FREE_TEXT else {"enum": known[name]}
        return node

    for schema in description["components"]["schemas"].values():
        schema["properties"] = {name: ground(name, node) for name, node in schema["properties"].items()}
    description["components"]["schemas"]["FitRequest"]["required"].append("recipe")
    for operation in (operation for verbs in description["paths"].values() for operation in verbs.values()):
        for parameter in operation.get("parameters", ()):
            parameter["schema"] = ground(parameter["name"], parameter["schema"])
    return description


def test_no_request_gets_a_server_error(fitted, heats, home):
    app = create_app(Settings())
    # Fits stay queued.
    app.router.lifespan_context = lambda _: nullcontext()
    client = TestClient(app, base_url="http://localhost/api")
    models = [fitted, "weld-si", "weld", "cct"]
    conversations = [client.post("/conversations", json={"model": name}).json()["id"] for name in models]
    for conversation in conversations:
        client.post(f"/conversations/{conversation}/ask", json={"question": "what does Si do?"})
    table = client.post("/tables?name=heats.csv", content=heats.to_csv(index=False)).json()["id"]
    known = {
        **dict.fromkeys(["name", "model"], models),
        **dict.fromkeys(["conversation", "id"], conversations),
        **dict.fromkeys(["x", "y", "inputs", "group"], ("Si", "Mn", "Press")),
        **dict.fromkeys(["output", "outputs"], ("yield strength",)),
        **dict.fromkeys(["question", "questions", "text", "specs"], QUESTIONS),
        "table": [table],
        "fit": [client.post("/fits", json={"table": table, "outputs": ["Yield strength"]}).json()["id"]],
        "recipe": ['outputs = ["Yield strength"]'],
        "number": [1, 2],
    }
    plain, real = (client.get("http://localhost/openapi.json").json() for _ in range(2))
    real, statuses = grounded(real, {name: list(values) for name, values in known.items()}), Counter()

    def fuzz(operation, mode, examples):
        @settings(
            max_examples=examples,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        )
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            # In a long run, a conversation's report has a hundred plots to draw.
            response = case.call(app=app, base_url="http://localhost", timeout=600)
            case.validate_response(response, checks=[not_a_server_error])
            assert str(home).encode() not in response.content
            statuses[operation.label, response.status_code // 100] += 1

        send()

    runs = [
        (result.ok(), mode)
        for description, mode in ((real, GenerationMode.POSITIVE), (plain, GenerationMode.NEGATIVE))
        for result in schemathesis.openapi.from_dict(description).get_all_operations()
        if mode == GenerationMode.POSITIVE or result.ok().body or result.ok().query
    ]
    for operation, mode in sorted(runs, key=lambda run: run[0].method.lower() == "delete"):
        print(operation.label, mode.value, flush=True)
        is_slow = mode == GenerationMode.POSITIVE and operation.path.endswith(("report", "plot"))
        fuzz(operation, mode, 1 + EXAMPLES // 20 if is_slow else EXAMPLES)
        if not statuses[operation.label, 2]:
            fuzz(operation, mode, 20)
    print(f"{statuses.total()} requests, {sum(n for (_, kind), n in statuses.items() if kind == 2)} of them served")
    # Random bytes are no table.
    assert {operation.label for operation, _ in runs if not statuses[operation.label, 2]} <= {"POST /api/tables"}

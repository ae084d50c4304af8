"""Each feature as users call it: warm through the Python API and the service, and cold as a command."""

import subprocess
import time
from contextlib import contextmanager
from functools import partial

import httpx2
import numpy as np

import isoline
from benchmarks.speed.timing import ISOLINE, against, duration, heading, line, plate_mill, run, timed, usual_time
from isoline import reports
from isoline.estimators import shelf

TABLE, TABLE_ROWS, OUTPUTS = "plate-mill", 10_000, ["Yield strength", "Elongation"]
MODELS = ("weld-ni", "cct", "aa6082-demo", TABLE)
# For each kind, a question to each of the models in turn.
QUESTIONS = {
    "predict": ("yield at 1.2 Mn, 2 Ni", "hardness of 4140 at 10 °C/s", "yield at 1.0 Si", "yield at 1.4 Mn"),
    "effect": (
        "what does Ni do to toughness?",
        "what does Cr do to the hardness of 4140 at 5 °C/s?",
        "what does Si do to elongation?",
        "what does Nb do to yield?",
    ),
    "change": (
        "yield from 1 to 3 Ni",
        "hardness from 0.2 to 0.4 C at 10 °C/s",
        "yield from 0.9 to 1.0 Si",
        "yield from 1.2 to 1.4 Mn",
    ),
    "rank": ["what matters most?"] * 4,
    "why": (
        "why is 1.8 Mn 3.2 Ni so brittle?",
        "why is 4340 at 2 °C/s so hard?",
        "why is yield high at 1.0 Si and 0.85 Mg?",
        "why is yield high at 1.45 Mn and 0.14 C?",
    ),
    "reliability": ["where should we test next?"] * 4,
    "map": ("map of toughness", "plot hardness over C and Cr", "map of yield", "map of yield"),
    "optimise": (
        "trade-off between yield and toughness",
        "highest hardness at 1 °C/s",
        "trade-off between yield and elongation",
        "trade-off between yield and elongation",
    ),
    "window": (
        "where is yield over 480 and transition below -40?",
        "where is hardness over 400 HV at 2 °C/s?",
        "where is yield over 310 and elongation over 11?",
        "where is yield over 400 and elongation over 24?",
    ),
    "inverse": (
        "how much Mn for 520 MPa yield at 2 Ni?",
        "how fast must I cool 4140 for 90% martensite?",
        "how much Si for 330 MPa yield?",
        "how much Mn for 420 MPa yield?",
    ),
    "records: cause": ("", "", "why was heat 24817 low?", "why was heat 54321 low?"),
    "records: contrast": ("", "", "how do failures differ from passes?", "how do failures differ from passes?"),
    "records: time": ("", "", "has yield changed over time?", "has yield changed over time?"),
}
POINTS = ({"Mn": 1.2, "Ni": 2}, {"C": 0.3, "Cr": 1}, {"Si": 1.0, "Mg": 0.8}, {"Mn": 1.4, "C": 0.13})


def interfaces(random, folder):
    table = folder / f"{TABLE}.csv"
    plate_mill(random, TABLE_ROWS).to_csv(table, index=False)
    recipe = isoline.Recipe.from_text('specs = ["yield >= 370"]')
    fitting, model = timed(isoline.fit, table, OUTPUTS, recipe=recipe)
    shelf.put(model, TABLE)
    with _service() as service:
        _answers(service)
        _other_features(service, folder)
        heading(f"Fitting {TABLE_ROWS:,} rows, two outputs", "Python", "Service", "First `ask`", "Second `ask`")
        ask = ISOLINE, "ask", table, "what matters most?", "--no-plot", *(f"--output={name}" for name in OUTPUTS)
        line(*map(duration, (fitting, timed(_fit, service, table)[0], timed(run, *ask)[0], timed(run, *ask)[0])))


def _answers(service):
    heading("An answer without its plot: Python, service, command", "Kind", *(f"`{name}`" for name in MODELS))
    cases = [(kind, name, text) for kind, texts in QUESTIONS.items() for name, text in zip(MODELS, texts, strict=True)]
    # Other questions come between two askings of one, so that nothing computed for it is still at hand.
    rounds = [[_answer(service, *case) if case[2] else (0, 0) for case in cases] for _ in range(6)]
    cells = [
        _cell(*times, timed(run, ISOLINE, "ask", name, text, "--no-plot")[0], 0.5 if name == TABLE else 0.1)
        if text
        else ""
        for (_, name, text), times in zip(cases, np.median(rounds[1:], axis=0), strict=True)
    ]
    for place, kind in enumerate(QUESTIONS):
        line(kind, *cells[place * len(MODELS) : (place + 1) * len(MODELS)])


def _answer(service, kind, name, question):
    direct, answer = timed(isoline.Chat(name).ask, question)
    assert answer.status == "answered", question
    assert kind == (f"records: {answer.query.lookup.ask}" if answer.query.lookup else answer.query.kind), question
    chat = service.post("conversations", json={"model": name}).json()["id"]
    return direct, timed(service.post, f"conversations/{chat}/ask", json={"question": question})[0]


def _other_features(service, folder):
    heading("Other features: Python, service, command", "Feature", *(f"`{name}`" for name in MODELS))
    columns = [_features(service, folder, name, point) for name, point in zip(MODELS, POINTS, strict=True)]
    for feature in columns[0]:
        line(feature, *(column[feature] for column in columns))


def _features(service, folder, name, point):
    model, (x, y) = isoline.load(name), point
    output, text = model.outputs[0].name, folder / "text.md"
    text.write_text(
        " ".join(
            f"Raising {x} raises {model.outputs[0].label} by {size} {model.outputs[0].unit}." for size in range(20)
        )
    )
    post, command = partial(_post, service, name), partial(_command, name)
    chat = service.post("conversations", json={"model": name}).json()["id"]

    def served_with_plot():
        turn = service.post(f"conversations/{chat}/ask", json={"question": f"effect of {x} on {output}"}).json()
        service.get(service.base_url.join(turn["plot"]))

    features = {
        "predict": (
            partial(model.predict, point),
            post("predict", points=[point]),
            command("predict", *(f"--at={name}={value}" for name, value in point.items())),
        ),
        "101 × 101 surface": (
            partial(model.surface, output, x, y),
            post("surface", output=output, x=x, y=y, size=101),
            command("explain", "--output", output, "-x", x, "-y", y, "--no-plot"),
        ),
        "an answer with its plot": (
            lambda: isoline.Chat(model).ask(f"effect of {x} on {output}").plot(),
            served_with_plot,
            command("ask", f"effect of {x} on {output}", "--plot", folder / "plot.png"),
        ),
        "check 20 sentences": (
            partial(isoline.check, model, text.read_text()),
            post("check", text=text.read_text()),
            command("check", text),
        ),
        "report": (
            lambda: reports.render(reports.build(model), "html"),
            post("report"),
            command("report", "-o", folder / "report.html"),
        ),
    }
    return {feature: _cell(*(usual_time(way, repeats=3) for way in ways), 10) for feature, ways in features.items()}


def _post(service, name, route, **body):
    return partial(service.post, f"models/{name}/{route}", json=body)


def _command(name, verb, *arguments):
    return partial(run, ISOLINE, verb, name, *arguments)


def _cell(direct, served, cold, most):
    return f"{against(duration(direct), direct < most)}, {duration(served)}, {duration(cold)}"


def _fit(service, table):
    upload = service.post("tables", params={"name": table.name}, content=table.read_bytes()).json()
    job = service.post("fits", json={"table": upload["id"], "outputs": OUTPUTS}).json()
    while (state := service.get(f"fits/{job['id']}").json()["state"]) in ("queued", "running"):
        time.sleep(0.1)
    assert state == "done"


@contextmanager
def _service():
    with subprocess.Popen([ISOLINE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address, hooks = server.stdout.readline().split()[3], {"response": [httpx2.Response.raise_for_status]}
            with httpx2.Client(base_url=f"{address}/api/", timeout=600, trust_env=False, event_hooks=hooks) as client:
                yield client
        finally:
            server.terminate()

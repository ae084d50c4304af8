import ast
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import isoline
from isoline.cli.app import app as command
from isoline.estimators import shelf
from isoline.estimators.catalogue import BUILT_IN, DEMO, BuiltIn
from isoline.service import lanes, limits, subjects
from isoline.service.wording import for_clients


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def test_models_are_listed_and_described(client, fitted, heats):
    kinds = {entry["name"]: entry["kind"] for entry in client.get("/models").json()}
    assert (kinds["weld"], kinds["cct"], kinds[fitted]) == ("family", "built-in", "fitted")
    about = client.get(f"/models/{fitted}").json()
    inputs = {one["name"]: one for one in about["inputs"]}
    assert (inputs["Si"]["unit"], inputs["Si"]["high"]) == ("wt%", heats["Si (wt%)"].max())
    assert inputs["Press"]["typical"] in inputs["Press"]["levels"] == ["north", "south"]
    assert about["outputs"][0]["accuracy"]["count"] == 60
    assert "Read 60 rows" in about["notes"][0]
    assert "weld-ni-measured" in client.get("/models/weld").json()["members"]


def test_a_prediction_is_the_commands(client, fitted):
    (point,) = client.post(f"/models/{fitted}/predict", json={"points": [{"si": 1.0}]}).json()["points"]
    printed = json.loads(run("predict", fitted, "--at", "Si=1.0", "--json"))
    assert point["predictions"] == printed["predictions"]
    assert point["ignored"] == ["Mg", "Mn", "Press"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(manganese=st.floats(-5, 5), extrapolate=st.booleans())
def test_outside_the_range_there_is_no_number_unless_asked(client, manganese, extrapolate):
    asked = {"points": [{"Mn": manganese}], "extrapolate": extrapolate}
    (point,) = client.post("/models/weld-ni/predict", json=asked).json()["points"]
    assert point["in_range"] == (0.6 - 2e-9 < manganese < 1.8 + 2e-9)
    assert bool(point["predictions"]) == (point["refused"] is None) == (point["in_range"] or extrapolate)


def test_a_surface_is_the_models_and_its_isolines_lie_on_their_levels(client, fitted):
    asked = {"x": "Mg", "y": "Si", "at": {"Press": "south", "Si": 1.0}, "size": 41}
    found, model = client.post(f"/models/{fitted}/surface", json=asked).json(), isoline.load(fitted)
    expected = model.surface("Yield strength", "Mg", "Si", {"Press": "south"}, 41)
    for name in ("mean", "std", "density"):
        np.testing.assert_allclose(found[name], getattr(expected, name))
    assert (found["x"]["values"], set(found["held"])) == (expected.x.tolist(), {"Mn", "Press"})
    sparse = [
        [model.sparse(model.row({**found["held"], "Mg": x, "Si": y})[None])[0] for x in expected.x[::5]]
        for y in expected.y[::5]
    ]
    assert np.array_equal(np.array(found["sparse"])[::5, ::5], sparse)
    assert 0 < np.mean(sparse) < 1
    assert len(found["isolines"]["mean"]) > 2
    for isoline_ in found["isolines"]["mean"]:
        x, y = np.array(isoline_["lines"][0]).T
        means = model.predict({**found["held"], "Mg": x, "Si": y})["Yield strength"]
        np.testing.assert_allclose(means, isoline_["level"], atol=0.5)


def test_one_axis_stays_where_it_was_asked_for(client):
    assert client.post("/models/weld-ni/surface", json={"y": "Mn", "size": 2}).json()["y"]["name"] == "Mn"
    assert client.post("/models/weld-ni/surface", json={"x": "Ni", "size": 2}).json()["x"]["name"] == "Ni"


@pytest.mark.parametrize(
    ("path", "asked", "status", "words"),
    [
        ("heats-1/surface", {"at": {"Mn": 9}}, 422, "outside the range"),
        ("heats-1/surface", {"x": "Press"}, 422, "two numeric inputs"),
        ("heats-1/surface", {"x": "Si", "y": "silicon"}, 422, "both Si"),
        ("heats-1/surface", {"size": 202}, 422, "size"),
        ("heats-1/predict", {"points": [{"Zr": 1}]}, 422, "Unknown input 'Zr'"),
        ("heats-1/predict", {"points": [{}] * 1001}, 422, "1000"),
        ("heats-1/check", {"text": "a" * 20_001}, 422, "20000"),
        ("heats-1/check", {"text": "Si helps.", "base_url": "http://127.0.0.1:9"}, 422, "base_url"),
        ("weld/predict", {"points": [{}]}, 422, "family"),
        ("heats-2/predict", {"points": [{}]}, 404, "no fitted model"),
    ],
)
def test_refusals(client, fitted, path, asked, status, words):
    response = client.post(f"/models/{path}", json=asked)
    assert (response.status_code, words in response.json()["detail"]) == (status, True)


def test_points_may_state_only_so_many_sets_of_inputs(client, fitted, monkeypatch):
    monkeypatch.setattr(limits, "INPUT_SETS", 1)
    for other, status in (({"Si": 0.9}, 200), ({"Mg": 0.8}, 422)):
        assert client.post(f"/models/{fitted}/predict", json={"points": [{"Si": 1}, other]}).status_code == status


def test_the_demo_is_fitted_once_and_holds_up_nothing_else(client, monkeypatch, until):
    """More requests wait for it than the 40 threads that quick ones share."""
    release, fits, waiting = threading.Event(), [], 42

    def build():
        fits.append(release.wait())
        return isoline.load("weld-c")

    monkeypatch.setitem(BUILT_IN, DEMO, BuiltIn("", build))
    subjects._demo.cache_clear()
    with client, ThreadPoolExecutor(waiting) as pool:
        try:
            asked = [pool.submit(client.get, f"/models/{DEMO}") for _ in range(waiting)]
            until(lambda: lanes.LOOKS._taken == waiting)
            assert [client.get(path).status_code for path in ("/models", "/models/weld-ni")] == [200, 200]
        finally:
            release.set()
    subjects._demo.cache_clear()
    assert ({one.result().status_code for one in asked}, len(fits)) == ({200}, 1)


def test_no_message_sends_a_client_to_the_command_line():
    """But for those about the LLM and the store, which are for its operator, and files of points, which it lacks."""
    package, found = Path(isoline.__file__).parent, []
    for folder in ("data", "estimators", "explainers", "crosscheck", "agent"):
        for path in (package / folder).rglob("*.py"):
            source = path.read_text("utf-8")
            for node in ast.walk(ast.parse(source)) if "--" in source else ():
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    found += re.findall(r" --([a-z-]+)", for_clients(node.value))
    assert set(found) == {"llm", "base-url", "no-images", "delete", "at"}


def test_a_text_is_checked(client):
    text = "More Mn raises the yield strength. More Mn lowers the tensile strength."
    found = client.post("/models/weld-ni/check", json={"text": text}).json()
    assert [sentence["verdict"] for sentence in found["sentences"]] == ["supported", "contradicted"]
    assert "tensile strength rises" in found["fixed"]


def test_a_fitted_model_is_listed_by_the_command_downloaded_and_deleted(client, fitted, tmp_path):
    assert fitted in run("models")
    (tmp_path / "copy.isoline").write_bytes(client.get(f"/models/{fitted}/file").content)
    assert isoline.load("copy").predict({"Si": 1}).equals(isoline.load(fitted).predict({"Si": 1}))
    assert client.delete(f"/models/{fitted}").status_code == 204
    assert client.get(f"/models/{fitted}").status_code == 404
    assert fitted not in run("models")
    assert client.delete("/models/cct").status_code == 422


def test_a_client_cannot_name_a_file_of_the_server(client, fitted, tmp_path, home):
    path = isoline.load(fitted).save(tmp_path / "secret")
    for name in ("secret", "secret.isoline", str(path), "../../secret", f"../models/{fitted}"):
        assert client.post("/conversations", json={"model": name}).status_code == 404
    assert {client.get(f"/models/{name}").status_code for name in ("secret", "secret/file")} == {404}


def test_a_damaged_model_is_refused_without_its_path(client, fitted, home, caplog):
    shelf.path_of(fitted).write_bytes(b"damaged")
    response = client.get(f"/models/{fitted}")
    assert (response.status_code, str(home) in response.text, str(home) in caplog.text) == (409, False, True)
    assert fitted in client.get("/models").text
    assert client.delete(f"/models/{fitted}").status_code == 204


def test_a_report_holds_its_specification_and_questions(client):
    asked = {"form": "md", "specs": ["yield >= 483"], "questions": ["What is the tensile strength at 1.23 Mn?"]}
    response = client.post("/models/weld-ni/report", json=asked)
    assert response.headers["content-disposition"] == "attachment; filename*=utf-8''weld-ni-report.md"
    assert ("483 MPa" in response.text, "1.23 wt% Mn" in response.text) == (True, True)
    assert client.post("/models/weld-ni/report", json={"specs": ["shine >= 3"]}).status_code == 422

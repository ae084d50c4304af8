import json
import subprocess
import sys
from pathlib import Path

import pytest

from isoline.cli.app import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["isoline", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_ask_prints_a_checked_answer_and_saves_its_plot(run):
    code, out, _ = run("ask", "weld", "How does Ni affect toughness at 1.6 Mn?")
    assert code == 0
    assert "raising Ni worsens toughness" in out
    assert "claims checked against the model" in out
    assert Path(out.split("Plot: ")[1].strip()).read_bytes().startswith(b"\x89PNG")


def test_ask_takes_a_point_and_gives_json_and_svg(run):
    _, out, _ = run(
        "ask", "weld-o", "yield strength?", "--at", "Mn=1,2", "--at", "O=350ppm", "--json", "--plot", "o.svg"
    )
    data = json.loads(out)
    assert data["query"]["at"] == pytest.approx({"Mn": 1.2, "O": 0.035})
    assert "<svg" in Path(data["plot"]).read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "understood"),
    [
        (["weld-ni", "What if Mn rises to 1.5?", "--at", "Mn=1"], {"start": {"Mn": 1}, "end": {"Mn": 1.5}}),
        (["weld", "What does Ni do?", "--at", "Mn=1", "--output", "UTS"], {"outputs": ["tensile_strength"]}),
        (["cct", "hardness with 0.5 C", "--at", "C45", "--at", "t8/5=5"], {"kind": "predict"}),
        (["aa6082-demo", "mean in June", "--output", "yield"], {"kind": "records", "outputs": ["Yield strength"]}),
    ],
)
def test_ask_applies_its_options(run, arguments, understood):
    query = json.loads(run("ask", *arguments, "--json", "--no-plot")[1])["query"]
    assert {key: query[key] for key in understood} == understood


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["aa6082-demo", "mean yield in June", "--at", "Si=0.9"], "about the records"),
        (["aa6082-demo", "Why was heat 24817 low?", "--at", "Si=1.1"], "about the records"),
        (["aa6082-demo", "Has Si drifted", "--output", "yield"], "--output does not fit"),
        (["weld-ni", "yield at Mn 1.2", "--at", "Mn=1.5"], "gives or seeks Mn"),
        (["weld-ni", "Which Mn gives yield 500", "--at", "Mn=1.5"], "gives or seeks Mn"),
        (["weld-ni", "best Mn for toughness", "--at", "Mn=1.5"], "gives or seeks Mn"),
        (["weld", "What does Ni do?", "--sheet", "2026"], "are for a table"),
    ],
)
def test_ask_refuses_an_option_that_it_would_drop_or_misread(run, arguments, reason):
    code, out, error = run("ask", *arguments)
    assert (code, out) == (2, "")
    assert reason in error


def test_weld_compares_every_element_when_none_is_named(run):
    lines = run("ask", "weld", "Which element raises yield strength most?", "--no-plot")[1].splitlines()
    assert "rises most with Cr" in lines[0]
    assert lines[1].startswith("weld-cr")
    assert lines[8].startswith("weld-o")


def test_explain_maps_real_strength_data(run, shared):
    table = shared("data/concrete.xls")
    code, out, _ = run(
        "explain", table, "--output", "strength", "-x", "Cement", "-y", "Water", "--estimator", "cae-paper", "--json"
    )
    cement, water = json.loads(out)["facts"][0]["landscapes"][0]["effects"]
    assert code == 0
    assert (cement["overall"]["trend"], water["overall"]["trend"]) == ("rises", "falls")


def test_show_prompt_needs_no_server(run):
    code, out, _ = run(
        "ask", "weld-c", "yield at 1.4 Mn, 0.08 C", "--llm", "x", "--base-url", "http://127.0.0.1:9/v1", "--show-prompt"
    )
    assert code == 0
    assert "You are the Explainer" in out
    assert "498 MPa" in out
    assert not list(Path().iterdir())


def test_models_lists_and_describes(run):
    assert "synthetic" in next(line for line in run("models")[1].splitlines() if line.startswith("aa6082-demo"))
    assert "Ni from 0.5 to 3.5 wt%" in run("models", "weld-ni")[1]


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["ask", "weld-x", "yield?"], "weld-ni"),
        (["ask", "weld-ni", "yield at 1.2 Mn and 9 Ni"], "0.5 to 3.5 wt%"),
        (["ask", "weld-ni", "effect of Mg on yield"], "Mn and Ni"),
        (["ask", "weld", "yield at 2 Ni and 0.5 Mo"], "one of them"),
        (["explain", "weld-ni", "--at", "Mg=1"], "takes Mn and Ni"),
        (["explain", "weld-ni", "--output", "hardness"], "yield_strength"),
        (["explain", "weld-ni", "--at", "Mn=abc"], "must be a number"),
        (["explain", "weld-ni", "--at", "Mn=nan"], "must be a number"),
        (["explain", "weld-ni", "--at", "Mn=1,200"], "1200 or 1.200"),
        (["explain", "weld-ni", "--at", "Mn"], "--at Mn=VALUE"),
        (["explain", "weld-ni", "--at", "Mn=3"], "--extrapolate"),
        (["explain", "weld-ni", "-x", "Mn", "-y", "manganese"], "two different"),
        (["explain", "weld-ni", "--plot", "map.bmp"], ".png or .svg"),
        (["explain", "heats.csv"], "--output"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_fix(run, arguments, fix):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert fix in err


def test_a_question_without_an_llm_loads_no_slow_library(tmp_path):
    script = (
        "import sys; from isoline.cli.app import app; "
        "app(['ask', 'weld-c', 'effect of C on yield'], standalone_mode=False); "
        "print({'pandas', 'scipy', 'sklearn', 'openai', 'langchain_core', 'matplotlib.pyplot'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "set()"

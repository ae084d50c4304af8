"""What changed over time, and why one heat was low, on synthetic logs."""

import json
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from typer.testing import CliRunner

import isoline
from benchmarks.plant import INPUTS, QUIET, Plant, fitted, put_down_to, with_low_heats
from isoline.cli.app import app
from isoline.data import aa6082
from isoline.data.recipe import Recipe
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Query

SMALL = Plant(heats=120)
DEMO = "aa6082-demo"


def ask(model, kind, *outputs, inputs=(), statistic=None, **selection):
    lookup = Lookup(kind, Selection(**selection), statistic=statistic)
    answer = isoline.Chat(model).run(Query("records", outputs, inputs, lookup=lookup))
    assert (answer.status, answer.withheld) == ("answered", 0), answer.text
    json.dumps(answer.to_data(), allow_nan=False)
    return answer


def why(model, heat, *outputs, **options):
    answer = ask(model, "cause", *outputs, heats=(str(heat),), **options)
    assert all(sentence.private for sentence in answer.blocks[0].sentences)
    return answer


@pytest.fixture(scope="module")
def awkward():
    """Heat 1003's tests disagree; 1004 lacks Mg, 1005 a result and 1006 a date; 1007 and 1008 are excluded."""
    log = replace(SMALL, tests=2).log(0)
    log["Die"] = np.where(log["Heat"] % 3, "old", "<b>new</b>")
    log.loc[log["Die"] != "old", "Yield (MPa)"] -= 30
    log.loc[[6, 8, 9, 12, 13, 14, 15], "Yield (MPa)"] -= 60
    for heat, column, value in (
        (1004, "Mg", None),
        (1005, "Yield (MPa)", None),
        (1006, "Date", None),
        (1008, "Si", 16),
    ):
        log.loc[log["Heat"] == heat, column] = value
    return isoline.fit(log, "Yield", [*INPUTS, "Die"], recipe=Recipe(exclude_heats=("1007", "1008")))


def test_the_demos_step_is_found_and_left_unexplained():
    answer = ask(DEMO, "time")
    assert "Yield strength stepped down by 13 MPa on 18 May 2026, which the recorded inputs do not" in answer.text
    assert "Elongation shows no step or drift in 1,000 heats (1,067 tests)" in answer.text
    assert "predicted from earlier ones only" in answer.text
    assert all(sentence.private for sentence in answer.blocks[0].sentences if "2026" in sentence.text)
    assert answer.plot().startswith(b"\x89PNG")


def test_a_selection_is_searched_on_its_own():
    assert "shows no step or drift" in ask(DEMO, "time", "Yield strength", first_day=date(2026, 6, 1)).text
    assert "18 May 2026" in ask(DEMO, "time", "Yield strength", last_day=date(2026, 6, 30)).text
    assert "cannot show a step or a drift" in ask(DEMO, "time", latest=3).text


def test_a_drift_that_an_input_explains_names_it(model_of):
    model = model_of(replace(SMALL, step=0, water_slope=12, following=0.85))
    (course,) = ask(model, "time").facts[0].courses
    (seen,) = course.seen
    assert not course.unexplained
    assert [(mover.input, mover.tangled) for mover in seen.movers] == [("Water", False)]
    assert seen.explained == pytest.approx(seen.turn.size, rel=0.25)
    assert ask(model, "time", inputs=("Water",)).text.startswith("Water drifted up")
    assert ask(model, "time", inputs=("Si",)).text.startswith("Si shows no step or drift")


def test_an_input_that_moved_on_the_day_is_only_a_suspect(model_of):
    text = ask(model_of(replace(SMALL, water_steps=True, following=1)), "time").text
    assert "could account for" in text
    assert "cannot be told apart from a change over time" in text


def test_a_step_in_an_output_that_spans_decades_is_a_ratio():
    log = SMALL.log(0)
    log["Life"] = np.exp((log.pop("Yield (MPa)") - 400) / 10 + 10)
    model = isoline.fit(log, "Life", INPUTS)
    (turn,) = ask(model, "time").facts[0].courses[0].unexplained
    assert turn.size == pytest.approx(2.5, abs=0.5)
    (split,) = why(model, log["Heat"][log["Life"].idxmin()]).facts[0].splits
    assert split.miss == pytest.approx(sum(one.size for one in split.contributions) + split.level + split.left)
    assert split.scatter > 0


def test_a_table_with_no_dates_says_so_and_still_explains_a_heat():
    model = fitted(SMALL.log(0).drop(columns="Date"))
    with pytest.raises(isoline.IsolineError, match="have no dates"):
        ask(model, "time")
    assert why(model, 1001).facts[0].splits[0].level == 0


def test_fit_reports_the_step_and_the_latest_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SMALL.log(0).to_csv("log.csv", index=False)
    text = CliRunner().invoke(app, ["fit", "log.csv", "--output", "Yield"]).output
    assert "On the latest 24 heats, predicted from earlier ones only" in text
    assert "It stepped up by" in text
    assert "July 2025, which the inputs do not explain" in text


def test_the_demos_low_heats():
    short, unexplained = why(DEMO, aa6082.SHORT_OF_SI), why(DEMO, aa6082.UNEXPLAINED)
    assert "was low in yield strength: 292 MPa" in short.text
    assert "explains this, chiefly its Si" in short.text
    assert "Nothing that you recorded explains this" in unexplained.text
    assert short.plot().startswith(b"\x89PNG")
    assert "was not low but high" in why(DEMO, aa6082.SHORT_OF_SI, "Elongation", statistic="lowest").text
    assert "was not unusually low in" in why(DEMO, aa6082.UNEXPLAINED, "Elongation", statistic="lowest").text


def test_an_input_that_pulled_hard_is_named_although_the_date_made_up_for_it():
    log = replace(QUIET, noise=2).log(3)
    heat, strength = log.loc[:99, "Si"].idxmin(), log["Yield (MPa)"]
    # A third of the heats are lifted, until this one is 3 MPa under the mean.
    log.loc[:99, "Yield (MPa)"] += 1.5 * (strength.mean() - strength[heat] - 3)
    answer = why(fitted(log), log.loc[heat, "Heat"], statistic="lowest")
    assert answer.facts[0].splits[0].verdict == "usual"
    assert re.search(r"Si at [\d.]+ wt% \(typically [\d.]+\) takes off", answer.text)


def test_planted_low_heats_are_put_down_to_their_causes():
    log, by_si, unrecorded = with_low_heats(replace(QUIET, noise=5).log(2), 2, count=8)
    model = fitted(log)
    assert [put_down_to(model, heat) for heat in by_si].count("Si") >= 7
    assert [put_down_to(model, heat) for heat in unrecorded].count("nothing") >= 7


def test_the_parts_add_up_to_the_held_out_prediction(model_of):
    model = model_of(SMALL)
    for row in range(0, 120, 7):
        (split,) = why(model, 1000 + row).facts[0].splits
        predicted = split.usual + sum(one.size for one in split.contributions) + split.level
        assert predicted == pytest.approx(model.out_of_fold("Yield")[row])
        assert predicted + split.left == pytest.approx(model.records.y[row, 0])


def test_a_heat_from_after_a_large_step_is_put_down_to_its_date(model_of):
    assert "chiefly its date and its Mg" in why(model_of(SMALL), 1010).text
    model = model_of(replace(SMALL, step=80, when=0.85, following=0))
    assert {put_down_to(model, heat) for heat in range(1105, 1120)} <= {"date", "partly"}


@pytest.mark.parametrize(
    ("heat", "words"),
    [
        (1003, "tests disagree"),
        (1004, "no value of Mg"),
        (1005, "no usable result"),
        (1006, "Heat 1006 was low"),
        (1007, "recipe excludes it"),
        (1008, "Si lies outside the fitted range"),
        (1002, 'at "<b>new</b>" (typically "old") takes off'),
    ],
)
def test_awkward_heats(awkward, heat, words):
    answer = why(awkward, heat)
    assert words in answer.text
    assert (answer.plot() is None) == (heat in (1005, 1008))


def test_rows_with_no_date_are_counted_out(awkward):
    assert "2 rows with no date" in ask(awkward, "time").text


def test_a_test_at_a_rare_condition_is_held_against_others_carried_to_it():
    log = replace(SMALL, step=0).log(0).assign(Age=np.resize([7, 28, 7, 28, 14, 28, 7, 28, 14, 90, 7], 120))
    log["Yield (MPa)"] += 60 * np.log(log["Age"] / 28)
    log.loc[9, ["Si", "Mg", "Speed", "Yield (MPa)"]] = 10, 10, 10, 420
    model = isoline.fit(log, "Yield", [*INPUTS, "Age"], recipe=Recipe(test_conditions=("Age",)))
    (split,) = why(model, 1009).facts[0].splits
    assert (split.verdict, split.usual) == ("nothing", pytest.approx(467, abs=8))
    assert "Age" not in [one.input for one in split.contributions]


def test_a_heat_whose_like_were_all_held_out_with_it_is_a_guess():
    log = replace(SMALL, step=0).log(0).assign(Die=np.resize(["a", "b"] * 9 + ["a", "rare"], 120))
    log.loc[log["Die"] == "rare", "Yield (MPa)"] -= 80
    assert "treat the split as a guess" in why(isoline.fit(log, "Yield", [*INPUTS, "Die"]), 1019).text


def test_a_heat_with_no_inputs_is_left_unexplained():
    log = replace(SMALL, step=0).log(0)
    log.loc[9, [*INPUTS, "Yield (MPa)"]] = np.nan, np.nan, np.nan, np.nan, 350
    answer = why(fitted(log), 1009)
    assert "Nothing that you recorded explains this" in answer.text
    assert answer.plot()

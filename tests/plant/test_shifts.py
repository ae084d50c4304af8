"""Steps and drifts in the model, on synthetic logs."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import isoline
from benchmarks.plant import INPUTS, QUIET, Plant, course, coverage, effect, fitted, regression_finds_water, timeline_of
from isoline.data.ledger import calendar_day
from isoline.estimators.learner import Sample
from isoline.estimators.timeline_fit import find_timeline

SMALL = Plant(heats=120)
SAME_DAY = replace(SMALL, water_steps=True, following=1)
MIDDLE = dict.fromkeys(INPUTS, 10)


def test_logs_with_no_shift_seldom_get_one():
    plants = QUIET, replace(QUIET, tests=4), replace(QUIET, tails=3), replace(QUIET, memory=0.5)
    assert sum(bool(timeline_of(plant.log(seed)).shifts) for plant in plants for seed in range(25)) <= 3


@pytest.mark.parametrize("when", [0.15, 0.5, 0.9])
def test_a_step_is_dated_and_sized_beside_an_input_that_drifts(when):
    plant = Plant(when=when, following=0.95)
    (shift,) = timeline_of(plant.log(1)).shifts
    assert not shift.gradual
    assert abs((calendar_day(shift.day) - date(2025, 1, 1)).days - plant.day) <= 3
    assert shift.size == pytest.approx(25, abs=3 * shift.stderr)


def test_a_drift_and_a_step_are_both_found():
    log = Plant(heats=600, step=0, drift=-30, when=0).log(0)
    log.loc[400:, "Yield (MPa)"] += 20
    drift, step = timeline_of(log).shifts
    assert (drift.gradual, step.gradual) == (True, False)
    assert [drift.size, step.size] == pytest.approx([-30, 20], abs=4)


def test_a_wild_last_heat_is_no_step():
    log = QUIET.log(0)
    log.loc[len(log) - 1, "Yield (MPa)"] -= 200
    assert not timeline_of(log).shifts


def test_copies_of_a_test_are_no_more_evidence():
    log = SMALL.log(0)
    (once,), (copied,) = timeline_of(log).shifts, timeline_of(pd.concat([log] * 5)).shifts
    assert copied.stderr == pytest.approx(once.stderr)


@given(st.lists(st.tuples(*[st.integers(-3, 40)] * 3), min_size=1, max_size=60), st.integers(1, 40))
def test_any_small_log_gives_finite_levels_that_end_at_zero(rows, kinds):
    days, x, y = np.array(rows, float).T
    x, days = x[:, None] % kinds, np.where(days == 7, np.nan, days)
    timeline = find_timeline(Sample(x, y % kinds, np.arange(len(y)), x < 0, np.arange(1), np.ones(1, bool), days))
    assert np.isfinite([*timeline.level(days), timeline.error]).all()
    assert timeline.level(np.array([41.0])) == [0]
    assert not timeline.tangle or np.isfinite(timeline.tangle.error(x, x + 1)).all()


def test_an_input_that_only_drifts_is_seldom_clear_though_a_regression_says_so():
    logs = [replace(SMALL, when=when).log(seed) for seed, when in enumerate([0.3, 0.5, 0.7] * 4)][:10]
    models = list(map(fitted, logs))
    assert sum(map(regression_finds_water, logs)) >= 8
    assert sum(effect(model, "Water")[1] for model in models) <= 1
    slopes, clear = zip(*(effect(model, "Si") for model in models), strict=True)
    assert all(clear)
    assert np.mean(slopes) == pytest.approx(10, abs=1)


def test_a_real_effect_of_a_drifting_input_stays_clear(model_of):
    assert effect(model_of(Plant(water_slope=-8)), "Water") == (pytest.approx(-8, abs=2), True)


@pytest.mark.parametrize("estimator", ["auto", "cae", "closed-form", LinearRegression()])
def test_predictions_hold_for_the_latest_level(model_of, estimator):
    model = model_of(SMALL, estimator)
    assert model.predict({**MIDDLE, "Speed": 10.5})["Yield"].item() == pytest.approx(424, abs=5)
    # With no dates, Water takes about 8 MPa a unit from the step.
    assert abs(effect(model, "Water")[0]) < 3.5


def test_the_papers_estimator_keeps_its_equations_but_calls_no_effect_of_time_clear(model_of):
    model, undated = model_of(Plant(), "cae-paper"), fitted(Plant().log(0).drop(columns="Date"), "cae-paper")
    assert effect(undated, "Water") == (effect(model, "Water")[0], True)
    assert not effect(model, "Water")[1]
    assert "average over all dates" in isoline.Chat(model).ask("What does Si do to yield?").text


@pytest.mark.parametrize("question", ["What does Water do to yield?", "Which inputs matter most?"])
def test_an_input_that_steps_on_the_same_day_is_unclear_and_the_answer_says_why(model_of, question):
    text = isoline.Chat(model_of(SAME_DAY)).ask(question).text
    assert "Water has no clear effect" in text
    assert "its effect on yield cannot be told apart from a change over time" in text


def test_dates_change_nothing_where_nothing_follows_them(model_of):
    plant = replace(SMALL, step=0, following=0)
    dated, undated = model_of(plant), fitted(plant.log(0).drop(columns="Date"))
    assert dated.predict(MIDDLE).equals(undated.predict(MIDDLE))
    assert dated.slopes("Yield").equals(undated.slopes("Yield"))
    assert undated.card.accuracy["Yield"].latest_error is None
    assert "time" not in isoline.Chat(dated).ask("What does Water do to yield?").text


def test_a_heats_own_result_does_not_reach_its_prediction(model_of):
    log = SMALL.log(0)
    log.loc[60, "Yield (MPa)"] -= 25
    before, after = (model.out_of_fold("Yield") for model in (model_of(SMALL), fitted(log)))
    assert after[60] == pytest.approx(before[60], abs=1e-9)
    assert after[61] != pytest.approx(before[61], abs=1e-9)


def test_the_error_on_the_latest_heats_shows_a_late_step(model_of):
    early, late = (model_of(plant).card.accuracy["Yield"] for plant in (SMALL, replace(SMALL, when=0.85)))
    assert early.latest_heats == 24
    assert early.latest_error < 13 < 18 < late.latest_error
    assert late.error < 12


def test_a_model_that_learnt_only_the_step_has_learnt_nothing():
    log = SMALL.log(0).assign(
        **{"Yield (MPa)": 400 + 50 * (np.arange(120) > 60) + np.random.default_rng(5).normal(size=120)}
    )
    assert not fitted(log).card.accuracy["Yield"].learnt


def test_records_beside_a_prediction_are_at_its_level(model_of):
    model = model_of(replace(SMALL, step=80, when=0.85, following=0))
    (facts,) = isoline.Chat(model).ask("How reliable is yield at Si 10, Mg 10, Speed 10 and Water 10?").facts
    assert facts.predictions[0].measured is None
    assert facts.predictions[0].std < 12
    assert np.mean([one.result for one in facts.neighbours]) == pytest.approx(480, abs=12)


def test_a_saved_model_keeps_its_shifts_and_doubts(model_of, tmp_path):
    model = model_of(SMALL)
    loaded = isoline.load(model.save(tmp_path / "plant"))
    assert loaded.timeline("Yield").shifts == model.timeline("Yield").shifts != ()
    pd.testing.assert_frame_equal(loaded.slopes("Yield"), model.slopes("Yield"), rtol=1e-9)


@pytest.mark.parametrize("kind", ["seasons", "up and back", "campaigns"])
def test_an_input_that_shares_a_course_with_the_level_is_seldom_clear(kind):
    models = [fitted(course(kind, seed, heats=160)[0]) for seed in range(5)]
    assert sum(effect(model, "Water")[1] for model in models) <= 1
    assert all(effect(model, "Si")[1] for model in models)


def test_a_few_low_heats_at_the_end_widen_the_intervals():
    logs = [course("step in the last 3", seed) for seed in range(6)]
    log, later = next(pair for pair in logs if not timeline_of(pair[0]).shifts)
    model = fitted(log)
    assert coverage(model, later) > 0.7
    assert "may begin a shift in yield" in isoline.Chat(model).ask("What does Si do to yield?").text


def test_a_level_that_rests_on_few_heats_is_called_recent(model_of):
    young, old = (
        model.caveats(["Yield"], model.typical()[None])[0]
        for model in (model_of(replace(SMALL, when=0.93)), model_of(SMALL))
    )
    assert young == f"{old}, which is recent and may not last"


def test_the_order_of_the_rows_changes_no_shift():
    log = Plant().log(0)
    (shift,) = timeline_of(log).shifts
    for other in (log[::-1], log.sample(frac=1, random_state=0)):
        assert vars(timeline_of(other).shifts[0]) == pytest.approx(vars(shift))


def test_a_model_whose_derived_column_follows_time_opens_again(tmp_path):
    model = isoline.fit(SMALL.log(0), "Yield", estimator="cae", recipe=isoline.Recipe(derived={"R": "Water / Si"}))
    assert len(INPUTS) in model.timeline("Yield").tangle.inputs
    pd.testing.assert_frame_equal(isoline.load(model.save(tmp_path / "plant")).slopes("Yield"), model.slopes("Yield"))

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isoline
from isoline.data.variables import Variable
from isoline.errors import BadValueError, OutOfRangeError, UnknownNameError
from isoline.explainers.analyses import analyse
from isoline.explainers.as_data import as_data
from isoline.explainers.query import Limit, Query
from isoline.explainers.settings import steps

STRENGTH = ("Yield strength",)


def test_an_effect_holds_the_rest_fixed_and_tells_when_the_records_trend_the_other_way(planted):
    (effect,) = analyse(planted, Query("effect", STRENGTH, ("Cost $",))).effects
    assert effect.overall.trend == "falls"
    assert effect.confounded.size > 0


def test_an_input_without_effect_is_unclear_and_cannot_be_solved_for(planted):
    assert analyse(planted, Query("effect", STRENGTH, ("Noise",))).effects[0].overall.trend == "unclear"
    typical = planted.mean(STRENGTH[0], planted.typical()[None])[0]
    assert analyse(planted, Query("inverse", STRENGTH, ("Noise",), target=typical)).solutions == ()


def test_ranking_follows_the_planted_effects(planted):
    (ranking,) = analyse(planted, Query("rank", STRENGTH)).rankings
    assert ranking.influences[0].input == "Soak"
    assert {one.input: one.clear for one in ranking.influences} == {
        "Soak": True,
        "Cost $": True,
        "Die": True,
        "Noise": False,
    }


def test_slopes_in_different_units_are_not_ranked(planted):
    assert analyse(planted, Query("rank", STRENGTH, basis="unit")).rankings[0].basis == "range"


def test_an_optimum_stays_among_the_records_and_leaves_idle_inputs_typical(planted):
    (optimum,) = analyse(planted, Query("optimise", STRENGTH)).optima
    assert optimum.support.at["Die"] == "new"
    assert optimum.support.density >= 3
    assert abs(optimum.support.at["Noise"] - 5) < 0.5


def test_a_partly_stated_point_lets_the_other_inputs_follow(planted):
    facts = analyse(planted, Query("predict", STRENGTH, at={"Soak": 6.5}))
    assert facts.ignores_inputs
    assert facts.predictions[0].mean == pytest.approx(300 + 18 * 6.5 + 10, abs=5)


def test_a_point_inside_the_ranges_but_off_the_records_is_sparse(planted):
    assert analyse(planted, Query("predict", STRENGTH, at={"Soak": 7.5, "Cost $": 2.5})).sparse


def test_a_turning_point_and_a_reversal_are_found():
    (effect,) = analyse(isoline.load("weld-ni"), Query("effect", ("transition_temperature",), ("Mn",))).effects
    assert [part.trend for part in effect.stretches] == ["falls", "rises"]
    assert effect.stretches[0].end["Mn"] == pytest.approx(1.08, abs=0.011)
    assert (effect.interaction.low.trend, effect.interaction.high.trend) == ("falls", "rises")


def test_a_swing_under_two_percent_is_flat():
    assert (
        analyse(isoline.load("weld-o"), Query("effect", ("yield_strength",), ("O",))).effects[0].overall.trend == "flat"
    )


def test_gradients_of_all_three_grids_match_the_surface():
    model, at = isoline.load("aa6082-demo"), {"Si": 1.0, "Casting speed": 7.45}
    found = analyse(model, Query("map", STRENGTH, tuple(at), at)).landscapes[0].gradients[0]
    rows = np.array([model.row({**at, "Si": si}) for si in (0.9999, 1.0001)])
    grids = model.mean(STRENGTH[0], rows), model.std(STRENGTH[0], rows)
    expected = [np.diff(grid)[0] / 0.0002 * found.step for grid in grids]
    # A percentile is rough from one record to the next, so its trend is fitted.
    along = np.linspace(0.98, 1.02, 21)
    density = model.density(np.array([model.row({**at, "Si": si}) for si in along]))
    expected.append(np.polyfit(along, density, 1)[0] * found.step)
    assert [found.mean, found.std, found.density] == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        (Query("predict", at={"Ni": 9}), OutOfRangeError, "0.5 to 3.5 wt%"),
        (Query("change", start={"Ni": 1}, end={"Ni": 9}), OutOfRangeError, "--extrapolate"),
        (Query("predict", at={"Mg": 1}), UnknownNameError, "weld-ni takes Mn and Ni"),
        (Query("predict", at={"Mn": float("nan")}), BadValueError, "must be a number"),
        (Query("change", start={"Ni": 1}, end={"Ni": 1}), BadValueError, "the same"),
        (
            Query("inverse", ("YS",), ("Ni",), target=490, limits=(Limit("UTS", 600),)),
            BadValueError,
            "Ask for a window",
        ),
        (Query("guess"), BadValueError, "Choose predict"),
        (Query("window", limits=(Limit("YS", 500),), chance=90), BadValueError, "between 0 and 1"),
        (Query("window"), BadValueError, "needs a limit"),
        (Query("window", limits=(Limit("YS", 500), Limit("YS", high=400))), BadValueError, "contradict"),
        (Query("optimise", at={"Mn": 1, "Ni": 1}), BadValueError, "nothing to choose"),
    ],
)
def test_a_query_that_cannot_be_answered_names_the_cause(query, error, message):
    with pytest.raises(error, match=message):
        analyse(isoline.load("weld-ni"), query)


def test_facts_are_strict_json(planted):
    facts = analyse(planted, Query("window", limits=(Limit(STRENGTH[0], 380),)))
    assert json.loads(json.dumps(as_data(facts), allow_nan=False))["limits"] == [
        {"name": STRENGTH[0], "low": 380, "high": None}
    ]


@given(st.floats(1e-6, 1e6), st.floats(1e-2, 1e4), st.booleans())
def test_steps_stay_inside_the_range_and_span_it(low, ratio, log):
    variable = Variable("x", "", low, low * (1 + ratio), log=log and ratio > 10)
    values = steps(variable, Query("effect"), 41)
    assert variable.covers(values).all()
    assert np.ptp(variable.scaled(values)) > 0.95


def fitted(outputs=("Yield strength",), **columns):
    return isoline.fit(pd.DataFrame({name.replace("_", " "): v for name, v in columns.items()}), outputs=list(outputs))


def test_an_effect_that_reverses_between_categories_is_reported():
    random = np.random.default_rng(1)
    mn, furnace = random.uniform(0.5, 1.5, 150), random.choice(["A", "B"], 150, p=[0.6, 0.4])
    strength = 400 + np.where(furnace == "A", 80, -80) * (mn - 1) + random.normal(0, 4, 150)
    answer = isoline.Chat(fitted(Mn=mn, Furnace=furnace, Yield_strength=strength)).run(Query("effect", inputs=("Mn",)))
    pair = answer.facts[0].effects[0].interaction
    assert (pair.other, pair.low.trend, pair.high.trend) == ("Furnace", "rises", "falls")
    assert "depends on furnace" in answer.text


def test_the_widest_gap_among_many_like_categories_is_seldom_clear():
    clear = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        soak, die = random.uniform(1, 9, 96), [f"D{index % 12}" for index in range(96)]
        model = fitted(Soak=soak, Die=die, Yield_strength=300 + 5 * soak + random.normal(0, 8, 96))
        answer = isoline.Chat(model).run(Query("effect", inputs=("Die",)))
        clear += answer.facts[0].effects[0].overall.clear
        assert answer.withheld == 0
    assert clear <= 2


def test_a_rarely_measured_output_does_not_narrow_the_others():
    random = np.random.default_rng(2)
    mn = np.sort(random.uniform(0.5, 1.7, 120))
    energy = np.where(np.arange(120) < 12, random.normal(80, 5, 120), np.nan)
    model = fitted(
        ("Yield strength", "Impact energy"),
        Mn=mn,
        Yield_strength=100 * mn + random.normal(300, 3, 120),
        Impact_energy=energy,
    )
    assert analyse(model, Query("rank")).rankings[0].influences[0].size > 100


def test_inputs_that_move_together_are_named():
    random = np.random.default_rng(3)
    carbon = random.uniform(0.08, 0.25, 100)
    model = fitted(
        C=carbon, Mn=7 * carbon + random.normal(0, 0.02, 100), Yield_strength=600 * carbon + random.normal(300, 4, 100)
    )
    assert "C and Mn move together" in isoline.Chat(model).run(Query("rank")).text


def test_a_limit_on_an_input_that_was_not_named_free_still_holds(planted):
    query = Query("optimise", STRENGTH, ("Cost $",), limits=(Limit("Soak", high=4),))
    assert analyse(planted, query).found["Soak"] <= 4


def test_no_best_setting_is_named_for_an_input_without_effect(planted):
    assert (
        "no setting of noise does clearly better"
        in isoline.Chat(planted).run(Query("optimise", STRENGTH, ("Noise",))).text.lower()
    )


def test_separate_windows_are_all_given():
    query = Query("window", at={"Ni": 2}, limits=(Limit("transition_temperature", low=-52),), chance=0.5)
    facts = analyse(isoline.load("weld-ni"), query)
    ends = sorted((box.ranges[0].low, box.ranges[0].high) for box in (facts.box, *facts.others))
    assert len(ends) == 2
    assert (ends[0][0], ends[1][1]) == (0.6, 1.8)


def test_a_target_that_only_the_measurements_reach_is_given():
    text = isoline.Chat("weld-ni").run(Query("inverse", ("yield_strength",), ("Ni",), {"Mn": 1.2}, target=520)).text
    assert "In the measured welds, though, yield strength reaches 520 MPa at" in text

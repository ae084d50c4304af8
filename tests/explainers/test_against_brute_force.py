"""Optima, windows and inverses against a plain scan of the weld equations."""

import itertools
import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isoline
from isoline.explainers.analyses import analyse
from isoline.explainers.analyses.why import shapley
from isoline.explainers.query import Limit, Query

WELDS = [f"weld-{element}" for element in ("c", "si", "cr", "ni", "mo", "o", "v", "nb")]
YIELD, TENSILE, TRANSITION = "yield_strength", "tensile_strength", "transition_temperature"


def scan(model, output, size=401):
    return model.mean(output, np.array(list(itertools.product(*(v.grid(size) for v in model.inputs)))))


@pytest.mark.parametrize("name", WELDS)
def test_optima(name):
    model = isoline.load(name)
    for output in (YIELD, TENSILE, TRANSITION):
        values = scan(model, output, 201)
        for goal, best in (("max", values.max()), ("min", values.min())):
            found = analyse(model, Query("optimise", (output,), goals={output: goal})).optima[0]
            assert found.predictions[0].mean == pytest.approx(best, abs=0.05)


@pytest.mark.parametrize("name", WELDS)
def test_constrained_optima(name):
    model = isoline.load(name)
    strength, transition = scan(model, YIELD), scan(model, TRANSITION)
    for limit in np.percentile(transition, [5, 20, 50]):
        query = Query("optimise", goals={YIELD: "max"}, limits=(Limit(TRANSITION, high=limit),))
        best, other = analyse(model, query).optima[0].predictions
        assert other.mean <= limit
        assert best.mean == pytest.approx(strength[transition <= limit].max(), abs=1.0)


def test_an_impossible_limit_is_reported_as_such():
    facts = analyse(isoline.load("weld-o"), Query("optimise", goals={TRANSITION: "min"}, limits=(Limit(YIELD, 600),)))
    assert not facts.optima[0].feasible


def test_no_point_beats_the_trade_off_front():
    model = isoline.load("weld-nb")
    front = analyse(model, Query("optimise", goals={YIELD: "max", TRANSITION: "min"})).front
    strength, transition = scan(model, YIELD, 101), scan(model, TRANSITION, 101)
    assert len(front) > 20
    assert not any(((strength > y + 3) & (transition < t - 1)).any() for y, t in front)


@pytest.mark.parametrize("name", WELDS)
@pytest.mark.parametrize(("least", "most"), [(420, -20), (500, -40), (560, -50)])
def test_windows(name, least, most):
    model = isoline.load(name)
    errors, cdf = model.card.accuracy, np.vectorize(NormalDist().cdf)

    def chance(x):
        strong = cdf((model.mean(YIELD, x) - least) / errors[YIELD].error)
        return strong * cdf((most - model.mean(TRANSITION, x)) / errors[TRANSITION].error)

    best = chance(np.array(list(itertools.product(*(v.grid(81) for v in model.inputs))))).max()
    facts = analyse(model, Query("window", limits=(Limit(YIELD, least), Limit(TRANSITION, high=most))))
    assert (facts.box is not None) == (best >= 0.9)
    if facts.box:
        ranges = {limit.name: np.linspace(limit.low, limit.high, 25) for limit in facts.box.ranges}
        inside = itertools.product(*(ranges.get(v.name, [facts.box.aim[v.name]]) for v in model.inputs))
        assert chance(np.array(list(inside))).min() >= 0.9 - 1e-3
    else:
        assert facts.chance == pytest.approx(best, abs=0.005)


def test_a_window_along_one_input_reaches_both_of_its_ends():
    model = isoline.load("weld-v")
    (found,) = analyse(model, Query("window", at={"V": 0.04}, limits=(Limit(TRANSITION, high=-52),))).box.ranges
    mn = np.linspace(0.6, 1.8, 1201)
    passing = mn[model.chance(TRANSITION, np.column_stack([mn, np.full_like(mn, 0.04)]), high=-52) >= 0.9]
    assert (found.low, found.high) == pytest.approx((passing[0], passing[-1]), abs=0.011)


@given(st.sampled_from(WELDS), st.sampled_from([YIELD, TRANSITION]), st.floats(0, 1), st.floats(-0.2, 1.2))
def test_inverse_finds_every_solution_or_none(name, output, held, share):
    model = isoline.load(name)
    other = model.inputs[1]
    content, mn = other.low + held * other.span, np.linspace(0.6, 1.8, 4001)
    values = model.mean(output, np.column_stack([mn, np.full_like(mn, content)]))
    target = values.min() + (share + 0.013) * np.ptp(values)
    expected = mn[np.flatnonzero(np.diff(np.sign(values - target)))]
    facts = analyse(model, Query("inverse", (output,), ("Mn",), {other.name: content}, target=target))
    assert [solution.value for solution in facts.solutions] == pytest.approx(expected.tolist(), abs=0.006)


class Polynomial:
    def mean(self, output, x):
        return x @ np.arange(1.0, x.shape[1] + 1) + x[:, 0] * x[:, 1] * x[:, -1] + np.sin(x.sum(axis=1))


@given(st.lists(st.floats(-2, 2), min_size=2, max_size=5))
def test_shapley_values_match_the_average_over_every_order(values):
    row, baseline, model = np.array(values), np.full(len(values), 0.5), Polynomial()
    expected = np.zeros(len(row))
    for order in itertools.permutations(range(len(row))):
        point = baseline.copy()
        for column in order:
            before, point[column] = model.mean("", point[None])[0], row[column]
            expected[column] += (model.mean("", point[None])[0] - before) / math.factorial(len(row))
    np.testing.assert_allclose(shapley(model, "", row, baseline)[0], expected, atol=1e-9)


def test_sampled_shapley_values_add_up_and_lie_within_their_errors(monkeypatch):
    row, baseline, model = np.random.default_rng(1).normal(size=14), np.zeros(14), Polynomial()
    sampled, errors = shapley(model, "", row, baseline)
    monkeypatch.setattr("isoline.explainers.analyses.why.MAX_EXACT_INPUTS", 14)
    exact, none = shapley(model, "", row, baseline)
    assert sampled.sum() == pytest.approx(model.mean("", row[None])[0])
    assert errors.all()
    assert not none.any()
    assert (np.abs(sampled - exact) < 4 * errors).all()

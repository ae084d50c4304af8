"""Whether a difference is more than chance: against SciPy, and on planted tables."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import isoline
from benchmarks.records import alarms, planted
from isoline.explainers.analyses import analyse
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Query
from isoline.explainers.records import chance

SPRING = Selection(first_day=date(2026, 3, 1), last_day=date(2026, 5, 31))


@given(st.lists(st.integers(1, 60), min_size=4, max_size=4))
def test_two_shares_get_fishers_test(cells):
    kinds, side = np.repeat([0, 0, 1, 1], cells), np.repeat([True, False, True, False], cells)
    wanted = stats.fisher_exact(np.reshape(cells, (2, 2))).pvalue
    assert chance.shares(kinds, side, np.arange(len(side)))[0] == pytest.approx(wanted)


@given(st.integers(0, 1000), st.integers(2, 40), st.integers(2, 40))
def test_two_means_get_welchs_test(seed, first, second):
    random, kinds = np.random.default_rng(seed), np.repeat([0, 1], [first, second])
    values = random.normal(kinds, 1 + kinds)
    wanted = stats.ttest_ind(values[:first], values[first:], equal_var=False).pvalue
    assert chance.means(values, kinds, np.arange(len(kinds))) == pytest.approx(wanted)


def test_holms_adjustment():
    assert chance.holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(
    "table", [{"failures": 30, "most_tests": 4}, {"failures": 3}, {"failures": 30, "per_cast": 5}], ids=str
)
def test_false_alarms_stay_near_one_run_in_twenty(table):
    # 5% and two standard errors of 150 runs.
    assert alarms(150, heats=300, **table)[1] <= 0.086


@pytest.mark.parametrize(("cause", "size"), [("Other 1", 1), ("Furnace", 1.5), ("date", 2)])
def test_a_planted_cause_is_found(cause, size):
    assert alarms(20, cause, size=size, heats=300, failures=30, most_tests=3)[0] >= 0.9


def test_no_difference_is_an_answer():
    model, limit = planted(0, 300, 30)
    text = isoline.Chat(model).run(Query("records", limits=(limit,), lookup=Lookup("contrast"))).text
    assert text.startswith("None of the inputs compared differs beyond chance between the 30 failed heats and the 270")
    assert "9 inputs and the date compared" in text


@pytest.mark.parametrize("split", [{"per": "month"}, {"by": "Furnace"}, {"among": SPRING, "against": Selection()}])
def test_parts_side_by_side_seldom_differ_by_chance(split):
    chances = []
    for seed in range(100):
        model, limit = planted(seed, 200, 30, most_tests=4)
        means = analyse(model, Query("records", lookup=Lookup("summary", **split))).chances.values()
        rates = analyse(model, Query("records", limits=(limit,), lookup=Lookup("failures", **split))).chance
        chances.append([*means, rates])
    assert (np.mean(np.array(chances) < 0.05, axis=0) <= 0.095).all()


def test_and_do_when_one_was_planted():
    model, limit = planted(0, 300, 30, "Furnace", 1.5)
    for ask, limits in (("summary", ()), ("failures", (limit,))):
        text = isoline.Chat(model).run(Query("records", limits=limits, lookup=Lookup(ask, by="Furnace"))).text
        assert "differ by more than chance" in text

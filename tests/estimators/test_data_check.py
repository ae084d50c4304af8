from pathlib import Path

import numpy as np
import pytest

import isoline
from benchmarks.recipes import clean_table
from isoline.estimators.data_check import check_data


def checks(table):
    return isoline.fit(table, "Yield strength", estimator="cae").card.checks


@pytest.fixture
def table():
    return clean_table(0, heats=60)


def test_a_clean_table_raises_nothing(table):
    assert checks(table) == ()


def test_a_wrong_result_is_named_and_kept(table):
    table.loc[40, "Yield strength"] -= 90
    model = isoline.fit(table, "Yield strength", estimator="cae")
    far, repeats = model.card.checks
    assert f"predict: row 41 (Heat {table.Heat[40]})" in far
    assert repeats.startswith("Repeat tests of Yield strength disagree: row 41 ")
    assert len(model.records.x) == len(table)


def test_an_input_far_from_all_others_is_named(table):
    table.loc[10:11, "Mn"] = 2.9
    assert any("all others: Mn is 2.9 wt% in row 11 (Heat 24005) and 1 more" in check for check in checks(table))


@pytest.mark.parametrize("column", ["S", "Finishing temperature"])
def test_zeros_that_look_unreported(table, column):
    table.loc[:11, column] = 0
    assert any(check.startswith(f"{column} is 0 in 12 rows") for check in checks(table))


def test_zeros_from_rounding_are_true(table):
    table["S"] = np.repeat(np.resize([0, 0.001, 0.001, 0.002, 0.003], 60), 2)
    assert checks(table) == ()


def test_inputs_that_cannot_be_separated(table):
    table["Cr"] = 2 * table.Nb + np.random.default_rng(0).normal(0, 0.002, len(table))
    table["CE"] = (table.C + table.Mn / 6).round(3)
    pair, triple = checks(table)
    assert "Nb and Cr cannot be told apart" in pair
    assert {"C", "Mn", "CE"} <= set(triple.split())


def test_concretes_zeros_are_true_and_its_odd_repeat_is_found(shared):
    found = isoline.fit(shared("data/concrete.xls"), "strength", estimator="cae").card.checks
    assert not any("not reported" in check for check in found)
    assert any("row 113 has 55.9 MPa, and row 116 has 22.9" in check for check in found)


def test_heats_beside_a_step_in_time_are_not_suspected():
    model = isoline.load(Path(__file__).parent / "version_2" / "plant.isoline")
    (finding,) = check_data(model)
    # Row 25 is the first after the step, and a fold misses it by the whole step. Row 31 was planted low.
    assert abs(model.out_of_fold("Yield strength") - model.records.y[:, 0])[model.ledger.rows[:45] == 25] > 25
    assert ("row 25" in finding, "row 31" in finding) == (False, True)

"""Synthetic logs with the faults that real ones have, read from files."""

import re

import numpy as np
import pandas as pd
import pytest

import isoline
from isoline.data.ledger import calendar_day
from isoline.data.tables.dataset import prepare
from isoline.errors import BadValueError, UnknownNameError
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Limit, Query

YIELD = "Yield (MPa)"


def log(days_apart=3, heats=80):
    random, heat = np.random.default_rng(0), np.arange(heats)
    table = pd.DataFrame(random.normal(1, 0.1, (heats, 3)).round(2), columns=["Si", "Mg", "Mn"])
    table["Heat"], table["Date"] = 24001 + heat, pd.Timestamp("2025-01-02") + pd.to_timedelta(heat * days_apart, "D")
    return table.assign(**{YIELD: (200 + 100 * table["Si"] + random.normal(0, 5, heats)).round()})


@pytest.fixture
def fit(tmp_path):
    def fit(table, **recipe):
        table.to_csv(tmp_path / "log.csv", index=False)
        model = isoline.fit(tmp_path / "log.csv", "Yield", estimator="cae", recipe=isoline.Recipe(**recipe))
        return isoline.load(model.save(tmp_path / "log"))

    return fit


def ask(model, kind, **selection):
    limits = (Limit("Yield", low=290),) if kind == "failures" else ()
    return isoline.Chat(model).run(Query("records", limits=limits, lookup=Lookup(kind, Selection(**selection))))


def test_a_number_used_again_next_year_is_another_heat(fit):
    table = log(days_apart=9)
    table["Heat"] = 1001 + table.groupby(table["Date"].dt.year).cumcount()
    model = fit(table)
    whole = ask(model, "failures").facts[0].whole
    assert (whole.heats, whole.failed) == (80, (table[YIELD] < 290).sum())
    assert len(set(model.records.groups)) == 80
    assert ask(model, "heat", heats=("1005/2026",)).facts[0].tests == 1
    with pytest.raises(UnknownNameError, match="could be 1005/2025 or 1005/2026"):
        ask(model, "heat", heats=("H1005",))
    for names, count in [(("1005/2025",), 1), (("1005",), 2), (("1005/2024",), 0), (("H1041",), 1)]:
        assert len(prepare(table, "Yield", recipe=isoline.Recipe(exclude_heats=names)).ledger.excluded) == count


def test_a_test_a_year_later_is_of_the_same_heat():
    early = log(heats=20).assign(Age=7)
    table = pd.concat([early, early.assign(Age=365, Date=early["Date"] + pd.Timedelta(days=358))], ignore_index=True)
    assert len(prepare(table, "Yield").ledger.names) == 20


@pytest.mark.parametrize("row", [0, 10, 79])
@pytest.mark.parametrize("years", [-10, -1, 1, 27])
def test_a_wrong_year_is_set_aside_and_named(row, years):
    table = log()
    table.loc[row, "Date"] += pd.DateOffset(years=years)
    dataset = prepare(table, "Yield")
    assert np.flatnonzero(np.isnan(dataset.ledger.days)).tolist() == [row]
    assert any(f"{table['Date'][row]:%Y-%m-%d} in row {row + 1}." in note for note in dataset.notes)


@pytest.mark.parametrize("days_apart", [1, 9, 365])
def test_true_dates_are_kept_in_any_order_and_across_a_shutdown(days_apart):
    table = log(days_apart, heats=40)
    table.loc[36:, "Date"] += pd.Timedelta(days=500)
    for order in (table, table[::-1]):
        assert not np.isnan(prepare(order, "Yield").ledger.days).any()
    assert not np.isnan(prepare(log(days_apart, 40).sample(frac=1, random_state=0), "Yield").ledger.days).any()


def test_a_result_that_is_no_number_is_named(fit):
    table = log().astype({YIELD: object})
    table.loc[[3, 7], YIELD] = ["<250", "broke"]
    model = fit(table)
    assert "Found no usable number in 2 cells of Yield ('<250' in row 5)." in model.card.notes
    assert "not counted: yield '<250' in heat 24004 and yield 'broke' in heat 24008." in ask(model, "failures").text


def test_the_latest_heats_of_a_day_are_at_the_top_of_a_log_that_runs_newest_first(fit):
    table = log()
    table["Date"] = table["Date"].dt.to_period("M").dt.start_time
    for order in (table, table[::-1]):
        assert ask(fit(order), "list", latest=2).facts[0].rows.heat == ["24080", "24079"]


def test_a_heat_is_dated_by_when_it_was_made_and_not_tested():
    table = log()
    table.insert(0, "Test date", table["Date"] + pd.Timedelta(days=20))
    assert calendar_day(prepare(table, "Yield").ledger.days[0]) == table["Date"][0].date()


def test_dates_that_cannot_be_read_are_not_called_absent(fit):
    table = log()
    with pytest.raises(BadValueError, match="Date holds no dates that can be read"):
        ask(fit(table.assign(Date=table["Date"].dt.strftime("%b-%y"))), "time")


def test_in_logs_a_heat_is_judged_by_ratios(fit):
    table = log(heats=150)
    table.loc[[10, 20], "Si"] = 1, 1.25
    table[YIELD] = 1000 * np.exp(15 * (table["Si"] - 1) + np.random.default_rng(1).normal(0, 0.6, 150))
    table.loc[[10, 20], YIELD] = 1000 / 30, 1000 * np.exp(15 * 0.25) * 10
    model = fit(table)
    assert model.fits["Yield"].in_logs
    low, high = (ask(model, "cause", heats=(heat,)).facts[0].splits[0] for heat in ("24011", "24021"))
    assert (low.verdict, low.left_is_ordinary, high.verdict) == ("nothing", False, "partly")


def test_the_parts_of_a_low_heat_add_up_for_a_reader(fit):
    table = log()
    model = fit(table)
    for heat in table.nsmallest(6, YIELD)["Heat"]:
        text = ask(model, "cause", heats=(str(heat),)).text
        signs = {"adds": 1, "above": 1, "takes off": -1, "below": -1}
        parts = sum(signs[word] * float(size) for word, size in re.findall(r"(adds|takes off) ([\d.]+)", text))
        miss, left = (signs[word] * float(size) for size, word in re.findall(r"([\d.]+) MPa (above|below)", text))
        assert parts + left == pytest.approx(miss, abs=1.1)

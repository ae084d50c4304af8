"""Every figure about the records, against pandas on the same table."""

import json
import math
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import isoline
from isoline.explainers.analyses.records.facts import EmptyFacts
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.query import Limit, Query

YIELD, ELONGATION = "Yield strength", "Elongation"
seeds = st.integers(0, 3)
days = st.integers(0, 115).map(lambda number: date(2025, 12, 18) + timedelta(days=number))
strengths = st.integers(75, 85).map(lambda number: 5.0 * number)
conditions = st.one_of(
    st.builds(Condition, st.just("C"), low=st.integers(10, 18).map(lambda n: n / 100), strict=st.booleans()),
    st.builds(Condition, st.just(YIELD), high=strengths, strict=st.booleans()),
    st.builds(Condition, st.just("Soak time"), st.just(30.0), st.sampled_from([30.0, 45.0])),
    st.builds(Condition, st.just("Furnace"), levels=st.sampled_from([("North",), ("South", "West")])),
)
specifications = st.tuples(strengths, st.sampled_from([math.inf, 425.0]), st.booleans()).map(
    lambda drawn: (Limit(YIELD, *drawn[:2]), Limit(ELONGATION, 18.5))[: 1 + drawn[2]]
)


@st.composite
def selections(draw):
    first, last = sorted([draw(days), draw(days)])
    return Selection(
        first_day=draw(st.sampled_from([None, first])),
        last_day=draw(st.sampled_from([None, last])),
        where=tuple(draw(st.lists(conditions, max_size=2))),
        latest=draw(st.sampled_from([None, None, 1, 20])),
    )


def plain(table):
    table = table.rename(columns=lambda header: header.split(" (")[0])
    return table.assign(Heat=table["Heat"].fillna(pd.Series(table.index.map(str))))


def selected(table, selection):
    table = plain(table)
    day = table["Date"].dt.normalize()
    table = table[
        (day >= pd.Timestamp(selection.first_day) if selection.first_day else table.index >= 0)
        & (day <= pd.Timestamp(selection.last_day) if selection.last_day else table.index >= 0)
    ]
    for one in selection.where:
        column, ends = table[one.name], "neither" if one.strict else "both"
        table = table[column.isin(one.levels) if one.levels else column.between(one.low, one.high, ends)]
    if selection.latest:
        table = table.dropna(subset="Date")
        latest = table.sort_values("Date", kind="stable").drop_duplicates("Heat", keep="last").tail(selection.latest)
        table = table[table["Heat"].isin(latest["Heat"])]
    return table


def judged(table, limits):
    tested = table.dropna(subset=[limit.name for limit in limits], how="all")
    outside = [(tested[limit.name] < limit.low) | (tested[limit.name] > limit.high) for limit in limits]
    return tested.assign(failed=np.any(outside, axis=0))


def answered(model, lookup, *names, **more):
    """Whatever is asked, every sentence passes the judge, and the answer is valid JSON."""
    answer = isoline.Chat(model).run(Query("records", *names, lookup=lookup, **more))
    assert answer.withheld == 0
    assert "nan" not in answer.text.split()
    json.dumps(answer.to_data(), allow_nan=False)
    return answer.facts[0]


def assert_describes(found, table, name):
    rows = table.dropna(subset=name)
    assert (found.heats, found.tests) == (rows["Heat"].nunique(), len(rows))
    figures = rows[name].agg(["mean", "median", "std", "min", "max"]).tolist()
    assert [found.mean, found.median, found.spread, found.lowest, found.highest] == pytest.approx(figures, nan_ok=True)


def assert_tallies(found, table, limits):
    table = judged(table, limits)
    failed = table.groupby("Heat")["failed"].any()
    assert (found.heats, found.failed) == (len(failed), failed.sum())
    assert (found.tests, found.failed_tests) == (len(table), table["failed"].sum())
    if len(failed):
        interval = stats.binomtest(int(failed.sum()), len(failed)).proportion_ci(method="wilson")
        assert [found.rate, found.low, found.high] == pytest.approx(100 * np.array([failed.mean(), *interval]))
    for limit, capability in zip(limits, found.outputs, strict=True):
        mean, spread = table[limit.name].agg(["mean", "std"])
        ppk = min(mean - limit.low, limit.high - mean) / (3 * spread) if spread > 0 else math.nan
        assert capability.ppk == pytest.approx(ppk, nan_ok=True)


@given(seeds, selections(), st.sampled_from([None, "mean", "median", "spread", "highest"]))
def test_counts_means_and_spreads(plant, seed, among, statistic):
    table, model = plant(seed)
    rows, facts = (
        selected(table, among),
        answered(model, Lookup("summary", among, statistic=statistic), (YIELD,), ("C",)),
    )
    assert isinstance(facts, EmptyFacts) == rows.empty
    if not rows.empty:
        assert (facts.whole.heats, facts.whole.tests) == (rows["Heat"].nunique(), len(rows))
        for name in (YIELD, "C"):
            assert_describes(facts.whole.columns[name], rows, name)


@given(seeds, selections(), specifications, st.sampled_from([None, "rate", "ppk", "lowest"]))
def test_failures_and_ppk(plant, seed, among, limits, statistic):
    table, model = plant(seed)
    rows, facts = selected(table, among), answered(model, Lookup("failures", among, statistic=statistic), limits=limits)
    if not rows.empty:
        assert_tallies(facts.whole, rows, limits)
        assert sorted(facts.rows.row) == sorted(judged(rows, limits).query("failed").index + model.ledger.rows.min())


@given(
    seeds,
    selections(),
    specifications,
    st.sampled_from(["day", "week", "month", "quarter", "year", "Furnace", "Soak time"]),
    st.sampled_from([None, "spread", "lowest", "ppk", "count"]),
)
def test_a_line_for_each_period_or_category(plant, seed, among, limits, split, statistic):
    table, model = plant(seed)
    rows, how = selected(table, among), {"per" if split.islower() else "by": split}
    if rows.empty:
        return
    keys = rows["Date"].dt.to_period(split[0].upper()) if split.islower() else rows[split]
    parts = [part for _, part in rows.groupby(keys)]
    figure = statistic if statistic in ("spread", "lowest") else None
    summary = answered(model, Lookup("summary", among, statistic=figure, **how), (YIELD,))
    failures = answered(model, Lookup("failures", among, statistic=statistic, **how), limits=limits)
    for line, tally, part in zip(summary.lines, failures.lines, parts, strict=True):
        assert_describes(line.columns[YIELD], part, YIELD)
        assert_tallies(tally, part, limits)


@given(seeds, selections(), strengths, st.sampled_from([None, "month"]), st.sampled_from(["count", "rate"]))
def test_the_share_under_a_value_is_of_the_heats_that_have_one(plant, seed, among, level, per, statistic):
    table, model = plant(seed)
    pool = replace(among, where=() if among.latest else tuple(one for one in among.where if one.name != YIELD))
    among = replace(pool, where=(*pool.where, Condition(YIELD, high=level, strict=True)))
    rows, facts = selected(table, pool), answered(model, Lookup("summary", among, per=per, statistic=statistic))
    under = rows[rows[YIELD] < level]
    assert isinstance(facts, EmptyFacts) == under.empty
    if not under.empty:
        assert facts.whole.heats == under["Heat"].nunique()
        assert facts.whole.out_of == rows.dropna(subset=YIELD)["Heat"].nunique()


@given(seeds, selections(), st.sampled_from(["lowest", "highest"]), st.integers(1, 12))
def test_rankings(plant, seed, among, end, most):
    table, model = plant(seed)
    rows, facts = selected(table, among), answered(model, Lookup("list", among, statistic=end, most=most), (YIELD,))
    if not rows.empty:
        pick = "min" if end == "lowest" else "max"
        wanted = rows.groupby("Heat")[YIELD].agg(pick).dropna().sort_values(ascending=end == "lowest").head(most)
        found = pd.Series(facts.rows.values[YIELD]).groupby(np.array(facts.rows.heat), sort=False).agg(pick)
        assert found.tolist() == wanted.tolist()


@given(seeds, selections(), selections(), specifications)
def test_contrasts_count_heats(plant, seed, among, against, limits):
    table, model = plant(seed)
    rows, facts = judged(selected(table, among), limits), answered(model, Lookup("contrast", among), limits=limits)
    if not isinstance(facts, EmptyFacts):
        heats = rows.groupby("Heat").agg(failed=("failed", "any"), carbon=("C", "mean"))
        assert facts.heats == (heats["failed"].sum(), (~heats["failed"]).sum())
        for found in (one for one in facts.compared if one.name == "C"):
            assert found.figures == pytest.approx(tuple(heats.groupby("failed")["carbon"].mean())[::-1])
    if set(selected(table, among).index) != set(selected(table, against).index):
        answered(model, Lookup("contrast", among, against))
        answered(model, Lookup("failures", among, against), limits=limits)
        answered(model, Lookup("summary", among, against, statistic="count"))


@settings(max_examples=10)
@given(
    seeds,
    selections(),
    specifications,
    st.sampled_from(["heat", "list", "summary", "failures", "contrast"]),
    st.sampled_from([None, "count", "rate", "spread", "lowest", "ppk"]),
    st.sampled_from([{}, {"per": "week"}, {"by": "Furnace"}, {"against": Selection(latest=3)}]),
)
def test_whatever_is_selected_can_be_drawn(plant, seed, among, limits, ask, statistic, split):
    lookup = Lookup(ask, among, statistic=statistic, **(split if ask in ("summary", "failures") else {}))
    picture = isoline.Chat(plant(seed)[1]).run(Query("records", limits=limits, lookup=lookup)).plot("svg")
    assert picture is None or picture.startswith(b"<?xml")


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "xlsx"],
)
def test_files_with_dates_in_the_usual_spellings(make_table, tmp_path, spelling):
    table, path = make_table(7), tmp_path / ("heats.xlsx" if spelling == "xlsx" else "heats.csv")
    table.loc[0, "Date"] = pd.Timestamp("2026-02-28 23:59")
    if spelling == "xlsx":
        table.to_excel(path, index=False)
    else:
        table.to_csv(path, index=False, date_format=spelling)
    model = isoline.fit(path, outputs=[YIELD, ELONGATION], estimator="closed-form")
    february, limits = Selection(first_day=date(2026, 2, 1), last_day=date(2026, 2, 28)), (Limit(YIELD, 390, 420),)
    facts = answered(model, Lookup("failures", february), limits=limits)
    assert_tallies(facts.whole, selected(table, february), limits)
    assert facts.left_out.no_date == table["Date"].isna().sum()

"""The panels for heats, lists, summaries, failures and contrasts."""

import math
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from isoline.explainers.analyses.records.contrast import ContrastFacts
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.analyses.records.failures import FailureFacts
from isoline.explainers.analyses.records.rows import ListFacts, each_heat
from isoline.explainers.analyses.records.summary import SummaryFacts
from isoline.explainers.lookups import Selection
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plots.canvas import Canvas, Panel
from isoline.explainers.plots.records.distributions import draw_histogram
from isoline.explainers.plots.records.parts import draw_compared, draw_parts
from isoline.explainers.records.heats import Entries
from isoline.explainers.records.phrasing import selection_words
from isoline.explainers.records.statistics import present, verdicts

_MOST_PANELS, _MOST_MARKED = 4, 5


def listed(facts: ListFacts) -> list[Panel]:
    book, entries = facts.book, facts.rows.entries
    names = [*facts.query.outputs, *facts.query.inputs] if facts.lookup.ask == "heat" else list(facts.rows.values)
    is_ranked = facts.lookup.statistic in ("lowest", "highest")
    pool = facts.entries if is_ranked else book.select(Selection()).entries
    if book.count(entries) > _MOST_MARKED:
        return _picked_out(facts, names, pool, entries if is_ranked else facts.entries)
    marks = {book.title(int(tests[0])): tests for tests in each_heat(book, entries, _MOST_MARKED) if len(tests)}
    rest = ("Those ranked" if is_ranked else "All records", pool)
    names = _drawable(facts, names, pool)
    return [partial(draw_histogram, name=name, rest=rest, limits=facts.limits, marks=marks) for name in names]


def summary(facts: SummaryFacts) -> list[Panel]:
    lookup, whole, lines = facts.lookup, facts.whole, facts.lines
    if facts.is_count and lines:
        is_share = lookup.statistic == "rate" and all(line.pool for line in lines)
        values = [line.share if is_share else line.heats for line in lines]
        axis = f"Share of {facts.book.nouns} (%)" if is_share else facts.book.nouns.capitalize()
        return [partial(draw_parts, parts=[line.of for line in lines], per=lookup.per, values=values, axis=axis)]
    if facts.is_count:
        pool = facts.book.select(whole.pool.among).entries if whole.pool else whole.entries
        return _picked_out(facts, [condition.name for condition in lookup.among.where], pool, whole.entries)
    names = _drawable(facts, list(whole.columns), whole.entries)
    if lines:
        return [partial(_draw_lines, facts=facts, name=name) for name in names]
    return [partial(draw_histogram, name=name, rest=("Records selected", whole.entries)) for name in names]


def failures(facts: FailureFacts) -> list[Panel]:
    lookup, lines, entries = facts.lookup, facts.lines, facts.whole.entries
    side_by_side = partial(draw_parts, parts=[line.of for line in lines], per=lookup.per)
    if lines and lookup.statistic == "ppk":
        return [
            partial(side_by_side, values=[line.outputs[place].ppk for line in lines], axis=f"Ppk of {limit.name}")
            for place, limit in enumerate(facts.limits[:_MOST_PANELS])
        ]
    if lines:
        reach = "95% confidence interval", [(line.low, line.high) for line in lines]
        return [partial(side_by_side, values=[line.rate for line in lines], axis="Failure rate (%)", reach=reach)]
    panels: list[Panel] = []
    for found in (found for found in facts.whole.outputs if found.results.tests):
        failed = verdicts(facts.book, entries, [found.limit])[1]
        layers = ("Passed", entries[~failed]), ("Failed", entries[failed])
        title = f"Ppk {found.ppk:.2f}" if math.isfinite(found.ppk) else ""
        name, limits = found.limit.name, facts.limits
        panels.append(partial(draw_histogram, name=name, rest=layers[0], picked=layers[1], limits=limits, title=title))
    return panels


def contrast(facts: ContrastFacts) -> list[Panel]:
    """Those that differ or, if none does, the two that come closest."""
    words, labels = Phrasing(facts.model, facts.query.units), ("Failed", "Passed")
    if facts.lookup.against:
        first, second = ("the rest of " * bool(s.without) + selection_words(words, s.among) for s in facts.sides)
        labels = textwrap.fill(first, 45), textwrap.fill(second, 45)
    drawn = [one for one in facts.compared if one.differs][:_MOST_PANELS] or facts.compared[:2]
    return [partial(draw_compared, one=one, labels=labels) for one in drawn]


def _drawable(facts: RecordsFacts, names: Sequence[str], entries: Entries) -> list[str]:
    book = facts.book
    numeric = (name for name in dict.fromkeys(names) if not book.variables[name].levels)
    return [name for name in numeric if len(present(book, entries, name))][:_MOST_PANELS]


def _picked_out(facts: RecordsFacts, names: Sequence[str], pool: Entries, picked: Entries) -> list[Panel]:
    rest = "Other records", pool[~np.isin(pool, picked)]
    names = _drawable(facts, names, picked)
    return [partial(draw_histogram, name=name, rest=rest, picked=("Selected", picked)) for name in names]


def _draw_lines(canvas: Canvas, axes: Axes, facts: SummaryFacts, name: str) -> None:
    found, asked = [line.columns[name] for line in facts.lines], facts.lookup.statistic
    draw = partial(draw_parts, canvas, axes, [line.of for line in facts.lines], facts.lookup.per, name=name)
    if asked == "spread":
        draw([one.spread for one in found], f"{canvas.axis(name)}, standard deviation")
    elif asked in ("median", "lowest", "highest"):
        ranges = "Lowest to highest", [(one.lowest, one.highest) for one in found]
        draw([getattr(one, asked) for one in found], f"{canvas.axis(name)}, {asked}", reach=ranges)
    else:
        spreads = "± one standard deviation", [(one.mean - one.spread, one.mean + one.spread) for one in found]
        draw([one.mean for one in found], f"{canvas.axis(name)}, mean", reach=spreads)

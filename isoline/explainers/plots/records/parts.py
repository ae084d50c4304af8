"""Categories, periods or two selections, side by side."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from isoline.data.text import upper_first
from isoline.data.variables import Array
from isoline.explainers.analyses.records.contrast import Compared
from isoline.explainers.lookups import Period
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.plots.records.distributions import bins
from isoline.explainers.plots.style import BLUE, INK, PALE, RED
from isoline.explainers.records.identifiers import shown
from isoline.explainers.records.phrasing import part_words
from isoline.explainers.records.splits import period_at, period_starts
from isoline.explainers.records.statistics import Subset

_MOST_TICKS = 13
_DATE_FORMS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y"}


def part_label(canvas: Canvas, of: Subset, per: Period | None) -> str:
    if per in _DATE_FORMS and of.within and of.within.first_day:
        return of.within.first_day.strftime(_DATE_FORMS[per])
    text = part_words(canvas.words, of.among, of.within, per)
    return upper_first(text) if not of.within else text


def draw_parts(
    canvas: Canvas,
    axes: Axes,
    parts: Sequence[Subset],
    per: Period | None,
    values: Sequence[float],
    axis: str,
    name: str = "",
    reach: tuple[str, Sequence[tuple[float, float]]] | None = None,
) -> None:
    """Bars or, with a labelled `reach` about each value, points. With a name, they are in that column's unit."""
    places = np.arange(len(parts))
    table = np.array([(value, *ends) for value, ends in zip(values, reach[1], strict=True)] if reach else [values])
    table = canvas.words.spoken(name, table, difference=not reach) if name else table
    if reach:
        width = min(9, 200 / len(parts))
        canvas.legend.append(axes.vlines(places, table[:, 1], table[:, 2], color=PALE, lw=width, label=reach[0]))
        axes.plot(places, table[:, 0], "o", color=INK, ms=6 if len(parts) < 60 else 2.5, clip_on=False)
    else:
        axes.bar(places, np.nan_to_num(table[0]), 0.7, color=BLUE)
    _ticks(axes, [part_label(canvas, part, per) for part in parts])
    axes.set(ylabel=axis)
    canvas.title(axes, "")


def draw_compared(canvas: Canvas, axes: Axes, one: Compared, labels: tuple[str, str]) -> None:
    """Each side as shares of itself, since failures are few."""
    values = list(one.values)
    if one.where:
        values = [period_starts(days, one.period) for days in values] if one.period else values
        kinds = np.unique(np.concatenate(values))
        values, edges = [np.searchsorted(kinds, own).astype(float) for own in values], np.arange(len(kinds) + 1) - 0.5
        _ticks(axes, _kind_labels(canvas, one, kinds))
    else:
        values = [canvas.words.spoken(one.name, own) for own in values]
        edges = bins(np.concatenate(values), min(map(len, values)))
    first, second = (100 * np.histogram(own, edges)[0] / len(own) for own in values)
    canvas.legend.append(axes.stairs(first, edges, color=RED, lw=1.8, zorder=3, label=labels[0]))
    canvas.legend.append(axes.stairs(second, edges, color=PALE, fill=True, label=labels[1]))
    axes.set(xlabel=canvas.axis(one.name) if one.name else "", ylabel="Share of each side (%)")
    axes.grid(True, axis="y")
    verdict = "beyond chance" if one.differs else "by no more than chance"
    canvas.title(axes, f"{'Differs' if one.name else 'The date differs'} {verdict}")


def _kind_labels(canvas: Canvas, one: Compared, kinds: Array) -> list[str]:
    if period := one.period:
        withins = [period_at(start, period) for start in kinds]
        return [part_label(canvas, Subset(within, within=within), period) for within in withins]
    return [shown(canvas.words.variables[one.name].levels[int(kind)]) for kind in kinds]


def _ticks(axes: Axes, labels: list[str]) -> None:
    places = range(0, len(labels), math.ceil(len(labels) / _MOST_TICKS))
    if len(labels) > 3:
        axes.set_xticks(
            places, [labels[place][:30] for place in places], rotation=40, ha="right", rotation_mode="anchor"
        )
    else:
        axes.set_xticks(places, [textwrap.fill(label, 60 // len(labels), max_lines=4) for label in labels])
    axes.set_xlim(-0.6, len(labels) - 0.4)
    axes.grid(True, axis="y")

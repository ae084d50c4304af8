"""Values and residuals in time order, and one heat's miss in parts."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from isoline.data.numbers import figure
from isoline.data.variables import Array
from isoline.estimators.features import some_rows
from isoline.estimators.model import Z95
from isoline.explainers.analyses.records.cause import CauseFacts, Split
from isoline.explainers.analyses.records.time import Course, Series, TimeFacts
from isoline.explainers.plots.canvas import Canvas, Panel
from isoline.explainers.plots.style import BLUE, GREY, INK, PALE, RED

_MOST_POINTS, _MOST_BARS = 4000, 6
_LABEL_BOX = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.8}


def time_panels(facts: TimeFacts) -> list[Panel]:
    return [
        partial(_draw_series, course=course, series=series)
        for course in facts.courses
        for series in (course.results, course.residuals)
        if series
    ]


def cause_panels(facts: CauseFacts) -> list[Panel]:
    splits = [split for split in facts.splits if split.verdict != "outside"]
    return [partial(_draw_split, split=split) for split in splits]


def _draw_series(canvas: Canvas, axes: Axes, course: Course, series: Series) -> None:
    name, is_residual = course.name, series is course.residuals

    def spoken(values: Array) -> Array:
        if is_residual and course.in_logs:
            return np.asarray(100 * np.expm1(values))
        return canvas.words.spoken(name, values, difference=is_residual)

    order = np.argsort(series.days, kind="stable")
    shown = order[some_rows(len(order), _MOST_POINTS)]
    moments = (86400 * series.days[shown]).astype("datetime64[s]")
    few, label = len(shown) < 150, "Tests" if len(shown) == len(order) else "A sample of the tests"
    size, alpha = (4.5, 0.8) if few else (2.5, 0.45)
    canvas.legend += axes.plot(
        moments, spoken(series.values[shown]), "o", ms=size, alpha=alpha, mew=0, c=BLUE, label=label
    )
    canvas.legend += axes.plot(moments, spoken(series.level[shown]), color=RED, lw=2, label="Fitted level")
    locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.grid(True)
    turns = course.unexplained if is_residual else [seen.turn for seen in course.seen]
    kinds = " and ".join(dict.fromkeys("drift" if turn.gradual else "step" for turn in turns)) or "no step or drift"
    found = f": {kinds}" * course.searched
    if is_residual:
        unit = "%" if course.in_logs else canvas.words.unit(name)
        axes.set(ylabel="Measured less predicted" + f" ({unit})" * bool(unit))
        canvas.title(axes, f"What the inputs leave of {canvas.words.label(name)}{found}")
    else:
        axes.set(ylabel=canvas.axis(name), yscale="log" if course.in_logs else "linear")
        canvas.title(axes, f"As measured{found}")


def _draw_split(canvas: Canvas, axes: Axes, split: Split) -> None:
    """A waterfall from the usual result to this one."""
    words, output = canvas.words, split.output
    count = min(sum(abs(one.size) > split.scatter / 10 for one in split.contributions), _MOST_BARS)
    named, rest = split.contributions[:count], split.contributions[count:]
    bars = [(words.label(one.input), one.size, "Clear effect" if one.clear else "No clear effect") for one in named]
    bars += [("other inputs" if named else "inputs", sum(one.size for one in rest), "Others together")] * bool(rest)
    bars += [("level at its date", split.level, "Time")] * bool(split.level)
    bars += [("not explained", split.left, "Not explained")]
    sizes = words.spoken(output, np.array([size for _, size, _ in bars]), difference=True)
    usual, result = words.spoken(output, np.array([split.usual, split.result]))
    starts = usual + np.cumsum(sizes) - sizes
    reach = Z95 * words.spoken(output, np.array(split.scatter), difference=True)
    band = axes.barh(len(bars) - 1, 2 * reach, 0.9, starts[-1] - reach, color=PALE)[0]
    band.set_label("Ordinary scatter (95%)")
    canvas.legend.append(band)
    fills = {"Clear effect": BLUE, "No clear effect": "white", "Not explained": RED}
    for place, ((_, _, kind), start, size) in enumerate(zip(bars, starts, sizes, strict=True)):
        bar = axes.barh(
            place, size, 0.55, start, fc=fills.get(kind, GREY), ec=fills.get(kind, GREY).replace("white", BLUE)
        )
        digits = figure(abs(size), words.unit(output), difference=True)
        axes.bar_label(bar, [f"{'−' if size < 0 else '+'}{digits}"], padding=3, bbox=_LABEL_BOX)
        if kind in ("Clear effect", "No clear effect"):
            bar[0].set_label(kind)
            canvas.legend.append(bar[0])
    canvas.legend.append(axes.axvline(usual, color=GREY, lw=1.2, ls="dashed", label="Usual", zorder=0.8))
    canvas.legend.append(axes.axvline(result, color=INK, lw=1.2, label="Measured", zorder=0.8))
    axes.set_yticks(range(len(bars)), [textwrap.fill(name, 22, max_lines=2) for name, *_ in bars])
    axes.use_sticky_edges = False
    axes.margins(x=0.15)
    axes.set(xlabel=canvas.axis(output), ylim=(len(bars) - 0.4, -0.6))
    canvas.title(axes, "From the usual result to this one")

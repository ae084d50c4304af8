"""Histograms of a column, with some records picked out."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from isoline.data.variables import Array
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.plots.style import BLUE, INK, PALE, RED
from isoline.explainers.query import Limit
from isoline.explainers.records.heats import Entries, heats_of
from isoline.explainers.records.statistics import present

_MOST_BARS = 40
_MARKERS = "v^sDo"


def bins(values: Array, count: int) -> Array:
    """Each spans the same number of the values that a rounded measurement can take, or the bars would be ragged."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        return np.array([distinct.sum() - 0.5, distinct.sum() + 0.5])
    span = distinct[-1] - distinct[0]
    step = max(np.diff(distinct).min(), span * 1e-6)
    width = step * math.ceil(span / min(_MOST_BARS, max(8, 2 * math.sqrt(count))) / step)
    return np.asarray(distinct[0] - step / 2 + width * np.arange(span // width + 3))


def draw_histogram(
    canvas: Canvas,
    axes: Axes,
    name: str,
    rest: tuple[str, Entries],
    picked: tuple[str, Entries] | None = None,
    limits: Sequence[Limit] = (),
    marks: Mapping[str, Entries] | None = None,
    title: str = "",
) -> None:
    """`picked` is stacked under `rest`, and each of `marks` is drawn test by test. Each has its label."""
    book = heats_of(canvas.words.model)

    def values(entries: Entries) -> Array:
        return canvas.words.spoken(name, book.values(name)[present(book, entries, name)])

    layers = [(*picked, RED)] if picked else []
    layers.append((*rest, PALE if picked or marks else BLUE))
    pooled = np.concatenate([values(entries) for _, entries, _ in layers])
    edges = bins(pooled, len(pooled))
    floor = np.zeros(len(edges) - 1)
    for label, entries, colour in layers:
        if (counts := np.histogram(values(entries), edges)[0]).any():
            bars = axes.bar(edges[:-1], counts, np.diff(edges), floor, align="edge", fc=colour, ec="white", lw=0.4)
            bars[0].set_label(label)
            canvas.legend.append(bars[0])
            floor += counts
    for end in (end for limit in limits if limit.name == name for end in (limit.low, limit.high) if math.isfinite(end)):
        level = float(canvas.words.spoken(name, np.array(end)))
        canvas.legend.append(axes.axvline(level, color=INK, lw=1.2, ls="dashed", label="Limit"))
    for place, (label, entries) in enumerate((marks or {}).items()):
        own = values(entries)
        height = np.full(len(own), max(floor.max(), 1) * (0.1 + 0.1 * place))
        canvas.legend += axes.plot(
            own, height, _MARKERS[place % len(_MARKERS)], ms=9, color=RED, mec="white", label=label
        )
    axes.set(xlabel=canvas.axis(name), ylabel="Tests" if book.has_repeats else book.nouns.capitalize())
    axes.set_ylim(0, 1.05 * max(floor.max(), 1))
    axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    axes.grid(True, axis="y")
    canvas.title(axes, title)

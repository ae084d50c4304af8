"""Maps: solid isolines for the mean, dashed for the standard deviation, and shading for data density."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.contour import ContourSet
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from isoline.data.numbers import figure, trimmed, with_unit
from isoline.data.variables import Array, Point
from isoline.explainers.analyses.window import WindowFacts
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.plots.fences import fence_map
from isoline.explainers.plots.style import BLUE, FALLS_SHORT, GREY, INK, PALE, RED, mark_style
from isoline.explainers.views import View

GRID_SIZE = 61
MAX_RECORDS_DRAWN = 1500
_SHADES = LinearSegmentedColormap.from_list("density", ["#ffffff", "#9dbdd6"])
_NO_DATA = "#e9e9e9"
_DENSITY_LEVELS = [0, 1, 20, 40, 60, 80, 100]


def draw_map(canvas: Canvas, axes: Axes, view: View, marks: Sequence[tuple[str, Point]] = ()) -> None:
    words, surface = canvas.words, view.surface(GRID_SIZE)
    x, y = words.spoken(view.x, surface.x), words.spoken(view.y, surface.y)
    shading = axes.contourf(x, y, surface.density.clip(0, 100), _DENSITY_LEVELS, cmap=_SHADES)
    bar = axes.figure.colorbar(shading, ax=axes, pad=0.02, fraction=0.045)
    bar.set_label("Data density (percentile)")
    _frame(canvas, axes, view)
    legend: list[Artist] = [Line2D([], [], color=INK, lw=1.4, label="Mean")]
    _isolines(axes, x, y, words.spoken(view.output, surface.mean), 9, INK, "solid")
    std, unit = words.spoken(view.output, surface.std, difference=True), words.unit(view.output)
    level = with_unit(figure(float(np.median(std)), unit, difference=True), unit)
    varies = np.ptp(std) > 0.05 * std.mean()
    if varies:
        _isolines(axes, x, y, std, 4, RED, "dashed")
        legend.append(Line2D([], [], color=RED, lw=1, ls="dashed", label="Standard deviation"))
    held = f", at {words.place(canvas.held(view.held))}" if canvas.held(view.held) else ""
    ignored = ", other inputs as in the records" if len(view.held) < len(words.model.inputs) - 2 else ""
    spread = "" if varies else f"; standard deviation {level}"
    canvas.title(axes, f"{canvas.axis(view.output)}{held}{ignored}{spread}")
    fence_map(canvas, axes, view)
    canvas.legend += [*legend, *_records(canvas, axes, view), *_marks(words, axes, view, marks)]


def draw_window(canvas: Canvas, axes: Axes, facts: WindowFacts) -> None:
    words, view = canvas.words, facts.views[0]
    xs, ys, chance, means = facts.over(view, GRID_SIZE)
    x, y, wanted = words.spoken(view.x, xs), words.spoken(view.y, ys), 100 * facts.query.chance
    _frame(canvas, axes, view)
    if np.isnan(chance).any():
        axes.set_facecolor(_NO_DATA)
        axes.contourf(x, y, chance, [-1, 101], colors=["white"])
        canvas.legend.append(Patch(fc=_NO_DATA, label="Far from any record"))
    if (chance >= wanted).any():
        axes.contourf(x, y, chance, [wanted, 101], colors=[PALE], hatches=["//"])
        canvas.legend.append(Patch(fc=PALE, ec=BLUE, hatch="//", label=f"Chance of passing at least {wanted:g}%"))
    if odds := [level for level in (10, 30, 50, 70, 90) if (chance < level).any() and (chance > level).any()]:
        _label(axes, axes.contour(x, y, chance, odds, colors=BLUE, linewidths=0.8, linestyles="dotted"), "%")
        canvas.legend.append(Line2D([], [], color=BLUE, lw=0.8, ls="dotted", label="Chance of passing"))
    for index, limit in enumerate(facts.limits):
        mean, style = means[limit.name], ("solid", "dashed", "dashdot")[index % 3]
        if levels := [level for level in (limit.low, limit.high) if mean.min() < level < mean.max()]:
            axes.contour(x, y, mean, sorted(set(levels)), colors=INK, linewidths=1.6, linestyles=style)
            crossed = " and ".join(words.value(limit.name, level) for level in levels)
            canvas.legend.append(Line2D([], [], color=INK, ls=style, label=f"Mean {words.label(limit.name)} {crossed}"))
    box = facts.box or facts.nominal
    ranges = (
        {limit.name: words.spoken(limit.name, np.array([limit.low, limit.high])) for limit in box.ranges} if box else {}
    )
    if view.x in ranges and view.y in ranges:
        (left, right), (bottom, top) = ranges[view.x], ranges[view.y]
        outline = Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=RED, lw=1.6, label="Window")
        if not facts.box:
            outline.set(edgecolor=GREY, linewidth=1.2, linestyle=(0, (2, 2)), label="Only the means pass: no margin")
        canvas.legend.append(axes.add_patch(outline))
    title = [f"At {words.place(held, 5)}"] if (held := canvas.held(view.held)) else []
    title += [f"No setting has a {wanted:g}% chance of passing"] * (not facts.box)
    canvas.title(axes, ". ".join(title))
    fence_map(canvas, axes, view)
    canvas.legend += [*_records(canvas, axes, view), *_marks(words, axes, view, window_marks(facts))]


def window_marks(facts: WindowFacts) -> list[tuple[str, Point]]:
    return [("Bound" if facts.bound else "Aim point" if facts.box else FALLS_SHORT, facts.found)]


def _frame(canvas: Canvas, axes: Axes, view: View) -> None:
    axes.set(xlabel=canvas.axis(view.x), ylabel=canvas.axis(view.y))
    for name, scale, limits in ((view.x, axes.set_xscale, axes.set_xlim), (view.y, axes.set_yscale, axes.set_ylim)):
        variable = canvas.words.variables[name]
        if variable.log:
            scale("log")
        limits(*canvas.words.spoken(name, np.array([variable.low, variable.high])))


def _isolines(axes: Axes, x: Array, y: Array, values: Array, count: int, colour: str, style: str) -> None:
    ticks = MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(values.min(), values.max())
    if levels := [tick for tick in ticks if values.min() < tick < values.max()]:
        width = 1.4 if style == "solid" else 0.9
        _label(axes, axes.contour(x, y, values, levels, colors=colour, linewidths=width, linestyles=style))


def _label(axes: Axes, lines: ContourSet, suffix: str = "") -> None:
    for text in axes.clabel(lines, fmt=lambda level: trimmed(round(level, 10), 5) + suffix, fontsize=8.5):
        text.set(path_effects=[withStroke(linewidth=2, foreground="white")], zorder=5)


def _records(canvas: Canvas, axes: Axes, view: View) -> list[Artist]:
    words, model = canvas.words, view.model
    if not canvas.with_records:
        return []
    rows = model.records.x[:: 1 + len(model.records.x) // MAX_RECORDS_DRAWN]
    x, y = (words.spoken(name, rows[:, model.column(name)]) for name in (view.x, view.y))
    few, label = len(rows) < 100, "Records" if model.card.from_table else "Design points"
    size, alpha = (4.5, 0.9) if few else (1.8, 0.45)
    return [*axes.plot(x, y, "o", ms=size, mew=0, color=GREY, alpha=alpha, label=label, clip_on=False, zorder=1.5)]


def _marks(words: Phrasing, axes: Axes, view: View, marks: Sequence[tuple[str, Point]]) -> list[Artist]:
    """A point with one of the two axes stated is a line."""
    drawn: list[Artist] = []
    for label, point in marks:
        known = {name: float(words.spoken(name, np.array(point[name]))) for name in (view.x, view.y) if name in point}
        if len(known) == 2:
            drawn += axes.plot(*known.values(), **mark_style(label))
        elif known:
            line = axes.axvline if view.x in known else axes.axhline
            drawn.append(line(next(iter(known.values())), color=RED, lw=2, ls=(0, (1, 1)), label=label))
    return drawn

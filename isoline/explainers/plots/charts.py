"""Curves, bars and the other plots that are not maps."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from isoline.data.numbers import figure
from isoline.data.variables import Array, Point
from isoline.explainers.analyses.optimise import OptimiseFacts
from isoline.explainers.analyses.rank import Ranking
from isoline.explainers.analyses.why import Breakdown
from isoline.explainers.curves import Curve, band
from isoline.explainers.local import Prediction
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.plots.fences import fence_curve
from isoline.explainers.plots.style import BLUE, GREY, INK, PALE, RED, mark_style

MAX_BARS = 12


def draw_curve(
    canvas: Canvas, axes: Axes, curve: Curve, marks: Sequence[tuple[str, Point]] = (), levels: Sequence[float] = ()
) -> None:
    words, model = canvas.words, canvas.words.model
    variable, covered = words.variables[curve.input], [] if curve.sparse else curve.covered
    x = curve.x if variable.levels else words.spoken(curve.input, curve.x)
    mean, low, high = (words.spoken(curve.output, values) for values in (curve.mean, *band(model, curve)))
    axes.grid(True)
    canvas.title(axes, f"At {words.place(held)}" if (held := canvas.held(curve.held)) else "")
    if variable.levels:
        shown = curve.covered
        _intervals(
            canvas, axes, curve.output, [variable.levels[i] for i in shown], mean[shown], low[shown], high[shown]
        )
        return
    axes.set(
        xlabel=canvas.axis(curve.input), ylabel=canvas.axis(curve.output), xscale="log" if variable.log else "linear"
    )
    axes.margins(x=0)
    canvas.legend += axes.plot(x[covered], mean[covered], color=INK, lw=2, label="Mean", zorder=3)
    canvas.legend.append(axes.fill_between(x, low, high, color=PALE, alpha=0.7, lw=0, label="90% interval"))
    if len(covered) < len(x):
        canvas.legend += axes.plot(x, mean, color=GREY, lw=1.2, ls="dotted", label="Few or no records")
    if model.measured:
        measured = words.spoken(curve.output, model.measured.mean(curve.output, curve.points))
        label = f"Fit to the measured {model.card.record_noun}"
        canvas.legend += axes.plot(x, measured, color=BLUE, lw=1.5, ls="dashdot", label=label)
    for level in words.spoken(curve.output, np.array([level for level in levels if np.isfinite(level)])):
        canvas.legend.append(axes.axhline(level, color=RED, lw=1.2, ls="dashed", label="Target or limit"))
    fence_curve(canvas, axes, curve)
    for label, point in marks:
        if curve.input in point:
            place = words.spoken(curve.input, np.array([point[curve.input]], float))
            value = words.spoken(curve.output, model.mean(curve.output, model.row({**curve.held, **point})[None]))
            canvas.legend += axes.plot(place, value, **mark_style(label))


def draw_pair(canvas: Canvas, axes: Axes, curves: dict[str, Curve]) -> None:
    """One output along one input, before and after a change."""
    words = canvas.words
    for (label, curve), colour, style in zip(curves.items(), (INK, RED), ("solid", "dashed"), strict=True):
        x, mean = words.spoken(curve.input, curve.x), words.spoken(curve.output, curve.mean)
        low, high = (words.spoken(curve.output, ends) for ends in band(words.model, curve))
        canvas.legend += axes.plot(x, mean, color=colour, ls=style, lw=2, label=label)
        canvas.legend.append(axes.fill_between(x, low, high, color=colour, alpha=0.12, lw=0, label="90% interval"))
    scale = "log" if words.variables[curve.input].log else "linear"
    axes.set(xlabel=canvas.axis(curve.input), ylabel=canvas.axis(curve.output), xscale=scale, xlim=(x[0], x[-1]))
    axes.grid(True)


def draw_predictions(canvas: Canvas, axes: Axes, predictions: dict[str, Prediction]) -> None:
    output = next(iter(predictions.values())).output
    table = canvas.words.spoken(output, np.array([(p.mean, p.low, p.high) for p in predictions.values()]))
    axes.grid(True)
    canvas.title(axes, "")
    _intervals(canvas, axes, output, list(predictions), *table.T)


def draw_ranking(canvas: Canvas, axes: Axes, ranking: Ranking) -> None:
    bars = [(one.input, abs(one.size), one.stderr, one.clear) for one in ranking.influences]
    basis = {"range": "swing across the range", "unit": "slope per unit", "percent": "swing for ±5%"}[ranking.basis]
    _bars(canvas, axes, ranking.output, bars, basis)


def draw_breakdown(canvas: Canvas, axes: Axes, breakdown: Breakdown) -> None:
    bars = [(one.input, one.size, one.error, one.clear) for one in breakdown.contributions]
    _bars(canvas, axes, breakdown.total.output, bars, "contribution against the typical case")


def draw_trade_off(canvas: Canvas, axes: Axes, facts: OptimiseFacts) -> None:
    names = list(facts.goals)[:2]
    chosen = {p.output: p.mean for p in facts.optima[-1].predictions} | {t.name: t.value for t in facts.account.tallies}
    cloud, front, compromise = (
        [canvas.words.spoken(name, column) for name, column in zip(names, points.T, strict=True)]
        for points in (facts.cloud, facts.front, np.array([[chosen[name] for name in names]]))
    )
    axes.grid(True)
    canvas.title(axes, "")
    axes.set(xlabel=canvas.axis(names[0]), ylabel=canvas.axis(names[1]))
    # Over many inputs the candidates are the records' own settings.
    if canvas.with_records:
        canvas.legend += axes.plot(*cloud, "o", ms=2.5, mew=0, color=GREY, alpha=0.4, label="Other settings")
    canvas.legend += axes.plot(*front, color=INK, lw=2, label="Best trade-offs")
    canvas.legend += axes.plot(*compromise, "*", ms=15, color=RED, mec="white", label="Even compromise")


def _intervals(canvas: Canvas, axes: Axes, output: str, names: list[str], mean: Array, low: Array, high: Array) -> None:
    places = np.arange(len(names))
    canvas.legend.append(axes.hlines(places, low, high, color=PALE, lw=9, label="90% interval"))
    canvas.legend += axes.plot(mean, places, "o", color=INK, label="Mean")
    axes.set_yticks(places, [textwrap.fill(name, 26, max_lines=4) for name in names])
    axes.set(xlabel=canvas.axis(output), ylim=(len(names) - 0.5, -0.5))


def _bars(canvas: Canvas, axes: Axes, output: str, bars: list[tuple[str, float, float, bool]], meaning: str) -> None:
    words, bars = canvas.words, bars[:MAX_BARS]
    for place, (_, size, error, clear) in enumerate(bars):
        size, error = words.spoken(output, np.array([size, error]), difference=True)
        label = "Clear effect" if clear else "No clear effect"
        bar = axes.barh(place, size, 0.6, xerr=error or None, fc=BLUE if clear else "white", ec=BLUE, ecolor=INK)
        axes.bar_label(bar, [figure(size, words.unit(output), difference=True)], padding=4)
        bar[0].set_label(label)
        canvas.legend.append(bar[0])
    axes.set_yticks(range(len(bars)), [textwrap.fill(words.label(name), 22) for name, *_ in bars])
    axes.axvline(0, color=GREY, lw=0.8)
    axes.margins(x=0.15)
    axes.set(xlabel=canvas.axis(output), ylim=(max(len(bars), 1) - 0.4, -0.6))
    errors = ", with standard errors" if any(error for _, _, error, _ in bars) else ""
    canvas.title(axes, f"{meaning.capitalize()}{errors}")

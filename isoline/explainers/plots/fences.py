"""Where the plant's limits cut a map or a curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from isoline.explainers.curves import Curve
from isoline.explainers.plant import excess
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.views import View

_SIDE = 121
_COLOUR, _SHADE = "#8a4b00", "#8a4b0026"
_STYLES = ("solid", "dashdot", "dotted")


def fence_map(canvas: Canvas, axes: Axes, view: View) -> None:
    """A line at each limit, and shading on the side that breaks it. An equality is only its line."""
    model, words = view.model, canvas.words
    xs, ys = model.input(view.x).grid(_SIDE), model.input(view.y).grid(_SIDE)
    points = np.tile(model.row(view.held, ignore_others=True), (_SIDE**2, 1))
    points[:, model.column(view.x)], points[:, model.column(view.y)] = np.tile(xs, _SIDE), np.repeat(ys, _SIDE)
    x, y = words.spoken(view.x, xs), words.spoken(view.y, ys)
    for index, rule in enumerate(canvas.plant.rules):
        values, style = canvas.plant.value(rule.of, points).reshape(_SIDE, _SIDE), _STYLES[index % len(_STYLES)]
        if not (ends := sorted({end for end in rule.ends if (values < end).any() and (values > end).any()})):
            continue
        axes.contour(x, y, values, ends, colors=_COLOUR, linewidths=2, linestyles=style)
        canvas.legend.append(Line2D([], [], color=_COLOUR, lw=2, ls=style, label=f"Limit: {words.rule(rule)}"))
        if rule.low != rule.high:
            beyond = np.maximum(rule.ends[0] - values, values - rule.ends[1])
            axes.contourf(x, y, beyond, [0, np.nanmax(beyond)], colors=[_SHADE])
            canvas.legend.append(Patch(fc=_SHADE, label="Outside the limits"))


def fence_curve(canvas: Canvas, axes: Axes, curve: Curve) -> None:
    x = canvas.words.spoken(curve.input, curve.x)
    for rule in (rule for rule in canvas.plant.rules if rule.low != rule.high):
        if (breaks := np.abs(excess(canvas.plant.value(rule.of, curve.points), *rule.ends)) > 0).any():
            whole_height, label = axes.get_xaxis_transform(), f"Breaks the limit: {canvas.words.rule(rule)}"
            shade = axes.fill_between(x, 0, 1, breaks.tolist(), transform=whole_height, fc=_SHADE, lw=0, label=label)
            canvas.legend.append(shade)

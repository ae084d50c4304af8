"""Held-out predictions against measurements, one panel an output."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isoline.data.numbers import figure as rounded
from isoline.data.numbers import with_unit
from isoline.data.units import convert
from isoline.data.variables import Variable
from isoline.estimators.table_model import TableModel
from isoline.explainers.plots.style import BLUE, GREY, RED, axis_label, render

_MOST_POINTS = 5000
_PANELS_ACROSS = 3


def parity_plot(model: TableModel, form: str = "png") -> bytes:
    def draw(figure: Figure) -> None:
        across = min(len(model.outputs), _PANELS_ACROSS)
        down = math.ceil(len(model.outputs) / across)
        side = 5.6 if across == 1 else 4.2
        figure.set_size_inches(side * across, side * down + 0.7)
        for place, output in enumerate(model.outputs):
            draw_parity(figure.add_subplot(down, across, place + 1), model, output)

    return render(draw, model.card, f"predictions for {model.card.record_noun} held out of the fit", form)


def spoken_error(output: Variable, error: float) -> str:
    unit = output.spoken_unit
    return with_unit(rounded(convert(error, output.unit, unit, difference=True), unit, difference=True), unit)


def draw_parity(axes: Axes, model: TableModel, output: Variable) -> None:
    scale = convert(1.0, output.unit, output.spoken_unit, difference=True)
    measured, predicted = (
        scale * model.records.y[:, model.outputs.index(output)],
        scale * model.out_of_fold(output.name),
    )
    rows = np.flatnonzero(~np.isnan(measured))
    shown = np.random.default_rng(0).permutation(rows)[:_MOST_POINTS]
    low, high = np.nanmin([measured, predicted]), np.nanmax([measured, predicted])
    ends = (low - 0.04 * (high - low), high + 0.04 * (high - low))
    label = f"{len(rows):,} rows" if len(shown) == len(rows) else f"{len(shown):,} of {len(rows):,} rows"

    axes.plot(ends, ends, color=RED, linewidth=1, label="perfect prediction")
    axes.axhline(float(np.mean(measured[rows])), color=GREY, linewidth=1, linestyle="--", label="guessing the mean")
    size, alpha = (24, 0.8) if len(shown) < 200 else (10, 0.5)
    axes.scatter(measured[shown], predicted[shown], size, BLUE, alpha=alpha, linewidths=0, label=label)
    axes.set(xlim=ends, ylim=ends, aspect="equal")
    axes.set(xlabel=f"{axis_label(output)}, measured", ylabel=f"{axis_label(output)}, predicted")
    accuracy = model.card.accuracy[output.name]
    verdict = "" if accuracy.learnt else "\nThe model has learnt nothing"
    error, baseline = (spoken_error(output, value or 0.0) for value in (accuracy.error, accuracy.baseline))
    axes.set_title(f"RMS error {error}; guessing the mean, {baseline}{verdict}")
    axes.grid(visible=True)
    axes.legend(loc="upper left")

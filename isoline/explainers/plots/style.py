"""The look that all plots share, and turning a figure into a file. Marks differ in shape, for greyscale."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, NullLocator

from isoline.data.text import upper_first
from isoline.data.variables import Variable
from isoline.estimators.records import Card

INK, BLUE, RED, GREY, PALE = "#14213d", "#2a6f97", "#b23a1e", "#6c757d", "#c9dcea"
_STYLE: Any = {
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e3e6e9",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "contour.negative_linestyle": "solid",
    # A "$" in a column's name is text.
    "text.parse_math": False,
    "hatch.color": BLUE,
    "hatch.linewidth": 0.4,
    "svg.hashsalt": "isoline",
}
# A red star is a point to use. The best of a search that failed must not look like one.
FALLS_SHORT = "Best chance, which falls short"
_MARKS: dict[str, dict[str, Any]] = {
    "Before": {"marker": "o", "ms": 8},
    FALLS_SHORT: {"marker": "X", "ms": 10, "color": "white", "mec": INK},
}
# Matplotlib's settings are global to the process.
_DRAWING = threading.Lock()


def mark_style(label: str) -> dict[str, Any]:
    usual = {"marker": "*", "ms": 15, "color": RED, "mec": "white", "ls": "none", "zorder": 6, "clip_on": False}
    # An extrapolated point can lie far off the axes, which must not shrink to make room for it.
    return {**usual, **_MARKS.get(label, {}), "label": label, "in_layout": False}


def axis_label(variable: Variable, unit: str | None = None) -> str:
    unit = variable.spoken_unit if unit is None else unit
    name = upper_first(variable.label)
    return f"{name} ({unit})" if unit else name


def _plain_log_ticks(figure: Figure) -> None:
    """Matplotlib labels a log axis in mathematical markup, which is switched off here."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis) if axis.get_scale() == "log"):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(LogFormatter())
        # Over many decades the small ticks are a blur, and laying them out takes most of the plot's time.
        if max(ends := axis.get_view_interval()) > 1000 * min(ends):
            axis.set_minor_locator(NullLocator())


def render(draw: Callable[[Figure], None], card: Card, title: str, form: str = "png", dpi: int = 130) -> bytes:
    """The figure that `draw` fills and sizes, as PNG or SVG, under any title, which then names the model."""
    with _DRAWING, mpl.rc_context(_STYLE), warnings.catch_warnings():
        # A header in a script that the bundled font lacks is no reason to print a warning for each letter.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(7.2, 5.4), layout="constrained")
        draw(figure)
        _plain_log_ticks(figure)
        heading = f"{card.name}{' (synthetic data)' if card.synthetic else ''}: {title}"
        width = int(figure.get_figwidth() * 11.5)
        if title:
            figure.suptitle(textwrap.fill(heading, width), x=0.012, ha="left", color=INK, fontsize=11)
        file = io.BytesIO()
        figure.savefig(file, format=form, dpi=dpi, metadata={"Date": None} if form == "svg" else {"Software": None})
    return file.getvalue()

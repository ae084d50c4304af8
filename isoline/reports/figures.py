"""The analyses' own plots, laid out for a page. A caption takes the place of their title."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet

from isoline.data.variables import Point
from isoline.estimators.model import Model
from isoline.estimators.table_model import TableModel
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plots.canvas import Canvas, Panel
from isoline.explainers.plots.figures import arrange, panels_of
from isoline.explainers.plots.parity import draw_parity
from isoline.explainers.plots.style import render
from isoline.reports.document import Figure

# In inches as drawn. The page then shrinks them to about three quarters.
_FULL_WIDTH, _SINGLE_WIDTH, _LEGEND_HEIGHT = 9.0, 6.6, 0.5
# By the number of columns.
_ROW_HEIGHTS = {1: 3.5, 2: 3.2, 3: 2.8}
_DPI = 150
# At the size of an axis label.
_LETTERS_PER_INCH = 12


def of_results(
    results: Sequence[Facts], caption: str, given: Point, height: float | None = None, across: int = 3
) -> Figure | None:
    """`given` holds the values that the text has already said are held."""
    panels = [(replace(canvas, given=given), panel) for canvas, panel in panels_of(results)]
    return _figure(panels, caption, height, across=across) if panels else None


def side_by_side(results: Sequence[Facts], caption: str, height: float) -> Figure:
    """Small curves or bars, one for each result, with no titles. The curves are of one output, on one scale."""

    def tidy(sheet: Sheet) -> None:
        curves = [axes for axes in sheet.axes if axes.get_ylabel()]
        ends = [end for axes in curves for end in axes.get_ylim()]
        for axes in sheet.axes:
            axes.set_title("")
            if axes in curves:
                place = axes.get_subplotspec()
                axes.set(
                    ylim=(min(ends), max(ends)), ylabel=axes.get_ylabel() if place and place.is_first_col() else ""
                )
            else:
                axes.margins(x=0.1 * (1 + len(results)))
            if axes.containers:
                axes.set(xlabel=f"{axes.get_xlabel()}, change", xlim=(0, axes.get_xlim()[1]))

    return _figure([panels_of([facts])[0] for facts in results], caption, height, tidy)


def shares(facts: Facts, caption: str) -> Figure:
    return _figure(panels_of([facts])[-1:], caption, 3.0)


def parity(model: Model, outputs: Sequence[str], caption: str) -> Figure | None:
    if not isinstance(table := model, TableModel):
        return None

    def panel(name: str) -> Panel:
        return lambda _, axes: draw_parity(axes, table, table.output(name))

    return _figure([(Canvas(Phrasing(model, {}), True), panel(name)) for name in outputs], caption, 3.2)


def _height_of_names(axes: Axes) -> float:
    """In inches. Names, of inputs or of categories, run down from the top."""
    lines = [label.get_text().count("\n") + 1 for label in axes.get_yticklabels()] if axes.yaxis_inverted() else [0]
    return 0.7 + len(lines) * max(0.22, 0.07 * (max(lines, default=0) + 2))


def _figure(
    panels: Sequence[tuple[Canvas, Panel]],
    caption: str,
    height: float | None = None,
    tidy: Callable[[Sheet], None] = lambda _: None,
    across: int = 3,
) -> Figure:
    columns = 2 if len(panels) == 4 else min(len(panels), across)
    width, height = _FULL_WIDTH if columns > 1 else _SINGLE_WIDTH, height or _ROW_HEIGHTS[columns]

    def draw(sheet: Sheet) -> None:
        sheet.set_figwidth(width)
        arrange(sheet, panels, columns, legend_columns=5)
        tall = max(height, *map(_height_of_names, sheet.axes))
        sheet.set_figheight(tall * math.ceil(len(panels) / columns) + _LEGEND_HEIGHT)
        tidy(sheet)
        sheet.legends = [legend for legend in sheet.legends if len(legend.get_texts()) > 1]
        # Every map has the same scale of shading.
        for scale in [axes for axes in sheet.axes if axes.get_label() == "<colorbar>"][:-1]:
            scale.set_visible(False)
        across, up = (int(_LETTERS_PER_INCH * side) for side in (width / columns - 0.4, tall))
        for axes in sheet.axes:
            axes.set_title(textwrap.fill(axes.get_title("left"), across, max_lines=4), fontsize=9.5)
            axes.set_xlabel(textwrap.fill(axes.get_xlabel(), across, max_lines=3))
            axes.set_ylabel(textwrap.fill(axes.get_ylabel(), up, max_lines=3))

    return Figure(caption, render(draw, panels[0][0].words.model.card, "", dpi=_DPI), width / _FULL_WIDTH)

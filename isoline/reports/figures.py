"""The analyses' own plots, laid out for a page. A caption takes the place of their title."""

import math
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet

from isoline.data.variables import Point
from isoline.estimators.model import Model
from isoline.estimators.table_model import TableModel
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plots.canvas import Canvas
from isoline.explainers.plots.figures import Panel, arrange, panels_of
from isoline.explainers.plots.parity import draw_parity
from isoline.explainers.plots.style import render
from isoline.reports.document import Figure

# In inches as drawn. The page then shrinks them to about three quarters.
_FULL_WIDTH, _SINGLE_WIDTH, _LEGEND_HEIGHT = 9.0, 6.2, 0.45
_DPI = 150


def of_results(results: Sequence[Facts], caption: str, given: Point, height: float = 3.5) -> Figure | None:
    """`given` holds the values that the text has already said are held."""
    panels = [(replace(canvas, given=given), panel) for canvas, panel in panels_of(results)]
    return _figure(panels, caption, height, most_across=2) if panels else None


def side_by_side(results: Sequence[Facts], caption: str, height: float) -> Figure:
    """Small curves or bars, one for each result, with no titles. Those of one output share its scale."""

    def untitled(panel: Panel) -> Panel:
        def draw(canvas: Canvas, axes: Axes) -> None:
            panel(canvas, axes)
            axes.set_title("")
            label = axes.get_ylabel()
            alike = [other for other in axes.figure.axes if label and other.get_ylabel() == label]
            ends = [end for other in alike for end in other.get_ylim()]
            for other in alike:
                other.set_ylim(min(ends), max(ends))

        return draw

    firsts = [panels_of([facts])[0] for facts in results]
    return _figure([(canvas, untitled(panel)) for canvas, panel in firsts], caption, height, most_across=3)


def parity(model: Model, outputs: Sequence[str], caption: str) -> Figure | None:
    if not isinstance(table := model, TableModel):
        return None

    def panel(name: str) -> Panel:
        return lambda _, axes: draw_parity(axes, table, table.output(name))

    return _figure([(Canvas(Phrasing(model, {}), True), panel(name)) for name in outputs], caption, 3.7, most_across=2)


def _figure(panels: Sequence[tuple[Canvas, Panel]], caption: str, height: float, most_across: int) -> Figure:
    columns = 2 if len(panels) == 4 else min(len(panels), most_across)
    width = _FULL_WIDTH if columns > 1 else _SINGLE_WIDTH

    def draw(sheet: Sheet) -> None:
        sheet.set_size_inches(width, height * math.ceil(len(panels) / columns) + _LEGEND_HEIGHT)
        arrange(sheet, panels, columns, legend_columns=4 if columns > 1 else 3)

    return Figure(caption, render(draw, panels[0][0].words.model.card, "", dpi=_DPI), width / _FULL_WIDTH)

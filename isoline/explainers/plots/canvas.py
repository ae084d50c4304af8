"""What the panels of one figure share."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from isoline.data.variables import Point
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plant import Plant
from isoline.explainers.plots.style import axis_label
from isoline.explainers.query import Query


@dataclass
class Canvas:
    words: Phrasing
    # False for a plot that goes to an LLM, which must not see the user's rows.
    with_records: bool
    # Put before each panel's title, where panels show different models.
    prefix: str = ""
    legend: list[Artist] = field(default_factory=list)
    # Held values that the text around the plot gives, so that titles need not.
    given: Point = field(default_factory=dict)
    # Its rules are drawn beside the recipe's.
    query: Query = field(default_factory=lambda: Query("map"))

    @property
    def plant(self) -> Plant:
        return Plant(self.words.model, self.query)

    def held(self, point: Point) -> Point:
        return {name: value for name, value in point.items() if self.given.get(name) != value}

    def axis(self, name: str) -> str:
        return axis_label(self.words.variables[name], self.words.unit(name))

    def title(self, axes: Axes, text: str) -> None:
        axes.set_title(textwrap.fill(": ".join(filter(None, (self.prefix, text))), 58), fontsize=9.5)


Panel = Callable[[Canvas, Axes], None]

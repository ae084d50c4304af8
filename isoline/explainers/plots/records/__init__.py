"""Which panels each answer about the records gets."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from isoline.explainers.analyses.records.facts import EmptyFacts, RecordsFacts
from isoline.explainers.lookups import Ask
from isoline.explainers.plots.canvas import Canvas

Panel = Callable[[Canvas, Axes], None]
_PANELS: dict[Ask, Callable[[Any], list[Panel]]] = {}


def panels(facts: RecordsFacts) -> list[Panel]:
    return [] if isinstance(facts, EmptyFacts) else _PANELS[facts.lookup.ask](facts)

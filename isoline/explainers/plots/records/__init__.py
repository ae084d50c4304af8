"""Which panels each answer about the records gets."""

from collections.abc import Callable
from typing import Any

from isoline.explainers.analyses.records.facts import EmptyFacts, RecordsFacts
from isoline.explainers.lookups import Ask
from isoline.explainers.plots.canvas import Panel
from isoline.explainers.plots.records import lookups, time

_PANELS: dict[Ask, Callable[[Any], list[Panel]]] = {
    "cause": time.cause_panels,
    "time": time.time_panels,
    "heat": lookups.listed,
    "list": lookups.listed,
    "summary": lookups.summary,
    "failures": lookups.failures,
    "contrast": lookups.contrast,
}


def panels(facts: RecordsFacts) -> list[Panel]:
    return [] if isinstance(facts, EmptyFacts) else _PANELS[facts.lookup.ask](facts)

"""The one heat that a lookup comes down to."""

import numpy as np

from isoline.agent.questions.reading import Declined
from isoline.estimators.model import Model
from isoline.explainers.query import Query
from isoline.explainers.records.heats import heats_of


def single_heat(model: Model, query: Query) -> str:
    """The heat that was named, the last one, or the lowest or the highest. It is empty if there are several."""
    heats, lookup = heats_of(model), query.lookup
    if lookup is None or lookup.ask not in ("heat", "cause", "list"):
        return ""
    if len(lookup.among.heats) == 1:
        return lookup.among.heats[0]
    entries = heats.select(lookup.among).entries
    if not len(entries):
        raise Declined("No heat in the records fits that. Widen the period or the filter.")
    if lookup.most == 1:
        values = heats.values((*query.inputs, *query.outputs)[0])[entries]
        return heats.name(entries[np.argsort(values if lookup.statistic == "lowest" else -values, kind="stable")[0]])
    return heats.name(entries[0]) if heats.count(entries) == 1 else ""

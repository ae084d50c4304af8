"""Claims about the records, computed from the ledger and never from the model's predictions."""

import math

import numpy as np

from isoline.crosscheck.claims import Entry, Recorded
from isoline.crosscheck.measures import Figures
from isoline.data.numbers import trimmed, with_unit
from isoline.estimators.model import Model
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.statistics import measure

_WITHOUT_UNIT = {
    "heats": "the count of {nouns}",
    "tests": "the count of tests",
    "failed": "the count of failed {nouns}",
    "failed tests": "the count of failed tests",
    "rate": "the failure rate in %",
    "ppk": "Ppk",
}
_WITH_UNIT = {"spread": "standard deviation of", "heat mean": "mean"}


def recorded(model: Model, claimed: Recorded | Entry) -> tuple[Figures, str]:
    """The figure, and a sentence that gives it. It has no scale, so only rounding is forgiven."""
    heats, unit, is_spread = heats_of(model), "", False
    if isinstance(claimed, Entry):
        value, variable = float(heats.values(claimed.name)[claimed.entry]), heats.variables[claimed.name]
        what, unit = f"the {variable.label} in row {heats.ledger.rows[claimed.entry]}", variable.unit
    else:
        value = measure(heats, claimed.statistic, claimed.name, claimed.of)
        what = _WITHOUT_UNIT.get(claimed.statistic, "").format(nouns=heats.nouns)
        if not what:
            variable, is_spread = heats.variables[claimed.name], claimed.statistic == "spread"
            what, unit = f"the {_WITH_UNIT.get(claimed.statistic, claimed.statistic)} {variable.label}", variable.unit
    amount = with_unit(trimmed(value, 5), unit) if math.isfinite(value) else "not known"
    return Figures(np.array([value]), unit, 0.0, is_spread), f"In the records, {what} is {amount}."

"""How an output's level moved over time beyond what the inputs explain. timeline_fit.py finds it."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import Indices, pieces


@dataclass(frozen=True)
class Shift:
    """A step on `day` or, if `gradual`, a straight drift from then to the last day. Days are `day_number`s."""

    gradual: bool
    day: float
    last_day: float
    size: float = 0.0
    stderr: float = 0.0
    # The first and the last day that fit the records about as well as `day`.
    earliest: float = 0.0
    latest: float = 0.0

    def progress(self, days: Array) -> Array:
        """From 0 before the shift to 1 after it."""
        whole = np.floor(days)
        return np.clip((whole - self.day) / (self.last_day - self.day) if self.gradual else whole - self.day + 1, 0, 1)


@dataclass(frozen=True, eq=False)
class Terms:
    """A quick stand-in for any learner: the features, bends in some of them, and products of pairs."""

    centre: Array
    scale: Array
    # For each bend, its feature and where it lies.
    bent: Indices
    knots: Array
    # Two rows of features.
    pairs: Indices

    def at(self, features: Array) -> Array:
        scores = (features - self.centre) / self.scale
        bends = np.abs(scores[:, self.bent] - self.knots)
        return np.hstack([scores, bends, scores[:, self.pairs[0]] * scores[:, self.pairs[1]]])


@dataclass(frozen=True, eq=False)
class Tangle:
    """What time adds to the doubt about effects, where some inputs follow it.

    A change in the terms, times a column, is how far an effect would move: for `found`, if a shift were one standard
    error larger, or the level's wandering were allowed for; for `rivals`, if a step or a drift were allowed that the
    records can neither show nor rule out.
    """

    # The inputs that follow time.
    inputs: Indices
    terms: Terms
    found: Array
    rivals: Array

    def error(self, start: Array, end: Array) -> Array:
        variance = np.empty(len(start))
        for rows in pieces(len(start), len(self.rivals)):
            change = self.terms.at(end[rows]) - self.terms.at(start[rows])
            variance[rows] = ((change @ self.found) ** 2).sum(axis=1) + ((change @ self.rivals) ** 2).max(axis=1)
        return np.sqrt(variance)


@dataclass(frozen=True, eq=False)
class Timeline:
    """Levels are relative to the latest, in the unit that the output was fitted in."""

    shifts: tuple[Shift, ...] = ()
    # The heats' average level, and its standard error.
    average: float = 0.0
    error: float = 0.0
    # The learner was fitted to results brought to the latest level. Otherwise it averages over the shifts.
    removed: bool = True
    tangle: Tangle | None = None
    # How far the last few heats lie from the latest level, if that may be the start of a step.
    unsettled: float = 0.0

    @property
    def is_allowed_for(self) -> bool:
        return bool(self.shifts) and self.removed

    def level(self, days: Array) -> Array:
        """A row with no date is taken to be at the average level."""
        level = sum((shift.size * (shift.progress(days) - 1) for shift in self.shifts), np.zeros(len(days)))
        return np.where(np.isnan(days), self.average, level)

    def offsets(self, days: Array | None) -> Array | float:
        """What was taken off results of these days before the learner saw them."""
        return self.level(days) if self.is_allowed_for and days is not None else 0.0

"""Combinations of a table's inputs that hardly vary, such as the volume of a mix. A search must not trade on them."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array
from isoline.estimators.features import squared_distances
from isoline.estimators.model import Model

# The variances of a tie among standardised inputs. An exact one would leave rounded settings no room.
_LEAST_VARIANCE, _MOST_VARIANCE = 1e-6, 0.1
_LEAST_WEIGHT = 0.1
_RECORDS_PER_INPUT, _MOST_RECORDS, _MOST_MIXES = 10, 5000, 1500


class Ties:
    def __init__(self, model: Model) -> None:
        columns = [column for column, v in enumerate(model.inputs) if not v.levels and not v.log]
        rows = model.records.x[:: 1 + len(model.records.x) // _MOST_RECORDS]
        rows = rows[~np.isnan(rows[:, columns]).any(axis=1)]
        self._columns, self._weights = columns, np.zeros((len(columns), 0))
        self._low = self._high = np.zeros(0)
        # The inputs that cannot be moved alone.
        self.tied: list[int] = []
        if model.card.from_table and len(columns) > 1 and len(rows) >= _RECORDS_PER_INPUT * len(columns):
            self._find(rows[:, columns])
        self._spans = np.array([model.inputs[column].span for column in self.tied])
        self._mixes = rows[:: 1 + len(rows) // _MOST_MIXES, self.tied] / self._spans

    def _find(self, rows: Array) -> None:
        scale = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1.0)
        variances, directions = np.linalg.eigh(np.cov(rows / scale, rowvar=False))
        ties = directions[:, (variances > _LEAST_VARIANCE) & (variances < _MOST_VARIANCE)]
        self._weights = ties / scale[:, None]
        # A search runs to the end of whatever it is allowed, so it is not allowed the unusual.
        self._low, self._high = np.percentile(rows @ self._weights, [25, 75], axis=0).reshape(2, -1)
        self.tied = [c for c, own in zip(self._columns, ties, strict=True) if (np.abs(own) > _LEAST_WEIGHT).any()]

    def kept(self, points: Array) -> NDArray[np.bool_]:
        """Whether points keep every tie as the middle half of the records do, and lie as near a mix as nine in ten."""
        if not self.tied:
            return np.ones(len(points), bool)
        values = points[:, self._columns] @ self._weights
        is_near = squared_distances(points[:, self.tied] / self._spans, self._mixes).min(axis=1) <= self._spacing
        return np.asarray(((values >= self._low) & (values <= self._high)).all(axis=1) & is_near)

    @cached_property
    def _spacing(self) -> float:
        mixes = np.unique(self._mixes, axis=0)
        squares = squared_distances(mixes, mixes)
        np.fill_diagonal(squares, np.inf)
        return float(np.percentile(squares.min(axis=1), 90, method="higher"))

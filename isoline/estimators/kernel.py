"""Sums over the records, weighted by a Gaussian kernel that is a product over the features."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from isoline.data.variables import Array
from isoline.estimators.features import Grid, Indices, Mask, pieces

# The values to sum for some of the records, one row a record. They are made on demand, as they can be wide.
Rows = slice | Indices
Values = Callable[[Rows], Array]
# Exponents stop here, because products of three smaller factors would be subnormal numbers, which are very slow.
_FLOOR, _ROUGH_FLOOR = -200.0, -60.0
_RECORDS_AT_ONCE = 2048
# Across a band two widths wide, this many terms give a Gaussian to about eleven digits.
_BAND_TERMS = 16


def floored_exp(exponents: Array) -> Array:
    return np.asarray(np.exp(np.maximum(exponents, _FLOOR, out=exponents), out=exponents))


@dataclass(frozen=True, eq=False)
class Kernel:
    """A record's weight is exp(log_height - sum(((point - record) / width)² / 2)), over the columns in use."""

    records: Array
    # One for each feature, or one for each cell of `records`.
    widths: Array
    columns: Mask
    log_heights: Array | float = 0.0

    def exponents(self, points: Array, records: Rows = slice(None)) -> Array:
        known = points[:, self.columns] - 0.5
        return np.asarray(np.column_stack([known**2, known, np.ones(len(known))]) @ self._expanded[records].T)

    def weights(self, points: Array) -> Array:
        return floored_exp(self.exponents(points))

    def relative_weights(self, points: Array) -> tuple[Array, Array]:
        """Weights over the largest at each point, which cannot all underflow, and the log of that largest."""
        exponents = self.exponents(points)
        largest = exponents.max(axis=1, keepdims=True)
        exponents -= largest
        return floored_exp(exponents), largest[:, 0]

    def sums(self, where: Array | Grid, values: Values) -> Array:
        """One row a point, and one column for each column of the values."""
        if isinstance(where, Grid):
            sums, log_scale = self.relative_grid_sums(where, values)
            return np.asarray(sums * np.exp(log_scale))
        sums = np.zeros((len(where), values(slice(0, 1)).shape[1]))
        for records in self._batches():
            batch = values(records)
            for rows in pieces(len(where), len(batch)):
                sums[rows] += floored_exp(self.exponents(where[rows], records)) @ batch
        return sums

    def rough_sums(self, points: Array, values: Array) -> Array:
        """As `sums`, to six digits. Most processors take exp several times faster in single precision."""
        sizes = np.maximum(np.abs(values).max(axis=0), 1e-300)
        sums, columns = np.empty((len(points), *values.shape[1:])), (values / sizes).astype(np.float32)
        for rows in pieces(len(points), len(values)):
            weights = self.exponents(points[rows]).astype(np.float32)
            sums[rows] = np.exp(np.maximum(weights, _ROUGH_FLOOR, out=weights), out=weights) @ columns
        return np.asarray(sums * sizes)

    def relative_grid_sums(self, grid: Grid, values: Values) -> tuple[Array, float]:
        """A grid is a matrix product of one factor for each axis. The true sums are these times exp(second result)."""
        held = self._only(grid.held, self.log_heights).exponents(grid.row[None])[0]
        largest = float(held.max())
        held = floored_exp(held - largest)
        axes = self._axis(grid.up_columns, grid.up), self._axis(grid.across_columns, grid.across)
        sums = np.zeros((values(slice(0, 1)).shape[1], len(grid.up), len(grid.across)))
        for records in self._batches():
            up, across = (axis(records) for axis in axes)
            for total, column in zip(sums, values(records).T * held[records], strict=True):
                total += (up * column) @ across.T
        return sums.reshape(len(sums), -1).T, largest

    def banded_grid_sums(self, grid: Grid, values: Values) -> Array:
        """As `sums`, but several times quicker for many columns of values. Needs one width for each feature.

        Among the records in a narrow band of the across axis, the kernel is a short Chebyshev series, so they are
        summed for each term and not for each line of the grid.
        """
        if grid.across.shape[1] > 1:
            return self.sums(grid, values)
        held = self._only(grid.held, self.log_heights).weights(grid.row[None])[0]
        up, width = self._axis(grid.up_columns, grid.up), self.widths[grid.across_columns].item()
        bands, offsets = np.divmod(self.records[:, grid.across_columns][:, 0] / width, 2)
        nodes = chebyshev.chebpts1(_BAND_TERMS)
        to_series = np.linalg.inv(chebyshev.chebvander(nodes, _BAND_TERMS - 1)).T
        by_term, series = [], []
        for band in np.unique(bands):
            members = np.flatnonzero(bands == band)
            total = np.zeros((len(grid.up), values(members[:1]).size * _BAND_TERMS))
            for rows in np.array_split(members, 1 + len(members) // 512):
                terms = chebyshev.chebvander(offsets[rows] - 1, _BAND_TERMS - 1) * held[rows, None]
                total += up(rows) @ np.einsum("rv,rt->rvt", values(rows), terms, order="C").reshape(len(rows), -1)
            by_term.append(total.reshape(-1, _BAND_TERMS))
            series.append(floored_exp(-((grid.across / width - (2 * band + 1 + nodes)) ** 2) / 2) @ to_series)
        sums = (np.hstack(by_term) @ np.hstack(series).T).reshape(len(grid.up), -1, len(grid.across))
        return np.asarray(sums.transpose(1, 0, 2).reshape(sums.shape[1], -1).T)

    def _axis(self, columns: Mask, lines: Array) -> Callable[[Rows], Array]:
        """One axis's factor of the weights, lines by records."""
        kernel, points = self._only(columns), np.zeros((len(lines), len(columns)))
        points[:, columns] = lines
        return lambda records: floored_exp(kernel.exponents(points, records))

    def _batches(self) -> Iterator[slice]:
        return (slice(start, start + _RECORDS_AT_ONCE) for start in range(0, len(self.records), _RECORDS_AT_ONCE))

    def _only(self, columns: Mask, log_heights: Array | float = 0.0) -> "Kernel":
        return Kernel(self.records, self.widths, columns & self.columns, log_heights)

    @cached_property
    def _expanded(self) -> Array:
        """The square multiplied out, so that all exponents are one matrix product."""
        records = self.records[:, self.columns] - 0.5
        sharpness = np.broadcast_to(self.widths[..., self.columns] ** -2.0, records.shape)
        linear = sharpness * records
        return np.column_stack([-sharpness / 2, linear, self.log_heights - (linear * records).sum(axis=1) / 2])

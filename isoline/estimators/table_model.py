"""A model fitted to a table, whatever learnt it."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from isoline.data.units import unit_of
from isoline.data.variables import Array, Variable, listing
from isoline.estimators.density import Density
from isoline.estimators.features import Indices
from isoline.estimators.learner import Fold, Learner, fold_numbers
from isoline.estimators.model import FLAT_SHARE, Z90, Z95, Model, Surface, normal_chance
from isoline.estimators.records import Card, Records
from isoline.estimators.response import Calibration, Response
from isoline.estimators.timeline import Timeline
from isoline.estimators.typical import typical_case

_LARGEST_LOG = 300.0
# So many heats since a shift make it more than a bad week.
_ESTABLISHED = 15


@dataclass(frozen=True, eq=False)
class Fit:
    """What was learnt about one output. `residuals` are held out, one for each row in which it was measured."""

    learner: Learner
    residuals: Array
    calibration: Calibration
    # The learner, the residuals and the calibration are of the natural log of the output.
    in_logs: bool = False
    timeline: Timeline = field(default_factory=Timeline)
    # The fits of cross-validation, which can predict a heat without having seen it.
    folds: tuple[Fold, ...] = ()


def possible_values(output: Variable) -> tuple[float, float]:
    """What was never negative cannot be, unless its zero is arbitrary; and a share cannot pass the whole."""
    unit = unit_of(output.unit)
    if output.low < 0 or unit.symbol in ("°C", "°F"):
        return -math.inf, math.inf
    whole = 100 / unit.factor if unit.dimension == "share" else math.inf
    return 0.0, whole if output.high <= whole else math.inf


class TableModel(Model):
    response_type = Response

    def __init__(
        self,
        card: Card,
        inputs: Sequence[Variable],
        outputs: Sequence[Variable],
        records: Records,
        fits: Mapping[str, Fit],
    ) -> None:
        super().__init__(card, inputs, outputs, records)
        self.fits = fits
        self._responses: dict[str, Response] = {}
        # An output that was measured in every row shares the model's own density.
        self._densities = {
            v.name: self._density for v, y in zip(outputs, records.y.T, strict=True) if not np.isnan(y).any()
        }

    def mean(self, output: str, x: Array) -> Array:
        return self._in_own_unit(output, self._response(output).mean(self._encoding.encode(x)))

    def std(self, output: str, x: Array) -> Array:
        return self._stretch(output, x) * self._response(output).std(self._encoding.encode(x))

    def test_spread(self, output: str, x: Array) -> Array:
        return self._stretch(output, x) * self._fitted_spread(output, x)

    def interval(self, output: str, x: Array) -> tuple[Array, Array]:
        if not self._in_logs(output):
            return super().interval(output, x)
        centre, spread = self._in_log_terms(output, x)
        return self._in_own_unit(output, centre - Z90 * spread), self._in_own_unit(output, centre + Z90 * spread)

    def chance(self, output: str, x: Array, low: float = -math.inf, high: float = math.inf) -> Array:
        if not self._in_logs(output) or low > (most := self.possible(output)[1]):
            return super().chance(output, x, low, high)
        low, high = (math.log(end) if end > 0 else -math.inf for end in (low, math.inf if high >= most else high))
        return normal_chance(*self._in_log_terms(output, x), low, high)

    def flat_swing(self, output: str) -> float:
        """Across decades, a share of the range would call everything flat but the top decade."""
        variable = self.output(output)
        if not self._in_logs(output):
            return super().flat_swing(output)
        return FLAT_SHARE * math.log(variable.high / variable.low) * variable.low

    def in_range(self, x: Array) -> NDArray[np.bool_]:
        return super().in_range(x) & self._leaves_a_balance(x)

    def sparse(self, x: Array) -> NDArray[np.bool_]:
        return super().sparse(x) | ~self._leaves_a_balance(x)

    def change_error(self, output: str, start: Array, end: Array) -> Array:
        error = self._response(output).change_error(self._encoding.encode(start), self._encoding.encode(end))
        error = np.hypot(error * self._stretch_between(output, start, end), self._time_error(output, start, end))
        if self.card.accuracy[self.output(output).name].learnt:
            return error
        # A model that predicts no better than the mean has no clear effects.
        return np.asarray(np.maximum(error, np.abs(self.mean(output, end) - self.mean(output, start))))

    def tangled_with_time(self, output: str, start: Array, end: Array) -> list[str]:
        if (tangle := self.timeline(output).tangle) is None or not self.card.accuracy[output].learnt:
            return []
        change, of_time = self.change(output, start[None], end[None]), self._time_error(output, start[None], end[None])
        otherwise = math.sqrt(max(change.stderr[0] ** 2 - of_time[0] ** 2, 0))
        # Time must be what hides the effect, or else most of the doubt about it.
        if change.significant[0] or (abs(change.size[0]) <= Z95 * otherwise and of_time[0] <= 2 * otherwise):
            return []
        # Each input is moved by itself, since one may follow time only through a derived column.
        values = self._encoding.extended(np.vstack([start, np.where(np.eye(len(start)), end, start)]))[:, tangle.inputs]
        return [v.name for v, moved in zip(self.inputs, values[1:], strict=True) if (abs(moved - values[0]) > 0).any()]

    def timeline(self, output: str) -> Timeline:
        return self.fits[self.output(output).name].timeline

    def levelled(self, output: str) -> Array:
        return self.moved_by(output, super().levelled(output), -self.timeline(output).offsets(self.records.days))

    def moved_by(self, output: str, values: Array, offsets: Array | float) -> Array:
        """`offsets` are in the unit that the output was fitted in."""
        return values * np.exp(offsets) if self._in_logs(output) else values + offsets

    def caveats(self, outputs: Sequence[str], x: Array, varied: Sequence[str] = ()) -> list[str]:
        clauses = []
        if shifted := {self.output(name).label: name for name in outputs if self.timeline(name).shifts}:
            basis = "average over all dates"
            if all(self.timeline(name).removed for name in shifted.values()):
                is_young = min(map(self._heats_since_shift, shifted.values())) < _ESTABLISHED
                basis = "hold for the latest level" + ", which is recent and may not last" * is_young
            clauses.append(f"the level of {listing(list(shifted))} has shifted over time, and these figures {basis}")
        if unsettled := [self.output(name).label for name in outputs if self.timeline(name).unsettled]:
            clauses.append(f"the last few results may begin a shift in {listing(unsettled)}, so intervals are wider")
        return clauses

    def unexplained(self, output: str) -> Array:
        """Each result less what a fit without its heat makes of its inputs alone, in the unit that it was fitted in."""
        fit, (rows, folds), days = self.fits[output], self._folds(output), self.records.days
        left = np.full(len(self.records.x), np.nan)
        left[rows] = fit.residuals
        for number, fold in enumerate(fit.folds):
            left[rows[folds == number]] += fold.timeline.offsets(None if days is None else days[rows[folds == number]])
        return left

    def without_rows(self, output: str, rows: Indices) -> tuple["TableModel", bool]:
        """The model that cross-validation fitted without the first of these rows, and whether it lacked them all.

        Only its means and its timeline are of use.
        """
        if not len(rows):
            return self, True
        fit, (measured, folds), view = self.fits[output], self._folds(output), copy.copy(self)
        own = folds[np.searchsorted(measured, rows)]
        fold = fit.folds[own[0]]
        view.fits, view._responses = {output: replace(fit, learner=fold.learner, timeline=fold.timeline)}, {}
        return view, bool((own == own[0]).all())

    def possible(self, output: str) -> tuple[float, float]:
        return possible_values(self.output(output))

    def typical(self) -> Array:
        return self._typical.copy()

    def as_measured(self, output: str) -> Model:
        if self._density_of(self.output(output)) is self._density:
            return self
        view = copy.copy(self)
        view._typical, view._density = self._typical, self._density_of(self.output(output))
        return view

    def out_of_fold(self, output: str) -> Array:
        """Each record as predicted by a fit that never saw its heat; NaN where the output was not measured."""
        variable = self.output(output)
        predicted = self.records.y[:, self.outputs.index(variable)].copy()
        fit, measured = self.fits[variable.name], ~np.isnan(predicted)
        values = predicted[measured]
        predicted[measured] = values * np.exp(-fit.residuals) if fit.in_logs else values - fit.residuals
        return predicted

    def _surface(self, output: str, row: Array, across: int, up: int, size: int) -> Surface:
        if self.card.practice.derived:
            return super()._surface(output, row, across, up, size)
        xs, ys = self.inputs[across].grid(size), self.inputs[up].grid(size)
        grid = self._encoding.grid(row, across, xs, up, ys)
        mean, std = self._response(output).grid(grid)
        mean = self._in_own_unit(output, mean)
        grids = mean, std * mean if self._in_logs(output) else std, self._density.through(grid.known).percentile(grid)
        return Surface(xs, ys, *(values.reshape(len(ys), len(xs)) for values in grids))

    def _in_logs(self, output: str) -> bool:
        return self.fits[self.output(output).name].in_logs

    def _in_log_terms(self, output: str, x: Array) -> tuple[Array, Array]:
        return np.log(self.mean(output, x)), self._fitted_spread(output, x)

    def _fitted_spread(self, output: str, x: Array) -> Array:
        """A latest level that rests on few heats, or that the last few have left, widens it."""
        doubt = math.hypot(self.timeline(output).error, self.timeline(output).unsettled)
        return np.hypot(self._response(output).test_spread(self._encoding.encode(x)), doubt)

    def _in_own_unit(self, output: str, fitted: Array) -> Array:
        values = np.exp(np.clip(fitted, -_LARGEST_LOG, _LARGEST_LOG)) if self._in_logs(output) else fitted
        return np.clip(values, *self.possible(output))

    def _stretch(self, output: str, x: Array) -> Array | float:
        """Units of the output for each unit that it was fitted in."""
        return self.mean(output, x) if self._in_logs(output) else 1.0

    def _folds(self, output: str) -> tuple[Indices, Indices]:
        """The rows in which an output was measured, and the fold in which each was held out."""
        rows = np.flatnonzero(~np.isnan(super().levelled(output)))
        return rows, fold_numbers(self.records.groups[rows])

    def _heats_since_shift(self, output: str) -> int:
        days = np.empty(0) if self.records.days is None else self.records.days
        return len(np.unique(self.records.groups[np.flatnonzero(days >= self.timeline(output).shifts[-1].day)]))

    def _time_error(self, output: str, start: Array, end: Array) -> Array:
        if (tangle := self.timeline(output).tangle) is None:
            return np.zeros(len(start))
        ends = (self._completion.fill(self._encoding.encode(x)) for x in (start, end))
        return tangle.error(*ends) * self._stretch_between(output, start, end)

    def _stretch_between(self, output: str, start: Array, end: Array) -> Array | float:
        """For logs, the logarithmic mean of the two ends, so that a change is as clear as its logarithm is."""
        if not self._in_logs(output):
            return 1.0
        before, after = self.mean(output, start), self.mean(output, end)
        step = np.maximum(np.abs(np.log(after / before)), 1e-12)
        return np.asarray(np.minimum(before, after) * np.expm1(step) / step)

    def _leaves_a_balance(self, x: Array) -> NDArray[np.bool_]:
        if not self.card.parts:
            return np.ones(len(x), bool)
        parts, (least, most) = x[:, [self.column(name) for name in self.card.parts]], self.card.parts_total
        slack = 0.01 * (most - least) + 1e-9 * most
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray((np.nansum(parts, axis=1) <= most + slack) & ~(parts.sum(axis=1) < least - slack))

    @cached_property
    def _typical(self) -> Array:
        return typical_case(self.inputs, self.records, self.density)

    def _response(self, output: str) -> Response:
        variable = self.output(output)
        if variable.name not in self._responses:
            density = self._density_of(variable)
            fit = self.fits[variable.name]
            self._responses[variable.name] = self.response_type(fit.learner, fit.calibration, density, self._completion)
        return self._responses[variable.name]

    def _density_of(self, output: Variable) -> Density:
        if output.name not in self._densities:
            rows = np.flatnonzero(~np.isnan(self.records.y[:, self.outputs.index(output)]))
            self._densities[output.name] = Density(self.records, rows, self._encoding, self._completion)
        return self._densities[output.name]

"""The contract that every estimator meets.

Analyses and the cross-check use the array methods. These take `x` with one row a point and one column an input, in
the order of `inputs` and in engineering units. On a model fitted to a table, NaN in `x` means that the input is
ignored, and so moves along as it did in the records. `predict`, `slopes` and `surface` are the public face.
"""

from __future__ import annotations

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array, Point, Variable, find_variable
from isoline.errors import BadValueError
from isoline.estimators.density import SPARSE_NEARBY, Density
from isoline.estimators.described import Described
from isoline.estimators.equations import Form
from isoline.estimators.features import Completion, Encoding
from isoline.estimators.threads import one_thread
from isoline.estimators.timeline import Timeline

if TYPE_CHECKING:
    import pandas as pd

Z90 = 1.6448536269514722
Z95 = 1.959963984540054
# A swing under this share of the output's range is flat.
FLAT_SHARE = 0.02
MAX_GRID_SIZE = 501
_DENSITY_NUDGE = 0.05


def normal_chance(mean: Array, spread: Array, low: float, high: float) -> Array:
    scale, erf = math.sqrt(2) * np.maximum(spread, 1e-300), np.vectorize(math.erf, otypes=[float])
    with np.errstate(over="ignore"):
        return np.asarray((erf((high - mean) / scale) - erf((low - mean) / scale)) / 2)


@dataclass(frozen=True, eq=False)
class Difference:
    """Changes or slopes of the mean. `significant`: the data can tell it from zero. `flat`: too small to matter."""

    size: Array
    stderr: Array
    significant: NDArray[np.bool_]
    flat: NDArray[np.bool_]

    @property
    def clear(self) -> NDArray[np.bool_]:
        return self.significant & ~self.flat


@dataclass(frozen=True, eq=False)
class Surface:
    """Grids indexed [iy, ix]. `density` is a percentile of the records' own density."""

    x: Array
    y: Array
    mean: Array
    std: Array
    density: Array


class Model(Described, ABC):
    # A smooth summary of measurements that the model can be held against, where the model was not fitted to them.
    measured: Model | None = None
    # Finite differences step this share of an input's scale to each side.
    nudge = 1e-4
    # Other ways of stating inputs, such as a steel's grade, each with the inputs that it stands for.
    shorthands: Mapping[Variable, tuple[str, ...]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """What was worked out for one model may not hold for a copy of it."""
        return {name: value for name, value in vars(self).items() if name != "memo"}

    @cached_property
    def memo(self) -> dict[object, Any]:
        """For `per_model`."""
        return {}

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.card.method}>"

    # What each estimator supplies.

    @abstractmethod
    def mean(self, output: str, x: Array) -> Array: ...

    @abstractmethod
    def std(self, output: str, x: Array) -> Array:
        """The scatter of the records nearby."""

    def test_spread(self, output: str, x: Array) -> Array:
        """The standard deviation of a new test about the mean, the model's own error included."""
        return self.std(output, x)

    def change_error(self, output: str, start: Array, end: Array) -> Array:
        """The standard error of mean(end) - mean(start). It is zero for an equation that is taken as given."""
        return np.zeros(len(start))

    def timeline(self, output: str) -> Timeline:
        """How the output's level shifted over time, beyond what the inputs explain."""
        return Timeline()

    def tangled_with_time(self, output: str, start: Array, end: Array) -> list[str]:
        """If the change between two points is unclear because inputs follow time, those inputs."""
        return []

    def levelled(self, output: str) -> Array:
        """Each record's result, brought to the level over time for which predictions hold."""
        return self.records.y[:, self.outputs.index(self.output(output))]

    def gradient(self, output: str, x: Array, column: int) -> Array:
        """The slope of the mean along one input, per unit of that input."""
        return self.finite_difference(lambda points: self.mean(output, points), x, column)

    def possible(self, output: str) -> tuple[float, float]:
        """The least and the most that the output can be, such as 0 and 100%."""
        return -math.inf, math.inf

    def typical(self) -> Array:
        """One case that could exist, at which unstated inputs are held."""
        return np.array([float(f"{(v.low + v.high) / 2:.2g}") for v in self.inputs])

    def density(self, x: Array) -> Array:
        """Data density as a percentile, 0 to 100, of the records' own."""
        return self._density.percentile(self._encoding.encode(x))

    def nearby(self, x: Array) -> Array:
        """The effective number of independent records nearby."""
        return self._density.nearby(self._encoding.encode(x))

    def as_measured(self, output: str) -> Model:
        """The same model, but its density, `nearby` and `sparse` count only records that have this output."""
        return self

    def caveats(self, outputs: Sequence[str], x: Array, varied: Sequence[str] = ()) -> list[str]:
        """What an answer about these points must say of its basis, each as a clause."""
        return []

    def spelt_out(self, x: Array, shorthands: Array) -> Array:
        """Points with what their shorthands stand for filled in. In both arrays, NaN marks what was not stated."""
        return x

    def abbreviated(self, point: Point) -> tuple[str, Point]:
        """The name by which some of a point's values are known together, if there is one, and those values."""
        return "", {}

    def restated(self, shorthand: Variable, value: float) -> float:
        """The value of a shorthand that stands for one input, from the value of that input."""
        return value

    def equation(self, output: str, form: Form = "text") -> str:
        """The formula as "text", "latex" or "excel", and on a second line what its symbols stand for."""
        raise BadValueError(f"{self.name} has no equation to print. Fit a table with the estimator closed-form.")

    def with_curve(self, curve: Any) -> Model:
        """The same model, cooled along a curve wherever no rate is stated."""
        raise BadValueError(f"{self.name} takes no cooling curve. Use the model cct, or leave the curve out.")

    @property
    def spoken(self) -> Model:
        """The same model with its shorthands as further inputs, for reading what people write."""
        return self

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding(self.inputs, self.card.practice.derived)

    @cached_property
    def _completion(self) -> Completion:
        return Completion(self._encoding, self.records.x)

    @cached_property
    def _density(self) -> Density:
        return Density(self.records, np.arange(len(self.records.x)), self._encoding, self._completion)

    # What follows from those, for every estimator alike.

    def interval(self, output: str, x: Array) -> tuple[Array, Array]:
        """Where nine new tests in ten would fall."""
        mean, reach = self.mean(output, x), Z90 * self.test_spread(output, x)
        least, most = self.possible(output)
        return np.maximum(mean - reach, least), np.minimum(mean + reach, most)

    def chance(self, output: str, x: Array, low: float = -math.inf, high: float = math.inf) -> Array:
        """The probability that a new test falls between two limits."""
        least, most = self.possible(output)
        if low > most or high < least:
            return np.zeros(len(x))
        # What a normal curve puts past a possible end is found at that end.
        low, high = -math.inf if low <= least else low, math.inf if high >= most else high
        return normal_chance(self.mean(output, x), self.test_spread(output, x), low, high)

    def sparse(self, x: Array) -> NDArray[np.bool_]:
        return np.asarray(self.nearby(x) < SPARSE_NEARBY)

    def in_range(self, x: Array) -> NDArray[np.bool_]:
        least, most = np.array([variable.reach for variable in self.inputs]).T
        return np.asarray(~((x < least) | (x > most)).any(axis=1))

    def change(self, output: str, start: Array, end: Array) -> Difference:
        size = self.mean(output, end) - self.mean(output, start)
        stderr = self.change_error(output, start, end)
        return Difference(size, stderr, np.abs(size) > Z95 * stderr, np.abs(size) < self.flat_swing(output))

    def slope(self, output: str, x: Array, column: int) -> Difference:
        """A slope is flat when, kept up across the input's whole range, it would give a flat swing."""
        below, above, run = self._nudged(x, column)
        size = self.gradient(output, x, column)
        stderr = self.change_error(output, below, above) / run
        swing = np.abs(size) * run / (2 * self.nudge)
        return Difference(size, stderr, np.abs(size) > Z95 * stderr, swing < self.flat_swing(output))

    def flat_swing(self, output: str) -> float:
        return FLAT_SHARE * self.output(output).span

    def finite_difference(self, function: Callable[[Array], Array], x: Array, column: int) -> Array:
        below, above, run = self._nudged(x, column)
        return (function(above) - function(below)) / run

    def density_slope(self, x: Array, column: int) -> Array:
        """A percentile climbs from one record's density to the next by fits and starts, so this spans many."""
        below, above, run = self._nudged(x, column, _DENSITY_NUDGE)
        return (self.density(above) - self.density(below)) / run

    def _nudged(self, x: Array, column: int, nudge: float | None = None) -> tuple[Array, Array, Array]:
        variable, below, above = self.inputs[column], x.copy(), x.copy()
        shares, nudge = variable.scaled(x[:, column]), nudge or self.nudge
        below[:, column], above[:, column] = variable.unscaled(shares - nudge), variable.unscaled(shares + nudge)
        run = above[:, column] - below[:, column]
        if (run == 0).any():
            raise BadValueError(
                f"No slope along {variable.name} here. Stay near {variable.low:g} to {variable.high:g}."
            )
        return below, above, run

    # Names to arrays.

    def row(self, at: Point | None = None, *, ignore_others: bool = False) -> Array:
        """One point. Unstated inputs are held at the typical case or, if asked and on a table, ignored."""
        row = np.full(len(self.inputs), np.nan) if ignore_others and self.card.from_table else self.typical().copy()
        for name, value in self.expand(at or {}).items():
            row[self.column(name)] = self.input(name).encode(value)
        return row

    def expand(self, at: Point) -> Point:
        """A point with its shorthands replaced by the inputs that they stand for. A stated input keeps its value."""
        if not self.shorthands:
            return at
        spoken, width = self.spoken, len(self.inputs)
        row, exact = np.full((1, len(spoken.inputs)), np.nan), {variable.name for variable in spoken.inputs}
        for name, value in at.items():
            if name not in exact and (residual := find_variable(self.card.residual_variables, name)):
                self.require_residual(residual.name, residual.encode(value))
            else:
                row[0, spoken.column(name)] = spoken.input(name).encode(value)
        return self.point(self.spelt_out(row[:, :width], row[:, width:])[0])

    def open_inputs(self, stated: Container[str]) -> list[Variable]:
        """The inputs that are neither stated nor fixed by a stated shorthand. A shorthand is never open."""
        implied = {name for shorthand, names in self.shorthands.items() if shorthand.name in stated for name in names}
        return [v for v in self.inputs if v.name not in stated and v.name not in implied and v not in self.shorthands]

    # The public face.

    @one_thread()
    def predict(self, points: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
        """Each output with its standard deviation and 90% interval, then `data_density` and `in_range`.

        An input that is left out is ignored on a table's model, and else held typical; `attrs` lists both kinds.
        """
        import pandas as pd

        from isoline.estimators.points import read_points

        x, index, absent = read_points(self, points)
        table: dict[str, Any] = {}
        for name in (variable.name for variable in self.outputs):
            table[name], table[f"{name}_std"] = self.mean(name, x), self.std(name, x)
            table[f"{name}_low"], table[f"{name}_high"] = self.interval(name, x)
        # The output with the thinnest records nearby speaks for them all.
        density = np.min([view.density(x) for view in {self.as_measured(v.name) for v in self.outputs}], axis=0)
        frame = pd.DataFrame({**table, "data_density": density, "in_range": self.in_range(x)}, index=index)
        held = {name: value for name, value in self.point(self.row(ignore_others=True)).items() if name in absent}
        frame.attrs = {
            "held": held,
            "ignored": [v.name for v, values in zip(self.inputs, x.T, strict=True) if np.isnan(values).any()],
        }
        return frame

    def slopes(self, output: str, at: Point | None = None) -> pd.DataFrame:
        """The slope per unit of each numeric input, with the other inputs held fixed."""
        import pandas as pd

        name, x = self.output(output).name, self.row(at)[None]
        found = {v.name: self.slope(name, x, column) for column, v in enumerate(self.inputs) if not v.levels}
        rows = [(slope.size[0], slope.stderr[0], slope.clear[0]) for slope in found.values()]
        return pd.DataFrame(rows, pd.Index(list(found), name="input"), ["slope", "stderr", "clear"])

    @one_thread()
    def surface(
        self, output: str, x: str, y: str, at: Point | None = None, size: int = 101, *, ignore_others: bool = False
    ) -> Surface:
        """Mean, standard deviation and data density over two inputs."""
        across, up = self.column(x), self.column(y)
        if across == up:
            raise BadValueError(f"A surface needs two different inputs; got {self.inputs[up].name} twice.")
        if not 2 <= size <= MAX_GRID_SIZE:
            raise BadValueError(f"A surface's size must be from 2 to {MAX_GRID_SIZE}; got {size}.")
        return self._surface(self.output(output).name, self.row(at, ignore_others=ignore_others), across, up, size)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes a file that `isoline.load` reads, and returns its path. A name with no suffix gains `.isoline`."""
        from isoline.estimators.saving import save

        return save(self, Path(path))

    def _surface(self, output: str, row: Array, across: int, up: int, size: int) -> Surface:
        """Estimators with a faster way over a grid override this."""
        xs, ys = self.inputs[across].grid(size), self.inputs[up].grid(size)
        points = np.tile(row, (len(ys) * len(xs), 1))
        points[:, across], points[:, up] = np.tile(xs, len(ys)), np.repeat(ys, len(xs))
        grids = self.mean(output, points), self.std(output, points), self.density(points)
        return Surface(xs, ys, *(grid.reshape(len(ys), len(xs)) for grid in grids))

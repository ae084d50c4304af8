"""Computing a claim's measure on a model, for many rows of inputs at once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from isoline.crosscheck import claims
from isoline.crosscheck.claims import Measure, Span, Value
from isoline.crosscheck.regions import Undecidable, axis, ends, moved, out_of_range, spread
from isoline.data.variables import Array, Variable
from isoline.estimators.model import Difference, Model
from isoline.explainers.plant import computed
from isoline.explainers.settings import backing

# Scatter and density have no standard error. A change in them of under this share of their level is flat.
STEADY_SHARE = 0.2
_LINE_POINTS, _GRID_SIDE = 61, 21
_RECORDS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Figures:
    """One value a row. `scale` is the range that such values span, against which "about" is judged."""

    values: Array
    unit: str
    scale: float
    is_difference: bool = False
    change: Difference | None = None


class Meter:
    def __init__(self, model: Model, *, extrapolate: bool = False, backed: bool = False) -> None:
        self.model = model
        self._extrapolate, self._backed = extrapolate, backed
        self._extremes: dict[object, Array] = {}

    def measure(self, measure: Measure, x: Array) -> Figures:
        match measure:
            case Value():
                return self._as(measure, self.values(measure, x))
            case claims.Chance(limits):
                chances = [self.model.chance(limit.name, self._checked(x), limit.low, limit.high) for limit in limits]
                return Figures(100 * np.prod(chances, axis=0), "%", 100.0)
            case claims.Slope():
                return self._slope(measure, x)
            case claims.Change():
                return self._change(measure, x)
            case claims.Curve(value, name, across) if self.model.input(name).levels:
                return self.measure(claims.Swing(value, {name: across}), x)
            case claims.Curve(value, name, across):
                low, high = ends(self.model.input(name), across)
                return self._change(claims.Change(value, {name: low}, {name: high}), x)
            case claims.Extreme(value, goal, over):
                return self._as(value, self.values(value, self.extreme_rows(value, goal, over, x)))
            case claims.Location(extreme, name):
                rows, variable = self.extreme_rows(extreme.of, extreme.goal, extreme.over, x), self.model.input(name)
                return _places(variable, rows[:, self.model.column(name)])
            case claims.Swing(value, over):
                found = self._candidates(value, spread(self.model, x, over, _side(over)))
                swing = np.nanmax(found, axis=1) - np.nanmin(found, axis=1)
                return replace(self._as(value, swing), is_difference=True)
            case claims.Crossing():
                return self._crossing(measure, x)
            case claims.Fact():
                return self._fact(measure, len(x))
            case claims.Computed(formula, costs):
                return Figures(computed(self.model, dict(costs), formula, x), "", 0.0)
            case claims.Quote(_, figure, unit, difference):
                return Figures(np.full(len(x), figure), unit, abs(figure), difference)
            case _:
                return self._derived(measure, x)

    def _derived(
        self,
        measure: claims.Stderr | claims.Size | claims.At | claims.Gap | claims.Ratio | claims.Recorded | claims.Entry,
        x: Array,
    ) -> Figures:
        if isinstance(measure, claims.Recorded | claims.Entry):
            raise Undecidable("A figure of the records can only be held against a number.")
        if isinstance(measure, claims.At):
            return self.measure(measure.of, moved(self.model, x, measure.point))
        if isinstance(measure, claims.Stderr | claims.Size):
            inner = self.measure(measure.of, x)
            is_error = isinstance(measure, claims.Stderr) and inner.change
            return replace(inner, values=np.abs(inner.change.stderr if is_error and inner.change else inner.values))
        first, second = self.measure(measure.first, x), self.measure(measure.second, x)
        if isinstance(measure, claims.Gap):
            return Figures(first.values - second.values, first.unit, first.scale, is_difference=True)
        return Figures(_divided(first.values, second.values), "", 1.0, is_difference=first.is_difference)

    def values(self, value: Value, x: Array) -> Array:
        model, output = self.model, value.output
        match value.statistic:
            case "mean":
                return model.mean(output, self._checked(x))
            case "std":
                return model.std(output, self._checked(x))
            case "density":
                return model.density(x)
            case "nearby":
                return model.nearby(x)
        low, high = model.interval(output, self._checked(x))
        return {"low": low, "high": high, "reach": (high - low) / 2}[value.statistic]

    def over(self, value: Value, rows: Array) -> Array:
        """Values for rows indexed [row, place, input], in one call."""
        return self.values(value, rows.reshape(-1, rows.shape[2])).reshape(rows.shape[:2])

    def difference(self, value: Value, start: Array, end: Array) -> Difference:
        if value.statistic == "mean":
            return self.model.change(value.output, self._checked(start), self._checked(end))
        before, after = self.values(value, start), self.values(value, end)
        return _steady(after - before, after - before, (before + after) / 2)

    def extreme_rows(self, value: Value, goal: str, over: Mapping[str, Span], x: Array) -> Array:
        """Remembered, since wording an extreme asks for it again."""
        key = (value, goal, *over.items(), x.tobytes())
        if key not in self._extremes:
            self._extremes[key] = self._search(value, goal, over, x)
        return self._extremes[key]

    def _search(self, value: Value, goal: str, over: Mapping[str, Span], x: Array) -> Array:
        """The best of a coarse grid, then refined along each input in turn."""
        searches = [over, *({name: span} for name, span in over.items() if len(over) > 1)]
        for spans in searches:
            rows = spread(self.model, x, spans, _side(spans))
            if spans is not over:
                rows = np.concatenate([rows, x[:, None, :]], axis=1)
            found = self._candidates(value, rows)
            x = rows[np.arange(len(x)), (np.nanargmax if goal == "max" else np.nanargmin)(found, axis=1)]
        return x

    def _candidates(self, value: Value, rows: Array) -> Array:
        """As `over`, with NaN at the places that an extreme may not be taken from."""
        found = self.over(value, rows)
        if not np.isfinite(found).any(axis=1).all():
            raise Undecidable("The model gives no number there.")
        if not self._backed:
            return found
        levels = backing(self.model, rows.reshape(-1, rows.shape[2])).reshape(found.shape)
        return np.where(levels == levels.max(axis=1, keepdims=True), found, np.nan)

    def _checked(self, x: Array) -> Array:
        if not self._extrapolate and not self.model.in_range(x).all():
            outside = [v for v, c in zip(self.model.inputs, x.T, strict=True) if not v.covers(c).all()]
            raise out_of_range(outside[0]) if outside else Undecidable(f"In the model, {self.model.card.joint_limit}.")
        return x

    def _as(self, value: Value, values: Array) -> Figures:
        if value.statistic in ("density", "nearby"):
            return Figures(values, "", 100.0, is_difference=value.statistic == "nearby")
        output = self.model.output(value.output)
        return Figures(values, output.unit, output.span, is_difference=value.statistic in ("std", "reach"))

    def _slope(self, slope: claims.Slope, x: Array) -> Figures:
        value, variable, column = slope.of, self.model.input(slope.input), self.model.column(slope.input)
        if variable.levels:
            raise Undecidable(f"{variable.name} is a category, and has no slope.")
        run = 1.0
        if slope.across:
            low, high = ends(variable, slope.across)
            run = (high - low) or math.nan
            found = self.difference(value, *(moved(self.model, x, {slope.input: end}) for end in (low, high)))
        elif value.statistic == "mean":
            found = self.model.slope(value.output, self._checked(x), column)
        else:
            tangent = Meter(self.model, extrapolate=True)
            if value.statistic == "density":
                size = self.model.density_slope(x, column)
            else:
                size = self.model.finite_difference(lambda rows: tangent.values(value, rows), x, column)
            found = _steady(size, size * variable.span, self.values(value, x))
        return self._scaled(value, found, np.full(len(x), slope.step / run))

    def _change(self, change: claims.Change, x: Array) -> Figures:
        start, end = moved(self.model, x, change.start), moved(self.model, x, change.end)
        found = self.difference(change.of, start, end)
        if not change.percent:
            return self._scaled(change.of, found, np.ones(len(x)))
        per_cent = _divided(np.full(len(x), 100.0), np.abs(self.values(change.of, start)))
        return replace(self._scaled(change.of, found, per_cent), unit="%", scale=100.0)

    def _scaled(self, value: Value, found: Difference, factor: Array) -> Figures:
        change = replace(found, size=found.size * factor, stderr=found.stderr * np.abs(factor))
        return replace(self._as(value, change.size), is_difference=True, change=change)

    def _crossing(self, crossing: claims.Crossing, x: Array) -> Figures:
        variable = self.model.input(crossing.input)
        places = axis(variable, claims.WHOLE, _LINE_POINTS)
        gaps = self.over(crossing.of, spread(self.model, x, {crossing.input: claims.WHOLE}, _LINE_POINTS))
        before, after = gaps[:, :-1] - crossing.level, gaps[:, 1:] - crossing.level
        roots = np.where(before * after <= 0, places[:-1] + _divided(before, before - after) * np.diff(places), np.nan)
        nearest = np.argmin(np.nan_to_num(np.abs(roots - crossing.near), nan=np.inf), axis=1)
        return _places(variable, roots[np.arange(len(x)), nearest])

    def _fact(self, fact: claims.Fact, count: int) -> Figures:
        variable = next(v for v in (*self.model.inputs, *self.model.outputs) if v.name == fact.name)
        if fact.what in ("low", "high"):
            return Figures(np.full(count, getattr(variable, fact.what)), variable.unit, variable.span)
        if fact.what == "scatter":
            records = self.model.records.x
            scatter = np.median(self.model.std(fact.name, records[:: 1 + len(records) // _RECORDS_SAMPLED]))
            return Figures(np.full(count, scatter), variable.unit, variable.span, is_difference=True)
        if (accuracy := self.model.card.accuracy.get(fact.name)) is None:
            raise Undecidable(f"The model has no measured error for {variable.label}.")
        if fact.what == "count":
            return Figures(np.full(count, float(accuracy.count)), "", 0.0)
        error = accuracy.error if fact.what == "error" else accuracy.latest_error
        return Figures(np.full(count, error, float), variable.unit, variable.span, is_difference=True)


def _places(variable: Variable, values: Array) -> Figures:
    """On a log scale, a place is judged against the range as it looks from there."""
    found = values[np.isfinite(values)]
    is_local = variable.log and len(found)
    scale = float(np.median(found)) * math.log(variable.high / variable.low) if is_local else variable.span
    return Figures(values, variable.unit, scale)


def _side(spans: Mapping[str, Span]) -> int:
    return _LINE_POINTS if len(spans) == 1 else _GRID_SIDE


def _steady(size: Array, swing: Array, level: Array) -> Difference:
    return Difference(size, np.zeros(len(size)), size != 0, np.abs(swing) <= STEADY_SHARE * np.abs(level))


def _divided(top: Array, bottom: Array) -> Array:
    return np.asarray(np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0))

"""What the model says in place of a claim, as a sentence that could stand in the text."""

import math
from collections.abc import Iterable, Iterator

from isoline.crosscheck import claims
from isoline.crosscheck.claims import Claim, Measure, Value
from isoline.crosscheck.measures import Figures, Meter
from isoline.crosscheck.regions import Undecidable, ends, moved
from isoline.crosscheck.trends import shape_truth, trace
from isoline.data.numbers import figure, trimmed, with_unit
from isoline.data.text import upper_first
from isoline.data.units import convert, convertible
from isoline.data.variables import Array, Point, Variable, listing

_LONG_POINT = 3
_STATISTICS = {
    "mean": "{}",
    "std": "the standard deviation of {}",
    "low": "the low end of the 90% interval of {}",
    "high": "the high end of the 90% interval of {}",
    "reach": "half the width of the 90% interval of {}",
    "density": "the data density percentile",
    "nearby": "the number of records nearby",
}
_FACTS = {
    "low": "the low end of the range of {}",
    "high": "the high end of the range of {}",
    "error": "the model's measured error in {}",
    "latest error": "the model's error in {} on the latest records",
    "scatter": "the usual standard deviation of {}",
    "count": "the number of records behind the measured error in {}",
}


def statement(meter: Meter, claim: Claim, row: Array, *, brief: bool = False) -> str:
    wording = _Wording(meter, claim.relation.unit if isinstance(claim.relation, claims.Equals) else "")
    rivals = claim.relation.rivals if isinstance(claim.relation, claims.Exceeds) else ()
    measures = (claim.measure, *rivals)
    text = "; ".join(wording.clause(measure, row) for measure in measures)
    if isinstance(claim.relation, claims.Sparse):
        text += ", which is " + ("far from any record" if meter.model.sparse(row)[0] else "near records")
    varied = {name for measure in measures for name in _varied(measure)}
    held = {name: value for name, value in meter.model.point(row[0]).items() if name in claim.at and name not in varied}
    if brief and len(held) > _LONG_POINT:
        typical = meter.model.point(meter.model.typical())
        held = {name: value for name, value in held.items() if value != typical[name]}
    if held and not isinstance(claim.measure, claims.Fact | claims.Quote):
        text = f"at {wording.place(held)}, {text}"
    text = f"in the measurements, {text}" if claim.measured else text
    return f"{upper_first(text)}."


def _varied(measure: Measure) -> Iterator[str]:
    match measure:
        case claims.Change(_, start, end):
            yield from (name for name in start if name in end)
        case claims.Curve(input=name) | claims.Crossing(input=name) | claims.Slope(input=name, across=claims.Span()):
            yield name
        case claims.Extreme(over=over) | claims.Swing(over=over):
            yield from over
        case claims.At(inner, point):
            yield from (*point, *_varied(inner))
        case claims.Size(inner) | claims.Location(inner) | claims.Stderr(inner):
            yield from _varied(inner)
        case claims.Gap(first, second) | claims.Ratio(first, second):
            yield from (*_varied(first), *_varied(second))


class _Wording:
    def __init__(self, meter: Meter, unit: str) -> None:
        self._meter, self._model, self._unit = meter, meter.model, unit

    def place(self, point: Point) -> str:
        return listing([f"{self._model.input(n).label} {_setting(self._model.input(n), v)}" for n, v in point.items()])

    def clause(self, measure: Measure, row: Array) -> str:
        match measure:
            case claims.Size(inner):
                return self.clause(inner, row)
            case claims.At(inner, point):
                return f"at {self.place(point)}, {self.clause(inner, moved(self._model, row, point))}"
            case claims.Gap(first, second) | claims.Ratio(first, second):
                word = "difference" if isinstance(measure, claims.Gap) else "ratio"
                both = f"{self.clause(first, row)}; {self.clause(second, row)}"
                return f"{both}; the {word} is {self._amount(measure, row)}"
            case claims.Computed(formula):
                return f"{formula.spoken(str)} is {self._amount(measure, row)}"
            case claims.Slope():
                return self._slope(measure, row)
            case claims.Change():
                return self._change(measure, row)
            case claims.Curve():
                return self._curve(measure, row)
            case claims.Location(extreme, _) | (claims.Extreme() as extreme):
                found = self._meter.extreme_rows(extreme.of, extreme.goal, extreme.over, row)
                where = {name: value for name, value in self._model.point(found[0]).items() if name in extreme.over}
                end = "highest" if extreme.goal == "max" else "lowest"
                return f"{self._name(extreme.of)} is {end} at {self.place(where)}, at {self._amount(extreme.of, found)}"
            case claims.Swing(value, over):
                stretches = listing([self._stretch(name, span) for name, span in over.items()])
                return f"{self._name(value)} swings by {self._amount(measure, row)} over {stretches}"
            case claims.Crossing(value, level, name):
                place, unit = float(self._meter.measure(measure, row).values[0]), self._model.output(value.output).unit
                target = with_unit(trimmed(level), unit)
                if math.isnan(place):
                    return f"no value of {self._model.input(name).label} gives a {self._name(value)} of {target}"
                return f"{self._name(value)} reaches {target} at {self.place({name: place})}"
            case claims.Recorded() | claims.Entry():
                raise Undecidable("A figure of the records can only be held against a number.")
            case _:
                return f"{self._name(measure)} is {self._amount(measure, row)}"

    def _name(self, measure: Value | claims.Chance | claims.Stderr | claims.Fact | claims.Quote) -> str:
        labels = {v.name: v.label for v in (*self._model.inputs, *self._model.outputs)}
        match measure:
            case Value(output, statistic):
                return _STATISTICS[statistic].format(labels.get(output))
            case claims.Chance(limits):
                return f"the chance of meeting the limits on {listing([labels[limit.name] for limit in limits])}"
            case claims.Stderr(inner):
                return f"the standard error of that change in {self._name(inner.of)}"
            case claims.Fact(name, what):
                return _FACTS[what].format(labels[name])
            case claims.Quote(label):
                return label

    def _amount(self, measure: Measure, row: Array) -> str:
        return self._spoken(self._meter.measure(measure, row))

    def _spoken(self, figures: Figures, *, signed: bool = True) -> str:
        value = float(figures.values[0])
        if not math.isfinite(value):
            return "not defined"
        unit = "%" if figures.unit == "fraction" else figures.unit
        unit = self._unit if self._unit and convertible(self._unit, figures.unit) else unit
        value = convert(value if signed else abs(value), figures.unit, unit, difference=figures.is_difference)
        return with_unit(figure(value, unit, difference=figures.is_difference), unit)

    def _moves(self, figures: Figures) -> str:
        return f"{'rises' if figures.values[0] > 0 else 'falls'} by {self._spoken(figures, signed=False)}"

    def _stretch(self, name: str, span: claims.Span) -> str:
        variable = self._model.input(name)
        if variable.levels:
            return f"the values of {variable.label}"
        low, high = ends(variable, span)
        return f"{variable.label} from {trimmed(low)} to {_setting(variable, high)}"

    def _slope(self, slope: claims.Slope, row: Array) -> str:
        figures, variable = self._meter.measure(slope, row), self._model.input(slope.input)
        if figures.change is not None and not figures.change.clear[0]:
            return f"{variable.label} has no clear effect on {self._name(slope.of)}"
        step = slope.step
        if step == 1 or step <= 0:
            step = variable.step(float(row[0, self._model.column(slope.input)]) if variable.log else variable.low)
            figures = self._meter.measure(claims.Slope(slope.of, slope.input, step, slope.across), row)
        text = f"{self._name(slope.of)} {self._moves(figures)} per {_setting(variable, step)} {variable.label}"
        return f"{text} on average, over {self._stretch(slope.input, slope.across)}" if slope.across else text

    def _change(self, change: claims.Change, row: Array) -> str:
        figures = self._meter.measure(change, row)
        start, end = (moved(self._model, row, point) for point in (change.start, change.end))
        names = [*change.start, *change.end]
        before, after = (self.place(_only(self._model.point(x[0]), names)) or "this point" for x in (start, end))
        if figures.change is not None and not figures.change.significant[0]:
            return f"going from {before} to {after} has no clear effect on {self._name(change.of)}"
        levels = f"from {self._amount(change.of, start)} to {self._amount(change.of, end)}"
        return f"going from {before} to {after}, {self._name(change.of)} {self._moves(figures)}, {levels}"

    def _curve(self, curve: claims.Curve, row: Array) -> str:
        course, name = trace(self._meter, curve, row), self._name(curve.of)
        variable, stretch = self._model.input(curve.input), self._stretch(curve.input, curve.across)
        if shape_truth("none", course)[0]:
            return f"{stretch} has no clear effect on {name}"
        if variable.levels:
            return self.clause(claims.Swing(curve.of, {curve.input: curve.across}), row)
        if shape_truth("monotonic", course)[0]:
            return f"{name} {self._moves(self._meter.measure(curve, row))} over {stretch}"
        is_peak = course.rises_first[0]
        turn = course.places[course.values[0].argmax() if is_peak else course.values[0].argmin()]
        first, then = ("rises", "falls") if is_peak else ("falls", "rises")
        return f"{name} {first} with {variable.label} up to about {_setting(variable, turn)}, and then {then}"


def _only(point: Point, names: Iterable[str]) -> Point:
    return {name: point[name] for name in names if name in point}


def _setting(variable: Variable, value: float | str) -> str:
    if isinstance(value, str):
        return value
    return with_unit(trimmed(convert(value, variable.unit, variable.spoken_unit), 3), variable.spoken_unit)

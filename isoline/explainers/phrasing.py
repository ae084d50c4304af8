"""Variables, points and limits in words, in the units that the user asked for. Text and plots share it."""

import math
from collections.abc import Mapping

from isoline.data.formula import Formula, Rule
from isoline.data.glossary import element_named
from isoline.data.numbers import figure, trimmed, with_unit
from isoline.data.units import convert
from isoline.data.variables import Array, Point, Variable, listing
from isoline.estimators.model import Model
from isoline.explainers.plant import quantity_of
from isoline.explainers.query import COST, Limit, Query

MAX_LISTED_SETTINGS = 7


class Phrasing:
    def __init__(self, model: Model, units: Mapping[str, str]) -> None:
        self.model = model
        derived = (one.variable for one in model.card.practice.derived)
        self.variables = {variable.name: variable for variable in (*model.inputs, *model.outputs, *derived)}
        self.variables |= {derived.variable.name: derived.variable for derived in model.card.practice.derived}
        self.variables.setdefault(COST, Variable(COST, units.get(COST, model.card.practice.cost_unit), 0, math.inf))
        self._units = units

    def name_of(self, formula: Formula) -> str:
        """A name by which the formula can be worded like any variable."""
        variable = quantity_of(formula, self.variables)
        return self.variables.setdefault(variable.name, variable).name

    def rule(self, rule: Rule) -> str:
        return self.limit(Limit(self.name_of(rule.of), *rule.ends))

    def label(self, name: str) -> str:
        return self.variables[name].label

    def a(self, name: str) -> str:
        return f"{'an' if self.label(name)[0].lower() in 'aeio' else 'a'} {self.label(name)}"

    def unit(self, name: str) -> str:
        return self._units.get(name, self.variables[name].spoken_unit)

    def spoken(self, name: str, values: Array, *, difference: bool = False) -> Array:
        own, unit = self.variables[name].unit, self.unit(name)
        return values * convert(1.0, own, unit, difference=True) + convert(0.0, own, unit, difference=difference)

    def result(self, name: str, value: float) -> str:
        if name in self.model.card.shares and self.unit(name) == "%":
            return f"{value:.0f}"
        return figure(convert(value, self.variables[name].unit, self.unit(name)), self.unit(name))

    def value(self, name: str, value: float | str, *, bare: bool = False) -> str:
        """A setting or a limit, with the digits that it has."""
        if isinstance(value, str):
            return f'"{value}"'
        own, unit = self.variables[name].unit, self.unit(name)
        digits = trimmed(convert(value, own, unit), 5 if unit == self.variables[name].spoken_unit else 4)
        return digits if bare else with_unit(digits, unit)

    def setting(self, name: str, value: float | str) -> str:
        """An element follows its amount, as in "1.6 wt% Mn". Any other input comes first."""
        amount, label = self.value(name, value), self.label(name)
        return f"{amount} {label}" if element_named(name) and self.unit(name) else f"{label} {amount}"

    def place(self, point: Point, most: int = MAX_LISTED_SETTINGS) -> str:
        """In a long point, amounts of zero go unlisted."""
        name, named = self.model.abbreviated(point)
        if name:
            others = {other: value for other, value in point.items() if other not in named}
            return f"{name} with {self.place(others, most)}" if others else name
        names = list(point) if len(point) <= most else [name for name in point if point[name] != 0][:most]
        rest = [value for name, value in point.items() if name not in names]
        more = [f"{len(rest)} more" if any(rest) else "the rest at 0"] if rest else []
        return listing([self.setting(name, point[name]) for name in names] + more)

    def at_place(self, point: Point, most: int = MAX_LISTED_SETTINGS) -> str:
        return f"{'for' if self.model.abbreviated(point)[0] else 'at'} {self.place(point, most)}"

    def taken_as(self, point: Point) -> list[str]:
        """A sentence on the values behind the point's name, if it has one."""
        name, named = self.model.abbreviated(point)
        settings = [self.setting(other, value) for other, value in named.items() if value]
        return [f"{name} is taken as {listing(settings)}."] if name else []

    def stretch(self, name: str, low: float | str, high: float | str) -> str:
        return f"{self.value(name, low, bare=True)} to {self.value(name, high)}"

    def limit(self, limit: Limit) -> str:
        if limit.low == limit.high:
            return f"{self.label(limit.name)} of {self.value(limit.name, limit.low)}"
        if math.isinf(limit.high):
            return f"{self.label(limit.name)} of at least {self.value(limit.name, limit.low)}"
        if math.isinf(limit.low):
            return f"{self.label(limit.name)} of at most {self.value(limit.name, limit.high)}"
        return f"{self.label(limit.name)} from {self.stretch(limit.name, limit.low, limit.high)}"

    def limits(self, limits: tuple[Limit, ...]) -> str:
        return listing([self.limit(limit) for limit in limits])


def describe(model: Model, query: Query) -> str:
    """How a question was understood, as a noun phrase."""
    words = Phrasing(model, query.units)
    if query.kind == "records":
        from isoline.explainers.records.phrasing import describe_lookup

        return describe_lookup(words, query)
    outputs, inputs = (listing([words.label(name) for name in names]) for names in (query.outputs, query.inputs))
    wishes = {**query.aims, **query.goals}
    goals = [f"the {'highest' if goal == 'max' else 'lowest'} {words.label(name)}" for name, goal in wishes.items()]
    if query.computed and query.kind in ("predict", "change"):
        outputs = listing([words.label(name) for name in (*query.computed, *query.outputs)])
    varying = f", varying {inputs}" if inputs else ""
    target = "" if query.target is None else words.value(query.outputs[0], query.target)
    second = f", compared with {words.place(query.end)}" if query.end else ""
    text = {
        "predict": f"the predicted {outputs}",
        "effect": f"the effect of {inputs or 'the strongest inputs'} on {outputs}{second}",
        "change": f"the change in {outputs} from {words.place(query.start) or 'there'} to {words.place(query.end)}",
        "rank": f"which inputs matter most for {outputs}",
        "why": f"what each input contributes to {outputs}",
        "reliability": f"where to test {outputs} next" if query.topic == "next test" else f"how far to trust {outputs}",
        "map": f"a map of {outputs} over {inputs}{second}",
        "optimise": f"{listing(goals) or f'the best {outputs}'}{varying}",
        "window": f"the settings that pass{varying}",
        "inverse": f"the {inputs} that gives {words.a(query.outputs[0])} of {target}",
        "about": "a question about the model",
    }[query.kind]
    kept = [*map(words.limit, query.limits), *map(words.rule, query.rules)]
    for name, levels in query.choices.items():
        kept.append(f"{words.label(name)} {listing([words.value(name, level) for level in levels], 'or')}")
    limits = f", with {listing(kept)}" if kept else ""
    return text + (f", {words.at_place(query.at, 12)}" if query.at else "") + limits

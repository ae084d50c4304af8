"""What the plant can choose, at what cost and within what limits: the recipe, with the question laid over it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from isoline.data.formula import Formula, Rule
from isoline.data.variables import Array, Variable
from isoline.estimators.model import Model
from isoline.explainers.query import COST, Limit, Query

Reason = Literal["given", "test condition"]
HOW_TO_GIVE_COSTS = "Give them in the question, as in '{} costs 0.5', or in the recipe."
# What arithmetic leaves behind, as a share of the value: 0.1 + 0.2 is at most 0.3.
DUST = 1e-9


def named(name: str) -> Formula:
    return Formula(f"`{name}`")


def computed(model: Model, costs: Mapping[str, float], formula: Formula, x: Array) -> Array:
    """A formula of inputs, derived columns and the cost, at each point."""

    def column(name: str) -> Array:
        if name == COST and costs:
            return sum((price * model.quantity(part, x) for part, price in costs.items() if price), np.zeros(len(x)))
        return model.quantity(name, x)

    return formula.value(column)


def excess(values: Array, low: float, high: float) -> Array:
    """How far values lie above the limits or, as a negative number, below them."""
    beyond = values - np.clip(values, low, high)
    return np.where(np.abs(beyond) <= DUST * np.abs(values), 0.0, beyond)


def recipe_specs(model: Model) -> dict[str, Limit]:
    return {name: Limit(name, *rule.ends) for name, rule in model.card.practice.specs.items()}


def quantity_of(formula: Formula, variables: Mapping[str, Variable]) -> Variable:
    """The one variable that a formula is, or else a new one. A sum has the unit that its parts share."""
    parts = [variables[name] for name in formula.names]
    if formula == named(parts[0].name):
        return parts[0]
    units, compact = {part.unit for part in parts}, formula.text.replace(" ", "")
    is_sum = len(units) == 1 and not any(sign in compact for sign in ("/`", "/(", "`*`", "^"))
    name = formula.spoken(lambda source: variables[source].label).replace(" * ", " × ")
    return Variable(name, units.pop() if is_sum else "", -math.inf, math.inf)


@dataclass(frozen=True, eq=False)
class Plant:
    model: Model
    query: Query

    @cached_property
    def costs(self) -> dict[str, float]:
        return {**self.model.card.practice.costs, **self.query.costs}

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(dict.fromkeys((*self.query.rules, *self.model.card.practice.limits)))

    @cached_property
    def left_alone(self) -> dict[str, Reason]:
        """The inputs that a search may not choose. To name one as free, or to bound it, is to ask that it vary."""
        practice, query = self.model.card.practice, self.query
        reasons: dict[str, Reason] = dict.fromkeys((*practice.given, *query.given), "given")
        reasons |= dict.fromkeys(practice.test_conditions, "test condition")
        asked = {*query.inputs, *(limit.name for limit in query.limits)}
        return {name: reason for name, reason in reasons.items() if name not in asked}

    @property
    def choosable(self) -> list[str]:
        return [v.name for v in self.model.inputs if v.name not in self.query.at and v.name not in self.left_alone]

    def value(self, formula: Formula, x: Array) -> Array:
        return computed(self.model, self.costs, formula, x)

    def sources(self, formula: Formula) -> list[str]:
        """The inputs that a formula turns on."""
        parts = {derived.variable.name: derived.formula.names for derived in self.model.card.practice.derived}
        parts |= {COST: tuple(name for name, price in self.costs.items() if price)} if self.costs else {}
        found = [
            source
            for name in formula.names
            for source in ([s for part in parts[name] for s in self.sources(named(part))] if name in parts else [name])
        ]
        return list(dict.fromkeys(found))

"""A recipe's words on the plant, bound to the inputs and outputs that the table gave."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from isoline.data.formula import Formula, Rule, sources_of
from isoline.data.glossary import plain_words
from isoline.data.numbers import with_unit
from isoline.data.practice import Derived, Practice
from isoline.data.recipe import Recipe, under
from isoline.data.rules import read_rule, read_specs, variable_named
from isoline.data.tables.columns import Column
from isoline.data.tables.derived import Formulas
from isoline.data.tables.following import as_variable
from isoline.data.tables.headers import tidy
from isoline.data.tables.inputs import Choice
from isoline.data.tables.table import Table
from isoline.data.tables.vocabulary import TEST_CONDITIONS, TEST_WORDS
from isoline.data.text import some
from isoline.errors import BadValueError, UnknownNameError


class Planner:
    """An input that happens to be constant in this table is no error: it stands in formulas as its one value."""

    def __init__(self, table: Table, choice: Choice, outputs: Sequence[Column], formulas: Formulas) -> None:
        self._table, self._choice, self._outputs, self._formulas = table, choice, outputs, formulas
        self._everything = list(map(as_variable, table.columns))
        self._values = {c.name: c.numbers for c in choice.inputs if choice.roles[c] != "category"}
        self.notes: list[str] = []

    def practice(self, recipe: Recipe, more_conditions: Sequence[str]) -> Practice:
        derived = tuple(filter(None, map(self._derived, self._formulas)))
        with under("given"):
            given = self._inputs(recipe.given)
        plain = list(filter(_is_test_condition, self._values)) if recipe.test_conditions is None else []
        with under("test_conditions"):
            conditions = self._inputs([*plain, *(recipe.test_conditions or ()), *more_conditions])
        if plain:
            self.notes.append(
                f"Took {some(plain)} as belonging to the test, so no optimum moves it. "
                "To change that, edit test_conditions in the recipe."
            )
        with under("specs"):
            specs = self._specs(recipe.specs)
        with under("limits"):
            limits = tuple(filter(None, map(self._limit, recipe.limits)))
        with under("costs"):
            costs = {name: cost for text, cost in recipe.costs.items() for name in self._inputs([text], numeric=True)}
        if specs:
            self.notes.append(f"Specs: {'; '.join(map(self._spoken, specs.values()))}.")
        if limits:
            self.notes.append(f"Limits: {'; '.join(map(self._spoken, limits))}.")
        return Practice(given, conditions, specs, limits, costs, tidy(recipe.cost_unit), derived)

    def _spoken(self, rule: Rule) -> str:
        ends = [f"at {side} {end:g}" for side, end in (("least", rule.low), ("most", rule.high)) if end is not None]
        first = self._table.exactly(rule.of.names[0])
        return with_unit(
            f"{rule.of.spoken(str)} {' and '.join(ends)}", first.unit * (rule.of.spoken(str) == first.name)
        )

    def _derived(self, name: str) -> Derived | None:
        column = self._table.exactly(name)
        if column in self._outputs:
            return None
        sources = map(self._table.exactly, sources_of(name, self._formulas))
        if results := [c.name for c in sources if c in self._outputs or self._choice.roles[c] == "result"]:
            self.notes.append(f"Left out {name}, as it comes from {some(results)}. It can be an output.")
            return None
        with under(f"derived {name!r}"):
            formula = self._of_inputs(self._formulas[name])
            values = np.atleast_1d(formula.value(self._values.__getitem__))
            undefined = np.isnan(values) & ~np.isnan(sum(self._values[source] for source in formula.names))
            # Beside such a row the value runs off to infinity, and every slope with it.
            if undefined.any():
                raise BadValueError(
                    f"It has no value in row {self._table.rows[int(undefined.argmax())]}, as after a division by zero. "
                    "Turn the ratio over, add a constant, or exclude such rows."
                )
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if not high - low > 1e-9 * abs(high):
            self.notes.append(f"Left out {name}, as it does not vary.")
            return None
        self._values[name] = values
        return Derived(replace(as_variable(column), low=low, high=high, aliases=column.aliases), formula)

    def _of_inputs(self, formula: Formula) -> Formula:
        constants = {name: self._constant(name) for name in formula.names if name not in self._values}
        return formula.given(constants)

    def _constant(self, name: str) -> float:
        """The one value of a column that is not among the numeric inputs, or else why it cannot be used."""
        column = self._table.exactly(name)
        low, high = np.fmin.reduce(column.numbers), np.fmax.reduce(column.numbers)
        if low == high:
            return float(low)
        if name in self._formulas and column not in self._outputs:
            raise BadValueError(f"{name} is computed from {some(sources_of(name, self._formulas))}. Name those.")
        if name == self._choice.balance:
            raise BadValueError(f"{name} is the balance of the mixture, and no input. Use the other parts instead.")
        if column in self._choice.inputs:
            raise BadValueError(f"{name} is a category, and not an amount. Leave it out.")
        raise BadValueError(f"{name} is not an input. Add it to the inputs, or leave it out.")

    def _inputs(self, texts: Sequence[str], *, numeric: bool = False) -> tuple[str, ...]:
        columns = dict.fromkeys(self._table.exactly(variable_named(self._everything, text).name) for text in texts)
        usable = [c for c in columns if c in self._choice.inputs and (c.name in self._values or not numeric)]
        for column in columns:
            if column not in usable and column.codes.max() > 0:
                self._constant(column.name)
        return tuple(column.name for column in usable)

    def _specs(self, texts: Sequence[str]) -> dict[str, Rule]:
        """Outputs come first, so that "strength" need only tell those apart."""
        outputs = list(map(as_variable, self._outputs))
        try:
            specs = read_specs(texts, outputs)
        except UnknownNameError:
            specs = read_specs(texts, self._everything)
        if inputs := [name for name in specs if name in self._values]:
            raise BadValueError(f"{inputs[0]} is not an output. Put a limit on an input under limits.")
        if others := [name for name in specs if self._table.exactly(name) not in self._outputs]:
            self.notes.append(f"Left out the spec for {some(others)}, which this model does not predict.")
        return {name: rule for name, rule in specs.items() if name not in others}

    def _limit(self, text: str) -> Rule | None:
        rule = read_rule(text, self._everything)
        if outputs := [column.name for column in self._outputs if column.name in rule.of.names]:
            raise BadValueError(f"{outputs[0]} is an output. Put a limit on an output under specs.")
        rule = replace(rule, of=self._of_inputs(rule.of))
        values, (low, high) = rule.of.value(self._values.__getitem__), rule.ends
        if not ((low <= values) & (values <= high)).any():
            self.notes.append(f"No row keeps the limit {tidy(text)}.")
        return rule if rule.of.names else None


def _is_test_condition(name: str) -> bool:
    """ "Age" and "Charpy test temperature" are; "Ageing time" and "Age hardening time" are not."""
    words = plain_words(name)
    return words in TEST_CONDITIONS or bool(TEST_WORDS & set(words.split()))

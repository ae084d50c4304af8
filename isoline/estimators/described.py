"""What a model is about: its variables and its records, found by name."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from isoline.data.formula import sources_of
from isoline.data.glossary import element_named
from isoline.data.ledger import Ledger
from isoline.data.variables import Array, Variable, find_variable, listing
from isoline.errors import OutOfRangeError, UnknownNameError
from isoline.estimators.records import Card, Records


class Described:
    def __init__(self, card: Card, inputs: Sequence[Variable], outputs: Sequence[Variable], records: Records) -> None:
        self.card = card
        self.inputs = tuple(inputs)
        self.outputs = tuple(outputs)
        self.records = records

    @property
    def name(self) -> str:
        return self.card.name

    def input(self, name: str) -> Variable:
        return self._find(self.inputs, name, "input", "takes")

    def output(self, name: str) -> Variable:
        return self._find(self.outputs, name, "output", "gives")

    def column(self, name: str) -> int:
        return [variable.name for variable in self.inputs].index(self.input(name).name)

    def point(self, row: Array) -> dict[str, float | str]:
        return {
            v.name: v.decode(value) for v, value in zip(self.inputs, row.tolist(), strict=True) if not math.isnan(value)
        }

    def _find(self, variables: Sequence[Variable], name: str, role: str, verb: str) -> Variable:
        if variable := next((v for v in variables if v.name == name), None) or find_variable(variables, str(name)):
            return variable
        if role == "input":
            self._require_not_derived(str(name))
            self.require_modelled(element_named(str(name)) or "")
        raise UnknownNameError(f"Unknown {role} {name!r}. {self.name} {verb} {listing([v.name for v in variables])}.")

    def _require_not_derived(self, name: str) -> None:
        formulas = {each.variable: each.formula for each in self.card.practice.derived}
        if variable := find_variable(list(formulas), name):
            sources = sources_of(variable.name, {each.name: formula for each, formula in formulas.items()})
            raise UnknownNameError(
                f"{variable.name} is computed as {formulas[variable].spoken(str)}, so it cannot be set by itself. "
                f"Give {listing(sources, 'or')} instead."
            )

    def require_modelled(self, name: str, outputs: Sequence[str] = ()) -> None:
        """Refuses to speak of an effect on which the model is silent, so that silence is never read as no effect."""
        if name in self.card.residuals or (outputs and set(outputs) <= set(self.card.unmodelled.get(name, ()))):
            on = f" on {listing([self.output(output).label for output in outputs])}" if outputs else ""
            others = [v.label for v in self.inputs if v.name != name]
            raise OutOfRangeError(
                f"The effect of {name}{on} is not modelled in {self.name}, so it is unknown. "
                f"Ask about {listing(others, 'or')}."
            )

    def require_residual(self, element: str, amount: float) -> None:
        if not 0 <= amount <= (most := self.card.residuals[element]):
            raise OutOfRangeError(
                f"{element} is not modelled in {self.name}, which holds only for a residual amount, 0 to {most:g} wt%; "
                f"got {amount:g}. Choose a steel without it."
            )

    @cached_property
    def ledger(self) -> Ledger:
        """Records that came with none are numbered from 1."""
        return self.records.ledger or Ledger(np.arange(1, len(self.records.x) + 1))

    def quantity(self, name: str, x: Array) -> Array:
        """An input or a derived column, at each point."""
        if derived := next((d for d in self.card.practice.derived if d.variable.name == name), None):
            return derived.formula.value(lambda source: self.quantity(source, x))
        return x[:, self.column(name)]

    def recorded(self, name: str) -> Array:
        """An output, an input or a derived column, for each entry of the ledger."""
        if derived := next((d for d in self.card.practice.derived if d.variable.name == name), None):
            return derived.formula.value(self.recorded)
        outputs = [variable.name for variable in self.outputs]
        fitted = self.records.y[:, outputs.index(name)] if name in outputs else self.records.x[:, self.column(name)]
        return np.append(fitted, self.ledger.unfitted.get(name, []))

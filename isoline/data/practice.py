"""What a plant adds to its table: what it can choose, at what cost, and what it must meet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from isoline.data.formula import Formula, Rule
from isoline.data.variables import Variable


@dataclass(frozen=True)
class Derived:
    """A quantity computed from the inputs. It is no input itself, so it cannot be moved apart from its sources."""

    variable: Variable
    formula: Formula


@dataclass(frozen=True)
class Practice:
    """What the plant can choose, at what cost, and what it must meet."""

    # Inputs that cannot be chosen, and those that belong to the test, such as its age. Optima leave both alone.
    given: tuple[str, ...] = ()
    test_conditions: tuple[str, ...] = ()
    # For each output that has one, its specification.
    specs: Mapping[str, Rule] = field(default_factory=dict)
    # Limits on inputs, or on formulas of them, that every optimum and window keeps.
    limits: tuple[Rule, ...] = ()
    # The cost of one unit of an input, and the unit of that cost.
    costs: Mapping[str, float] = field(default_factory=dict)
    cost_unit: str = ""
    derived: tuple[Derived, ...] = ()

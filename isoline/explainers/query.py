"""What was asked, in a closed and typed form. Numbers are in each variable's own unit, and names are exact."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from isoline.data.formula import Rule
from isoline.data.variables import Point
from isoline.explainers.lookups import Lookup

Kind = Literal[
    "predict",
    "effect",
    "change",
    "rank",
    "why",
    "reliability",
    "map",
    "optimise",
    "window",
    "inverse",
    "about",
    "records",
]
Goal = Literal["max", "min"]
# Inputs are ranked by their swing across the range, by slope per unit, or by the swing for ±5% of their value.
Basis = Literal["range", "unit", "percent"]
Topic = Literal["overview", "ranges", "accuracy", "terms", "next test", "levers", "specification"]
# The name of a setting's cost, wherever that of a derived column could stand.
COST = "cost"


@dataclass(frozen=True)
class Limit:
    """A specification on an output, or bounds on an input."""

    name: str
    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True)
class Swap:
    """`amount` of one input, or that share of it, gives way to `added` of another, or else to just as much."""

    out: str
    into: str
    amount: float
    added: float | None = None
    is_share: bool = False
    # What the user said of the start, and whether the rest of it had to be other than typical.
    stated: Point = field(default_factory=dict)
    is_rebased: bool = False


@dataclass(frozen=True)
class Query:
    """
    | kind        | inputs                    | also uses                                                |
    |-------------|---------------------------|----------------------------------------------------------|
    | predict     |                           | limits on outputs, for "will it pass?"                   |
    | effect      | each one to vary          | its value in `at` makes it local; end: one to compare at |
    | change      | those that move           | start, end                                               |
    | rank        | the contenders, or all    | basis                                                    |
    | why         |                           |                                                          |
    | reliability |                           | topic "next test"; with `at` empty, the model as a whole |
    | map         | the axes, or the top two  | end: other fixed values, for a second surface to compare |
    | optimise    | the free ones, or all     | goals (two make a trade-off), limits                     |
    | window      | the free ones, or all     | limits, chance                                           |
    | inverse     | the one solved for        | target, of the first output                              |
    | about       | those asked about, or all | topic                                                    |
    | records     | those asked about         | lookup, limits on outputs                                |
    """

    kind: Kind
    outputs: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    # Only the values that the user stated.
    at: Point = field(default_factory=dict)
    start: Point = field(default_factory=dict)
    end: Point = field(default_factory=dict)
    limits: tuple[Limit, ...] = ()
    goals: Mapping[str, Goal] = field(default_factory=dict)
    target: float | None = None
    basis: Basis = "range"
    # For ranks: open with the input that matters least.
    least_first: bool = False
    topic: Topic = "overview"
    # The probability with which a window, or an optimum that has `aims`, must meet all its limits together.
    chance: float = 0.9
    # Variable name to the unit that the answer should speak it in.
    units: Mapping[str, str] = field(default_factory=dict)
    # The shorthands by which the varied inputs were named, such as t8/5, so that the answer can lead with them.
    asked_as: tuple[str, ...] = ()
    # For maps: let unstated inputs move as they did in the records, instead of holding them.
    ignore_others: bool = False
    extrapolate: bool = False
    lookup: Lookup | None = None
    # These three add to the recipe's: inputs that cannot be chosen, costs per unit of an input, and limits on formulas.
    given: tuple[str, ...] = ()
    costs: Mapping[str, float] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
    # The cost or derived columns that were asked for, and those that an optimum pursues beside its `goals`.
    computed: tuple[str, ...] = ()
    aims: Mapping[str, Goal] = field(default_factory=dict)
    # How a change was put, if it was as a replacement. Its `start` and `end` follow from this.
    swap: Swap | None = None
    # The categories that an optimum may choose among, where some are ruled out.
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

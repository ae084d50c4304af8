"""A claim is a measure to compute, a relation asserted of it, and the place where that is said to hold.

    Claim(Value("yield_strength"), Equals.written("471", "MPa"), at={"Mn": 1.1, "C": 0.09})
    Claim(Slope(Value("yield_strength"), "Mn", step=0.1), Trend("up"), at={"Mn": 1.1, "C": Span(0.04, 0.15)})
    Claim(Swing(strength, {"Mn": WHOLE}), Exceeds((Swing(strength, {"C": WHOLE}),)))

Names are exact, and numbers are in each variable's own unit, but for `Equals`, which carries its own.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Literal

from isoline.data.formula import Formula
from isoline.data.variables import Point
from isoline.explainers.query import Goal, Limit
from isoline.explainers.records.statistics import Measured, Subset
from isoline.language.phrases import digits


@dataclass(frozen=True)
class Span:
    """A stretch of one input, cut to the input's range. For a categorical input, all its levels."""

    low: float = -math.inf
    high: float = math.inf


WHOLE = Span()
Region = Mapping[str, float | str | Span]

# Measures: what to compute.

Statistic = Literal["mean", "std", "low", "high", "reach", "density", "nearby"]


@dataclass(frozen=True)
class Value:
    """`low` and `high` end the 90% interval, and `reach` is half its width. The last two need no output."""

    output: str = ""
    statistic: Statistic = "mean"


@dataclass(frozen=True)
class Chance:
    """The chance in % that a new test meets every limit, taking the outputs' errors as independent."""

    limits: tuple[Limit, ...]


@dataclass(frozen=True)
class Slope:
    """The change per `step` of an input: along the tangent, or on average `across` a stretch."""

    of: Value
    input: str
    step: float = 1.0
    across: Span | None = None


@dataclass(frozen=True)
class Change:
    """End less start, or that in % of the start. Inputs that neither names are as the claim has them."""

    of: Value
    start: Point
    end: Point
    percent: bool = False


@dataclass(frozen=True)
class Curve:
    """The course along one input, for a `Trend`. As a number, it is the change from end to end."""

    of: Value
    input: str
    across: Span = WHOLE


@dataclass(frozen=True)
class Stderr:
    of: Slope | Change


@dataclass(frozen=True)
class Extreme:
    """The highest or lowest value as some inputs vary. Over more than two, it comes from a search, not a grid."""

    of: Value
    goal: Goal
    over: Mapping[str, Span]


@dataclass(frozen=True)
class Location:
    """The value of one of the varied inputs at an extreme."""

    of: Extreme
    input: str


@dataclass(frozen=True)
class Swing:
    """Highest less lowest, as some inputs vary."""

    of: Value
    over: Mapping[str, Span]


@dataclass(frozen=True)
class Crossing:
    """The value of an input at which a level is met. Of several, the nearest to `near`."""

    of: Value
    level: float
    input: str
    near: float


@dataclass(frozen=True)
class Fact:
    """An end of a variable's range, an output's measured error and the records behind it, or its median scatter."""

    name: str
    what: Literal["low", "high", "error", "latest error", "count", "scatter"]


@dataclass(frozen=True)
class Quote:
    """A figure that only an analysis computes, handed over with the claim. `label` is a noun phrase."""

    label: str
    value: float
    unit: str = ""
    difference: bool = False


@dataclass(frozen=True)
class Recorded:
    """A statistic of the table's own rows, for one column or, with no name, for the rows as such."""

    statistic: Measured
    name: str
    of: Subset


@dataclass(frozen=True)
class Entry:
    """One column's value in one entry of the ledger."""

    name: str
    entry: int


@dataclass(frozen=True)
class Computed:
    """A formula of inputs, derived columns and the cost, which is that at these `costs` per unit of each input."""

    formula: Formula
    costs: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Size:
    """A measure without its sign."""

    of: Measure


@dataclass(frozen=True)
class At:
    """A measure with some inputs moved, so that one claim can compare two places."""

    of: Measure
    point: Point


@dataclass(frozen=True)
class Gap:
    """First less second."""

    first: Measure
    second: Measure


@dataclass(frozen=True)
class Ratio:
    first: Measure
    second: Measure


Measure = (Value | Chance | Slope | Change | Curve | Stderr | Extreme | Location | Swing | Crossing | Fact | Quote) | (
    Recorded | Entry | Computed | Size | At | Gap | Ratio
)

# Relations: what is asserted of the measure.


@dataclass(frozen=True)
class Equals:
    """`resolution` is the place of the last digit written. `hedged` is for "about". No unit means the measure's own."""

    value: float
    unit: str = ""
    resolution: float = 1.0
    hedged: bool = False

    @classmethod
    def written(cls, number: str, unit: str = "", *, hedged: bool = False) -> Equals:
        value, resolution = digits(number)
        return cls(value, unit, resolution, hedged)


@dataclass(frozen=True)
class Within:
    """Between limits. A miss by less than `doubt` is left undecided."""

    low: float = -math.inf
    high: float = math.inf
    doubt: float = 0.0


@dataclass(frozen=True)
class Exceeds:
    """Greater than every rival but `behind` of them. A gap of under `doubt`, as a share of the larger, is undecided."""

    rivals: tuple[Measure, ...]
    doubt: float = 0.0
    behind: int = 0


# `flat` is too small to matter, `unclear` cannot be told from zero, `none` is either, and `some` is neither.
Direction = Literal["up", "down", "flat", "unclear", "none", "some"]
# These are for a Curve only. There, `up` and `down` forgive a slight turn, and `always` ones do not.
Shape = Literal["always up", "always down", "monotonic", "peak", "valley", "linear", "levels off", "steepens"]


@dataclass(frozen=True)
class Trend:
    """For a Slope, a Change or a Curve."""

    word: Direction | Shape


@dataclass(frozen=True)
class Sparse:
    """The place is far from any record. Its measure is Value(statistic="density")."""


Relation = Equals | Within | Exceeds | Trend | Sparse


@dataclass(frozen=True)
class Claim:
    """Inputs that `at` leaves out are held at the typical case or, with `ignore_others`, ignored.

    Over a Span in `at`, the relation holds `everywhere`, `somewhere`, or `generally`: a text that names no
    condition is right if it holds everywhere, wrong if it mostly fails, and otherwise undecided.
    `negated` denies the relation at each place. `measured` asks the measurements instead of the model.
    With `backed`, extremes and swings keep to the places that the records back best, as the analyses do.
    """

    measure: Measure
    relation: Relation
    at: Region = field(default_factory=dict)
    holds: Literal["everywhere", "somewhere", "generally"] = "everywhere"
    negated: bool = False
    ignore_others: bool = False
    measured: bool = False
    backed: bool = False

    def outputs(self) -> set[str]:
        return set(_outputs((self.measure, *getattr(self.relation, "rivals", ()))))


def _outputs(part: object) -> Iterator[str]:
    if isinstance(part, Value | Limit | Fact):
        yield part.output if isinstance(part, Value) else part.name
    elif isinstance(part, tuple) or is_dataclass(part):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from _outputs(inner)


@dataclass(frozen=True)
class Judgement:
    """`holds` is None where the model cannot decide. `says` is a sentence on what the model gives."""

    holds: bool | None
    says: str

"""What a `records` query asks of the table itself."""

import math
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Ask = Literal["heat", "cause", "summary", "list", "failures", "contrast", "time"]
Statistic = Literal["count", "mean", "median", "spread", "lowest", "highest", "rate", "ppk"]
Period = Literal["day", "week", "month", "quarter", "year"]
# A difference is beyond chance when its p-value is under this.
LEVEL = 0.05


@dataclass(frozen=True)
class Condition:
    """On an input, an output or a derived column: a stretch of numbers, or some of a category's levels."""

    name: str
    low: float = -math.inf
    high: float = math.inf
    # "Over 0.9" leaves 0.9 out, and "at least 0.9" takes it in.
    strict: bool = False
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Selection:
    """The records that meet all of these. An empty selection is the whole table."""

    # Identifiers as the user typed them, or row numbers if the table has none.
    heats: tuple[str, ...] = ()
    # Both days are included.
    first_day: date | None = None
    last_day: date | None = None
    where: tuple[Condition, ...] = ()
    # Only so many of the most recent heats.
    latest: int | None = None
    # "Those of the latest 50 with Si over 0.9", and not "the latest 50 with Si over 0.9". A count always is.
    latest_first: bool = False


@dataclass(frozen=True)
class Lookup:
    """A specification is the query's limits on outputs or, with none, the recipe's.

    | ask      | Gives                                                                                         |
    |----------|-----------------------------------------------------------------------------------------------|
    | heat     | the date, results and inputs of each heat named, and whether it passed                        |
    | cause    | why one heat was low or high: what its inputs explain, and what they do not                   |
    | summary  | counts, means and spreads of the outputs and inputs that the query names, or of every output  |
    | list     | which heats are selected, or with "lowest" or "highest" the first `most` by the first column   |
    | failures | how many and which heats failed the specification, the failure rate and Ppk                   |
    | contrast | how the failures differ from the passes, or `among` from `against`, input by input            |
    | time     | results and residuals in time order, with any step or drift, and the error on the latest heats |
    """

    ask: Ask
    among: Selection = field(default_factory=Selection)
    # A second selection to set beside the first.
    against: Selection | None = None
    # One line for each level of this categorical input, or for each period. In a list, the column to rank by.
    by: str = ""
    per: Period | None = None
    # The figure that was asked for, with which the answer opens.
    statistic: Statistic | None = None
    most: int | None = None

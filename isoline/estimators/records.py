"""What a model rests on, and what it tells users about itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from isoline.data.ledger import Ledger
from isoline.data.practice import Practice
from isoline.data.variables import Array, Variable


@dataclass(frozen=True, eq=False)
class Records:
    """Rows of inputs, with one column of `y` an output. NaN marks what was not measured or is not ours to ship."""

    x: Array
    y: Array
    groups: NDArray[np.intp]
    ledger: Ledger | None = None

    @property
    def days(self) -> Array | None:
        return None if self.ledger is None or self.ledger.days is None else self.ledger.days[: len(self.x)]


@dataclass(frozen=True)
class Accuracy:
    """Root mean square error on measurements that the model was not fitted to."""

    error: float
    count: int
    # The error of always guessing the mean.
    baseline: float | None = None
    # The model has no measurements of its own, so the figure comes from its sister models.
    borrowed: bool = False

    # For an output that was fitted in logs, the error over the baseline there, where a few large values do not rule.
    ratio_in_logs: float | None = None
    # With dates: the error on the latest heats, by a fit to earlier rows alone, and how many heats those are.
    latest_error: float | None = None
    latest_heats: int = 0

    @property
    def learnt(self) -> bool:
        if self.ratio_in_logs is not None:
            return self.ratio_in_logs < 0.95
        return self.baseline is None or self.error < 0.95 * self.baseline


@dataclass(frozen=True)
class Card:
    name: str
    # What the model is, as a noun phrase: "a Gaussian process fitted to heats.xlsx".
    method: str
    accuracy: Mapping[str, Accuracy]
    source: str = ""
    conditions: str = ""
    # The rest of the composition, in wt%, which the model takes as fixed.
    base: Mapping[str, float] = field(default_factory=dict)
    # What an output's name leaves unsaid: the transition temperature is that for 100 J.
    definitions: Mapping[str, str] = field(default_factory=dict)
    synthetic: bool = False
    # True of a model fitted to a table, whose unstated inputs can follow the records.
    from_table: bool = False
    # What one independent record is called, in the plural.
    record_noun: str = "heats"
    # In a mixture, the component that absorbs every change.
    balance: str | None = None
    # What was read, dropped and assumed in fitting. It can quote cells, so it never enters a prompt.
    notes: tuple[str, ...] = ()
    # Elements that are not modelled, each with the most, in wt%, that still counts as a residual.
    residuals: Mapping[str, float] = field(default_factory=dict)
    # Inputs, each with the outputs on which its effect is not modelled. That is not the same as no effect.
    unmodelled: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # What `in_range` asks of the inputs together, as a clause.
    joint_limit: str = ""
    # The inputs that a balance makes up for, and the least and the most that they total in the records.
    parts: tuple[str, ...] = ()
    parts_total: tuple[float, ...] = ()
    # Outputs that sum to 100%, and the input along which they are drawn.
    shares: tuple[str, ...] = ()
    sweep: str = ""
    practice: Practice = field(default_factory=Practice)
    # The table's SHA-256, and the recipe that fits it again. The recipe can name heats, so it never enters a prompt.
    fingerprint: str = ""
    recipe: str = ""
    # What in the table deserves a second look, in sentences. They name rows, so they never enter a prompt.
    checks: tuple[str, ...] = ()

    @property
    def residual_variables(self) -> list[Variable]:
        return [Variable(symbol, "wt%", 0, most) for symbol, most in self.residuals.items()]

"""What an output does between two points: the unit of every effect, change and ranking."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from isoline.data.variables import Array, Point
from isoline.estimators.model import Z95, Difference, Model

Trend = Literal["rises", "falls", "flat", "unclear"]


@dataclass(frozen=True)
class Move:
    output: str
    start: Point
    end: Point
    before: float
    after: float
    stderr: float
    trend: Trend
    # The same move in the measurements, where they disagree with the model.
    measured: Move | None = None
    # Set where the move is unclear only because it is the widest of many: how wide chance alone could make it.
    margin: float | None = None

    @property
    def size(self) -> float:
        return self.after - self.before

    @property
    def clear(self) -> bool:
        return self.trend in ("rises", "falls")


def trend_of(difference: Difference, index: int = 0) -> Trend:
    if difference.stderr[index] > 0 and not difference.significant[index]:
        return "unclear"
    if difference.flat[index]:
        return "flat"
    return "rises" if difference.size[index] > 0 else "falls"


def moves(model: Model, output: str, starts: Array, ends: Array) -> list[Move]:
    change, befores = model.change(output, starts, ends), model.mean(output, starts)
    measured = moves(model.measured, output, starts, ends) if model.measured else [None] * len(starts)
    return [
        Move(
            output,
            model.point(starts[index]),
            model.point(ends[index]),
            float(befores[index]),
            float(befores[index] + change.size[index]),
            float(change.stderr[index]),
            trend_of(change, index),
            other if other and disagree(model, output, other.size, change.size[index], other.stderr) else None,
        )
        for index, other in enumerate(measured)
    ]


def move(model: Model, output: str, start: Array, end: Array) -> Move:
    return moves(model, output, np.atleast_2d(start), np.atleast_2d(end))[0]


def range_z(count: int, tries: int = 1) -> float:
    """The standard errors by which the extremes of several like things must differ, allowing for every pair and try."""
    return NormalDist().inv_cdf(1 - 0.025 / max(1, tries * count * (count - 1) // 2))


def disagree(model: Model, output: str, first: float, second: float, stderr: float, share: float = 0.2) -> bool:
    """Whether two swings differ by more than chance, than a flat swing, and than a share of the larger."""
    return abs(first - second) > max(Z95 * stderr, model.flat_swing(output), share * max(abs(first), abs(second)))

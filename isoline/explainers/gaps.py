"""Where a table's records run out along an input. Density misses that: among many inputs, one counts for little."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from isoline.estimators.memo import per_model
from isoline.estimators.model import Model

# An end of a range needs half the root of the number of heats, up to this many.
_MOST_NEEDED = 10
# As shares of the range: a shorter tail is let pass, and a longer one is worth a sentence.
_SHORT, _LONG = 0.1, 0.3


@dataclass(frozen=True)
class Tail:
    """Only `count` of the `heats` independent records lie beyond `edge`, over that share of the input's range."""

    input: str
    is_high: bool
    edge: float
    count: int
    heats: int
    share: float

    @property
    def is_long(self) -> bool:
        return self.share > _LONG


def tails(model: Model, output: str, name: str) -> tuple[Tail, ...]:
    return _tails_of(model)(output, name) if model.card.from_table and not model.input(name).levels else ()


def tested(model: Model, output: str, name: str) -> tuple[float, float]:
    """The input's range less its tails. It is one value if nearly every record has that value."""
    edges, variable = {tail.is_high: tail.edge for tail in tails(model, output, name)}, model.input(name)
    return edges.get(False, variable.low), edges.get(True, variable.high)


@per_model
def _tails_of(model: Model) -> Callable[[str, str], tuple[Tail, ...]]:
    @cache
    def found(output: str, name: str) -> tuple[Tail, ...]:
        variable, values = model.input(name), model.records.x[:, model.column(name)]
        known = ~np.isnan(values + model.levelled(output))
        groups, ends = model.records.groups[known], []
        for sign in (-1, 1) if known.any() else ():
            furthest = np.full(groups.max() + 1, -np.inf)
            np.maximum.at(furthest, groups, sign * values[known])
            furthest = np.sort(furthest[np.isfinite(furthest)])
            edge = furthest[-min(_MOST_NEEDED, max(1, int(math.sqrt(len(furthest)) / 2)))]
            share = float(np.ptp(variable.scaled(sign * np.array([edge, furthest[-1]]))))
            ends.append(Tail(name, sign > 0, float(sign * edge), int(np.sum(furthest > edge)), len(furthest), share))
        return tuple(tail for tail in ends if tail.share > _SHORT)

    return found

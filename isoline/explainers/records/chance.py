"""Whether sets of heats differ by more than chance. Every function takes one value a heat, and gives a p-value."""

import math

import numpy as np
from scipy.special import betaln, ndtr, ndtri, stdtr

from isoline.data.variables import Array
from isoline.explainers.records.heats import Entries, Mask

# With fewer expected than this, a count is too lumpy for a normal curve.
_FEW = 5


def shift(values: Array, side: Mask, clusters: Entries) -> float:
    """Van der Waerden's test. Unlike a sum of ranks, one of normal scores is near normal even for two heats."""
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    size, taken = len(values), int(side.sum())
    if len(counts) < 2 or taken in (0, size):
        return 1.0
    others = 1 - counts.max() / size
    if len(counts) == 2 or (others < 0.5 and others * min(taken, size - taken) < _FEW):
        return shares((place != counts.argmax()).astype(np.intp), side, clusters)[0]
    scores = ndtri((np.cumsum(counts) - (counts - 1) / 2) / (size + 1))[place]
    scores -= scores.mean()
    z = scores[side].sum() / math.sqrt(taken * (size - taken) / size * scores.var(ddof=1))
    return _discounted(2 * ndtr(-abs(z)), scores, side, clusters)


def shares(kinds: Entries, side: Mask, clusters: Entries) -> tuple[float, int]:
    """Fisher's exact test of each kind against the rest, allowing for their number; and the side's own kind."""
    totals = np.bincount(kinds)
    hits, size, taken = np.bincount(kinds[side], minlength=len(totals)), len(kinds), int(side.sum())
    present = np.flatnonzero(totals)
    # Of two kinds, the one that is commoner on this side tells the story.
    present = present[np.argsort(-hits[present] / totals[present], kind="stable")][: 1 if len(present) == 2 else None]
    chances = [_fisher(int(hits[kind]), int(totals[kind]), taken, size) for kind in present]
    chance = _discounted(min(chances), (kinds == present[np.argmin(chances)]) * 1.0, side, clusters)
    is_commoner = hits[present] * size >= totals[present] * taken
    return min(1.0, len(present) * chance), int(present[np.argmin(np.where(is_commoner, chances, 2))])


def means(values: Array, kinds: Entries, clusters: Entries) -> float:
    """Welch's test for two kinds. Of more, each against the rest, allowing for their number. NaN with too few heats."""
    kinds = np.unique(kinds, return_inverse=True)[1]
    counts, size = np.bincount(kinds), len(values)
    if len(counts) < 2 or size - len(counts) < 2 or (len(counts) == 2 and counts.min() < 2):
        return math.nan
    values = values - values.mean()
    centres = np.bincount(kinds, values) / counts
    squares = np.bincount(kinds, (values - centres[kinds]) ** 2)
    if squares.sum() <= 1e-20 * (values**2).sum():
        return float(np.ptp(values) == 0)
    if len(counts) == 2:
        errors = squares / (counts - 1) / counts
        t = abs(centres[:1] - centres[1]) / math.sqrt(errors.sum())
        freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
    else:
        freedom = size - len(counts)
        t = abs(centres) / np.sqrt(squares.sum() / freedom * (1 / counts - 1 / size))
    return min(1.0, len(t) * _discounted(2 * stdtr(freedom, -t.max()), values, kinds == t.argmax(), clusters))


def trend(values: Array, places: Entries, clusters: Entries) -> float:
    """Whether the values rise or fall along some periods, which no one period need show."""
    if len(values) < 3 or np.ptp(values) == 0:
        return 1.0
    r = float(np.corrcoef(values, places)[0, 1])
    t = abs(r) * math.sqrt((len(values) - 2) / max(1 - r * r, 1e-300))
    return _discounted(2 * float(stdtr(len(values) - 2, -t)), values, places, clusters)


def either(first: float, second: float) -> float:
    """Two tests of one question share its allowance."""
    return min(1.0, 2 * min(first, second))


def holm(chances: Array) -> Array:
    """Adjusted so that the chance of any false alarm among them all stays under the level."""
    order, adjusted = np.argsort(chances), np.empty(len(chances))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(chances[order] * np.arange(len(chances), 0, -1)))
    return adjusted


def _fisher(hits: int, total: int, taken: int, size: int) -> float:
    """Two-sided: the chance of any count no likelier than the one found."""
    counts = np.arange(max(0, total + taken - size), min(total, taken) + 1)
    logs = -betaln(counts + 1, total - counts + 1) - betaln(taken - counts + 1, size - total - taken + counts + 1)
    weights = np.exp(logs - logs.max())
    return float(weights[logs <= logs[hits - counts[0]] + 1e-7].sum() / weights.sum())


def _discounted(chance: float, values: Array, side: Mask | Entries, clusters: Entries) -> float:
    """Heats that belong together, such as those of one mix, are worth fewer independent ones."""
    terms = (values - values.mean()) * (side - side.mean())
    inflation = (np.bincount(clusters, terms) ** 2).sum() / ((terms**2).sum() or 1.0)
    if inflation <= 1 + 1e-9 or chance >= 1:
        return float(chance)
    z = -ndtri(max(chance / 2, 1e-300))
    return float(2 * ndtr(-z / math.sqrt(inflation)))

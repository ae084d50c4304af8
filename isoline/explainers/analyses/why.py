"""Shapley contributions to one prediction, against the typical case."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from isoline.data.variables import Array, Point
from isoline.estimators.model import Model
from isoline.explainers.facts import Facts
from isoline.explainers.moves import Move, move, moves
from isoline.explainers.query import Query

MAX_EXACT_INPUTS = 12
SAMPLED_ORDERS = 128


@dataclass(frozen=True)
class Contribution:
    """`error` is that of sampling, and zero when exact. `clear`: the data can tell the input's effect from none."""

    input: str
    size: float
    error: float
    clear: bool


@dataclass(frozen=True)
class Breakdown:
    total: Move
    contributions: tuple[Contribution, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class WhyFacts(Facts):
    baseline: Point
    breakdowns: tuple[Breakdown, ...]


def analyse(model: Model, query: Query) -> WhyFacts:
    row, baseline = model.row(query.at), model.row()
    return WhyFacts(
        model=model,
        query=query,
        held=model.point(row),
        sparse=bool(model.sparse(row[None])[0]),
        baseline=model.point(baseline),
        breakdowns=tuple(_breakdown(model, output, row, baseline) for output in query.outputs),
    )


def shapley(model: Model, output: str, row: Array, baseline: Array) -> tuple[Array, Array]:
    """Each input's share of mean(row) - mean(baseline), with its sampling error."""
    columns = np.flatnonzero(row != baseline)
    count, shares = len(columns), np.zeros(len(row))
    if count > MAX_EXACT_INPUTS:
        return sampled_shapley(partial(model.mean, output), row, np.tile(baseline, (2 * SAMPLED_ORDERS, 1)))
    if count:
        taken = ((np.arange(2**count)[:, None] >> np.arange(count)) & 1).astype(bool)
        points = np.tile(baseline, (len(taken), 1))
        points[:, columns] = np.where(taken, row[columns], baseline[columns])
        # A coalition of s inputs is joined by each outsider with weight[s], and was completed by each member.
        weight = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)] + [0.0])
        sizes = taken.sum(axis=1, keepdims=True)
        shares[columns] = model.mean(output, points) @ np.where(taken, weight[sizes - 1], -weight[sizes])
    return shares, np.zeros(len(row))


def sampled_shapley(mean: Callable[[Array], Array], row: Array, baselines: Array) -> tuple[Array, Array]:
    """Against the average of an even number of baselines, each with one order of the inputs. NaN takes no part."""
    columns, pairs = np.flatnonzero((row != baselines).any(axis=0) & ~np.isnan(row)), len(baselines) // 2
    count, shares, errors = len(columns), np.zeros(len(row)), np.zeros(len(row))
    # Each random order is paired with its reverse, which cancels every two-way interaction's noise.
    places = np.random.default_rng(0).random((pairs, count)).argsort(axis=1)
    places = np.vstack([places, count - 1 - places])
    points = np.repeat(baselines[:, None], count + 1, axis=1)
    taken = places[:, None, :] < np.arange(count + 1)[:, None]
    points[..., columns] = np.where(taken, row[columns], points[..., columns])
    gains = np.diff(mean(points.reshape(-1, len(row))).reshape(len(places), count + 1), axis=1)
    paired = np.take_along_axis(gains, places, axis=1).reshape(2, pairs, count).mean(axis=0)
    shares[columns], errors[columns] = paired.mean(axis=0), paired.std(axis=0, ddof=1) / math.sqrt(pairs)
    return shares, errors


def _breakdown(model: Model, output: str, row: Array, baseline: Array) -> Breakdown:
    shares, errors = shapley(model, output, row, baseline)
    one_input = np.eye(len(row), dtype=bool)
    first = moves(model, output, np.tile(baseline, (len(row), 1)), np.where(one_input, row, baseline))
    last = moves(model, output, np.where(one_input, baseline, row), np.tile(row, (len(row), 1)))
    contributions = [
        Contribution(v.name, float(shares[i]), float(errors[i]), (first[i].trend, last[i].trend) != ("unclear",) * 2)
        for i, v in enumerate(model.inputs)
        if row[i] != baseline[i]
    ]
    ordered = sorted(contributions, key=lambda contribution: -abs(contribution.size))
    return Breakdown(move(model, output, baseline, row), tuple(ordered))

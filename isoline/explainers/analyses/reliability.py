"""How far a prediction, or the whole model, can be trusted, and where a new test would help most."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from isoline.data.variables import Array, Point
from isoline.estimators.model import Model
from isoline.estimators.table_model import TableModel
from isoline.explainers.account import Account, account
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, Support, distances, nearest, prediction, support
from isoline.explainers.plant import Plant
from isoline.explainers.query import Limit, Query
from isoline.explainers.search import Space
from isoline.explainers.settings import numeric, rounded
from isoline.explainers.views import choose_axes, views

CANDIDATE_TESTS = 150
MAX_RECORDS_COMPARED = 2000
TESTS = 3
# A record is close to a value within this share of the input's range.
CLOSE = 0.1
# A part of the records is weak if its error is this many times that of the rest, and beyond chance.
_WEAK_RATIO, _WEAK_Z, _FEWEST_HEATS = 1.4, 2, 5


@dataclass(frozen=True)
class Neighbour:
    """One of the user's rows, so it never enters a prompt."""

    at: Point
    result: float


@dataclass(frozen=True)
class Trial:
    """A test worth making. `novel` is the one or two of its values that fewest records, `close`, come close to."""

    at: Point
    novel: Point
    close: int


@dataclass(frozen=True)
class WeakPart:
    """The fifth of the records, at one end of an input, in which the held-out error is largest."""

    output: str
    where: Limit
    error: float
    elsewhere: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ReliabilityFacts(Facts):
    predictions: tuple[Prediction, ...]
    support: Support
    # For the first output, closest first.
    neighbours: tuple[Neighbour, ...]
    next_test: Support | None
    # That test first, then others that differ from it.
    trials: tuple[Trial, ...] = ()
    weak_parts: tuple[WeakPart, ...] = ()

    @property
    def found(self) -> Point:
        return self.next_test.at if self.next_test and self.query.topic == "next test" else {}


def analyse(model: Model, query: Query) -> ReliabilityFacts:
    row = model.row(query.at, ignore_others=bool(query.at))
    here = support(model, row)
    records = zip(*nearest(model, query.outputs[0], row), strict=True) if query.at else ()
    wants_test = query.topic == "next test" or not query.at
    axes = choose_axes(model, query.outputs, model.row(query.at), tuple(query.at))
    plant, tests = Plant(model, query), _next_tests(model, query) if wants_test else []
    test = tests[0] if tests else None
    free = [model.column(name) for name in plant.choosable]
    return ReliabilityFacts(
        model=model,
        query=query,
        held=here.at,
        sparse=here.sparse,
        ignores_inputs=len(here.at) < len(model.inputs),
        predictions=tuple(prediction(model, output, row) for output in query.outputs),
        support=here,
        neighbours=tuple(Neighbour(model.point(x), float(result)) for x, result in records),
        next_test=None if test is None else support(model, test),
        trials=_trials(model, tests, plant.choosable) if query.topic == "next test" else (),
        weak_parts=tuple(filter(None, (_weak_part(model, output) for output in query.outputs if not query.at))),
        account=account(plant, test, free=free) if test is not None and query.topic == "next test" else Account(),
        views=views(model, query.outputs, axes, row),
    )


def _next_tests(model: Model, query: Query) -> list[Array]:
    """Among blends of two records, which could exist, those with the most doubt and the least data around them."""
    fixed = model.row(query.at)
    space = Space(model, query, fixed, [model.column(name) for name in Plant(model, query).choosable])
    random, records = np.random.default_rng(0), model.records.x
    first, second = records[random.integers(len(records), size=(2, CANDIDATE_TESTS))]
    shares = random.random((CANDIDATE_TESTS, 1)) / 2
    blends = np.where([bool(variable.levels) for variable in model.inputs], first, first + shares * (second - first))
    columns = [rounded(v, values, 100 if v.log else 10) for v, values in zip(model.inputs, blends.T, strict=True)]
    candidates = space.fenced(np.column_stack(columns))
    candidates = candidates[space.breach(candidates) == space.breach(candidates).min()]
    compared = records[:: 1 + len(records) // MAX_RECORDS_COMPARED]
    gaps = np.array([distances(model, candidate, compared).min() for candidate in candidates])
    doubt = sum(model.test_spread(output, candidates) / model.output(output).span for output in query.outputs)
    worth, tests = gaps * doubt / (1 + model.nearby(candidates)), list[Array]()
    while len(tests) < TESTS and (worth.any() or not tests):
        tests.append(candidates[np.argmax(worth)])
        worth = worth * distances(model, tests[-1], candidates) ** 2
    return tests


def _trials(model: Model, tests: list[Array], free: list[str]) -> tuple[Trial, ...]:
    """Where it can, each is told by other inputs than those before it."""
    trials, told = [], list[frozenset[str]]()
    for test in tests:
        point = model.point(test)
        is_close = {
            variable.name: distances(model, alone, model.records.x) <= CLOSE
            for variable, alone in zip(model.inputs, np.where(np.eye(len(test)), test, np.nan), strict=True)
        }
        counts = {
            frozenset(pair): _heats(model, is_close[pair[0]] & is_close[pair[1]])
            for pair in combinations_with_replacement(free, 2)
        }
        if counts:
            novel = min(counts, key=lambda names: (names in told, counts[names] + 2 * len(names)))
            trials.append(Trial(point, {name: point[name] for name in free if name in novel}, counts[novel]))
            told.append(novel)
    return tuple(trials)


def _heats(model: Model, rows: NDArray[np.bool_]) -> int:
    return int(np.count_nonzero(np.bincount(model.records.groups[rows])))


def _weak_part(model: Model, output: str) -> WeakPart | None:
    if not isinstance(model, TableModel) or not model.card.accuracy[output].learnt:
        return None
    squares = (model.recorded(output)[: len(model.records.x)] - model.out_of_fold(output)) ** 2
    parts = []
    for name in numeric(model):
        values = model.records.x[:, model.column(name)]
        if not (known := ~np.isnan(values + squares)).any():
            continue
        low, high = np.percentile(values[known], [20, 80], method="nearest").tolist()
        for limit in (Limit(name, high=low), Limit(name, low=high)):
            own = known & (values >= limit.low) & (values <= limit.high)
            if (heats := _heats(model, own)) < _FEWEST_HEATS or own.sum() > known.sum() / 2:
                continue
            error, elsewhere = (math.sqrt(squares[rows].mean()) for rows in (own, known & ~own))
            if error > elsewhere * max(_WEAK_RATIO, math.exp(_WEAK_Z / math.sqrt(heats))):
                parts.append(WeakPart(output, limit, error, elsewhere))
    return max(parts, key=lambda part: part.error, default=None)

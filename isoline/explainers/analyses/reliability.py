"""How far a prediction, or the whole model, can be trusted, and where a new test would help most."""

from dataclasses import dataclass

import numpy as np

from isoline.data.variables import Array, Point
from isoline.estimators.model import Model
from isoline.explainers.account import Account, account
from isoline.explainers.facts import Facts
from isoline.explainers.local import Prediction, Support, distances, nearest, prediction, support
from isoline.explainers.plant import Plant
from isoline.explainers.query import Query
from isoline.explainers.search import Space
from isoline.explainers.views import choose_axes, views

CANDIDATE_TESTS = 150
MAX_RECORDS_COMPARED = 2000


@dataclass(frozen=True)
class Neighbour:
    """One of the user's rows, so it never enters a prompt."""

    at: Point
    result: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ReliabilityFacts(Facts):
    predictions: tuple[Prediction, ...]
    support: Support
    # For the first output, closest first.
    neighbours: tuple[Neighbour, ...]
    next_test: Support | None

    @property
    def found(self) -> Point:
        return self.next_test.at if self.next_test and self.query.topic == "next test" else {}


def analyse(model: Model, query: Query) -> ReliabilityFacts:
    row = model.row(query.at, ignore_others=bool(query.at))
    here = support(model, row)
    records = zip(*nearest(model, query.outputs[0], row), strict=True) if query.at else ()
    wants_test = query.topic == "next test" or not query.at
    axes = choose_axes(model, query.outputs, model.row(query.at), tuple(query.at))
    plant, test = Plant(model, query), _next_test(model, query) if wants_test else None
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
        account=account(plant, test, free=free) if test is not None and query.topic == "next test" else Account(),
        views=views(model, query.outputs, axes, row),
    )


def _next_test(model: Model, query: Query) -> Array:
    """Among blends of two records, which could exist, the one with the most doubt and the least data around it."""
    fixed = model.row(query.at)
    space = Space(model, query, fixed, [model.column(name) for name in Plant(model, query).choosable])
    random, records = np.random.default_rng(0), model.records.x
    first, second = records[random.integers(len(records), size=(2, CANDIDATE_TESTS))]
    shares = random.random((CANDIDATE_TESTS, 1)) / 2
    blends = np.where([bool(variable.levels) for variable in model.inputs], first, first + shares * (second - first))
    candidates = space.fenced(blends)
    candidates = candidates[space.breach(candidates) == space.breach(candidates).min()]
    compared = records[:: 1 + len(records) // MAX_RECORDS_COMPARED]
    gaps = np.array([distances(model, candidate, compared).min() for candidate in candidates])
    doubt = sum(model.test_spread(output, candidates) / model.output(output).span for output in query.outputs)
    return np.asarray(candidates[np.argmax(gaps * doubt / (1 + model.nearby(candidates)))])

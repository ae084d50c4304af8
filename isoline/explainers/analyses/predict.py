"""The value at a point."""

from dataclasses import dataclass

from isoline.estimators.model import Model
from isoline.explainers.account import account
from isoline.explainers.facts import Facts
from isoline.explainers.local import Gradient, Prediction, Support, gradient, prediction, support
from isoline.explainers.plant import Plant
from isoline.explainers.query import Limit, Query
from isoline.explainers.search import joint_chance, specification
from isoline.explainers.views import choose_axes, views


@dataclass(frozen=True, eq=False, kw_only=True)
class PredictFacts(Facts):
    predictions: tuple[Prediction, ...]
    support: Support
    gradients: tuple[Gradient, ...]
    limits: tuple[Limit, ...]
    # The chance that a new test meets all the limits.
    chance: float | None


def analyse(model: Model, query: Query) -> PredictFacts:
    # A cost or a formula that was asked about needs a value of every input.
    ignores = bool(query.at) and not (query.computed or query.rules or query.swap)
    row, fixed = model.row(query.at, ignore_others=ignores), model.row(query.at)
    axes = choose_axes(model, query.outputs, fixed, tuple(query.at))
    here, limits = support(model, row), specification(model, query)
    # Slopes hold the other inputs fixed, so they would not belong to a prediction that ignores some.
    sloped = axes if len(here.at) == len(model.inputs) else []
    return PredictFacts(
        model=model,
        query=query,
        held=here.at,
        sparse=here.sparse,
        ignores_inputs=len(here.at) < len(model.inputs),
        predictions=tuple(prediction(model, output, row) for output in query.outputs),
        support=here,
        gradients=tuple(gradient(model, output, name, row) for output in query.outputs for name in sloped),
        limits=tuple(limits),
        chance=float(joint_chance(model, limits, row[None])[0]) if limits else None,
        views=views(model, query.outputs, axes, row),
        account=account(Plant(model, query), row),
    )

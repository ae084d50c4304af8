"""One analysis for each kind of query, written against the Model contract."""

from collections.abc import Callable

from isoline.estimators.model import Model
from isoline.explainers.analyses import (
    change,
    effect,
    inverse,
    maps,
    optimise,
    predict,
    rank,
    records,
    reliability,
    why,
    window,
)
from isoline.explainers.facts import Facts
from isoline.explainers.query import Kind, Query
from isoline.explainers.validation import validated

_ANALYSES: dict[Kind, Callable[[Model, Query], Facts]] = {
    "predict": predict.analyse,
    "effect": effect.analyse,
    "change": change.analyse,
    "rank": rank.analyse,
    "why": why.analyse,
    "reliability": reliability.analyse,
    "map": maps.analyse,
    "optimise": optimise.analyse,
    "window": window.analyse,
    "inverse": inverse.analyse,
    # The model's card already holds these facts.
    "about": lambda model, query: Facts(model=model, query=query, held={}),
}


def analyse(model: Model, query: Query) -> Facts:
    if query.kind == "records":
        return records.analyse(model, query)
    query = validated(model, query)
    # An output measured in only some records is backed only by those.
    rarest = min(query.outputs, key=lambda name: getattr(model.card.accuracy.get(name), "count", 0))
    return _ANALYSES[query.kind](model.as_measured(rarest), query)

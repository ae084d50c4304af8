"""The name `weld`: one question for the weld model of the element named, or for all of them side by side."""

from dataclasses import replace
from functools import cache

import numpy as np

from isoline.agent.loop import Audience, Narration, built_in, judged
from isoline.agent.narrator import assumptions, standings
from isoline.agent.narrator.effects import in_brief
from isoline.agent.narrator.writer import Writer
from isoline.data.glossary import plain_words
from isoline.data.variables import Array, Point, listing
from isoline.errors import BadValueError
from isoline.estimators.catalogue import load
from isoline.estimators.model import Model
from isoline.estimators.records import Records
from isoline.estimators.weld import EQUATIONS, REFITS
from isoline.explainers.analyses import analyse
from isoline.explainers.analyses.effect import EffectFacts
from isoline.explainers.facts import Facts
from isoline.explainers.query import Query

FAMILY = "weld"
ELEMENTS = list(EQUATIONS)


def member(element: str) -> Model:
    """The refit to the measured welds where there is one, and else the published equation."""
    return load(f"weld-{element.lower()}" + "-measured" * (element in REFITS))


class WeldFamily(Model):
    """All the weld models' variables together, for reading a question. No equation spans them."""

    def __init__(self) -> None:
        models = [member(element) for element in ELEMENTS]
        inputs = [models[0].inputs[0], *(model.inputs[1] for model in models)]
        records = Records(np.array([[v.low for v in inputs]]), np.full((1, 3), np.nan), np.zeros(1, np.intp))
        super().__init__(replace(models[0].card, name=FAMILY, base={}), inputs, models[0].outputs, records)

    def mean(self, output: str, x: Array) -> Array:
        raise BadValueError(f"Each weld model takes Mn and one other element. Name one of {listing(ELEMENTS, 'or')}.")

    std = mean


family = cache(WeldFamily)


def asks_across_elements(question: str) -> bool:
    return not {"element", "elements", "addition", "additions"}.isdisjoint(plain_words(question).split())


def compare(query: Query, audience: Audience) -> tuple[list[Facts], Narration]:
    """The leader, and then each model's own answer in order."""
    if query.rules or query.aims or query.computed or query.swap:
        raise BadValueError("Costs, sums and replacements need one weld model. Name Mn and one other element.")
    fixed = [name for name in ELEMENTS if any(name in point for point in (query.at, query.start, query.end))]
    if len(fixed) > 1:
        raise BadValueError(f"No weld model takes {listing(fixed)} together. Give Mn and one of them.")
    named = [name for name in ELEMENTS if name in (*query.inputs, *(limit.name for limit in query.limits))]
    elements = list(dict.fromkeys([*fixed, *named])) or ELEMENTS
    results = standings.ranked([analyse(member(element), _for_one(query, element)) for element in elements], query)
    sentences, withheld = standings.leader(results, query)
    for facts in results:
        own, name = _brief(facts, query, audience), facts.model.name
        for index, sentence in enumerate(s for s in own.sentences if s.role in ("caution", "lead", "caveat")):
            text = sentence.text if index else f"{name}: {sentence.text}"
            sentences.append(replace(sentence, text=text, topic=name, starts_line=not index))
        withheld += own.withheld
    return results, Narration(tuple(sentences), withheld)


def _brief(facts: Facts, query: Query, audience: Audience) -> Narration:
    if not isinstance(facts, EffectFacts) or facts.sparse or any(effect.local for effect in facts.effects):
        own = built_in(facts, audience)
        return replace(own, sentences=assumptions.in_lead(facts, own.sentences, assumptions.held_unasked(facts)))
    writer = Writer(facts)
    if query.basis == "range":
        in_brief(writer, facts)
    else:
        standings.on_basis(writer, query)
    return judged(facts, writer.sentences)


def _for_one(query: Query, element: str) -> Query:
    def own(point: Point) -> Point:
        return {name: value for name, value in point.items() if name in ("Mn", element)}

    inputs = tuple(name for name in query.inputs if name in ("Mn", element))
    limits = tuple(limit for limit in query.limits if limit.name == element or limit.name not in ELEMENTS)
    query = replace(query, inputs=inputs, at=own(query.at), start=own(query.start), end=own(query.end), limits=limits)
    # Across models, the elements are ranked by their effects.
    if query.kind == "rank" or (query.kind == "effect" and not inputs):
        return replace(query, kind="effect", inputs=(element,))
    return query

"""One analysis for each ask of a `records` query."""

from collections.abc import Callable
from dataclasses import replace

from isoline.estimators.model import Model
from isoline.explainers.analyses.records import cause, contrast, failures, rows, summary, time
from isoline.explainers.analyses.records.facts import EmptyFacts, RecordsFacts
from isoline.explainers.lookups import Ask
from isoline.explainers.query import Query
from isoline.explainers.records.heats import Entries, heats_of, left_out
from isoline.explainers.records.validation import lookup_of, validated

# Each takes the validated query and the entries of `among`, of which there is at least one.
_ANALYSES: dict[Ask, Callable[[Model, Query, Entries], RecordsFacts]] = {
    "cause": cause.analyse,
    "time": time.analyse,
    "heat": rows.heat,
    "list": rows.listed,
    "summary": summary.analyse,
    "failures": failures.analyse,
    "contrast": contrast.analyse,
}


def analyse(model: Model, query: Query) -> RecordsFacts:
    query, heats = validated(model, query), heats_of(model)
    lookup = lookup_of(query)
    # A heat that the recipe excludes can still be looked up by name.
    is_named = lookup.ask in ("heat", "cause") and bool(lookup.among.heats)
    sides = [heats.select(side, with_excluded=is_named) for side in (lookup.among, lookup.against) if side]
    for place, side in enumerate(sides):
        if not len(side.entries):
            return EmptyFacts(
                model=model, query=query, left_out=left_out([side]), is_against=place > 0, covered=heats.period()
            )
    facts = _ANALYSES[lookup.ask](model, query, sides[0].entries)
    return replace(facts, left_out=facts.left_out.plus(left_out(sides)))

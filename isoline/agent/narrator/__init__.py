"""The built-in narrator: plain prose from the facts, each sentence with the claims that it makes."""

from collections.abc import Callable
from typing import Any

from isoline.agent.narrator import basis, choices, effects, maps, points, rankings, records, trust
from isoline.agent.narrator.writer import Sentence, Writer
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.facts import Facts
from isoline.explainers.query import Kind

_WORDINGS: dict[Kind, Callable[[Writer, Any], None]] = {
    "predict": points.predict,
    "effect": effects.effect,
    "change": effects.change,
    "rank": rankings.rank,
    "why": rankings.why,
    "reliability": trust.reliability,
    "map": maps.surface,
    "optimise": choices.optimise,
    "window": choices.window,
    "inverse": choices.inverse,
    "about": trust.about,
}


def narrate(facts: Facts) -> list[Sentence]:
    """Everything that could be said, for any audience. The judge has not seen it yet."""
    cautions, findings = Writer(facts), Writer(facts)
    if isinstance(facts, RecordsFacts):
        # The model's own cautions do not apply to what was measured.
        records.records(findings, facts)
        return findings.sentences
    trust.cautions(cautions, facts)
    _WORDINGS[facts.query.kind](findings, facts)
    basis.basis(findings, facts)
    return cautions.sentences + findings.sentences

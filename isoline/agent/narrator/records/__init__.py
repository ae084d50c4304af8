"""Wording for answers about the records. No LLM sees it or writes any of it."""

from collections.abc import Callable
from typing import Any

from isoline.agent.narrator.records.figures import plural
from isoline.agent.narrator.writer import Writer
from isoline.data.variables import listing
from isoline.explainers.analyses.records.facts import EmptyFacts, RecordsFacts
from isoline.explainers.lookups import Ask
from isoline.explainers.records.phrasing import period_words, selection_words

_WORDINGS: dict[Ask, Callable[[Writer, Any], None]] = {}


def records(w: Writer, facts: RecordsFacts) -> None:
    if isinstance(facts, EmptyFacts):
        _empty(w, facts)
    else:
        _WORDINGS[facts.lookup.ask](w, facts)
    w.topic, left = "", facts.left_out
    reasons = (
        (left.no_date, "with no date"),
        (left.no_value, "with no value to select by"),
        (left.excluded, "excluded by the recipe"),
    )
    if parts := [f"{plural(count, 'row')} {reason}" for count, reason in reasons if count]:
        w.say("caveat", f"not counted: {listing(parts)}", starts_line=True)


def _empty(w: Writer, facts: EmptyFacts) -> None:
    selection = facts.lookup.against if facts.is_against and facts.lookup.against else facts.lookup.among
    w.say("lead", f"no {facts.book.noun}s match: the table has none to count as {selection_words(w, selection)}")
    if facts.covered:
        w.say("caveat", f"its records run {period_words(*facts.covered)}")

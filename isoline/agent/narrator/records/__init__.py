"""Wording for answers about the records. No LLM sees it or writes any of it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from isoline.agent.narrator.records import cause, contrast, failures, rows, summary, time
from isoline.agent.narrator.records.figures import plural
from isoline.agent.narrator.writer import Writer
from isoline.data.variables import listing
from isoline.explainers.analyses.records.facts import EmptyFacts, RecordsFacts
from isoline.explainers.lookups import Ask
from isoline.explainers.records.identifiers import shown
from isoline.explainers.records.phrasing import filter_words, period_words, selection_words
from isoline.explainers.records.validation import columns

_MOST_SLIPS = 3
_SET_ASIDE = {False: "taken for a typing slip, and so as missing", True: "no exact number, and so not counted"}
_WORDINGS: dict[Ask, Callable[[Writer, Any], None]] = {
    "cause": cause.cause,
    "time": time.time,
    "heat": rows.heat,
    "list": rows.listed,
    "summary": summary.summary,
    "failures": failures.failures,
    "contrast": contrast.contrast,
}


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
    _slips(w, facts)


def _empty(w: Writer, facts: EmptyFacts) -> None:
    selection = facts.lookup.against if facts.is_against and facts.lookup.against else facts.lookup.among
    if selection.heats or selection.latest_first:
        w.say("lead", f"nothing is left to count of {selection_words(w, selection)}")
    else:
        w.say("lead", f"there are no {facts.book.nouns}{filter_words(w, selection)}")
    if facts.covered:
        w.say("caveat", f"the records run {period_words(*facts.covered)}")


def _slips(w: Writer, facts: RecordsFacts) -> None:
    """A value that the fit set aside is in no figure, though it may be the very failure that was asked about."""
    book, lookup = facts.book, facts.lookup
    names = book.variables if lookup.ask == "heat" else [*columns(facts.query), *(c.name for c in lookup.among.where)]
    if not (slips := [slip for slip in book.ledger.slips if slip.name in names]):
        return
    sides = (
        replace(side, where=tuple(c for c in side.where if c.levels)) for side in (lookup.among, lookup.against) if side
    )
    entries = np.concatenate([book.select(side, with_excluded=lookup.ask == "heat").entries for side in sides])
    slips = list(compress(slips, np.isin([slip.entry for slip in slips], entries)))
    for is_text, reason in _SET_ASIDE.items():
        if alike := [slip for slip in slips if bool(slip.text) == is_text]:
            typed = [
                f"{w.label(slip.name)} {repr(shown(slip.text)) if is_text else w.value(slip.name, slip.value)} "
                f"in {book.title(slip.entry)}"
                for slip in alike[:_MOST_SLIPS]
            ]
            more = [f"{len(alike) - _MOST_SLIPS:,} more"] * (len(alike) > _MOST_SLIPS)
            w.say("caveat", f"{reason}: {listing(typed + more)}", starts_line=True)

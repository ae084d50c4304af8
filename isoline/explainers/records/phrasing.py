"""Lookups and selections in words."""

import calendar
import math
from dataclasses import replace
from datetime import date

from isoline.data.text import some
from isoline.data.variables import listing
from isoline.explainers.lookups import Condition, Period, Selection
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.query import Query
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.identifiers import shown
from isoline.explainers.records.validation import columns, is_about_failures, lookup_of, specification

STATISTICS = {
    "mean": "mean",
    "median": "median",
    "spread": "standard deviation of",
    "lowest": "lowest",
    "highest": "highest",
}
_COUNTS = {"count": "the number", "rate": "the share"}
_MOST_NAMED = 6


def day_words(day: date) -> str:
    return f"{day.day} {calendar.month_name[day.month]} {day.year}"


def period_words(first: date | None, last: date | None) -> str:
    """With its preposition: "from 1 to 31 March 2026"."""
    if first and last:
        if first == last:
            return f"on {day_words(first)}"
        kept = 3 if first.year != last.year else 2 if first.month != last.month else 1
        return f"from {' '.join(day_words(first).split()[:kept])} to {day_words(last)}"
    return f"from {day_words(first)} on" if first else f"up to {day_words(last)}" if last else ""


def condition_words(words: Phrasing, condition: Condition) -> str:
    name, low, high = condition.name, condition.low, condition.high
    if condition.levels:
        amount = listing([words.value(name, shown(level)) for level in condition.levels], "or")
    elif math.isinf(high):
        amount = f"{'over' if condition.strict else 'at least'} {words.value(name, low)}"
    elif math.isinf(low):
        amount = f"{'under' if condition.strict else 'at most'} {words.value(name, high)}"
    elif condition.strict:
        amount = f"over {words.value(name, low, bare=True)} and under {words.value(name, high)}"
    else:
        amount = words.value(name, low) if low == high else f"from {words.stretch(name, low, high)}"
    return f"{words.label(name)} {amount}"


def _narrows(condition: Condition) -> bool:
    return condition != Condition(condition.name)


def filter_words(words: Phrasing, selection: Selection) -> str:
    """The period and the conditions, to follow a noun. It starts with a space, or is empty."""
    where = listing([condition_words(words, condition) for condition in selection.where if _narrows(condition)])
    clauses = period_words(selection.first_day, selection.last_day), where and f"with {where}"
    return "".join(f" {clause}" for clause in clauses if clause)


def selection_words(words: Phrasing, selection: Selection) -> str:
    """A noun phrase: "the heats from 1 to 31 March 2026 with Si over 0.9 wt%"."""
    heats, filters = heats_of(words.model), filter_words(words, selection)
    noun, nouns = heats.noun, heats.nouns
    if selection.latest_first and filters != filter_words(words, unfiltered := replace(selection, where=())):
        return f"those of {selection_words(words, unfiltered)}{filter_words(words, Selection(where=selection.where))}"
    if selection.heats:
        names = [shown(name) for name in selection.heats]
        named = some(names, _MOST_NAMED)
        named = named if names[0].startswith("row ") else f"{nouns if len(names) > 1 else noun} {named}"
        return f"the latest {selection.latest} of " * bool(selection.latest) + named + filters
    if selection.latest:
        return f"the latest {noun if selection.latest == 1 else f'{selection.latest:,} {nouns}'}{filters}"
    return f"the {nouns}{filters}" if filters else f"all {nouns}"


def part_words(words: Phrasing, among: Selection, within: Selection | None, per: Period | None) -> str:
    """One of the parts that are set side by side: a selection, a level or a period."""
    if not within:
        return selection_words(words, among)
    if not (per and (day := within.first_day)):
        return condition_words(words, within.where[0])
    return {
        "day": day_words(day),
        "week": f"the week of {day_words(day)}",
        "month": f"{calendar.month_name[day.month]} {day.year}",
        "quarter": f"Q{(day.month + 2) // 3} {day.year}",
        "year": str(day.year),
    }[per]


def describe_lookup(words: Phrasing, query: Query) -> str:
    lookup = lookup_of(query)
    among, heats = selection_words(words, lookup.among), heats_of(words.model)
    against = f", against {selection_words(words, lookup.against)}" if lookup.against else ""
    names = [words.label(name) for name in columns(query)]
    outputs, figure = listing([words.label(name) for name in query.outputs]), STATISTICS.get(lookup.statistic or "")
    summary = _COUNTS.get(lookup.statistic or "") or f"the {figure or 'measured'} {listing(names)}"
    ranked = (
        f"the {f'{lookup.most} {heats.nouns}' if (lookup.most or 1) > 1 else heats.noun} with the {figure} {names[0]}"
    )
    text = {
        "heat": f"the {among}" if among.startswith("record") else f"the record of {among}",
        "cause": f"what explains the {outputs} of {among}",
        "summary": f"{summary} of {among}",
        "list": f"{ranked}, among {among}" if lookup.statistic in ("lowest", "highest") else f"a list of {among}",
        "failures": f"{'the Ppk of' if lookup.statistic == 'ppk' else 'the failures among'} {among}",
        "contrast": f"what differs in {among}" if against else f"how the failures differ from the passes among {among}",
        "time": f"{listing(names)} over time, in {among}",
    }[lookup.ask]
    split = words.label(lookup.by) if lookup.by and lookup.ask != "list" else lookup.per
    text += against + (f", by {split}" if split else "")
    limits = specification(words.model, query)
    if limits and (query.limits or is_about_failures(lookup) or lookup.ask == "heat"):
        source = "the specification" if query.limits else "the recipe's specification"
        text += f"; {source} is {words.limits(limits)}"
    return text

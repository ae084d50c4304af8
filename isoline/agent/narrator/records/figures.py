"""Figures of the records in words, each with the claim that the judge computes again from the ledger."""

import math
from dataclasses import replace

from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import Entry, Quote, Recorded
from isoline.data.ledger import plural_of
from isoline.data.numbers import significant, trimmed, with_unit
from isoline.data.units import convert, unit_of
from isoline.explainers.lookups import Selection
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.phrasing import filter_words, selection_words
from isoline.explainers.records.statistics import Measured, Subset


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural_of(noun)}"


def number(w: Writer, count: int, of: Subset, statistic: Measured = "heats", name: str = "") -> str:
    w.stated(Recorded(statistic, name, of), str(count), "", {})
    return f"{count:,}"


def counted(w: Writer, heats: int, tests: int, of: Subset, name: str = "") -> str:
    """Heats, and tests where they differ: "31 heats (40 tests)"."""
    number(w, heats, of, "heats", name)
    text = plural(heats, heats_of(w.model).noun)
    return text if tests == heats else f"{text} ({number(w, tests, of, 'tests', name)} tests)"


def which(w: Writer, among: Selection) -> str:
    """What follows a count, to say what was counted."""
    if among.latest_first and among.where:
        return f"{filter_words(w, Selection(where=among.where))} among {selection_words(w, replace(among, where=()))}"
    return f", taking {selection_words(w, among)}" if among.latest or among.heats else filter_words(w, among)


def there_are(w: Writer, heats: int, tests: int, among: Selection) -> str:
    return f"there {'is' if heats == 1 else 'are'} {counted(w, heats, tests, Subset(among))}{which(w, among)}"


def amount(w: Writer, statistic: Measured, name: str, value: float, of: Subset, *, bare: bool = False) -> str:
    """A mean has the decimals that show a hundredth of its variable's range. An extreme has those it was given."""
    variable, unit, is_spread = w.variables[name], w.unit(name), statistic == "spread"
    spoken = convert(value, variable.unit, unit, difference=is_spread)
    if statistic in ("lowest", "highest"):
        digits = w.value(name, value, bare=True)
    elif statistic == "median":
        digits = trimmed(spoken)
    elif is_spread:
        digits = significant(spoken, 2 if spoken < 9.95 or unit_of(unit).whole else 3)
    else:
        span = convert(variable.span, variable.unit, unit, difference=True) or 1.0
        decimals = 0 if unit_of(unit).whole and span > 30 else max(0, 2 - math.floor(math.log10(span)))
        digits = f"{round(spoken, decimals) + 0.0:.{decimals}f}"
    w.stated(Recorded(statistic, name, of), digits, unit, {})
    if is_spread and unit == "%" and not bare:
        return f"{digits} percentage points"
    return digits if bare else with_unit(digits, unit)


def cell(w: Writer, name: str, entry: int, value: float, *, bare: bool = False) -> str:
    """One entry's own value."""
    w.stated(Entry(name, entry), w.value(name, value, bare=True), w.unit(name), {})
    return w.value(name, value, bare=bare)


def percent(share: float) -> str:
    """Never rounded to 0 or 100."""
    return trimmed(share, 2 if share < 99.5 else 6)


def quoted_percent(w: Writer, label: str, share: float) -> str:
    return w.stated(Quote(label, share), percent(share), "", {})

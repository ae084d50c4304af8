"""Which records a question is about: its periods, categories and filters, as one selection or two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records import dates
from isoline.agent.questions.records.dates import DAY
from isoline.agent.questions.records.sheet import Sheet, may_be_absent
from isoline.agent.questions.scope import choices
from isoline.explainers.lookups import Condition, Selection
from isoline.explainers.records.phrasing import day_words

Ends = tuple[date | None, date | None]
_YEAR = 365 * DAY
_TWO_AT_A_TIME = "I compare two selections at a time. Ask for two, or for a figure by month or by category."


@dataclass
class Parts:
    """In the order of the text. Two of one sort are compared, or else joined."""

    periods: list[Ends] = field(default_factory=list)
    conditions: dict[str, list[Condition]] = field(default_factory=dict)
    latest: int | None = None
    latest_first: bool = False
    # The periods cannot be joined, as in "before and after 1 June".
    is_split: bool = False

    def __bool__(self) -> bool:
        return bool(self.periods or self.conditions or self.latest)

    def add(self, condition: Condition) -> None:
        self.conditions.setdefault(condition.name, []).append(condition)

    def take_in(self, earlier: Selection) -> None:
        """For "October too"."""
        if self.periods and (earlier.first_day or earlier.last_day):
            self.periods = sorted(
                {*self.periods, (earlier.first_day, earlier.last_day)}, key=lambda ends: ends[0] or date.min
            )
        for condition in earlier.where:
            if condition.levels and condition.name in self.conditions:
                self.conditions[condition.name].insert(0, condition)


def read_periods(sheet: Sheet, parts: Parts, earlier: Selection) -> None:
    newest = (sheet.heats.period() or [dates.today()])[-1]
    stretches = {index: _meant(sheet, index, newest) for index in sheet.where("period")}
    # After "March 2024", "April" is that year's.
    years = [stretch.year for stretch in stretches.values() if stretch.year and stretch.year != dates.today().year]
    years += [day.year for day in (earlier.first_day,) if day and day < newest - _YEAR]
    by = date(years[0], 12, 31) if years else newest
    found: dict[int, list[Ends]] = {}
    for way in ("before_and_after", "span", "until", "since", "after", "before"):
        is_pair = way == "span" and len(stretches) == 2 and sheet.says("contrasts")
        parts.is_split |= is_pair
        for match in () if is_pair else sheet.take(way, leaving=()):
            own = [stretches.pop(index) for index in range(match.start, match.stop) if index in stretches]
            first, last = own[-1].latest(by)
            if way == "span":
                first, last = own[0].latest(last)[0], last
                last = own[1].next(first)[1]
            ways: dict[str, list[Ends]] = {
                "before_and_after": [(None, first - DAY), (first, None)],
                "span": [(first, last)],
                "until": [(None, last)],
                "since": [(first, None)],
                "after": [(last + DAY, None)],
                "before": [(None, first - DAY)],
            }
            found[match.start], parts.is_split = ways[way], parts.is_split or way == "before_and_after"
    sheet.used |= set(stretches)
    found |= {index: [stretch.latest(by)] for index, stretch in stretches.items()}
    parts.periods = [ends for index in sorted(found) for ends in found[index]]


def read_then(sheet: Sheet, parts: Parts, earlier: Selection) -> None:
    """The time before or after the last question's period."""
    if earlier.first_day and sheet.take("before_then"):
        parts.periods.append((None, earlier.first_day - DAY))
    if earlier.last_day and sheet.take("after_then"):
        parts.periods.append((earlier.last_day + DAY, None))


def _meant(sheet: Sheet, index: int, newest: date) -> dates.Stretch:
    """ "This month", when it has only just begun and the records end in the last, may well mean that one."""
    stretch = sheet.stretches[sheet.tokens[index].start]
    if stretch.unit in ("", "day", "fortnight") or len(sheet.where("period")) > 1:
        return stretch
    before = dates.previous(stretch.unit)
    first, last = before.latest(newest)
    is_new_year = stretch.unit == "year" and dates.today().month == 1
    if first <= newest <= last and is_new_year:
        return before
    if first <= newest <= last:
        question = f"The records end on {day_words(newest)}. Do you mean last {stretch.unit}?"
        raise Unclear(question, sheet.span(index), agreed=f"last {stretch.unit}")
    if is_new_year and newest > last and (sheet.heats.period() or [newest])[0] <= last:
        years = [str(last.year), str(last.year + 1)]
        raise Unclear(f"Which year: {' or '.join(years)}?", sheet.span(index), lead="in", choices=years)
    return stretch


def read_latest(sheet: Sheet, parts: Parts) -> None:
    for match in sheet.find("latest"):
        token = sheet.tokens[match.anchor]
        is_count = token.kind == "number" and token.value.is_integer() and not token.unit
        if parts.latest is None and (is_count or (token.kind != "number" and not token.has("records"))):
            parts.latest = int(token.value) if is_count else 1
            sheet.used |= {i for i in range(match.start, match.stop) if not sheet.has(i, "level")}
            parts.latest_first = any(lead.stop == match.start for lead in sheet.find("within_latest"))
    leads = [*sheet.where("period"), *(match.start for match in sheet.find("latest", anywhere=True))]
    sheet.used |= {index - 1 for index in leads if sheet.has(index - 1, "'over")}


def read_levels(sheet: Sheet, parts: Parts) -> None:
    variable, is_barred, barred = None, False, dict[str, set[str]]()
    for index, token in enumerate(sheet.tokens):
        # The 2 of "line 1 or 2".
        goes_on = (
            variable is not None
            and token.text in variable.levels
            and sheet.has(index - 1, "and", "or", "versus", "pause")
        )
        if token.kind != "level" and not goes_on:
            continue
        variable = token.variable if token.kind == "level" or variable is None else variable
        level = token.text if goes_on else token.name
        if not level:
            raise Unclear(f"Which {variable.label}: {choices(variable, token.text)}?", sheet.span(index))
        lead = index - 1
        while sheet.has(lead, "'in", "'on", "'from", "'for", "'with", "'made", "route", "record", "them") or (
            variable in sheet.tokens[lead].variables and sheet.has(lead, "input")
        ):
            lead -= 1
        is_listed = (
            sheet.has(lead, "and", "or", "pause")
            and lead - 1 in sheet.used
            and variable.name in {*parts.conditions, *barred}
        )
        is_barred = sheet.has(lead, "not", "except") or (is_barred and is_listed)
        for match in (match for match in sheet.find("left_out") if match.anchor == index):
            is_barred, lead = True, match.start
            sheet.used.add(match.stop - 1)
        sheet.used |= {index, *[lead] * (is_barred or is_listed)}
        sheet.used |= {i for i in range(lead + 1, index) if sheet.has(i, "route")}
        sheet.used |= {
            i
            for i in (index - 2, index - 1, index + 1)
            if sheet.has(i, "input") and variable in sheet.tokens[i].variables
        }
        if is_barred:
            barred.setdefault(variable.name, set()).add(level)
        else:
            parts.add(Condition(variable.name, levels=(level,)))
    for name in barred.keys() - parts.conditions.keys():
        parts.add(opposite(sheet, Condition(name, levels=tuple(barred[name]))))


def read_present(sheet: Sheet, parts: Parts) -> None:
    """ "Mixes with fly ash" have some."""
    for match in sheet.find("present"):
        if may_be_absent(name := sheet.tokens[match.anchor]) and match.anchor not in sheet.used:
            parts.add(Condition(name.variable.name, low=0.0, strict=True))
            sheet.used |= {match.anchor, *(i for i in range(match.start, match.stop) if sheet.has(i, "'both"))}


def selections(parts: Parts, base: Selection, *, compares: bool) -> list[Selection]:
    """What the question states replaces what `base` has of the same sort."""
    periods = parts.periods if compares or parts.is_split else _joined_periods(parts.periods)
    conditions = [_alternatives(own, compares) for own in parts.conditions.values()]
    count = max([1, len(periods), *map(len, conditions)])
    if count > 2:
        raise Declined(_TWO_AT_A_TIME)
    if periods or parts.latest:
        base = replace(base, first_day=None, last_day=None, latest=parts.latest, latest_first=parts.latest_first)
    kept = tuple(condition for condition in base.where if condition.name not in parts.conditions)
    sides = []
    for side in (0, -1)[:count]:
        first, last = periods[side] if periods else (base.first_day, base.last_day)
        where = (*kept, *(condition for own in conditions for condition in own[side]))
        sides.append(replace(base, first_day=first, last_day=last, where=where))
    return sides


def _joined_periods(periods: list[Ends]) -> list[Ends]:
    """ "March and April" is one period, and so is "after March but before June"."""
    if len(periods) == 2 and {periods[0].count(None), periods[1].count(None)} == {1}:
        first, last = periods[0][0] or periods[1][0], periods[0][1] or periods[1][1]
        return [(first, last)] if first and last and first <= last else periods
    if len(periods) == 2 and None not in (*periods[0], *periods[1]):
        # "In 2025, how many failed in March?"
        shared = max(first or date.min for first, _ in periods), min(last or date.max for _, last in periods)
        if shared in periods:
            return [shared]
    is_run = all(end and start and end + DAY == start for (_, end), (start, _) in pairwise(periods))
    return [(periods[0][0], periods[-1][1])] if periods and is_run else periods


def _alternatives(conditions: Sequence[Condition], compares: bool) -> list[tuple[Condition, ...]]:
    if conditions[0].levels and not (compares and len(conditions) == 2):
        return [(replace(conditions[0], levels=tuple(level for one in conditions for level in one.levels)),)]
    overlap = max(one.low for one in conditions) < min(one.high for one in conditions)
    is_range = overlap and not conditions[0].levels and sum(math.isfinite(one.low) for one in conditions) == 1
    return [tuple(conditions)] if is_range and not compares else [(one,) for one in conditions]


def opposite(sheet: Sheet, condition: Condition) -> Condition:
    name = condition.name
    if condition.levels:
        if rest := tuple(level for level in sheet.heats.variables[name].levels if level not in condition.levels):
            return Condition(name, levels=rest)
        raise Declined(f"That leaves no {name} at all. Name those that you want.")
    if math.isfinite(condition.low) and math.isfinite(condition.high):
        raise Declined(f"I can take one side of a range of {name} at a time. Ask for those below it, or above it.")
    ends = (condition.high, math.inf) if math.isfinite(condition.high) else (-math.inf, condition.low)
    return Condition(name, *ends, strict=not condition.strict)


def the_rest(sheet: Sheet, among: Selection, *, or_before: bool) -> Selection:
    """The records that a selection leaves. For a closed period, only those before it can be selected."""
    if len(among.where) == 1:
        return replace(among, where=(opposite(sheet, among.where[0]),))
    if among.first_day and (or_before or not among.last_day):
        return replace(among, first_day=None, last_day=among.first_day - DAY)
    if among.last_day and not among.first_day:
        return replace(among, first_day=among.last_day + DAY, last_day=None)
    raise Unclear("Compared with which period or category?", lead=" versus")

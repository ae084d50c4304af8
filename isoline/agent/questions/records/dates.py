"""Stretches of the calendar in a text: "March", "Q2 2026", "week 12", "1-15 May", "last 30 days", "2026-03-04"."""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from isoline.agent.questions.reading import Declined, Unclear

Days = tuple[date, date]
DAY = timedelta(days=1)
_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_LAST = 4
_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
# From one 29 February to the next.
_LEAP = 8

_PARTS = {
    "month": rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _NAMES)}|sept)\b",
    "day": r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?",
    "until": r"(?: ?(?:-|–|to|and|until|through) ?(?:the )?(?P<until>[0-3]?\d)(?:st|nd|rd|th)?)?",
    "year": r"(?:,? ?(?:of |in |-)?(?P<year>(?:19|20)\d\d\b|['’]\d\d\b|(?<=[a-z]-)\d\d\b|(?:this|last) year))?",
    "figures": r"(?P<year>(?:19|20)\d\d)",
    "ordinal": f"(?P<part>{'|'.join(_ORDINALS)})",
    "unit": r"(?P<unit>day|week|fortnight|month|quarter|year)",
    "count": rf"(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)})",
}
# The first that fits a place in the text wins.
_FORMS = [
    ("day", r"{figures}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
    ("typed", r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d)"),
    ("week", r"{figures}[- ]?W(?P<part>\d\d?)"),
    ("quarter", r"{figures}[- ]?Q(?P<part>[1-4])"),
    ("month", r"{figures}[-/](?P<month>0[1-9]|1[0-2])"),
    ("month", r"(?P<month>0?[1-9]|1[0-2])/{figures}"),
    ("seven", r"(?P<part>first|second|third|last) week (?:of|in) {month}{year}"),
    ("end", r"(?P<part>first|last) {count} (?P<unit>day|week)s (?:of|in) {month}{year}"),
    ("end", r"(?P<part>first|last) {count} (?P<unit>week|month)s (?:of|in) (?:the year|{figures})"),
    ("quarter", r"(?P<part>last) quarter of (?:the year|{figures})"),
    ("half", r"{ordinal} half(?: of (?:the year|{month}))?{year}(?! of)"),
    ("day", r"(?:between (?=\w+ and ))?{day}{until}(?: of |[ -])?{month}{year}"),
    (
        "day",
        r"(?:between (?=\w+ \w+ and \d))?{month} (?:the )?{day}{until}(?! ?%)\b{year}",
    ),
    ("month", r"(?:the month of |(?P<back>last) |this )?{month}{year}"),
    ("quarter", r"(?:Q|quarter )(?P<part>[1-4]){year}"),
    ("quarter", r"{ordinal} (?:quarter|trimester)(?: of the year)?{year}"),
    ("half", r"H(?P<part>[12]){year}"),
    ("week", r"(?:(?:iso |calendar )?week|wk|cw|kw|w) ?(?P<part>\d\d?){year}"),
    ("rolling", r"(?:last|past|previous|latest|recent) {count} (?P<unit>day|week|wk|month|mth|quarter|year|yr)s?"),
    ("rolling", r"(?:past|(?<=in the )last|(?<=over the )last|(?<=for the )last|(?<=during the )last) {unit}(?! of)"),
    ("current", r"(?:(?:this|current) {unit}(?: to date)?|today)"),
    ("current", r"{unit}[ -]to[ -]date"),
    ("current", r"(?P<unit>[ymq])td"),
    ("current", r"since the (?:start|beginning) of the (?P<unit>year)"),
    (
        "current",
        r"(?:(?:over|during|through(?:out)?|across|for|all) the|whole|full|all) (?P<unit>year)(?! \d)",
    ),
    ("previous", r"(?:{count}|an?) {unit}s? (?:ago|back)"),
    ("previous", r"(?:(?:last|previous) {unit}(?! of)|yesterday)"),
    ("year", r"(?:(?<=\bin )|(?<=since )|(?<=during )|(?<=year )){figures}"),
]
_PATTERNS = [
    (form, re.compile(rf"(?<![\w#])(?<!\d[.,]){text.format(**_PARTS)}(?:['’]s)?(?!\w|[.,/]\d)", re.IGNORECASE))
    for form, text in _FORMS
]


def today() -> date:
    return date.today()


@dataclass(frozen=True)
class Stretch:
    """Its first and last day in any year, and its year if that was given."""

    days: Callable[[int], Days]
    year: int | None = None
    # Of "this month" and its like.
    unit: str = ""

    def latest(self, by: date) -> Days:
        """As it last began on or before a day."""
        return self._first_of(range(by.year + 1, by.year - _LEAP, -1), lambda days: days[0] <= by)

    def next(self, since: date) -> Days:
        return self._first_of(range(since.year, since.year + _LEAP), lambda days: days[1] >= since)

    def _first_of(self, years: range, fits: Callable[[Days], bool]) -> Days:
        for year in [self.year] if self.year else years:
            try:
                days = self.days(year)
            except (ValueError, OverflowError):
                continue
            if self.year or fits(days):
                return days
        raise Declined("The calendar has no such date. Write it as in 4 March 2026.")


def whole_year(year: int) -> Stretch:
    return Stretch(lambda year: _months(year, 1, 12), year)


def stretches(text: str) -> Iterator[tuple[int, int, Stretch]]:
    """Each with its start and its end in the text."""
    end = 0
    while found := [(form, match) for form, pattern in _PATTERNS if (match := pattern.search(text, end))]:
        form, match = min(found, key=lambda entry: entry[1].start())
        end = match.end()
        if not _is_verb(match):
            yield match.start(), end, _typed(match) if form == "typed" else _stretch(form, match.groupdict(""))


def _is_verb(match: re.Match[str]) -> bool:
    after = match.string[match.end() :]
    return match[0].casefold().endswith("may") and bool(
        re.match(r" (i|we|be|have|not|need|help|get|go)\b", after, re.I)
    )


def _stretch(form: str, said: dict[str, str]) -> Stretch:
    if form in ("rolling", "current", "previous"):
        return Stretch(lambda _: _relative(form, said), today().year, _unit(said) * (form == "current"))
    month, part = _month(said.get("month", "")), said.get("part", "0").casefold()
    number = _LAST if part == "last" else _ORDINALS.get(part) or int(part)

    def days(year: int) -> Days:
        if form == "day":
            first, last = sorted(date(year, month, int(day)) for day in (said["day"], said.get("until") or said["day"]))
            return first, last
        if form == "week":
            return date.fromisocalendar(year, number, 1), date.fromisocalendar(year, number, 7)
        if form == "seven":
            first, last = _months(year, month, 1)
            first = last - 6 * DAY if number == _LAST else first + 7 * (number - 1) * DAY
            return first, first + 6 * DAY
        if form == "end":
            first, last = _months(year, month or 1, 1 if month else 12)
            if _unit(said) == "month":
                return _months(year, 13 - _count(said) if number == _LAST else 1, _count(said))
            length = (_count(said) * _DAYS_IN[_unit(said)] - 1) * DAY
            return (last - length, last) if number == _LAST else (first, first + length)
        if form == "half" and month:
            first, last = _months(year, month, 1)
            return (first, first.replace(day=15)) if number == 1 else (first.replace(day=16), last)
        size = {"month": 1, "quarter": 3, "half": 6, "year": 12}[form]
        return _months(year, month or size * max(number - 1, 0) + 1, size)

    return Stretch(days, today().year - (month >= today().month) if said.get("back") else _year(said["year"]))


def _typed(match: re.Match[str]) -> Stretch:
    """Another date in the question, or the user's word, can settle which of 03/04 is the month."""
    first, second, year = int(match["first"]), int(match["second"]), _year(match["year"])
    pairs = [(int(other["first"]), int(other["second"])) for other in match.re.finditer(match.string)]
    is_day_first = "day first" in match.string or any(one > 12 for one, _ in pairs)
    is_month_first = "month first" in match.string or any(other > 12 for _, other in pairs)
    if first != second and is_day_first == is_month_first and 0 < min(first, second) <= max(first, second) <= 12:
        ways = [f"{first} {_NAMES[second - 1]} {year}", f"{second} {_NAMES[first - 1]} {year}"]
        choices = [f"{ways[0]} day first", f"{ways[1]} month first"]
        raise Unclear(f"Is {match[0]} {ways[0]} or {ways[1]}?", match.span(), choices=choices)
    day, month = (second, first) if second > 12 or (is_month_first and first <= 12) else (first, second)
    return Stretch(lambda year: (date(year, month, day),) * 2, year)


def _unit(said: dict[str, str]) -> str:
    return next(name for name in (*_DAYS_IN, *_MONTHS_IN) if name.startswith(said["unit"][:1].casefold()))


def _count(said: dict[str, str]) -> int:
    count = said.get("count", "").casefold() or "1"
    return _COUNTS.index(count) + 1 if count in _COUNTS else int(count)


def previous(unit: str) -> Stretch:
    return _stretch("previous", {"unit": unit})


def _relative(form: str, said: dict[str, str]) -> Days:
    now, unit, times = today(), _unit(said), _count(said)
    if form == "rolling" or unit == "fortnight":
        if unit in _DAYS_IN:
            return now - (times * _DAYS_IN[unit] - 1) * DAY, now
        first, last = _months(now.year, now.month - times * _MONTHS_IN[unit], 1)
        return first.replace(day=min(now.day, last.day)) + DAY, now
    if unit in _DAYS_IN:
        start = now - now.weekday() * DAY if unit == "week" else now
        first = start - times * _DAYS_IN[unit] * DAY
        return (start, now) if form == "current" else (first, first + (_DAYS_IN[unit] - 1) * DAY)
    size = _MONTHS_IN[unit]
    month = now.month - (now.month - 1) % size
    return (date(now.year, month, 1), now) if form == "current" else _months(now.year, month - times * size, size)


def _months(year: int, month: int, count: int) -> Days:
    """A month below 1 or above 12 lies in another year."""
    (year, month), (last_year, last) = (divmod(12 * year + month - 1 + step, 12) for step in (0, count - 1))
    return date(year, month + 1, 1), date(last_year, last + 1, calendar.monthrange(last_year, last + 1)[1])


def _month(said: str) -> int:
    return [name[:3] for name in _NAMES].index(said[:3].title()) + 1 if said.isalpha() else int(said or 0)


def _year(said: str) -> int | None:
    if said.casefold() == "this year" and today().month == 1:
        # In January, "March this year" is the March that has been.
        return None
    if said.casefold().endswith("year"):
        return today().year - said.casefold().startswith("last")
    figures = said.lstrip("'’")
    return int(figures) + 2000 * (len(figures) == 2) if figures else None

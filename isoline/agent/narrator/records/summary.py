"""Wording for counts, means and spreads."""

import math
from functools import partial

from isoline.agent.narrator.records import sides
from isoline.agent.narrator.records.figures import (
    amount,
    counted,
    number,
    percent,
    plural,
    quoted_percent,
    there_are,
    which,
)
from isoline.agent.narrator.writer import Writer
from isoline.data.variables import listing
from isoline.explainers.analyses.records.summary import Line, SummaryFacts
from isoline.explainers.records.phrasing import STATISTICS, condition_words, filter_words, period_words, selection_words
from isoline.explainers.records.statistics import Figure

_MOST_COLUMNS = 8


def summary(w: Writer, facts: SummaryFacts) -> None:
    if facts.is_count:
        _counts(w, facts)
        return
    names = list(facts.whole.columns)[:_MOST_COLUMNS]
    for name in names:
        if facts.lines:
            side_by_side(w, facts, name)
        else:
            _described(w, facts, name)
    if facts.lines:
        sides.overlap(w, facts.shared)
        sides.lines(w, facts.lookup, facts.lines, partial(_line, w, facts, names))
    counted_lines = facts.lines if facts.lookup.against else (facts.whole,)
    blanks = {name: sum(line.tests - line.columns[name].tests for line in counted_lines) for name in names}
    if missing := [f"{plural(count, 'row')} had no {w.label(name)}" for name, count in blanks.items() if count]:
        w.say("caveat", listing(missing), starts_line=bool(facts.lines))
    if len(facts.whole.columns) > len(names):
        w.say(
            "caveat",
            f"the command isoline ask --json gives {plural(len(facts.whole.columns) - len(names), 'more column')}",
        )


def side_by_side(w: Writer, facts: SummaryFacts, name: str) -> None:
    lookup, asked = facts.lookup, _asked(facts)
    figures: list[Figure] = [asked, "mean"] if asked in ("lowest", "highest") else [asked]
    for figure in figures:
        if not _extremes(w, facts, name, figure):
            w.say("lead", f"there are too few results for the {STATISTICS[figure]} {w.label(name)}")
            return
    if len(facts.lines) > 1:
        # Two sentences with the same words would be shown once.
        of = f" of {w.label(name)}" * (len(facts.whole.columns) > 1)
        sides.beyond_chance(
            w, lookup, f"{'the spreads' if asked == 'spread' else 'the means'}{of}", facts.chances[name]
        )


def _extremes(w: Writer, facts: SummaryFacts, name: str, figure: Figure) -> bool:
    def key(line: Line) -> float:
        return float(getattr(line.columns[name], figure))

    lines, subject = facts.lines, f"the {STATISTICS[figure]} {w.label(name)}"
    known = [line for line in lines if math.isfinite(key(line))]
    if known and figure in ("lowest", "highest") and not facts.lookup.against:
        lines = ((min if figure == "lowest" else max)(known, key=key),)
    if text := sides.extremes(w, facts.lookup, lines, key, lambda line: _figure(w, line, name, figure)):
        w.say("lead", f"{subject} is {text}")
    return bool(text)


def _asked(facts: SummaryFacts) -> Figure:
    statistic = facts.lookup.statistic
    return "mean" if statistic is None or statistic in ("count", "rate", "ppk") else statistic


def _figure(w: Writer, line: Line, name: str, figure: Figure, *, bare: bool = False) -> str:
    return amount(w, figure, name, getattr(line.columns[name], figure), line.of, bare=bare)


def _described(w: Writer, facts: SummaryFacts, name: str) -> None:
    line, asked, among = facts.whole, _asked(facts), selection_words(w, facts.lookup.among)
    found, figure = line.columns[name], partial(_figure, w, line, name)
    if found.tests < 2:
        said = f"only one {w.label(name)}, {figure('lowest')}," if found.tests else f"no {w.label(name)}"
        w.say("lead", f"{said} is recorded for {among}")
        return
    opening = f"the {STATISTICS[asked]} {w.label(name)} is {figure(asked)}"
    w.say("lead", f"{opening}, over {counted(w, found.heats, found.tests, line.of, name)}{which(w, line.of.among)}")
    others: list[Figure] = [other for other in ("mean", "median", "spread") if other != asked]
    rest = [f"the {STATISTICS[other].removesuffix(' of')} is {figure(other)}" for other in others]
    w.say("caveat", listing([*rest, f"the range is {figure('lowest', bare=True)} to {figure('highest')}"]))


def _line(w: Writer, facts: SummaryFacts, names: list[str], line: Line) -> str:
    asked, parts = _asked(facts), []
    for name in names:
        found, figure = line.columns[name], partial(_figure, w, line, name)
        label = f"{w.label(name)} " * (len(names) > 1)
        if not found.tests:
            parts.append(f"no {w.label(name)}")
            continue
        text = f"{label}mean {figure('mean')}"
        if asked in ("median", "lowest", "highest"):
            text = f"{label}{asked} {figure(asked)}, mean {figure('mean')}"
        elif found.tests > 1 and (asked == "spread" or len(names) == 1):
            text += f", standard deviation {figure('spread', bare=True)}"
        parts.append(f"{text}, {counted(w, found.heats, found.tests, line.of, name)}")
    return "; ".join(parts)


def _counts(w: Writer, facts: SummaryFacts) -> None:
    lookup, book, whole = facts.lookup, facts.book, facts.whole
    if lookup.against:
        counts = (f"{_count(w, line)} for {sides.named(w, lookup, line)}" for line in facts.lines)
        w.say("lead", f"the count is {', against '.join(counts)}")
    elif whole.pool:
        where = listing([condition_words(w, one) for one in lookup.among.where if one not in whole.pool.among.where])
        count = counted(w, whole.heats, whole.tests, whole.of)
        pool = f"{number(w, whole.out_of, whole.pool)} {book.nouns}{filter_words(w, whole.pool.among)}"
        pool = f"the {'latest ' * bool(lookup.among.latest)}{pool}"
        share = f"{quoted_percent(w, 'the share', whole.share)}%"
        is_share = lookup.statistic == "rate"
        w.say(
            "lead", f"{share} of {pool} had {where}: {count}" if is_share else f"{count} had {where}: {share} of {pool}"
        )
    else:
        w.say("lead", there_are(w, whole.heats, whole.tests, lookup.among))
        if (period := book.period(whole.entries)) and period != (lookup.among.first_day, lookup.among.last_day):
            w.say("evidence", f"{'they are' if whole.heats > 1 else 'it is'} dated {period_words(*period)}")
    if any(line.is_partial for line in (whole, *facts.lines)):
        w.say("caveat", f"a {book.noun} counts if any of its tests does")
    if facts.lines and not lookup.against:
        if lookup.statistic == "rate":
            ends = sides.extremes(
                w, lookup, facts.lines, lambda line: line.share, lambda line: f"{percent(line.share)}%"
            )
        else:
            ends = sides.extremes(
                w, lookup, facts.lines, lambda line: line.heats, lambda line: number(w, line.heats, line.of)
            )
        w.say("lead", f"the {'share' if lookup.statistic == 'rate' else 'count'} is {ends}")
        sides.lines(w, lookup, facts.lines, partial(_count, w))


def _count(w: Writer, line: Line) -> str:
    count = counted(w, line.heats, line.tests, line.of)
    if not line.pool:
        return count
    return f"{count} of {number(w, line.out_of, line.pool)}, or {quoted_percent(w, 'the share', line.share)}%"

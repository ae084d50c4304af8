"""Wording for failures, their rate and Ppk."""

import math
from functools import partial

from isoline.agent.narrator.records import rows, sides
from isoline.agent.narrator.records.figures import amount, counted, number, percent, plural, quoted_percent
from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import Recorded
from isoline.data.variables import listing
from isoline.explainers.analyses.records.failures import FEW_HEATS, Capability, FailureFacts, Tally
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.phrasing import filter_words, selection_words


def failures(w: Writer, facts: FailureFacts) -> None:
    lookup, whole = facts.lookup, facts.whole
    tallies = facts.lines if lookup.against else (whole,)
    if empty := next((tally for tally in tallies if not tally.heats), None):
        names = listing([w.label(limit.name) for limit in facts.limits], "or")
        w.say("lead", f"no {names} is recorded for {selection_words(w, empty.of.among)}")
        return
    if facts.lines:
        _side_by_side(w, facts)
    else:
        for say in (_capabilities, _failed) if lookup.statistic == "ppk" else (_failed, _capabilities):
            say(w, facts)
    if not facts.lines and whole.failed and lookup.statistic not in ("ppk", "rate"):
        order = "the worst" if lookup.statistic in ("lowest", "highest") else rows.usual_order(facts.book)
        rows.lines(w, facts.rows, whole.failed, lookup.most, (), order, facts.limits)
    blanks = {
        limit.name: sum(len(tally.entries) - tally.outputs[place].results.tests for tally in tallies)
        for place, limit in enumerate(facts.limits)
    }
    if missing := [f"{plural(count, 'row')} had no {w.label(name)}" for name, count in blanks.items() if count]:
        w.say("caveat", f"{listing(missing)}; a missing result is no failure", starts_line=True)


def _rate(w: Writer, tally: Tally) -> str:
    return f"{w.stated(Recorded('rate', '', tally.of), percent(tally.rate), '', {})}%"


def _interval(w: Writer, tally: Tally) -> str:
    low, high = (quoted_percent(w, "an end of the rate's interval", end) for end in (tally.low, tally.high))
    return f"95% confidence interval {low} to {high}%"


def _out_of(w: Writer, tally: Tally) -> str:
    number(w, tally.heats, tally.of)
    return f"{number(w, tally.failed, tally.of, 'failed')} of {plural(tally.heats, heats_of(w.model).noun)}"


def _ppk(w: Writer, tally: Tally, found: Capability) -> str:
    return w.stated(Recorded("ppk", found.limit.name, tally.of), f"{round(found.ppk, 2) + 0.0:.2f}", "", {})


def _failed(w: Writer, facts: FailureFacts) -> None:
    whole, among = facts.whole, facts.lookup.among
    filters = f" ({selection_words(w, among)})" if among.latest or among.heats else filter_words(w, among)
    count, rate = f"{_out_of(w, whole)}{filters} failed", f"{_rate(w, whole)} ({_interval(w, whole)})"
    is_rate = facts.lookup.statistic == "rate"
    w.say("lead", f"the failure rate is {rate}: {count}" if is_rate else f"{count}, a rate of {rate}")
    if whole.failed and len(whole.outputs) > 1:
        causes = [
            f"{number(w, found.failed, whole.of, 'failed', found.limit.name)} on {w.label(found.limit.name)}"
            for found in whole.outputs
        ]
        w.say("caveat", f"they failed as follows: {listing(causes)}")
    if whole.failed and whole.tests > whole.heats:
        failed, tests = (
            number(w, whole.failed_tests, whole.of, "failed tests"),
            number(w, whole.tests, whole.of, "tests"),
        )
        mixed = f", and {facts.mixed:,} of these {facts.book.nouns} also had a test that passed" * bool(facts.mixed)
        w.say("caveat", f"a {facts.book.noun} fails if any of its tests does: {failed} of {tests} tests failed{mixed}")


def _capabilities(w: Writer, facts: FailureFacts) -> None:
    whole, is_asked = facts.whole, facts.lookup.statistic == "ppk"
    known = [found for found in whole.outputs if math.isfinite(found.ppk)]
    for found in whole.outputs if is_asked else ():
        name, results = found.limit.name, found.results
        if found not in known:
            w.say("lead", f"{w.label(name)} has no Ppk, which needs at least two results that differ")
            continue
        index, mean = _ppk(w, whole, found), amount(w, "mean", name, results.mean, whole.of)
        w.say(
            "lead",
            f"Ppk is {index} for {w.limit(found.limit)}, from a mean of {mean} and a standard deviation of "
            f"{amount(w, 'spread', name, results.spread, whole.of)} over "
            f"{counted(w, results.heats, results.tests, whole.of, name)}",
        )
    if known and not is_asked:
        w.say("caveat", f"Ppk is {listing([f'{_ppk(w, whole, one)} for {w.label(one.limit.name)}' for one in known])}")
    _doubts(w, known, is_asked=is_asked)


def _doubts(w: Writer, capabilities: list[Capability], *, is_asked: bool) -> None:
    if is_asked:
        w.say("caveat", "this is Ppk, from the overall standard deviation; it is not Cpk, which needs subgroups")
    if any(found.results.heats < FEW_HEATS for found in capabilities):
        w.say("caveat", f"a Ppk from fewer than {FEW_HEATS} {heats_of(w.model).nouns} is only a rough guide")
    if odd := list(dict.fromkeys(found.limit.name for found in capabilities if found.far_from_normal)):
        w.say("caveat", f"the results for {w.labels(odd)} are far from normal, so trust the failure rate over Ppk")


def _side_by_side(w: Writer, facts: FailureFacts) -> None:
    lookup, lines = facts.lookup, facts.lines
    if lookup.statistic == "ppk":
        for place in range(len(facts.limits)):
            _ppk_extremes(w, facts, place)
        _doubts(w, [found for line in lines for found in line.outputs if math.isfinite(found.ppk)], is_asked=True)
    if lookup.statistic == "count":
        ends = sides.extremes(w, lookup, lines, lambda t: t.failed, lambda t: number(w, t.failed, t.of, "failed"))
        w.say("lead", f"the number that failed is {ends}")
    if ends := sides.extremes(w, lookup, lines, lambda tally: tally.rate, partial(_rate, w)):
        w.say("lead", f"the failure rate is {ends}")
    if len(lines) > 1:
        sides.beyond_chance(w, lookup, "the rates", facts.chance)
    sides.overlap(w, facts.shared)
    if not lookup.against:
        w.say("caveat", f"in all, {_out_of(w, facts.whole)} failed, or {_rate(w, facts.whole)}")
    if any(line.tests > line.heats for line in lines):
        w.say("caveat", f"a {facts.book.noun} fails if any of its tests does")
    sides.lines(w, lookup, lines, partial(_line, w, facts))


def _ppk_extremes(w: Writer, facts: FailureFacts, place: int) -> None:
    ends = sides.extremes(
        w, facts.lookup, facts.lines, lambda t: t.outputs[place].ppk, lambda t: _ppk(w, t, t.outputs[place])
    )
    label = w.label(facts.limits[place].name)
    w.say("lead", f"Ppk for {label} is {ends}" if ends else f"there are too few results for a Ppk of {label}")


def _line(w: Writer, facts: FailureFacts, tally: Tally) -> str:
    if not tally.heats:
        return "no result"
    text = f"{_out_of(w, tally)} failed, {_rate(w, tally)}"
    if facts.lookup.statistic == "ppk":
        indices = [
            _ppk(w, tally, found) + f" for {w.label(found.limit.name)}" * (len(tally.outputs) > 1)
            for found in tally.outputs
            if math.isfinite(found.ppk)
        ]
        return f"Ppk {listing(indices)}; {text}" if indices else text
    return f"{text} ({_interval(w, tally)})" if facts.lookup.against else text

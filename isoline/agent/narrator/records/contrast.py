"""Wording for what differs between the failures and the passes, or between two selections."""

from dataclasses import replace

from isoline.agent.narrator.records import sides, summary
from isoline.agent.narrator.records.figures import amount, number, percent, plural
from isoline.agent.narrator.writer import Writer
from isoline.data.text import some
from isoline.data.variables import listing
from isoline.explainers.analyses.records.contrast import Compared, ContrastFacts
from isoline.explainers.records.phrasing import filter_words, selection_words

# With fewer on a side, a shift of one standard deviation is missed more often than not.
_FEW = 10
_MOST_LINES = 6


def contrast(w: Writer, facts: ContrastFacts) -> None:
    lookup, nouns = facts.lookup, facts.book.nouns
    if not all(facts.heats):
        tested = number(w, max(facts.heats), replace(facts.sides[0], outcome="tested"))
        said = f"{'all' if facts.heats[0] else 'none'} of the {tested} {nouns} with a result failed"
        w.say("lead", f"{said if any(facts.heats) else 'there are no results'}, so there is nothing to compare")
        return
    differing = [one for one in facts.compared if one.differs]
    if not facts.compared:
        w.say("lead", f"no input varies among these {nouns}, so there is nothing to compare")
    elif differing:
        names = [_label(w, one) for one in differing]
        w.say(
            "lead",
            f"{some(names, _MOST_LINES)} differ{'s' * (len(names) == 1)} beyond chance between {_both(w, facts)}",
        )
    else:
        w.say("lead", f"none of the inputs compared differs beyond chance between {_both(w, facts)}")
    if facts.results:
        for name in facts.results.whole.columns:
            summary.side_by_side(w, facts.results, name)
    for one in differing[:_MOST_LINES]:
        w.say("caveat", f"{_difference(w, facts, one)} ({sides.p_value(w, one.chance)})", starts_line=True)
    if facts.compared:
        _cautions(w, facts, differing)
    sides.overlap(w, facts.shared)
    if not lookup.against and facts.book.has_repeats:
        w.say("caveat", f"a {facts.book.noun} fails if any of its tests does, and counts once")
    if facts.untested:
        w.say("caveat", f"{plural(facts.untested, 'row')} had no result to judge")


def _cautions(w: Writer, facts: ContrastFacts, differing: list[Compared]) -> None:
    inputs = sum(bool(one.name) for one in facts.compared)
    compared = [plural(inputs, "input")] * bool(inputs) + ["the date"] * (inputs < len(facts.compared))
    w.say("caveat", f"{listing(compared)} compared, with a 5% chance of any false alarm among them", starts_line=True)
    if differing:
        w.say("caveat", "a difference is no proof of a cause: inputs that move together differ together")
    else:
        w.say("caveat", "that does not clear them: a small difference, or something unrecorded, would not show")
    if len(differing) > 1 and not all(one.name for one in differing):
        w.say("caveat", "since the date differs too, an input that merely drifted would also stand out")
    if facts.is_mixed:
        w.say("caveat", "the failures broke different limits, which can hide a difference: ask about one at a time")
    if min(facts.heats) < _FEW:
        w.say(
            "caveat",
            f"with only {plural(min(facts.heats), facts.book.noun)} on one side, only a large difference can show",
        )
    if blank := [one.name for one in facts.compared if one.name and sum(map(len, one.values)) < sum(facts.heats)]:
        w.say("caveat", f"{facts.book.nouns} with no {w.labels(blank)} are left out of that comparison")


def _label(w: Writer, one: Compared) -> str:
    return w.label(one.name) if one.name else "the date"


def _both(w: Writer, facts: ContrastFacts) -> str:
    first, second = map(lambda n, of: number(w, n, of), facts.heats, facts.sides)
    if not facts.lookup.against:
        noun = facts.book.nouns if facts.heats[0] > 1 else facts.book.noun
        return f"the {first} failed {noun} and the {second} that passed"
    names = ["the rest of " * bool(side.without) + selection_words(w, side.among) for side in facts.sides]
    return f"{names[0]} ({first}) and {names[1]} ({second})"


def _difference(w: Writer, facts: ContrastFacts, one: Compared) -> str:
    names = ("the first", "the second") if facts.lookup.against else ("the failures", "the passes")
    if not one.where:
        first, second = (amount(w, "heat mean", one.name, *pair) for pair in zip(one.figures, facts.sides, strict=True))
        return f"{w.label(one.name)} averages {first} in {names[0]}, against {second} in {names[1]}"
    shares = [
        f"{number(w, int(count), replace(side, within=one.where))} of {name} ({percent(100 * count / len(values))}%)"
        for count, side, name, values in zip(one.figures, facts.sides, names, one.values, strict=True)
    ]
    filters = filter_words(w, one.where).replace(" with ", " ", 1)
    return f"{shares[0]} {'had' if one.name else 'are dated'}{filters}, against {shares[1]}"

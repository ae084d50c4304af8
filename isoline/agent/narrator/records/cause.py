"""Wording for why one heat was low or high. All of it is about one of the user's rows, so all of it is private."""

from dataclasses import replace

from isoline.agent.narrator import timing
from isoline.agent.narrator.records.figures import cell, plural
from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import Quote, Within
from isoline.data.numbers import with_unit
from isoline.data.variables import listing
from isoline.explainers.analyses.records.cause import CauseFacts, Split
from isoline.explainers.analyses.why import Contribution
from isoline.explainers.records.identifiers import shown
from isoline.explainers.records.phrasing import day_words

_MOST_NAMED = 3
_VERDICTS = {
    "inputs": "what you recorded explains this, chiefly its {chief}{but}",
    "partly": "what you recorded explains only part of this",
    "nothing": "nothing that you recorded explains this",
    "date": "this goes chiefly with when it was made",
    "unclear": "this goes chiefly with inputs whose effects are not clear in the data",
    "scatter": "no input stands out, and the largest part of this is ordinary scatter",
}


def cause(w: Writer, facts: CauseFacts) -> None:
    for split in facts.splits:
        w.topic = split.output
        _split(w, facts, split, is_first=split is facts.splits[0])
    w.topic = ""
    if facts.untested:
        w.say(
            "caveat" if facts.splits else "lead", f"{facts.heat} has no usable result for {w.labels([*facts.untested])}"
        )
    if facts.excluded:
        w.say("caveat", "the recipe excludes it from the fit")
    if any(split.sparse and split.verdict != "outside" for split in facts.splits):
        w.say("caveat", "few other records have inputs like its own, so treat the split as a guess")
    if explained := [split for split in facts.splits if split.verdict not in ("usual", "outside")]:
        _basis(w, facts, explained)
    w.sentences = [replace(sentence, private=True) for sentence in w.sentences]


def _split(w: Writer, facts: CauseFacts, split: Split, *, is_first: bool) -> None:
    output, side = split.output, "low" if split.miss < 0 else "high"
    is_usual = split.verdict == "usual"
    asked = {"lowest": "low", "highest": "high"}.get(facts.lookup.statistic or "") if is_first else None
    standing = f"not unusually {asked or 'low or high'}" if is_usual else side
    standing = f"not {asked} but {side}" if asked not in (None, side) and not is_usual else standing
    dated = f" ({day_words(split.day)})" if split.day else ""
    subject = (
        f"{facts.heat}{dated} was {standing} in {w.label(output)}"
        if is_first
        else f"its {w.label(output)} was {standing}"
    )
    gap = "against" if is_usual else _off_by(w, output, split.miss, "its miss")
    usual = w.level(Quote("the usual result", split.usual, w.variables[output].unit), output, split.usual, {})
    failed = ", and outside the specification" * split.failed
    w.say(
        "lead",
        f"{subject}: {_results(w, split)}, {gap} the usual {usual}{failed}",
        starts_line=not is_first,
    )
    if split.tests_disagree:
        w.say("caveat", "its tests disagree by more than ordinary scatter, so look at the testing and sampling first")
    if split.other_tests:
        conditions = {name: value for name, value in split.at.items() if name in w.model.card.practice.test_conditions}
        which = f" {w.at_place(conditions)}" if conditions else ""
        w.say(
            "caveat",
            f"that is its result{which}; it has {plural(split.other_tests, 'other test')} with different inputs",
        )
    if split.verdict == "outside":
        w.say("lead", f"the model cannot explain it, as its {w.labels([*split.outside])} lies outside the fitted range")
    # A usual result can hide an input that pulled hard one way, and others that made up for it.
    elif not is_usual or not split.left_is_ordinary or (is_first and _has_strong_input(split)):
        _parts(w, split, "lead" if is_first or split.failed else "evidence")


def _has_strong_input(split: Split) -> bool:
    return any(one.clear and one.size * split.miss > 0 and abs(one.size) > split.scatter for one in split.contributions)


def _results(w: Writer, split: Split) -> str:
    output, count = split.output, len(split.results)
    if count == 1:
        return cell(w, output, split.entries[0], split.result)
    mean = w.level(Quote("its mean", split.result, w.variables[output].unit), output, split.result, {})
    tests = sorted(zip(split.results, split.entries, strict=True))
    low, high = (cell(w, output, entry, value, bare=True) for value, entry in (tests[0], tests[-1]))
    ends = f"{low} and {high}" if count == 2 else f"{count} tests from {low} to {high}"
    return f"{mean} (the mean of {with_unit(ends, w.unit(output))})"


def _parts(w: Writer, split: Split, role: Role) -> None:
    output = split.output
    # What is small beside both the miss and the scatter is not worth a name.
    least = min(abs(split.miss) / 8, split.scatter / 2)
    named = [one for one in split.contributions if abs(one.size) > least and (one.clear or one.input in split.tangled)]
    clauses = [
        f"{_input(w, split, one)} {_adds(w, output, one.size, w.label(one.input))}" for one in named[:_MOST_NAMED]
    ]
    rest = sum(one.size for one in split.contributions if one not in named[:_MOST_NAMED])
    # The parts must add up for a reader, so only what rounding would hide goes unsaid.
    unseen = abs(split.miss) / 50
    if not clauses or abs(rest) > unseen:
        clauses.append(f"the mix of {'other ' * bool(clauses)}inputs {_adds(w, output, rest, 'the other inputs')}")
    if abs(split.level) > unseen:
        clauses.append(f"the level at its date {_adds(w, output, split.level, 'its date')}")
    if split.verdict in _VERDICTS:
        chief = max(split.contributions, key=lambda one: one.size * split.miss, default=None)
        dated = "date and its " * bool(chief and (split.level - chief.size) * split.miss > 0)
        but = ", apart from ordinary scatter" * (split.left * split.miss > split.miss**2 / 4)
        claims = list(w.claims)
        w.say(role, _VERDICTS[split.verdict].format(chief=chief and dated + w.label(chief.input), but=but))
        # The verdict rests on the figures, which stand in the next sentence.
        w.claims = claims
    w.say(role, listing(clauses))
    reach = Quote("what is left, in standard deviations", abs(split.left) / (split.scatter or 1.0))
    w.claim(reach, Within(high=2) if split.left_is_ordinary else Within(low=1.9), {})
    left = _off_by(w, output, split.left, "what is left")
    scatter = w.quoted_size("the ordinary scatter", output, split.scatter)
    judged = "within" if split.left_is_ordinary else "beyond"
    w.say(role, f"it was {left} what they predict, which is {judged} ordinary scatter (standard deviation {scatter})")
    timing.tangled(w, output, [one.input for one in named if one.input in split.tangled], role)


def _input(w: Writer, split: Split, one: Contribution) -> str:
    name, value, typical = one.input, split.at[one.input], w.model.point(w.model.typical())[one.input]
    own = w.value(name, shown(value)) if isinstance(value, str) else cell(w, name, split.entries[0], value)
    return f"{w.label(name)} at {own}" + f" (typically {w.value(name, typical, bare=True)})" * (value != typical)


def _adds(w: Writer, output: str, size: float, what: str) -> str:
    return f"{'adds' if size > 0 else 'takes off'} {_signed(w, output, size, f'the contribution of {what}')}"


def _off_by(w: Writer, output: str, size: float, label: str) -> str:
    return f"{_signed(w, output, size, label)} {'above' if size > 0 else 'below'}"


def _signed(w: Writer, output: str, size: float, label: str) -> str:
    """The size alone, with a claim for the sign that the words around it give."""
    w.claim(Quote(label, size), Within(low=0) if size > 0 else Within(high=0), {})
    return w.quoted_size(label, output, size)


def _basis(w: Writer, facts: CauseFacts, splits: list[Split]) -> None:
    if missing := list(dict.fromkeys(name for split in splits for name in split.missing)):
        w.say(
            "caveat",
            f"it has no value of {w.labels(missing)}, which could account for what is left",
        )
    if unlearnt := [split.output for split in splits if not w.model.card.accuracy[split.output].learnt]:
        w.say(
            "caveat",
            f"the inputs predict {w.labels(unlearnt)} no better than guessing the mean, for any {facts.book.noun}",
        )
    if all(split.unseen for split in splits):
        w.say(
            "evidence",
            f"these are Shapley contributions, by a fit that never saw this {facts.book.noun}",
        )
    else:
        w.say("caveat", "the fit saw some of its tests, as the table's rows are grouped by another column")

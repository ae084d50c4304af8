"""Where this model in particular cannot be trusted, and which tests would help."""

from isoline.agent.narrator import effects, trust
from isoline.agent.narrator.writer import Writer
from isoline.data.variables import listing
from isoline.explainers.analyses.reliability import ReliabilityFacts
from isoline.explainers.curves import partner
from isoline.explainers.facts import Facts
from isoline.explainers.gaps import tails
from isoline.reports.document import capitalised
from isoline.reports.draft import Draft
from isoline.reports.study import Study

# Past this correlation, inputs share half of their variance.
_TOGETHER = 0.7
_MOST_PAIRS, _MOST_TAILS = 3, 8


def limits(draft: Draft, study: Study) -> None:
    card, test = study.model.card, study.next_test
    draft.heading("Where the model cannot be trusted")
    draft.say(study.worded(test, _few_records), "point", "Few records")
    draft.say(study.worded(test, _moving_together), "point", "Inputs that move together")
    draft.say(study.worded(test, trust.weak_parts), "point", "Largest error")
    draft.say(study.caveats(), "point", "Weak spots")
    if study.disputes():
        text = f"The equation departs from the measured {card.record_noun}, whose fit is drawn beside each curve."
        draft.say([text], "point", "Measurements")
    if any(error.borrowed for error in card.accuracy.values()):
        text = "There are none for this model, so its error and its intervals are estimates."
        draft.say([text], "point", "Measurements")
    outside = ["The model gives no answer outside the ranges of Table 1."]
    outside += ["Inside them, a combination far from any record is a guess."] * card.from_table
    outside += [f"{capitalised(card.joint_limit)}."] * bool(card.joint_limit)
    draft.say(outside, "point", "Range")
    unknown = [f"The effects of {listing(list(card.residuals))} are not modelled."] * bool(card.residuals)
    unknown += ["Anything that the table does not record is unknown to the model."] * card.from_table
    unknown += [f"It knows only {card.conditions}."] * bool(card.conditions and not card.residuals)
    draft.say(unknown, "point", "Left out")


def _few_records(w: Writer, facts: Facts) -> None:
    """For the output that was measured most often."""
    counts = {name: found.count for name, found in w.model.card.accuracy.items()}
    output = max(facts.query.outputs, key=lambda name: counts.get(name, 0))
    long = [tail for variable in w.model.inputs for tail in tails(w.model, output, variable.name) if tail.is_long]
    long.sort(key=lambda tail: (tail.count, -tail.share))
    if long:
        w.say("lead", effects.few_reach(w, long[:_MOST_TAILS]))
        if rest := list(dict.fromkeys(tail.input for tail in long[_MOST_TAILS:])):
            w.say("lead", f"hardly more reach the far values of {w.labels(rest, 12)}")
        w.say("lead", "whatever the model predicts there rests on those few alone")


def _moving_together(w: Writer, facts: Facts) -> None:
    found = {v.name: other for v in w.model.inputs if (other := partner(w.model, v.name, _TOGETHER))}
    pairs = {frozenset((name, other[0])): name for name, other in found.items()}
    for name in sorted(pairs.values(), key=lambda name: -abs(found[name][1]))[:_MOST_PAIRS]:
        effects.entangled(w, name, found[name], "lead")


def tests(draft: Draft, study: Study) -> None:
    facts, words = study.next_test.facts, study.words
    assert isinstance(facts, ReliabilityFacts)
    if not facts.trials:
        return
    draft.heading("Which tests would help", 2)
    draft.say(study.worded(study.next_test, trust.reasons))
    settings = {name: [trial.at[name] for trial in facts.trials] for name in study.typical}
    rows = [
        (capitalised(words.label(name)), words.unit(name), *(study.bare(name, value) for value in values))
        for name, values in settings.items()
        if set(values) != {study.typical[name]}
    ]
    rest = " Other inputs are typical." * (len(rows) < len(settings))
    header = ("Input", "Unit", *(f"Test {number}" for number in range(1, len(facts.trials) + 1)))
    draft.table(f"The tests, with the most useful first.{rest}", header, rows)

"""The first page: what a reader must know, and then the few findings that matter."""

from functools import partial

import numpy as np

from isoline.agent.narrator import effects, rankings
from isoline.agent.narrator.writer import Sentence, is_measured
from isoline.data.variables import listing
from isoline.estimators.catalogue import BUILT_IN
from isoline.estimators.records import Card
from isoline.reports.document import capitalised
from isoline.reports.draft import Draft
from isoline.reports.history import History
from isoline.reports.study import Passage, Study

# By the number of outputs: the inputs whose effect on each is given.
_LEADING_INPUTS = {1: 3, 2: 2, 3: 2}
_FEW_RECORDS = 20


def warn_if_synthetic(draft: Draft, card: Card) -> None:
    if card.synthetic:
        text = "The records were made up by a program, and nothing here describes a real material or plant."
        draft.say([text], "warning", "Synthetic data")


def findings(draft: Draft, study: Study, history: History) -> None:
    warn_if_synthetic(draft, study.model.card)
    _warnings(draft, study)
    draft.heading("Findings")
    history.findings(draft)
    for output in study.ranks:
        draft.say(_influences(study, output), "point", capitalised(study.words.label(output)))
    if study.window:
        draft.say(window_in_brief(study.window), "point", "To meet the specification")
    draft.say(study.accuracy.having("lead"), "point", "Accuracy")
    if study.model.card.checks:
        draft.say(["The table has entries that deserve a second look: see the data check."], "point", "Data")
    draft.say(_held(study), "note")


def window_in_brief(window: Passage) -> list[Sentence]:
    """The window or, failing one, the best that can be had. Its section gives the rest."""
    is_disputed = any(map(is_measured, window.sentences))
    leads = window.having("lead")[: 1 if getattr(window.facts, "box", None) and not is_disputed else 2]
    return [*window.having("caution"), *leads, *filter(is_measured, window.having("caveat"))]


def _influences(study: Study, output: str) -> list[Sentence]:
    rank, leading = study.ranks[output], study.effects[output][: _LEADING_INPUTS.get(len(study.ranks), 1)]
    sentences = rank.having("caution") + (
        study.worded(rank, rankings.in_brief) if study.model.inputs[1:] or not leading else []
    )
    # A further lead ranks per unit, and the caveats after it are its own.
    end = rank.sentences.index(leads[1]) if (leads := rank.having("lead"))[1:] else None
    sentences += [one for one in rank.having("caveat") if not is_measured(one) and one in rank.sentences[:end]]
    is_reversal_told = False
    for effect in leading:
        sentences += effect.having("caution") + study.worded(effect, partial(effects.in_brief, names_held=False))
        for caveat in (one for one in effect.having("caveat") if not is_measured(one)):
            # That each of two inputs reverses the other's effect is one finding.
            is_reversal = caveat.text.startswith("The effect depends on")
            sentences += [] if is_reversal and is_reversal_told else [caveat]
            is_reversal_told |= is_reversal
    return sentences


def _warnings(draft: Draft, study: Study) -> None:
    card, label = study.model.card, study.words.label
    if disputes := study.disputes():
        subjects = [f"of {label(name)} on {listing([*map(label, outputs)])}" for name, outputs in disputes.items()]
        refit = f"{card.name}-measured"
        sentences = [
            f"They differ on the effect {', and '.join(subjects)}.",
            "Where two figures are given, trust the measured one.",
            *[f"For a decision, use the model {refit}, which is fitted to those welds."] * (refit in BUILT_IN),
        ]
        draft.say(sentences, "warning", f"The equation disagrees with the measured {card.record_noun}")
    if card.from_table and (count := len(np.unique(study.model.records.groups))) < _FEW_RECORDS:
        text = f"The model rests on only {count} {card.record_noun}, so an effect, and the error itself, may be chance."
        draft.say([text], "warning", "Provisional")
    if study.unlearnt:
        draft.say([*study.accuracy.having("caution"), "Its effects are left out."], "warning", "Not to be trusted")


def _held(study: Study) -> list[str]:
    card, typical = study.model.card, study.typical
    telling = typical if len(typical) == 2 else filter(None, (card.sweep, *card.practice.test_conditions))
    named = {name: typical[name] for name in telling}
    values = f"{', with ' if len(named) < len(typical) else ': '}{study.words.place(named)}" if named else ""
    held = f"Throughout, inputs that are not named are held at the typical values of Table 1{values}."
    sentences = [held] * (len(typical) > 1)
    sentences += [f"The balance is {card.balance}."] if card.balance else []
    sentences += [f"The model holds for {card.conditions}."] * bool(card.conditions)
    sentences += ["A model of records shows association, not cause: confirm a change with a test."] * card.from_table
    return sentences

"""The first page: what a reader must know, and then the few findings that matter."""

from isoline.agent.narrator.writer import Sentence
from isoline.data.variables import listing
from isoline.estimators.catalogue import BUILT_IN
from isoline.estimators.records import Card
from isoline.reports.document import capitalised
from isoline.reports.draft import Draft
from isoline.reports.study import Study, is_measured


def warn_if_synthetic(draft: Draft, card: Card) -> None:
    if card.synthetic:
        text = "The records were made up by a program, and nothing here describes a real material or plant."
        draft.say([text], "warning", "Synthetic data")


def findings(draft: Draft, study: Study) -> None:
    warn_if_synthetic(draft, study.model.card)
    _warnings(draft, study)
    draft.heading("Findings")
    if window := study.window:
        draft.say(window.having("caution", "lead")[:3] + _disputed(window.having("caveat")), "point", "Specification")
    for output, rank in study.ranks.items():
        sentences = rank.having("caution", "lead")[:2] if rank.having("caution") else rank.having("lead")[:1]
        # Among many outputs, there is room only for the rankings.
        for effect in study.effects[output][: {1: 2, 2: 2, 3: 1}.get(len(study.ranks), 0)]:
            sentences += effect.having("caution", "lead", "caveat")
        if len(study.ranks) > 3 or len(study.effects[output]) > 1:
            sentences += [one for one in _disputed(rank.having("caveat")) if not _is_told(one, sentences)]
        draft.say(sentences, "point", capitalised(study.words.label(output)))
    draft.say(study.accuracy.having("lead"), "point", "Accuracy")
    draft.say(_held(study), "note")


def _disputed(sentences: list[Sentence]) -> list[Sentence]:
    return list(filter(is_measured, sentences))


def _is_told(sentence: Sentence, told: list[Sentence]) -> bool:
    """Whether the measurements along the same input have been given already."""

    def inputs(one: Sentence) -> set[str]:
        measures = (getattr(claim.measure, "of", None) for claim in one.claims if claim.measured)
        return {name for measure in measures if (name := getattr(measure, "input", ""))}

    return any(inputs(sentence) & inputs(other) for other in told)


def _warnings(draft: Draft, study: Study) -> None:
    card, label = study.model.card, study.words.label
    if disputes := study.disputes():
        effects = [f"of {listing([*map(label, names)])} on {label(output)}" for output, names in disputes.items()]
        refit = f"{card.name}-measured"
        sentences = [
            f"They differ on the effect {listing(effects)}.",
            "Both figures are given below: trust the measured one.",
            *[f"For a decision, use the model {refit}, which is fitted to them."] * (refit in BUILT_IN),
        ]
        draft.say(sentences, "warning", f"The equation disagrees with the measured {card.record_noun}")
    if study.unlearnt:
        cautions = study.accuracy.having("caution")
        draft.say([*cautions, "No effect on it is reported."], "warning", "Not to be trusted")


def _held(study: Study) -> list[str]:
    card, typical = study.model.card, study.typical
    named = {name: typical[name] for name in (card.sweep, *card.practice.test_conditions) if name}
    among = f", among them {study.words.place(named)}" if named else ""
    sentences = [f"Inputs that a statement or figure does not name are held at the typical values of Table 1{among}."]
    sentences *= len(typical) > 1
    sentences += [f"The balance is {study.words.label(card.balance)}."] if card.balance in typical else []
    sentences += [f"The model holds for {card.conditions}."] * bool(card.conditions)
    return (
        sentences + ["A model of records shows association, not cause: confirm a change with a test."] * card.from_table
    )

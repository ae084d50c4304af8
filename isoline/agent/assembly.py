"""Checked sentences into an Answer: findings cut to length, then how they came about."""

from collections.abc import Sequence

from isoline.agent.answer import Answer, Block
from isoline.agent.llm import LLM
from isoline.agent.loop import Narration
from isoline.agent.narrator.writer import Sentence, is_measured
from isoline.data.variables import listing
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing, describe
from isoline.explainers.query import Query

MAX_WORDS = 248
_CUT_SHORT = "More was found than fits here: ask about fewer outputs or inputs at a time."


def assemble(
    results: Sequence[Facts],
    narration: Narration,
    llm: LLM | None,
    query: Query,
    understood: str = "",
    further_notes: Sequence[str] = (),
) -> Answer:
    """`understood` replaces the description of each result's query."""
    notes = [*_provenance(results, narration, understood), *further_notes]
    source = "records" if all(map(_is_read_off, results)) else "model"
    room = MAX_WORDS - _words([*notes, _authorship(narration.sentences, narration, llm, source)])
    findings, whole = _fitted(list(narration.sentences), room)
    if not whole:
        findings, _ = _fitted(findings, room - _words([_CUT_SHORT]))
        notes.append(_CUT_SHORT)
    notes.append(_authorship(findings, narration, llm, source))
    blocks = Block("findings", tuple(findings)), Block("provenance", tuple(map(Sentence, notes)))
    checked = sum(len(sentence.claims) for sentence in findings)
    return Answer("answered", blocks, tuple(results), query, checked, narration.withheld, narration.drafts)


def _fitted(sentences: list[Sentence], room: int) -> tuple[list[Sentence], bool]:
    """Cuts from the end: evidence first, and then whole topics, so that no finding loses its caveat."""
    whole = True
    while _words([sentence.text for sentence in sentences]) > room:
        optional = [sentence for sentence in sentences if sentence.role in ("evidence", "detail", "gloss")]
        topics = list(dict.fromkeys(sentence.topic for sentence in sentences if sentence.topic))
        if optional:
            # A sentence that gives the measured figure goes only together with the equation's, which precedes it.
            index = sentences.index(optional[-1])
            pair = is_measured(optional[-1]) and sentences[index - 1] in optional
            sentences = sentences[: index - pair] + sentences[index + 1 :]
        elif len(topics) > 1:
            sentences, whole = [sentence for sentence in sentences if sentence.topic != topics[-1]], False
        else:
            break
    return sentences, whole


def _provenance(results: Sequence[Facts], narration: Narration, understood: str) -> list[str]:
    first = results[0]
    cards = list({facts.model.name: facts.model.card for facts in results}.values())
    card = cards[0]
    understood = understood or "; then ".join(describe(facts.model, facts.query) for facts in results)
    notes = [f"Understood as {understood}."]
    notes += _named(results)
    if first.ignores_inputs:
        notes.append("Unstated inputs move as they did in the records; they are not held fixed.")
    elif first.assumed and len(cards) == 1:
        notes.append(f"Held at typical values: {Phrasing(first.model, first.query.units).place(first.assumed, 12)}.")
    elif len(cards) > 1 and any(facts.assumed for facts in results):
        notes.append("Unstated inputs are held at the middle of each model's range.")
    if all(map(_is_read_off, results)):
        return [*notes, f"Measured, not modelled: the {'synthetic ' * card.synthetic}records of {card.name}."]
    basis = [f"Model: {card.name}" if len(cards) == 1 else "Models: one for each element"]
    basis += [f"for {card.conditions}"] if card.conditions else []
    basis += ["fitted to synthetic data"] if card.synthetic else []
    basis += [f"with {card.balance} as the balance"] if card.balance else []
    notes.append(", ".join(basis) + (". It shows association, not cause." if card.from_table else "."))
    if borrowed := [c.name for c in cards if any(error.borrowed for error in c.accuracy.values())]:
        notes.append(
            f"We have no measurements for {listing(borrowed)}, so the spread is borrowed from the other series."
        )
    if any(map(is_measured, narration.sentences)):
        notes.append("Where measurements and equation disagree, trust the measurements.")
    return notes


def _is_read_off(facts: Facts) -> bool:
    """Whether it comes from the records alone."""
    return isinstance(facts, RecordsFacts) and facts.lookup.ask not in ("cause", "time")


def _named(results: Sequence[Facts]) -> list[str]:
    """What each grade in the answer was taken to be."""
    return list(
        dict.fromkeys(
            note
            for facts in results
            for point in (facts.query.at, facts.query.start, facts.query.end)
            for note in Phrasing(facts.model, facts.query.units).taken_as(point)
        )
    )


def _authorship(findings: Sequence[Sentence], narration: Narration, llm: LLM | None, source: str) -> str:
    writers = [llm.name] if llm and any(sentence.by_llm for sentence in findings) else []
    writers += ["the built-in narrator"] if not all(sentence.by_llm for sentence in findings) else []
    checked = sum(len(sentence.claims) for sentence in findings)
    text = (
        f"Written by {listing(writers)}. {_count(checked, 'claim')} checked against the {source}, "
        f"{_count(narration.withheld, 'sentence')} withheld."
    )
    return text + llm_note(llm, narration.fault, narration.tokens)


def llm_note(llm: LLM | None, fault: str, tokens: int) -> str:
    used = f" {llm.name} used {_count(tokens, 'token')}." if llm and tokens else ""
    return used + (f"\nThe LLM {llm.name} failed: {fault}." if llm and fault else "")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def _words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)

"""Questions with their answers, as they were given: the user's own in a report, or a whole conversation."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from isoline.agent.chat import Chat
from isoline.agent.context import Turn
from isoline.agent.narrator.writer import Sentence
from isoline.data.variables import Point
from isoline.errors import IsolineError
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import describe
from isoline.reports import figures
from isoline.reports.document import capitalised
from isoline.reports.draft import Draft

_UNANSWERED = {"declined": "Declined", "clarify": "Not answered, as the question is unclear"}
# A report on a model says these once, on its first page and in its appendix.
_SAID_ELSEWHERE = ("Model: ", "Held at typical values", "Written by ")
_UNDERSTOOD = "Understood as"


def own_question(draft: Draft, turn: Turn, results: Sequence[Facts], typical: Point) -> None:
    notes = [
        line.replace(_UNDERSTOOD, "The question was taken as", 1)
        for note in _stored(turn, "provenance")
        for line in note.text.splitlines()
        if not line.startswith(_SAID_ELSEWHERE)
    ]
    _exchange(draft, turn, notes, results, typical)


def past_turn(draft: Draft, chat: Chat, turn: Turn) -> None:
    """The words are those stored. Only the plot is computed again."""
    results: Sequence[Facts] = ()
    # What a later release refuses to compute was still said.
    with suppress(IsolineError):
        results = chat.results(turn)
    _exchange(draft, turn, [note.text for note in _stored(turn, "provenance")], results, {})


def _exchange(draft: Draft, turn: Turn, notes: list[str], results: Sequence[Facts], given: Point) -> None:
    draft.heading(turn.question, 2)
    if label := _UNANSWERED.get(turn.answer["status"]):
        draft.say([turn.answer["text"]], "warning", label)
        return
    paragraphs: list[list[Sentence]] = []
    for sentence in _stored(turn, "findings"):
        if not paragraphs or sentence.starts_line:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    for paragraph in paragraphs:
        draft.say(paragraph)
    draft.say(_stored(turn, "background"), "note")
    draft.say(notes, "note")
    if results:
        subjects = dict.fromkeys(describe(facts.model, facts.query) for facts in results)
        caption = "; ".join(subjects) if len(subjects) <= 2 else "the results side by side"
        draft.figure(figures.of_results(results, f"{capitalised(caption)}.", given))


def _stored(turn: Turn, kind: str) -> list[Sentence]:
    def sentence(data: dict[str, Any]) -> Sentence:
        starts_line, evidence = f"\n{data['text']}" in turn.answer["text"], tuple(data.get("evidence", ()))
        return Sentence(data["text"], by_llm=data["by"] == "llm", starts_line=starts_line, evidence=evidence)

    return [sentence(one) for block in turn.answer["blocks"] if block["kind"] == kind for one in block["sentences"]]

"""A turn's parts as one Answer."""

from collections.abc import Sequence
from dataclasses import replace

from isoline.agent import loop, welds
from isoline.agent.answer import Answer, Status
from isoline.agent.assembly import assemble, llm_note
from isoline.agent.inquiry import Inquiry, Part
from isoline.agent.llm import LLM
from isoline.agent.loop import Audience, Narration
from isoline.agent.narrator import assumptions, standings
from isoline.agent.narrator.writer import Sentence
from isoline.agent.questions.reader import MAX_CHARACTERS
from isoline.agent.questions.wording import Wording
from isoline.data.variables import listing
from isoline.estimators.model import Model
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing, describe

# Of the weld models compared in one part of a question, so that the later parts have room.
_LEADING_MODELS = 2
_MOST_QUOTED = 4


def unanswered(status: Status, message: str, inquiry: Inquiry, llm: LLM | None) -> Answer:
    note = llm_note(llm, inquiry.fault, inquiry.tokens)
    return Answer.unanswered(status, f"{message}\n{note.strip()}" if note else message)


def reply(inquiry: Inquiry, question: str, audience: Audience, llm: LLM | None) -> Answer:
    parts, first = inquiry.parts, inquiry.parts[0]
    narration = first.narration if len(parts) == 1 else _joined(parts)
    # Several analyses leave no room for an LLM's prose, and one that has just failed is not waited for again.
    is_single = len(parts) == 1 and not isinstance(first.model, welds.WeldFamily)
    if llm and is_single and first.step.query.kind != "about" and not (inquiry.fault or inquiry.is_private):
        question = question or describe(first.model, first.step.query)
        narration = loop.with_llm(first.results[0], narration, question, audience, llm)
    narration = _with_assumptions(first, narration) if len(parts) == 1 else narration
    narration = replace(narration, fault=narration.fault or inquiry.fault, tokens=narration.tokens + inquiry.tokens)
    notes = [f"The question was read by {llm.name}."] if llm and inquiry.is_read_by_llm else []
    if llm and inquiry.is_private:
        notes.append(f"Your records are kept from {llm.name}, so it wrote none of this.")
    if len(parts) > 1 and any(len(part.results) > _LEADING_MODELS for part in parts):
        notes.append(f"Only the {_LEADING_MODELS} leading models are shown: ask one part alone to see more.")
    notes += [f"For the next part: {inquiry.doubt}"] if inquiry.doubt else []
    understood = "; then ".join(_understood(part, is_first=part is first) for part in parts)
    understood += _residuals(first.model, question)
    if inquiry.passed_over:
        understood += f", taking no account of {listing([repr(words) for words in inquiry.passed_over[:_MOST_QUOTED]])}"
    return assemble(shown_results(parts), narration, llm, first.step.query, understood, notes)


def shown_results(parts: Sequence[Part]) -> list[Facts]:
    return [facts for part in parts for facts in part.results[: _LEADING_MODELS if len(parts) > 1 else None]]


def _with_assumptions(part: Part, narration: Narration) -> Narration:
    """Where the weld models are compared, each one's line has its own already."""
    if isinstance(part.model, welds.WeldFamily):
        return narration
    facts = part.results[0]
    return replace(narration, sentences=assumptions.in_lead(facts, narration.sentences, assumptions.decisive(facts)))


def _residuals(model: Model, question: str) -> str:
    """An element that is not modelled has no place in a query. A question with more than a residual is declined."""
    if not model.card.residuals:
        return ""
    wording = Wording(model, question[:MAX_CHARACTERS])
    named = dict.fromkeys(wording.tokens[index].name for index in wording.where("element"))
    elements = [name for name in named if name in model.card.residuals]
    return f", leaving out the {listing(elements)} as residual and not modelled" if elements else ""


def _understood(part: Part, *, is_first: bool) -> str:
    """The first step's assumptions have a line of their own."""
    text, assumed = describe(part.model, part.step.query), part.results[0].assumed
    if isinstance(part.model, welds.WeldFamily):
        return f"{text}, model by model{standings.order(part.results, part.step.query)}"
    if is_first or not assumed:
        return text
    return f"{text}, holding {Phrasing(part.model, part.step.query.units).place(assumed, most=4)}"


def _joined(parts: Sequence[Part]) -> Narration:
    """Each step is a numbered paragraph."""
    is_mixed = len({part.model.name for part in parts}) > 1
    sentences: list[Sentence] = []
    for number, part in enumerate(parts, 1):
        name = f"{part.model.name}: " if is_mixed and not isinstance(part.model, welds.WeldFamily) else ""
        left_out = {facts.model.name for facts in part.results[_LEADING_MODELS:]}
        own = _with_assumptions(part, part.narration).sentences
        for index, sentence in enumerate(s for s in own if s.topic not in left_out):
            opening = replace(sentence, text=f"({number}) {name}{sentence.text}", starts_line=True)
            topic = sentence.topic or part.narration.sentences[0].topic
            sentences.append(replace(sentence if index else opening, topic=f"{number} {topic}"))
    return Narration(tuple(sentences), sum(part.narration.withheld for part in parts))

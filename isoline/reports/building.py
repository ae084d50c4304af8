"""The two documents: a report on a model, and a conversation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from isoline.agent.chat import Chat
from isoline.agent.llm import LLM
from isoline.agent.loop import Audience
from isoline.agent.welds import FAMILY, WeldFamily
from isoline.data.variables import Point, listing
from isoline.errors import BadValueError
from isoline.estimators.model import Model
from isoline.explainers.phrasing import Phrasing
from isoline.reports import doubts, exchanges, sections
from isoline.reports.appendix import appendix
from isoline.reports.document import Document, capitalised
from isoline.reports.draft import Draft
from isoline.reports.findings import findings, warn_if_synthetic
from isoline.reports.history import History
from isoline.reports.specs import window_query
from isoline.reports.study import Study

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

MAX_QUESTIONS = 50
# Last words that name a property by themselves.
_NOUNS = ("strength", "hardness", "toughness", "elongation", "conductivity", "resistivity", "roughness", "porosity")


def build(
    model: Model | str,
    specs: Sequence[str] | None = None,
    questions: Sequence[str] | None = None,
    llm: "LLM | str | BaseChatModel | None" = None,
    audience: Audience = "engineer",
    outputs: Sequence[str] | None = None,
    at: Point | None = None,
) -> Document:
    """A report on a model. `specs` are limits such as "yield >= 480", and by default the recipe's.

    `at` fixes inputs in the search for the window that meets them. `outputs` chooses among the model's own.
    """
    specs, questions, outputs = (
        [given] if isinstance(given, str) else given or () for given in (specs, questions, outputs)
    )
    if len(questions) > MAX_QUESTIONS:
        raise BadValueError(f"A report takes {MAX_QUESTIONS} questions; got {len(questions)}. Split them up.")
    chat = Chat(model, llm, audience=audience)
    if isinstance(model := chat.subject, WeldFamily):
        raise BadValueError(f"{FAMILY} is eight models, and a report is on one. Name one, such as weld-ni-measured.")
    window = window_query(model, specs, at or {})
    study, draft = Study(model, outputs, window, chat.llm, audience), Draft(model.card.synthetic, _short_names(model))
    history = History(study)
    findings(draft, study, history)
    sections.ranking(draft, study)
    sections.data(draft, study)
    history.section(draft)
    for section in (sections.effects, sections.phases, sections.maps, sections.window):
        section(draft, study)
    if questions:
        draft.heading("Further questions")
    shortcomings = []
    for question in questions:
        # Each stands alone, so that one's values, or a reply that it waits for, cannot colour the next.
        alone = Chat(model, None if study.fault else chat.llm, audience=audience)
        answer = alone.ask(question)
        study.withheld += answer.withheld
        shortcomings += [f"Not answered: {alone.turns[0].question}"] * (answer.status != "answered")
        exchanges.own_question(draft, alone.turns[0], answer.facts, study.typical)
    doubts.limits(draft, study)
    doubts.tests(draft, study)
    sections.method(draft, study)
    settings = [
        ("Specification", study.words.limits(window.limits) if window else ""),
        ("Fixed in its window", Phrasing(model.spoken, {}).place(at, len(at)) if at else ""),
        ("Audience", audience),
        ("Narrator", _narrator(draft, study)),
        ("Check", _tally(draft, study.withheld)),
    ]
    appendix(draft, model, settings)
    title = capitalised(listing([study.words.label(name) for name in study.outputs] + ["phases"] * bool(study.phases)))
    shortcomings += [f"The LLM failed: {study.fault}."] * bool(study.fault)
    return Document(title, f"Report on the model {model.name}", tuple(draft.blocks), tuple(shortcomings))


def of_conversation(chat: Chat) -> Document:
    """Every turn, in the words that the user was given at the time."""
    if not chat.turns:
        raise BadValueError("Nothing has been asked yet. Ask a question first.")
    model, draft = chat.subject, Draft(chat.subject.card.synthetic)
    warn_if_synthetic(draft, model.card)
    draft.heading("Questions and answers")
    for turn in chat.turns:
        exchanges.past_turn(draft, chat, turn)
    narrator = "named under each answer. The words are those given at the time, and the plots are drawn again"
    appendix(draft, model, [("Audience", chat.audience), ("Narrator", narrator)])
    days = " to ".join(dict.fromkeys(f"{turn.asked:%Y-%m-%d}" for turn in (chat.turns[0], chat.turns[-1])))
    return Document(f"Questions about {model.name}", f"A conversation of {days} (UTC)", tuple(draft.blocks))


def _short_names(model: Model) -> dict[str, str]:
    """ "Concrete compressive strength" is "strength" where nothing else is. "Yield strength" is short enough."""
    labels = [variable.label.lower() for variable in (*model.outputs, *model.inputs)]
    long = [label for label in labels[: len(model.outputs)] if len(label) > len("tensile strength")]
    nouns = {label: label.split()[-1] for label in long}
    return {name: noun for name, noun in nouns.items() if noun in _NOUNS and " ".join(labels).count(noun) == 1}


def _narrator(draft: Draft, study: Study) -> str:
    if not study.llm:
        return "built in; no LLM was used"
    written = sum(sentence.by_llm for sentence in draft.sentences)
    fault = f"; the LLM failed: {study.fault}" if study.fault else ""
    return f"{study.llm.name} for {written} of the sentences, and the built-in one for the rest{fault}"


def _tally(draft: Draft, withheld: int) -> str:
    checked = {sentence.text for sentence in draft.sentences if sentence.evidence}
    return f"{len(checked)} sentences agree with the model; {withheld} withheld"

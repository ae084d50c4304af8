"""Conversations. Whoever holds a conversation's id may read it, carry it on and delete it."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from isoline import reports
from isoline.agent.context import Turn
from isoline.agent.conversations import SavedChat, Store
from isoline.agent.llm import LLM
from isoline.errors import BadValueError, NotFoundError
from isoline.estimators.catalogue import BUILT_IN
from isoline.service import lanes, limits, schemas
from isoline.service.downloads import A_FILE, report_file
from isoline.service.settings import Operator
from isoline.service.subjects import subject_named
from isoline.service.surfaces import point_query

router = APIRouter(prefix="/conversations", tags=["conversations"])
_PICTURES = {"png": "image/png", "svg": "image/svg+xml"}
_NO_PLOT = {204: {"description": "The turn has nothing to draw."}}


@router.post("", status_code=201)
@lanes.LOOKS
def start_conversation(asked: schemas.ConversationRequest) -> schemas.ConversationInfo:
    chat = SavedChat(subject_named(asked.model), audience=asked.audience, extrapolate=asked.extrapolate)
    return read_conversation(chat.save())


@router.get("")
def list_conversations(
    operator: Operator, ids: Annotated[list[str] | None, Query(alias="id", max_length=100)] = None
) -> list[schemas.ConversationEntry]:
    """Those of the given ids that exist, the latest first. With no id, all of them, if the operator shares them."""
    store, found = Store(), []
    if not ids:
        if not operator.share_conversations:
            raise HTTPException(403, "Conversations are private to those who hold their ids. Give each as ?id=ID.")
        found = store.conversations()
    for identity in set(ids or ()):
        with suppress(NotFoundError):
            found.append(store.conversation(identity))
    found.sort(key=lambda one: one.updated, reverse=True)
    return [schemas.ConversationEntry(**asdict(one)) for one in found]


@router.get("/{conversation}")
def read_conversation(conversation: str) -> schemas.ConversationInfo:
    store = Store()
    history = [_shown(conversation, number, turn) for number, turn in enumerate(store.turns(conversation), 1)]
    return schemas.ConversationInfo(**asdict(store.conversation(conversation)), history=history)


@router.delete("/{conversation}", status_code=204)
def delete_conversation(conversation: str) -> None:
    Store().delete(conversation)


@router.post("/{conversation}/ask")
@lanes.TURNS
def ask(conversation: str, asked: schemas.Question, operator: Operator) -> schemas.TurnInfo:
    """A question that is declined, or that needs a reply, is a turn too: see its `status`."""
    chat = _with_room(_resumed(conversation, operator.new_llm()))
    chat.ask(asked.question)
    return _shown(conversation, len(chat.turns), chat.turns[-1])


@router.post("/{conversation}/explain")
@lanes.TURNS
def explain(conversation: str, asked: schemas.MapRequest, operator: Operator) -> schemas.TurnInfo:
    """Explains the point `at` on the map over `x` and `y`, as a turn that later questions can follow up."""
    chat = _with_room(_resumed(conversation, operator.new_llm()))
    chat.run(point_query(chat.subject, asked))
    return _shown(conversation, len(chat.turns), chat.turns[-1])


@router.get("/{conversation}/turns/{number}/plot", response_class=Response, responses=A_FILE | _NO_PLOT)
@lanes.PLOTS
def plot(conversation: str, number: int, form: Literal["png", "svg"] = "png") -> Response:
    chat = _resumed(conversation)
    if not 1 <= number <= len(chat.turns):
        raise NotFoundError("There is no such turn. Use the path in a turn's `plot`.")
    picture = chat.plot(chat.turns[number - 1], form)
    return Response(picture, media_type=_PICTURES[form]) if picture else Response(status_code=204)


@router.get("/{conversation}/report", response_class=Response, responses=A_FILE)
@lanes.REPORTS
def report_on_conversation(conversation: str, form: schemas.ReportForm = "html") -> Response:
    chat = _resumed(conversation)
    return report_file(reports.of_conversation(chat), f"{chat.subject.name}-conversation", form)


def _resumed(conversation: str, llm: LLM | None = None) -> SavedChat:
    if (name := Store().conversation(conversation).model) in BUILT_IN:
        # Built here, it is built once.
        subject_named(name)
    return SavedChat.resume(conversation, llm)


def _with_room(chat: SavedChat) -> SavedChat:
    if len(chat.turns) >= limits.TURNS:
        raise BadValueError(f"This conversation has reached the limit of {limits.TURNS} turns. Start another.")
    return chat


def _shown(conversation: str, number: int, turn: Turn) -> schemas.TurnInfo:
    blocks = [
        {**block, "sentences": [{**one, "verdict": _verdict(block["kind"], one)} for one in block["sentences"]]}
        for block in turn.answer["blocks"]
    ]
    has_plot = any(step.query.kind != "about" for step in turn.steps)
    plot_path = f"/api/conversations/{conversation}/turns/{number}/plot" if has_plot else None
    answer: dict[str, Any] = turn.answer | {"blocks": blocks}
    return schemas.TurnInfo(**answer, number=number, question=turn.question, asked=turn.asked, plot=plot_path)


def _verdict(kind: str, sentence: dict[str, Any]) -> str | None:
    """A sentence with a claim that does not hold is never part of an answer."""
    return "supported" if sentence["claims"] else "background" if kind == "background" else None

"""Reading one turn of a conversation: tokens, then slots, then a kind, then a Query."""

from dataclasses import replace
from functools import partial

from isoline.agent.questions import cooling, scope
from isoline.agent.questions.compose import compose
from isoline.agent.questions.conditions import asks_for_conditions
from isoline.agent.questions.filling import fill_slots
from isoline.agent.questions.foreign import likely_lack
from isoline.agent.questions.kinds import choose_kind, cue_scores
from isoline.agent.questions.levers import read_levers
from isoline.agent.questions.reading import Declined, Memory, Pending, Reading, Unclear, unanswered
from isoline.agent.questions.turn import Turn, without
from isoline.agent.questions.unread import passed_over, require_conditions_read, require_names_confirmed
from isoline.agent.questions.vocabulary import STRENGTHS
from isoline.agent.questions.wording import Wording
from isoline.data.glossary import plain_words
from isoline.estimators.catalogue import load
from isoline.estimators.model import Model
from isoline.explainers.query import Query

MAX_CHARACTERS = 1000
_MOST_NUMBERS = 60
_LONGEST_REPLY = 14
# A longer turn that is a question about the records by itself is no reply.
_LONGEST_FRAGMENT = 3
# Cues that make a follow-up although it names nothing: "and the other one?", "per unit?".
_BARE_FOLLOW_UPS = ("links.first", "links.other", "basis.unit", "basis.percent", "basis.range")


def read_question(model: Model, text: str, previous: Reading | None = None) -> Reading:
    """`previous` is the reading of the turn before, whatever its status."""
    memory = _recalled(previous)
    if len(text) > MAX_CHARACTERS:
        message = f"That is too long to read as one question. Keep it under {MAX_CHARACTERS:,} characters."
        return Reading("declined", message=message, memory=memory)
    alone = _read(model, text, memory, is_adrift=bool(previous and previous.of_records and not previous.query))
    if previous is None or previous.pending is None or not _is_reply(reply := Wording(model, text), previous.pending):
        return alone
    is_whole = len(text.split()) > _LONGEST_FRAGMENT or reply.says("replies.opens_question")
    if alone.of_records and is_whole and _read(model, text, Memory()).query:
        return alone
    completed = _read(model, _spliced(previous.pending, reply)[-2 * MAX_CHARACTERS :], memory)
    is_stuck = completed.status == "declined" or completed.message == previous.message
    return alone if is_stuck and alone.status != "clarify" else completed


def named_elements(text: str) -> list[str]:
    """The symbols of the elements in a question, in order. Carbon is told from degrees Celsius."""
    tokens = Wording(load("weld-c"), text[:MAX_CHARACTERS]).tokens
    symbols = [
        token.variable.name if token.kind == "input" else token.name
        for token in tokens
        if token.kind == "input" or token.has("element")
    ]
    return list(dict.fromkeys(symbols))


def _recalled(previous: Reading | None) -> Memory:
    if previous is None:
        return Memory()
    if previous.found:
        return replace(previous.memory, point={**previous.memory.point, **previous.found})
    return previous.memory


def _is_reply(reply: Wording, pending: Pending) -> bool:
    """Whether a turn answers the question put to the user, and does not ask a new one."""
    if pending.agreed is not None:
        return reply.says("replies.yes") and not reply.where("number", "output")
    is_whole = pending.after and all(map(reply.where, ("output", "input", "number")))
    return not (is_whole or reply.says("replies.new_question")) and len(reply.where("word")) <= _LONGEST_REPLY


def _spliced(pending: Pending, reply: Wording) -> str:
    """A name goes where one was lacking. A reply that brings both names and numbers goes at the end."""
    if pending.agreed is not None:
        return f"{pending.before} {pending.agreed} {pending.after}"
    text, names = reply.text.strip().rstrip(".!?"), reply.where("name")
    if names and pending.after and reply.where("number"):
        return f"{pending.before}{pending.after}, {text}"
    if len(names) == 1 and pending.after:
        text = reply.quote(names[0])
    elif not names:
        picked = [name for place, name in enumerate(pending.choices, 1) if reply.says(f"replies.choice_{place}")]
        text = " and ".join(_singled_out(pending.choices, text) or picked) or text
    return f"{pending.before} {text} {pending.after}"


def _singled_out(choices: tuple[str, ...], reply: str) -> list[str]:
    """The one choice that has a word of the reply which the others lack: "April" of "3 April 2026"."""
    said = {word for word in plain_words(reply).split() if word.isalpha()}
    words = [said.intersection(plain_words(choice).split()) for choice in choices]
    picked = [choice for choice, own in zip(choices, words, strict=True) if own - set.intersection(*words)]
    return picked if len(picked) == 1 and len(choices) == 2 else []


def _read(model: Model, text: str, memory: Memory, *, is_adrift: bool = False) -> Reading:
    if not model.card.from_table:
        return _read_for_model(model, text, memory)
    # Only a table has records, so the built-in models start without this.
    from isoline.agent.questions.records.boundary import read_turn

    return read_turn(model, text, memory, partial(_read_for_model, model), is_adrift=is_adrift)


def _read_for_model(model: Model, text: str, memory: Memory) -> Reading:
    wording = Wording(model, text)
    text = wording.text
    try:
        turn = _understood(wording, memory)
        kind = choose_kind(turn)
        _require_subject(turn, has_kind=kind is not None)
        require_conditions_read(wording, turn.slots.restated)
        query = compose(turn, kind or "predict")
    except Declined as reason:
        return unanswered(reason, text, memory)
    except Unclear as doubt:
        lack = None if doubt.span else likely_lack(wording)
        return replace(unanswered(lack or doubt, text, memory), has_levers=wording.has_levers)
    unread = passed_over(wording, turn.slots.restated, query.kind) if query.kind != "about" else ()
    is_cued = bool(turn.slots.levers) or max(cue_scores(turn).values()) >= STRENGTHS["clear"]
    return Reading("answered", query, memory=_remembered(turn, query), passed_over=unread, is_cued=is_cued)


def _understood(wording: Wording, memory: Memory) -> Turn:
    if len(wording.where("number")) > _MOST_NUMBERS:
        raise Declined(f"That is too many numbers for one question. Keep it to {_MOST_NUMBERS}.")
    levers = read_levers(wording, memory)
    scope.refuse_other_tasks(wording)
    scope.require_numbers(wording)
    cooling.require_known_steel(wording.model, wording.text)
    slots = fill_slots(wording, memory, levers)
    require_names_confirmed(wording)
    cooling.require_rate(wording.model, wording.text, slots.valued)
    return Turn(wording, slots, _without_superseded(wording.model, memory, slots.valued))


def _without_superseded(model: Model, memory: Memory, stated: set[str]) -> Memory:
    """A new grade replaces the composition under discussion, and a rate and a t8/5 replace each other."""
    gone = {name for shorthand, names in model.shorthands.items() if shorthand.name in stated for name in names}
    gone |= {shorthand.name for shorthand, names in model.shorthands.items() if stated.issuperset(names)}
    if not gone or not memory.query:
        return memory
    query = replace(memory.query, at=without(memory.query.at, gone))
    return replace(memory, query=query, point=without(memory.point, gone), earlier=without(memory.earlier, gone))


def _require_subject(turn: Turn, *, has_kind: bool) -> None:
    """A turn must name something of the model's, or else hold a cue and no word that is strange to the model."""
    wording, slots = turn.wording, turn.slots
    is_named = any((slots.outputs, slots.free, slots.valued, slots.stepped, slots.units, slots.excluded, slots.chance))
    cue = max(cue_scores(turn).values())
    is_clear = cue >= STRENGTHS["clear"]
    in_context = wording.where("model", "everything", "factor") or (turn.memory.query and wording.says("links.there"))
    is_shop_talk = (is_clear and in_context) or (cue >= STRENGTHS["decisive"] and wording.where("recipe", "record"))
    is_next_input = turn.last.kind == "effect" and any(token.has("weak", "adjective") for token in slots.faint)
    is_named = is_named or is_next_input or bool(slots.levers) or turn.wants_specs
    is_shop_talk = is_shop_talk or (wording.says("topics.overview.decisive") and wording.where("it"))
    if not (is_named or is_shop_talk or asks_for_conditions(wording)) and wording.where("unknown", "foreign"):
        raise scope.off_topic(turn.model)
    is_name_only = slots.free and not (slots.outputs or slots.valued or slots.stepped or cue or turn.memory.query)
    if is_name_only and wording.where("unknown", "foreign"):
        raise scope.off_topic(turn.model)
    goes_on = turn.memory.query and any(map(wording.says, _BARE_FOLLOW_UPS))
    is_cued = is_clear or slots.wishes or wording.where("everything") or (slots.faint and cue) or goes_on
    if not has_kind or not (is_named or is_cued):
        raise Unclear(f"What would you like to know? {scope.abilities(turn.model)}")


def _remembered(turn: Turn, query: Query) -> Memory:
    memory, slots = turn.memory, turn.slots
    if query.kind == "about":
        return replace(memory, query=query if memory.query is None else replace(memory.query, units=query.units))
    point = {**query.at, **query.end}
    earlier = {**query.at, **query.start} if query.end else memory.point if memory.point != point else memory.earlier
    stated = [name for name in slots.pairs or slots.at if not turn.model.input(name).levels]
    if len(stated) == 1:
        focus = stated[0]
    elif len(query.inputs) == 1 and not stated:
        focus = query.inputs[0] if memory.query is None or query.inputs != memory.query.inputs else memory.focus
    else:
        focus = "" if stated else memory.focus
    return Memory(query, point, earlier, focus)

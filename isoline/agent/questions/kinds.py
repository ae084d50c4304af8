"""Choosing the kind of query: each kind scores by its cues, by the signs in the slots, and by the turn before."""

from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

from isoline.agent.questions.applying import levered_kind
from isoline.agent.questions.conditions import asks_for_conditions
from isoline.agent.questions.leanings import leaning, require_evidence
from isoline.agent.questions.turn import SEARCHES, Turn
from isoline.agent.questions.vocabulary import EVIDENCE, STRENGTHS
from isoline.explainers.query import Kind

# These may speak of "the optimum" without asking for one.
_ABOUT_A_RESULT: tuple[Kind, ...] = ("reliability", "why", "map", "window")
_AT_A_POINT = ("predict", "change", "why", "reliability")
# Asking where to test next is asking about reliability, whatever else its words suggest.
_NEXT_TEST = 1.2


def cue_scores(turn: Turn) -> dict[Kind, float]:
    cues: dict[Kind, float] = {kind: turn.cue(f"kinds.{kind}") for kind in get_args(Kind) if kind != "records"}
    if turn.topic == "next test":
        cues["reliability"] = max(cues["reliability"], _NEXT_TEST * turn.cue("topics.next test"))
    elif turn.topic:
        cues["about"] = turn.cue(f"topics.{turn.topic}")
    if asks_for_conditions(turn.wording):
        cues["about"] = STRENGTHS["decisive"]
    if max(cue for kind, cue in cues.items() if kind != "about" or not turn.slots.at) < STRENGTHS["clear"]:
        cues |= {kind: STRENGTHS["clear"]} if (kind := leaning(turn)) else {}
    return cues


def choose_kind(turn: Turn) -> Kind | None:
    """None if nothing speaks for any kind."""
    cues = cue_scores(turn)
    scores = defaultdict(float, cues)
    for sign in (*_value_signs(turn, cues), *_wish_signs(turn), *_aim_signs(turn), *_name_signs(turn, cues)):
        for kind, weight in EVIDENCE["signs"][sign].items():
            scores[kind] += weight
    if habit := _habit(turn, cues):
        scores[turn.last.kind] += EVIDENCE["habit"][habit]
    best = max(scores, key=scores.__getitem__)
    if not cues[best] and not turn.slots.levers:
        require_evidence(turn, best)
    return levered_kind(turn, best if scores[best] > 1 else None)


def _is_whole_point(turn: Turn) -> bool:
    """An input that a grade fixes can still be the one that is asked about."""
    return not turn.model.open_inputs(turn.slots.at) and not (turn.model.shorthands and turn.slots.free)


def _value_signs(turn: Turn, cues: dict[Kind, float]) -> Iterator[str]:
    slots, known = turn.slots, turn.memory.point
    is_elsewhere = any(slots.wishes) and turn.wording.says("flags.elsewhere")
    yield "values" if slots.at else "no_values"
    if _is_whole_point(turn) and not (slots.stepped or slots.repeated or is_elsewhere or turn.decisively("map")):
        yield "whole_point"
    if cues["why"] and (slots.at or slots.aimed):
        yield "result_to_explain"
    if cues["why"] and slots.outputs and not (turn.point() or slots.valued) and turn.wording.says("flags.asks_which"):
        yield from ["cause_in_general"] * (len(slots.free) != 1 and not turn.wording.says("links.there"))
    if turn.last.kind == "map" and turn.clearly("change") and not slots.pairs and not _is_whole_point(turn):
        yield "second_surface"
    if turn.compensates:
        yield "compensation"
    elif slots.pairs:
        yield "stretch" if _pairs_are_conditions(turn, cues) else "two_points"
    elif set(slots.moved) & set(known) and not slots.free and turn.last.kind in _AT_A_POINT:
        yield "move_from_point"
    elif (slots.at and not known) or (slots.free and not slots.at):
        yield "one_point_only"


def _pairs_are_conditions(turn: Turn, cues: dict[Kind, float]) -> bool:
    """Whether two values of an input bound a search or span a map, or say where to look at another input."""
    slots = turn.slots
    is_search = any(slots.wishes) or slots.aimed or turn.clearly("optimise") or turn.clearly("window")
    is_range = set(slots.pairs) <= set(slots.ranges) and (
        is_search or turn.decisively("rank") or turn.decisively("reliability")
    )
    is_map = turn.decisively("map") or (cues["map"] and len(slots.ranges) > 1)
    is_effect = len(slots.pairs) == 1 and slots.free and turn.clearly("effect") and not slots.free[0].variable.levels
    return bool(is_range or is_map or is_effect)


def _wish_signs(turn: Turn) -> Iterator[str]:
    wishes, aimed = turn.slots.wishes, turn.slots.aimed
    if turn.wording.says("flags.guaranteed") and not aimed:
        yield "guarantee"
        return
    if not any(wishes) and any(map(turn.decisively, _ABOUT_A_RESULT)):
        return
    if any(wishes) or (wishes and not aimed and (wishes[""] == "best" or turn.leans_back)):
        yield from ["goal", *["goal_and_aim"] * bool(aimed)]
    elif wishes:
        yield "bare_superlative"


def _aim_signs(turn: Turn) -> Iterator[str]:
    slots, says = turn.slots, turn.wording.says
    if not slots.aimed:
        is_trial = turn.last.kind == "window" and slots.at and says("flags.passes") and not says("flags.feasible")
        yield from ["test_of_point"] * bool(is_trial)
        yield from ["nothing_to_solve"] * (_is_whole_point(turn) and not says("flags.need"))
        yield from ["no_aim"] * (turn.last.target is None and not says("flags.need"))
        return
    yield from ["aim", *["chance_of_aim"] * bool(slots.chance)]
    is_open = bool(slots.free or slots.faint or slots.bounds or slots.ranges) or turn.clearly("inverse")
    has_point = slots.at or (turn.memory.point and turn.leans_back)
    is_yes_or_no = says("flags.passes") and (
        says("flags.specification") or not (turn.clearly("window") or says("flags.feasible"))
    )
    asks_to_pass = is_yes_or_no and has_point and not is_open
    is_single = len(slots.aimed) == 1 and len({token.variables for token in slots.free}) <= 1
    is_observed = not slots.limits or says("flags.asks_why")
    if turn.cue("kinds.why") and is_observed and has_point and not turn.clearly("inverse"):
        return
    if asks_to_pass or (_is_whole_point(turn) and not turn.clearly("inverse") and not slots.repeated):
        yield "test_of_point"
    elif slots.limits:
        is_one_sided = not any(abs(limit.low + limit.high) < float("inf") for limit in slots.limits.values())
        yield from ["limits", *["edge_of_limit"] * (is_single and is_one_sided and says("flags.edge"))]
    elif is_single:
        is_last_open = len(turn.model.inputs) - len(slots.at) == 1
        yield from ["one_target", *["solvable"] * bool(is_open or is_last_open or slots.repeated)]
    else:
        yield "several_targets"


def _name_signs(turn: Turn, cues: dict[Kind, float]) -> Iterator[str]:
    slots = turn.slots
    named = {v.name for token in slots.free for v in token.variables[: None if token.text.endswith("s") else 1]}
    named.update(slots.stepped)
    if (
        not named
        and not slots.aimed
        and not slots.wishes
        and cues["effect"]
        and not (turn.last.kind in SEARCHES and not turn.clearly("effect"))
    ):
        named = {*slots.repeated, *slots.bounds} - slots.pairs.keys()
    if not named and len(slots.at) == 1 and turn.clearly("effect") and not turn.memory.query:
        named = set(slots.at)
    if turn.wording.says("flags.superlative_cause") and not slots.aimed and len(named) != 1:
        yield "greatest_cause"
    if slots.stepped:
        yield "step"
    if len(named) == 1:
        yield "one_input"
        if cues["why"] and not turn.decisively("why") and slots.free and (cues["effect"] or not turn.leans_back):
            yield "why_of_input"
    elif named:
        yield from [
            "several_inputs",
            *["two_axes"] * bool(len(named) == 2 and cues["map"]),
            *["contenders"] * bool(cues["rank"]),
        ]
    else:
        yield from ["output_only"] * bool(
            slots.outputs and (turn.memory.point or slots.at or not turn.clearly("predict"))
        )
        # With no point to predict at, a passing mention is all that the question can be about.
        is_only_subject = slots.outputs and not turn.point() and any(t.has("weak", "adjective") for t in slots.faint)
        if slots.faint and (cues["effect"] or is_only_subject):
            yield from ["faint_input", *["only_subject"] * (not cues["effect"])]
        elif not (turn.leans_back and turn.memory.focus):
            yield "no_input"


def _habit(turn: Turn, cues: dict[Kind, float]) -> str | None:
    kind, slots = turn.last.kind, turn.slots
    is_cued_elsewhere = max(cues.values()) >= STRENGTHS["clear"] > cues[kind]
    if turn.memory.query is None or is_cued_elsewhere:
        return None
    gives_point = _is_whole_point(turn) or (len(slots.at) > 1 and slots.outputs and not turn.leans_back)
    if gives_point and not (turn.wording.says("links.continues") and kind in ("why", "reliability", "rank", "effect")):
        return None
    is_input_named = slots.free or (slots.faint and cues["effect"] and not slots.at)
    if is_input_named and kind in (*_AT_A_POINT, "rank") and not cues[kind]:
        return None
    if kind == "about" and (slots.valued or slots.aimed or not turn.leans_back):
        return None
    is_strong = (
        (kind == "effect" and not slots.free)
        or (kind == "map" and not cues["effect"])
        or (kind in ("inverse", "optimise") and slots.aimed)
    )
    return "strong" if is_strong else "usual"

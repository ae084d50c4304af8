"""Laying a turn's costs, rules, replacements and given inputs over the query that the rest of it makes."""

from dataclasses import replace

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.replacing import one_at_a_time
from isoline.agent.questions.turn import SEARCHES, Turn, without
from isoline.data.formula import Formula, Rule
from isoline.explainers.plant import Plant, named
from isoline.explainers.query import COST, Kind, Query
from isoline.explainers.swaps import with_swap

_AT_A_POINT = ("predict", "change")


def levered_kind(turn: Turn, kind: Kind | None) -> Kind | None:
    """The kind that the levers call for, given the one that the rest of the turn suggests."""
    levers, slots, last = turn.slots.levers, turn.slots, turn.last
    is_cued = bool(kind and turn.clearly(kind))
    if levers.swap and (slots.wishes or slots.pairs or slots.bounds):
        raise one_at_a_time(turn.wording)
    if levers.swap or levers.offset:
        return "change" if levers.swap else "inverse"
    if COST in levers.asked and kind == "window" and not turn.decisively("window") and not _tests_a_point(turn, kind):
        # What it costs to meet a limit is the least that it can cost.
        levers.aims[COST] = "min"
    if turn.aims or (last.aims and turn.leans_back and slots.chance):
        return "optimise"
    if _tests_a_point(turn, kind):
        return "predict"
    if turn.wants_specs and ((kind == "predict" and slots.bounds) or (kind == "about" and slots.free)):
        return "window"
    if not levers:
        return kind
    is_bare = not (slots.outputs or slots.valued or slots.free or slots.wishes or is_cued)
    if is_bare and last.kind in SEARCHES:
        return "predict" if levers.asked else last.kind
    if is_bare and turn.memory.query and not (levers.rules or levers.steady or levers.given):
        return "change" if last.kind == "change" else "predict"
    if (
        levers.rules
        and (slots.aimed or turn.wants_specs)
        and kind in (None, "predict", "inverse")
        and not _is_stated(turn)
    ):
        return kind if kind == "inverse" and slots.free else "window"
    if levers.rules and slots.wishes and kind != "change":
        return "optimise"
    if levers.asked and (kind == "change" or (slots.pairs and kind in (None, "predict", "why", "effect"))):
        return "change"
    is_open = slots.free or slots.aimed or slots.wishes or slots.bounds or is_cued
    if levers.asked and not (is_open and kind in (*SEARCHES, "inverse", "effect", "rank", "map")):
        return "predict"
    return kind or ("predict" if levers.costs or levers.rules else None)


def _tests_a_point(turn: Turn, kind: Kind | None) -> bool:
    """As in "is 0.9 Si in spec?" and "the chance of passing at 0.9 Si", but not "is any setting in spec?"."""
    wording = turn.wording
    is_search = (
        turn.slots.free or turn.slots.bounds or wording.says("flags.feasible") or wording.where("exists", "'any")
    )
    is_tested = kind == "reliability" or (kind == "window" and wording.says("flags.yes_or_no") and not is_search)
    return turn.wants_specs and is_tested and bool(turn.slots.at or (kind == "reliability" and turn.point()))


def _is_stated(turn: Turn) -> bool:
    """Whether the point under discussion settles every rule, so that they can only be checked."""
    plant, point = _plant(turn), turn.point()
    return all(name in point for rule in turn.slots.levers.rules for name in plant.sources(rule.of))


def _plant(turn: Turn) -> Plant:
    return Plant(turn.model, Query("about", costs={**turn.last.costs, **turn.slots.levers.costs}))


def swapped(turn: Turn, query: Query) -> Query | None:
    """A replacement: this turn's, or the last one from another case."""
    slots, last, swap = turn.slots, turn.last, turn.slots.levers.swap
    is_anew = last.swap and last.kind == "change" and not slots.levers.is_further
    if not (swap := swap or (last.swap if turn.repeats("change") and not (slots.pairs or slots.moved) else None)):
        return None
    stated = {**last.swap.stated, **slots.at} if last.swap and is_anew else turn.point()
    return with_swap(turn.model, query, replace(swap, stated=stated))


def carried(turn: Turn, query: Query) -> Query:
    """Costs and given inputs are facts about the plant, so they last until they are changed."""
    levers, last = turn.slots.levers, turn.last
    freed = {*(token.variable.name for token in turn.slots.free), *turn.slots.bounds}
    given = [name for name in last.given if name not in freed or query.kind not in SEARCHES]
    is_new_unit = levers.cost_unit and levers.cost_unit != turn.model.card.practice.cost_unit
    return replace(
        query,
        given=tuple(dict.fromkeys([*given, *levers.given])),
        costs={**last.costs, **levers.costs},
        units={**without(query.units, [COST]), **({COST: levers.cost_unit} if is_new_unit else {})},
    )


def require_place(turn: Turn, kind: Kind) -> None:
    """A search keeps a rule, and a setting can be checked against it. No other kind may pass over one."""
    levers = turn.slots.levers
    can_keep = kind in SEARCHES or (kind == "reliability" and (turn.topic or turn.last.topic) == "next test")
    for rule, doubt in levers.rules.items():
        is_one_sided, is_cost = None in (rule.low, rule.high), rule.of == named(COST)
        can_check = kind in ("change", "inverse", "map") or (kind == "predict" and (is_cost or _is_stated(turn)))
        if not (can_keep or (can_check and (is_one_sided or (kind == "predict" and not is_cost)))):
            raise doubt
    for doubt in levers.asked.values() if kind not in (*_AT_A_POINT, *SEARCHES, "inverse") else ():
        raise doubt


def with_levers(turn: Turn, query: Query) -> Query:
    levers, last, kind = turn.slots.levers, turn.last, query.kind
    rules = [*levers.rules, *(_steady(turn, query, formula) for formula in levers.steady)]
    goes_on = turn.repeats(kind) or (kind in SEARCHES and last.kind in SEARCHES and turn.leans_back)
    kept = [rule for rule in last.rules if goes_on and rule.of not in (*levers.dropped, *(new.of for new in rules))]
    asked = tuple(levers.asked) or (last.computed if goes_on and not (turn.slots.outputs or turn.wants_specs) else ())
    if levers.steady and any(variable.name in turn.aims for variable in turn.model.inputs):
        # A value of what is to be replaced says where it starts from.
        pair = levers.steady[-1].names
        query = replace(query, inputs=pair, at=without(query.at, pair))
    is_price_list = levers.costs and kind == "predict" and not query.at
    return replace(query, rules=(*kept, *rules), computed=(COST,) if is_price_list else asked)


def _steady(turn: Turn, query: Query, formula: Formula) -> Rule:
    """As it is at the start of a change, or else at the point under discussion. A cost may also fall."""
    point = {**query.at, **query.start} if query.kind == "change" else turn.point()
    value = tidy(float(_plant(turn).value(formula, turn.model.row(point)[None])[0]))
    return Rule(formula, None if formula == named(COST) else value, value)

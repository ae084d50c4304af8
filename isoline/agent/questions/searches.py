"""The queries that look for settings: an optimum, a window, or the value that gives a target."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.filling import is_story
from isoline.agent.questions.given import group_named
from isoline.agent.questions.goals import as_goal
from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.turn import SEARCHES, Turn, sides, without
from isoline.agent.questions.values import which_of
from isoline.data.numbers import trimmed
from isoline.explainers.plant import Plant, named, recipe_specs
from isoline.explainers.query import Limit, Query

_CHEAPEST = re.compile(r"(?i)\b(?:cheapest|(?:lowest|least|minimum)[- ]cost)\s+$")


def optimise(turn: Turn, query: Query) -> Query:
    goes_on = turn.last.kind in SEARCHES and (turn.repeats("optimise") or turn.leans_back)
    is_same = turn.repeats("optimise") and not any(turn.slots.wishes) and not (_unlimited(turn) and turn.last.goals)
    aims = turn.aims or {n: way for n, way in turn.last.aims.items() if is_same and _is_still_sought(turn, n)}
    has_goals = not aims or any(turn.slots.wishes) or turn.slots.levers.is_trade or (not turn.aims and turn.last.goals)
    wishes = {
        name: _as_described(turn, name, wish) for name, wish in (_wishes(turn, query) if has_goals else {}).items()
    }
    kept = _as_now(turn) if turn.model.card.from_table and (aims or any(turn.slots.wishes)) else {}
    goals = {name: as_goal(turn.model.output(name), wish) for name, wish in wishes.items() if name not in kept}
    limits = turn.output_limits(inherit=goes_on) | kept
    if aims and not (limits or goals):
        specs = recipe_specs(turn.model)
        limits = {name: spec for name, spec in specs.items() if name in turn.slots.outputs} or specs
        if not limits:
            raise ask_for_limits(turn, query.outputs)
    for token in (turn.wording.tokens[index] for index in turn.wording.anchors("flags.sparing")):
        if goals and not aims and token.variable.name not in turn.slots.valued:
            raise Unclear(f"What is the most {token.variable.label} that you can use?", lead=f", {token.text} at most")
    if limits and turn.slots.chance and not aims:
        raise Declined("An optimum meets its limits on average. For a stated chance, ask where the limits are met.")
    outputs = tuple(dict.fromkeys([*goals, *limits, *turn.slots.outputs]))
    query = _search(turn, replace(query, outputs=outputs, goals=goals, aims=aims), limits)
    choices = without(turn.last.choices if goes_on else {}, query.at) | turn.slots.choices
    # A category that is ruled out must not be held as the typical one.
    is_chosen = query.inputs or not set(choices) <= set(Plant(turn.model, replace(query, at={})).choosable)
    free = (*(query.inputs or Plant(turn.model, query).choosable), *choices) if is_chosen else ()
    return replace(query, inputs=tuple(dict.fromkeys(free)), at=without(query.at, choices), choices=choices)


def _as_now(turn: Turn) -> dict[str, Limit]:
    """The limits of "cheapest for the same strength": the predictions at the point under discussion."""
    model, tokens = turn.model, [turn.wording.tokens[index] for index in turn.wording.anchors("names.steady")]
    names = [
        token.variable.name for token in tokens if token.variable.name not in (*turn.slots.wishes, *turn.slots.aimed)
    ]
    means = {name: float(model.mean(name, model.row(turn.point())[None])[0]) for name in names}
    return {name: turn.as_limit(name, float(trimmed(mean, 3))) for name, mean in means.items()}


def _is_still_sought(turn: Turn, aim: str) -> bool:
    return named(aim) not in turn.slots.levers.dropped or any(rule.of == named(aim) for rule in turn.last.rules)


def _as_described(turn: Turn, name: str, wish: str) -> str:
    """In "a balance of high stress and low roughness", the user has said which way is better."""
    for way in ("max", "min") if wish == "best" else ():
        for token in (turn.wording.tokens[index] for index in turn.wording.anchors(f"names.{way}")):
            if token.variable.name == name and token.sign > 0:
                return way
    return wish


def _wishes(turn: Turn, query: Query) -> Mapping[str, str]:
    wording, last, wishes = turn.wording, turn.last, dict(turn.slots.wishes)
    unnamed = wishes.pop("", None)
    unlimited = _unlimited(turn)
    is_trade = turn.slots.levers.is_trade or turn.decisively("optimise") or wording.says("flags.balanced")
    if wishes:
        guarded = [wording.tokens[index].variable.name for index in wording.anchors("names.guarded")]
        return wishes | {name: "best" for name in unlimited if name not in wishes and (is_trade or name in guarded)}
    if turn.repeats("optimise") and last.goals and not unlimited and not unnamed:
        return last.goals
    names = unlimited or list(last.goals) or list(query.outputs)
    # Outputs taken over from a question about "strength" count once, as they would in this one.
    is_one_quality = len(names) < len(turn.model.outputs) and len({turn.model.output(n).unit for n in names}) == 1
    names = names[:1] if is_one_quality and not (unlimited or last.goals or is_trade) else names
    if len(names) > 1 and not (unlimited or last.goals or is_trade):
        raise Unclear(f"Best for which: {labels(turn.model.outputs, 'or')}?", lead=", best")
    if not unnamed and last.goals and turn.repeats("optimise"):
        # "And for toughness?" keeps to the best or the worst, whichever the last goal was.
        name, goal = next(iter(last.goals.items()))
        before = turn.model.output(name)
        is_judged = all(better_way(variable) for variable in (before, *map(turn.model.output, names)))
        unnamed = ("best" if as_goal(before, "best") == goal else "worst") if is_judged else goal
    return dict.fromkeys(names, unnamed or "best")


def _unlimited(turn: Turn) -> list[str]:
    """The outputs named without a limit. "Strength" counts once, although two outputs measure it."""
    names = [name for name in turn.slots.outputs if name not in turn.slots.aimed]
    tokens = [token for token in turn.wording.tokens if token.kind == "output" and token.variable.name in names]
    seconds = {variable.name for token in tokens for variable in token.variables[1:]}
    return [name for name in names if name not in seconds]


def window(turn: Turn, query: Query) -> Query:
    last, is_repeat = turn.last, turn.repeats("window")
    limits = turn.output_limits(inherit=is_repeat or turn.leans_back or not turn.slots.aimed)
    if not limits and last.target is not None:
        limits = {last.outputs[0]: turn.as_limit(last.outputs[0], last.target)}
    if not limits:
        specs = recipe_specs(turn.model)
        limits = {name: spec for name, spec in specs.items() if name in turn.slots.outputs or not turn.slots.outputs}
    wanting = tuple(name for name in _unlimited(turn) if name not in limits)
    if not limits or (wanting and is_repeat and not turn.slots.aimed):
        raise ask_for_limits(turn, wanting or query.outputs)
    for name, levels in without(last.choices if turn.leans_back else {}, turn.slots.at).items():
        raise which_of(turn.model.input(name), levels)
    return _search(turn, replace(query, outputs=tuple(dict.fromkeys([*limits, *turn.slots.outputs]))), limits)


def ask_for_limits(turn: Turn, outputs: tuple[str, ...]) -> Unclear:
    names = labels(map(turn.model.output, outputs), "or")
    return Unclear(f"What limit must {names} meet?", lead=f", {outputs[0]}" if len(outputs) == 1 else "")


def _search(turn: Turn, query: Query, limits: Mapping[str, Limit]) -> Query:
    """Adds the free inputs, the held values and the limits."""
    slots, last, inputs = turn.slots, turn.last, [variable.name for variable in turn.model.inputs]
    given = slots.levers.given
    _require_plainly_free(turn)
    bounds, free = (
        turn.input_limits(query.kind),
        turn.free() or tuple(slots.repeated if len(slots.at) == len(inputs) else ()),
    )
    if not free and (turn.repeats(query.kind) or (last.kind == "effect" and turn.leans_back)):
        free = tuple(name for name in last.inputs if name not in {*slots.at, *slots.held, *given})
    # What is given stays as it was last stated, and not where the last search put it.
    at = without({name: last.at[name] for name in given if name in last.at} | turn.held(query.kind, free), free)
    left_alone = {*slots.held, *slots.excluded, *given}.intersection(inputs) - at.keys()
    if free and turn.wording.says("levers.beside_group") and group_named(turn.wording, "free"):
        free = ()
    if free and turn.wording.says("flags.also_free"):
        others = (turn.repeats(query.kind) and last.inputs) or Plant(turn.model, replace(query, at=at)).choosable
        free = tuple(name for name in inputs if name in (*free, *others, *bounds))
    elif free:
        free = tuple(dict.fromkeys([*free, *bounds]))
    elif left_alone := left_alone | _outside_group(turn, bounds):
        choosable = Plant(turn.model, replace(query, at=at, limits=tuple(bounds.values()))).choosable
        free = tuple(name for name in choosable if name not in left_alone)
    if len(at) == len(inputs):
        at = dict(slots.at)
    if len(at) == len(inputs) and turn.wording.says("flags.elsewhere"):
        # The values say where the user stands now.
        at = {}
    if len(at) == len(inputs):
        raise Unclear(f"Which input may change: {labels(turn.model.inputs, 'or')}?", lead=", varying")
    return replace(query, inputs=free, at=at, limits=(*limits.values(), *bounds.values()))


def _outside_group(turn: Turn, bounds: Mapping[str, Limit]) -> set[str]:
    """The "cheapest chemistry" leaves the process alone."""
    group = group_named(turn.wording, "free")
    beside = turn.wording.anchors("levers.beside_group") if group else []
    group += [variable.name for index in beside for variable in turn.wording.tokens[index].variables]
    return {variable.name for variable in turn.model.inputs if group and variable.name not in (*group, *bounds)}


def _require_plainly_free(turn: Turn) -> None:
    """A remark such as "Fe is a headache." may mean that Fe must not change, and not that nothing else may."""
    wording, free = turn.wording, {token.start for token in turn.slots.free}
    is_cued = not turn.model.card.from_table or wording.says("names.varied") or wording.says("flags.also_free")
    is_cued = is_cued or wording.says("levers.beside_group")
    # The word has been read, and has left its place.
    is_cued = is_cued or any(_CHEAPEST.search(wording.text[: wording.tokens[i].start]) for i in wording.where("input"))
    is_cued = is_cued or not set(turn.aims).isdisjoint(token.variable.name for token in turn.slots.free)
    if wording.says("flags.few_changes") and not free and len(turn.model.inputs) > 2:
        raise Unclear(f"Which inputs may change: {labels(turn.model.inputs, 'or')}?", lead=", varying")

    def is_doubtful(index: int) -> bool:
        clause = [place for step in (-1, 1) for place in wording.outwards(index, step, "pause", "contrast")]
        is_denied = any(wording.has(i, "not") for i in clause) and not any(
            wording.has(i, "output", "number") for i in clause
        )
        return is_denied or not is_cued or (is_story(wording, index) and not wording.says("flags.frees"))

    remarked = [index for index in wording.where("input") if wording.tokens[index].start in free and is_doubtful(index)]
    if remarked and len(turn.model.inputs) > 2:
        wording.has_levers = True
        names = labels(dict.fromkeys(wording.tokens[index].variable for index in remarked))
        first = min([remarked[0], *wording.outwards(remarked[0], -1, "pause", "output", reach=40)])
        last = max([remarked[-1], *wording.outwards(remarked[-1], 1, "pause", "output", reach=40)])
        raise Unclear(
            f"Shall I take {names} as given, or as free to change?", wording.span(first, last), f"{names} are"
        )


def inverse(turn: Turn, query: Query) -> Query:
    if turn.compensates or turn.slots.levers.offset:
        return _compensation(turn, query)
    output, target = _target(turn, query)
    name = _solved_for(turn, query)
    is_same = turn.last.inputs == (name,) and turn.repeats("inverse")
    at = without(turn.held("inverse", [name]) if is_same else turn.point(), [name])
    limits = tuple(limit for limit in turn.input_limits("inverse").values() if limit.name == name)
    return replace(query, outputs=(output,), inputs=(name,), at=at, target=target, limits=limits)


def _compensation(turn: Turn, query: Query) -> Query:
    """The target is what the model gives before the move."""
    model, offset, pairs = turn.model, turn.slots.levers.offset, dict(turn.slots.pairs)
    name, outputs = offset.into if offset else _solved_for(turn, query), _unlimited(turn) or query.outputs
    if len(outputs) > 1:
        raise Unclear(f"Which must stay the same: {labels(map(model.output, outputs), 'or')}?")
    now = model.point(model.row(turn.point()))
    before = model.point(model.row(turn.memory.point))
    pairs |= {moved: (before[moved], now[moved]) for moved in turn.slots.moved if not (offset or turn.slots.pairs)}
    if offset:
        amount = float(now[offset.out])
        pairs[offset.out] = amount, tidy(amount - offset.amount * (amount if offset.is_share else 1))
    start, end = sides(pairs)
    mean = float(model.mean(outputs[0], model.row(turn.point() | start)[None])[0])
    target = _target(turn, query)[1] if turn.slots.aimed else mean
    at, start = without(turn.point() | end, [name]), start | {name: now[name]}
    return replace(query, outputs=(outputs[0],), inputs=(name,), at=at, start=start, target=target)


def _target(turn: Turn, query: Query) -> tuple[str, float]:
    slots, last = turn.slots, turn.last
    is_unchanged = len(query.outputs) == 1 or not slots.outputs
    limits = [*slots.limits.values(), *(limit for limit in last.limits if is_unchanged and limit.name in query.outputs)]
    targets = [*slots.targets.items(), *((x.name, x.low if math.isfinite(x.low) else x.high) for x in limits)]
    if not slots.aimed and last.target is not None and query.outputs[0] == last.outputs[0]:
        return last.outputs[0], last.target
    if not targets:
        lead = f", to reach {query.outputs[0]}" if len(query.outputs) == 1 else ", to reach"
        raise Unclear(f"What {labels(map(turn.model.output, query.outputs), 'or')} do you want to reach?", lead=lead)
    return targets[0]


def _solved_for(turn: Turn, query: Query) -> str:
    slots, last = turn.slots, turn.last
    unstated = [variable.name for variable in turn.model.inputs if variable.name not in slots.at]
    choosable = Plant(turn.model, replace(query, at=slots.at)).choosable
    for names in (
        _asked_for(turn),
        turn.free(needs_one=True) or [*slots.bounds, *slots.ranges, *slots.repeated],
        [name for name in last.inputs if last.kind in ("inverse", "effect", "change") and name in unstated],
        [name for name in turn.memory.point if len(turn.memory.point) == 1 and name in choosable],
        [name for name in choosable if name == turn.model.card.sweep],
        choosable,
    ):
        if len(names) == 1:
            return names[0]
        if names:
            break
    choices = labels(map(turn.model.input, names) if names else turn.model.inputs, "or")
    raise Unclear(f"Which input shall I solve for: {choices}?", lead=", solve for")


def _asked_for(turn: Turn) -> list[str]:
    """The input after the last "how much" or "solve for", where there is one."""
    tokens = [turn.wording.tokens[index] for index in turn.wording.anchors("names.solved")]
    return [token.variable.name for token in tokens if len(token.variables) == 1 and not token.has("faint")][-1:]

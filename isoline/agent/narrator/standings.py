"""Several models' answers to one question: their order, and the sentence that names the leader.

Each model takes one element that the others lack, as its last input, and goes by that element's name.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from isoline.agent.narrator import assumptions, points
from isoline.agent.narrator.effects import by, change_of
from isoline.agent.narrator.writer import Sentence, Writer
from isoline.crosscheck.claims import Chance, Measure, Size, Slope, Span, Value, Within
from isoline.crosscheck.judge import judge
from isoline.data.text import upper_first
from isoline.data.variables import Point, listing
from isoline.explainers.analyses.change import ChangeFacts
from isoline.explainers.analyses.effect import EffectFacts
from isoline.explainers.analyses.optimise import OptimiseFacts
from isoline.explainers.analyses.predict import PredictFacts
from isoline.explainers.analyses.rank import sensitivity
from isoline.explainers.analyses.window import WindowFacts
from isoline.explainers.facts import Facts
from isoline.explainers.moves import Move
from isoline.explainers.query import Query

_BASES = {"range": "across each range", "unit": "per wt%", "percent": "for ±5% of each amount"}
# The judge works each figure out again, to within rounding.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class _Entry:
    """One figure on which a model is ranked."""

    w: Writer
    measure: Measure
    value: float
    at: Point
    # For an effect or a change: the move behind the figure and, for an effect, the input that moves.
    move: Move | None = None
    input: str = ""
    flat: bool = False

    def claim_behind(self, top: "_Entry", *, highest: bool) -> None:
        side = Within(high=top.value + _ROUNDING) if highest else Within(low=top.value - _ROUNDING)
        self.w.claim(self.measure, side, self.at)


def ranked(results: Sequence[Facts], query: Query) -> list[Facts]:
    """Best or largest first, unless the least is asked for. Models with no figure go last."""

    def standing(facts: Facts) -> float:
        if not (entries := _entries(Writer(facts), query, facts.query.outputs[0])):
            return math.inf
        if entries[0].move:
            return max(abs(entry.value) for entry in entries) * (1 if query.least_first else -1)
        return entries[0].value * (-1 if _wants_highest(entries[0]) else 1)

    return sorted(results, key=standing)


def order(results: Sequence[Facts], query: Query) -> str:
    """The order of `ranked`, as the end of a phrase."""
    entries = _entries(Writer(results[0]), query, results[0].query.outputs[0])
    if not entries or len(results) < 2:
        return ""
    if entries[0].move:
        basis = f" {_BASES[query.basis]}" if query.basis != "range" else ""
        return f", {'smallest' if query.least_first else 'largest'} effect{basis} first"
    return f", {'highest' if _wants_highest(entries[0]) else 'lowest'} {_subject(entries[0])} first"


def leader(results: Sequence[Facts], query: Query) -> tuple[list[Sentence], int]:
    """The opening sentence, and 1 if it was withheld. Each model is held to its own part of it, the losers too."""
    writers, model, outputs = [Writer(facts) for facts in results], results[0].model, results[0].query.outputs
    # Yield and tensile strength count once.
    distinct = {model.output(name).unit: name for name in reversed(outputs)}.values()
    fields = [[_entries(w, query, name) for w in writers] for name in outputs if name in distinct]
    if len(results) < 2 or not (entries := [entry for own in fields[0] for entry in own]):
        return [], 0
    if entries[0].move:
        clauses = "; ".join(_least(field) if query.least_first else _most(field) for field in fields)
        held = {name: value for name, value in results[0].held.items() if name in _shared(results, entries[0])}
        opening = [_BASES[query.basis]] * bool(entries[0].input) + [writers[0].at_place(held)] * bool(held)
        text = ", ".join([*opening, clauses])
    else:
        text = _best(entries)
    found = [(w.model.name, judge(w.model, one, extrapolate=query.extrapolate)) for w in writers for one in w.claims]
    if not all(judgement.holds for _, judgement in found):
        return [], 1
    claims, evidence = (c for w in writers for c in w.claims), (f"{name}: {one.says}" for name, one in found)
    return [Sentence(f"{upper_first(text)}.", tuple(claims), "lead", evidence=tuple(dict.fromkeys(evidence)))], 0


def on_basis(w: Writer, query: Query) -> None:
    """One model's line in a ranking per unit or for ±5%."""
    fields = {name: _entries(w, query, name) for name in w.facts.query.outputs}
    clauses = [f"{w.label(name)} {', then '.join(map(_moves, own))}" for name, own in fields.items()]
    own = next(iter(fields.values()))
    name, moves = own[0].input, [entry.move for entry in own if entry.move]
    opening = f"{'per wt% of' if query.basis == 'unit' else 'with'} {w.label(name)}"
    w.say("lead", f"{opening} from {w.stretch(name, moves[0].start[name], moves[-1].end[name])}, {listing(clauses)}")


def _entries(w: Writer, query: Query, output: str) -> list[_Entry]:
    match facts := w.facts:
        case EffectFacts() if not any(effect.local for effect in facts.effects):
            effects = [effect for effect in facts.effects if effect.curve.output == output]
            effect = max(effects, key=lambda one: w.model.column(one.curve.input))
            name = effect.curve.input
            if query.basis == "percent":
                return [_along(w, sensitivity(w.model, output, name, w.model.row(facts.query.at)), name, query)]
            return [_along(w, move, name, query) for move in effect.stretches]
        case ChangeFacts():
            return [
                _Entry(w, change_of(move), move.size, move.start, move, flat=not move.clear)
                for move in facts.moves
                if move.output == output
            ]
        case PredictFacts(chance=None):
            return [_Entry(w, Value(output), p.mean, p.at) for p in facts.predictions if p.output == output]
        case PredictFacts(chance=float(chance)) | WindowFacts(chance=chance):
            return [_Entry(w, Chance(facts.limits), 100 * chance, facts.support.at)]
        case OptimiseFacts(optima=[optimum, *_]) if optimum.feasible:
            return [_Entry(w, Value(output), p.mean, p.at) for p in optimum.predictions if p.output == output]
    return []


def _along(w: Writer, move: Move, name: str, query: Query) -> _Entry:
    # A slope over a range of a few hundredths would make much of a flat curve.
    if query.basis != "unit" or not move.clear:
        # A move of ±5% is nearly always flat by a rule that is about the whole range.
        return _Entry(
            w, change_of(move), move.size, move.start, move, name, not move.clear and query.basis != "percent"
        )
    low, high = float(move.start[name]), float(move.end[name])
    slope = Slope(Value(move.output), name, 1.0, Span(low, high))
    return _Entry(w, slope, move.size / (high - low), move.start, move, name)


def _shared(results: Sequence[Facts], entry: _Entry) -> set[str]:
    """The inputs that every model holds, other than the one that moves."""
    return set.intersection(*({*facts.held} for facts in results)) - {entry.input}


def _name(entry: _Entry) -> str:
    """The element, if the figure is its doing. Otherwise the model, with the amount that it assumed."""
    facts, element = entry.w.facts, entry.w.model.inputs[-1].name
    if element not in facts.held or element == entry.input:
        return f"with {element}"
    amount = entry.w.setting(element, facts.held[element])
    return f"in {facts.model.name} at {'an assumed ' * (element in facts.assumed)}{amount}"


def _size(entry: _Entry) -> str:
    assert entry.move
    return entry.w.size(entry.measure, entry.move.output, entry.value, entry.at)


def _per(entry: _Entry) -> str:
    return " per wt%" * isinstance(entry.measure, Slope)


def _moves(entry: _Entry) -> str:
    if entry.move and entry.flat:
        return by(entry.w, entry.move)
    entry.w.claim(entry.measure, Within(low=0) if entry.value > 0 else Within(high=0), entry.at)
    return f"{'rises' if entry.value > 0 else 'falls'} by {_size(entry)}"


def _most(field: list[list[_Entry]]) -> str:
    """A query does not say which way is meant, so both are named where both occur, the better way first."""
    entries = [entry for own in field for entry in own]
    w, move = entries[0].w, entries[0].move
    assert move
    parts = []
    for sign in (-1, 1) if w.variables[move.output].better == "lower" else (1, -1):
        top = max(entries, key=lambda entry: sign * entry.value)
        if sign * top.value <= 0 or top.flat:
            continue
        for entry in entries:
            entry.claim_behind(top, highest=sign > 0)
        part = ""
        if top.move and sum(entry.w is top.w for entry in entries) > 1:
            part = f", from {top.w.stretch(top.input, top.move.start[top.input], top.move.end[top.input])} {top.input}"
        parts.append(f"{'rises' if sign > 0 else 'falls'} most {_name(top)} (by {_size(top)}{_per(top)}{part})")
    if not parts:
        for entry in entries:
            _moves(entry)
    return f"{w.label(move.output)} {listing(parts) or 'is flat in every model'}"


def _least(field: list[list[_Entry]]) -> str:
    largest = [max(own, key=lambda entry: abs(entry.value)) for own in field if own]
    least = min(largest, key=lambda entry: abs(entry.value))
    for entry in largest:
        entry.w.claim(Size(entry.measure), Within(low=abs(least.value) - _ROUNDING), entry.at)
    assert least.move
    return f"{least.w.label(least.move.output)} changes least {_name(least)} (it {_moves(least)}{_per(least)})"


def _best(entries: list[_Entry]) -> str:
    highest = _wants_highest(entries[0])
    top = max(entries, key=lambda entry: entry.value if highest else -entry.value)
    for entry in entries:
        entry.claim_behind(top, highest=highest)
    w, measure = top.w, top.measure
    if isinstance(measure, Chance):
        figure = points.chance_of(w, measure.limits, top.value / 100, top.at)
    else:
        figure = w.mean(w.facts.query.outputs[0], top.value, top.at)
    others = {
        name: value for name, value in assumptions.held_unasked(w.facts).items() if name != w.model.inputs[-1].name
    }
    where = " at the point found" if isinstance(w.facts, WindowFacts) else ""
    end = "highest" if highest else "lowest"
    text = f"{w.at(w.facts.held)}the {_subject(top)}{where} is {end} {_name(top)} ({figure})"
    return text + assumptions.assuming(w.facts, others)


def _subject(entry: _Entry) -> str:
    return "chance of passing" if isinstance(entry.measure, Chance) else entry.w.label(entry.w.facts.query.outputs[0])


def _wants_highest(entry: _Entry) -> bool:
    facts, output = entry.w.facts, entry.w.facts.query.outputs[0]
    if isinstance(facts, OptimiseFacts) and output in facts.goals:
        return facts.goals[output] == "max"
    return isinstance(entry.measure, Chance) or entry.w.variables[output].better != "lower"

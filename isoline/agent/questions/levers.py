"""What a turn says of costs, limits on formulas, replacements and inputs that are given.

These clauses are read first and taken out of the wording, so the rest reads as any other question.
"""

from dataclasses import replace

from isoline.agent.questions.money import read_costs
from isoline.agent.questions.reading import Memory, Unclear
from isoline.agent.questions.replacing import read_swap
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.sums import formula_of, mark_formulas, mark_named
from isoline.agent.questions.tying import read_rules
from isoline.agent.questions.wording import Wording
from isoline.data.glossary import element_named
from isoline.explainers.plant import named
from isoline.explainers.query import COST, Query

_LISTING = ("and", "or", "',", "not")


def read_levers(wording: Wording, memory: Memory) -> Levers:
    levers, last = Levers(), memory.query
    try:
        mark_named(wording)
        _read_dropped(wording, levers, last)
        read_costs(wording, levers, last)
        read_swap(wording, levers, last)
        mark_formulas(wording)
        _read_dropped(wording, levers, last)
        read_rules(wording, levers, last)
        _read_given(wording, levers)
        _read_groups(wording, levers)
    except Unclear:
        wording.has_levers = True
        raise
    wording.has_levers = bool(levers or (last and (last.rules or last.aims or last.swap or last.given or last.costs)))
    return levers


def _read_dropped(wording: Wording, levers: Levers, last: Query | None) -> None:
    matches = wording.find("levers.dropped") if last and (last.rules or last.aims) else []
    tokens = (wording.tokens[match.anchor] for match in matches if not wording.has(match.stop, "number", "link"))
    if formulas := [formula_of(token) if token.has("computed") else named(COST) for token in tokens]:
        levers.dropped += formulas
        wording.take_out(index for match in matches for index in range(match.start, match.stop))


def _read_groups(wording: Wording, levers: Levers) -> None:
    inputs = wording.model.inputs
    elements = [variable.name for variable in inputs if element_named(variable.name)]
    for cue, names in (("chemistry", elements), ("process", [v.name for v in inputs if v.name not in elements])):
        if (matches := wording.find(f"levers.{cue}_given")) and 0 < len(elements) < len(inputs):
            levers.given += names
            wording.take_out(index for match in matches for index in range(match.start, match.stop))


def _read_given(wording: Wording, levers: Levers) -> None:
    """A name that has a value stays in the wording: "Si is fixed by the supplier at 0.95"."""
    spent: set[int] = set()
    for match in wording.find("levers.given"):
        names = [match.anchor]
        for step in (-1, 1):
            edge = match.anchor
            while wording.has(edge + step, *_LISTING) and _is_listed(
                wording, edge + 2 * step, step, match.anchor > match.start
            ):
                names.append(edge := edge + 2 * step)
        if any(len(wording.tokens[index].variables) > 1 and wording.has(index, "faint") for index in names):
            continue
        stop = max(match.stop, max(names) + 1)
        for cause in wording.find("levers.because"):
            if cause.start in (stop - 1, stop):
                stop = max(stop, cause.stop - wording.has(cause.stop - 1, "'at", "'so", "and", "contrast", "what"))
        has_value = wording.near(stop - 1, 1, "number", reach=2) and wording.has(stop, "link", "number", "to", "from")
        if has_value and not wording.has(stop, "link", "number"):
            continue
        levers.given += [variable.name for index in sorted(names) for variable in wording.tokens[index].variables]
        kept = {i for i in names if wording.has(i - 1, "number") or (i == max(names) and has_value)}
        spent |= {*range(min(match.start, *names), stop)} - kept
    if levers.given:
        tokens = [
            replace(t, tags=t.tags - {"faint"}) if t.variables and t.variable.name in levers.given else t
            for t in wording.tokens
        ]
        wording.set_tokens([token for index, token in enumerate(tokens) if index not in spent])


def _is_listed(wording: Wording, index: int, step: int, follows_verb: bool) -> bool:
    """In "I can't change Fe, Si is 0.9" the second name starts a clause of its own."""
    if not wording.has(index, "input") or follows_verb != (step > 0):
        return False
    if step < 0:
        is_comma = wording.has(index + 1, "',")
        return index == 0 or wording.has(
            index - 1, "pause", "contrast", *["'if", "'as", "'since", "'because"] * (not is_comma)
        )
    return not wording.has(index + 1, "number", "be", "aux", "above", "below", "link")

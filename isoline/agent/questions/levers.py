"""What a turn says of costs, limits on formulas, replacements and inputs that are given.

These clauses are read first and taken out of the wording, so the rest reads as any other question.
"""

from isoline.agent.questions.given import read_given
from isoline.agent.questions.reading import Memory, Unclear
from isoline.agent.questions.replacing import read_swap
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.spending import read_costs
from isoline.agent.questions.sums import formula_of, mark_formulas, mark_named
from isoline.agent.questions.tying import read_rules
from isoline.agent.questions.wording import Wording
from isoline.explainers.plant import named
from isoline.explainers.query import COST, Query


def read_levers(wording: Wording, memory: Memory) -> Levers:
    levers, last = Levers(), memory.query or Query("about")
    # So it stays, if one of these has a question to put.
    wording.has_levers = True
    mark_named(wording)
    _read_dropped(wording, levers, last)
    read_costs(wording, levers, last)
    read_swap(wording, levers, last)
    mark_formulas(wording)
    _read_dropped(wording, levers, last)
    read_rules(wording, levers, last)
    read_given(wording, levers)
    wording.has_levers = any((levers, last.rules, last.aims, last.swap, last.given, last.costs, pulls_levers(wording)))
    return levers


def pulls_levers(wording: Wording) -> bool:
    """Whether it speaks of what the plant could do, whatever it also seems to say of the records."""
    cues = ("never_recorded", "given", "only_free", "swap.forms", "swap.most", "swap.offset")
    return any(wording.says(f"levers.{cue}") for cue in cues)


def _read_dropped(wording: Wording, levers: Levers, last: Query) -> None:
    matches = wording.find("levers.dropped") if last.rules or last.aims else []
    matches = [match for match in matches if not wording.has(match.stop, "number", "link")]
    tokens = [wording.tokens[match.anchor] for match in matches]
    levers.dropped += [formula_of(token) if token.has("computed") else named(COST) for token in tokens]
    wording.take_out(index for match in matches for index in range(match.start, match.stop))
    for match in wording.find("levers.dropped_unnamed")[:1] if last.kind in ("optimise", "window") else ():
        if len(last.rules) != 1 or any(limit.name not in last.outputs for limit in last.limits):
            raise Unclear("The limit on what?", wording.span(match.start, match.stop - 1), "forget")
        levers.dropped.append(last.rules[0].of)
        wording.take_out(range(match.start, match.stop))

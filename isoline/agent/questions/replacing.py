"""One input in the place of another: "replace 50 kg of cement with fly ash", "and 100 kg?", "with slag instead?"."""

from dataclasses import replace

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.patterns import Match
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.sums import one_input
from isoline.agent.questions.vocabulary import PORTIONS
from isoline.agent.questions.wording import Wording
from isoline.data.units import convertible
from isoline.data.variables import Variable
from isoline.explainers.query import Query, Swap
from isoline.language.binding import own_value, working_unit

# After one of these, an input that is replaced by another with no amount is an axis or a subject.
_OF_INPUTS = ("map", "effect", "rank", "inverse", "window", "optimise")


def read_swap(wording: Wording, levers: Levers, last: Query | None) -> None:
    levers.is_further = wording.says("levers.swap.further")
    matches = [
        m
        for m in wording.find("levers.swap.forms")
        if len({wording.tokens[i].variables for i in _names(wording, m)}) == 2
    ]
    if matches:
        match = max(matches, key=lambda m: m.stop - m.start)
        levers.swap = _stated(wording, match, last)
        if levers.swap and any(other.start >= match.stop or other.stop <= match.start for other in matches):
            raise Unclear("I make one replacement at a time. Which shall it be?", (0, len(wording.text)))
        wording.take_out(range(match.start, match.stop) if levers.swap else ())
    elif last and last.swap and last.kind == "change" and (again := _again(wording, last.swap)):
        levers.swap = again
    elif (verbs := wording.anchors("levers.swap.verbs")) and not (last and last.kind in _OF_INPUTS):
        names = [
            i
            for i in wording.outwards(verbs[0], 1)
            if wording.has(i, "input") and not wording.has(i, "faint") and not wording.tokens[i].variable.levels
        ]
        bare = [i for i in names if not any(wording.near(i, step, "number", reach=2) for step in (-1, 1))]
        if bare and len({wording.tokens[i].variable for i in names}) > 1:
            question = "What replaces what, and how much? Say it as 'replace 10% of A with B'."
            raise Unclear(question, (wording.tokens[verbs[0]].start, wording.tokens[names[-1]].end))


def _names(wording: Wording, match: Match) -> list[int]:
    return [index for index in range(match.start, match.stop) if wording.has(index, "input")]


def _variable(wording: Wording, index: int) -> Variable:
    if wording.has(index, "computed"):
        raise Unclear(f"{wording.quote(index)!r} is made of several inputs. Which one?", wording.span(index))
    return one_input(wording, index)


def _stated(wording: Wording, match: Match, last: Query | None) -> Swap | None:
    names = _names(wording, match)
    leaving, coming = match.anchor, next(index for index in names if index != match.anchor)
    portions = [index for index in range(match.start, match.stop) if wording.has(index, "portion")]
    if any(wording.tokens[i].variable.levels for i in names) or (
        not portions and last and last.kind in _OF_INPUTS and wording.tokens[leaving].variable.name in last.inputs
    ):
        return None
    out, into = _variable(wording, leaving), _variable(wording, coming)
    if (
        wording.has(match.stop, "and", "or", "'plus", "'+", "per")
        and wording.has(match.stop + 1, "input")
        and not wording.near(match.stop + 1, 1, "number", reach=3)
    ):
        question = f"I replace {out.label} with one input at a time. Which one?"
        raise Unclear(question, (wording.tokens[match.stop - 1].start, wording.tokens[match.stop + 1].end))
    if not portions:
        start = wording.tokens[leaving].start
        raise Unclear(f"How much {out.label} shall {into.label} replace?", (start, start))
    # An amount goes with the name just before it, if nothing parts them, and else with the next.
    owners = {i: i - 1 if i - 1 in names else next((n for n in names if n > i), names[-1]) for i in portions}
    taken, added = (next((i for i in portions if owners[i] == name), None) for name in (leaving, coming))
    first = portions[0] if taken is None else taken
    swap = _sized(wording, first, Swap(out.name, into.name, 0), out)
    if taken is not None and added is not None:
        other = _sized(wording, added, swap, into)
        if other.is_share and (other.amount, True) != (swap.amount, swap.is_share):
            raise Unclear(f"How much {into.label} goes in, in {into.unit or 'its own unit'}?", wording.span(added))
        swap = swap if other.is_share else replace(swap, added=other.amount)
    is_alike = working_unit(out) == working_unit(into)
    if swap.added is None and not is_alike:
        start = wording.tokens[coming].start
        question = f"{labels([out, into])} have different units. How much {into.label} goes in?"
        raise Unclear(question[0].upper() + question[1:], (start, start))
    return replace(swap, added=None) if is_alike and swap.added == swap.amount and not swap.is_share else swap


def _sized(wording: Wording, index: int, swap: Swap, variable: Variable) -> Swap:
    """Of an input in wt%, "0.1% Mn" is an amount, and "20% of the Mn" a share."""
    token = wording.tokens[index]
    if shares := [PORTIONS[tag] for tag in token.tags if tag in PORTIONS and not token.unit]:
        return replace(swap, amount=shares[0], is_share=True)
    own = own_value(token, variable, difference=True)
    is_of = wording.has(index + 1, "'of") and wording.has(index + 2, "definite") and token.value > variable.span / 2
    if token.unit == "%" and (
        own is None or not convertible("%", working_unit(variable)) or is_of or own > variable.high
    ):
        own, swap = token.value / 100, replace(swap, is_share=True)
    else:
        swap = replace(swap, is_share=False)
    if own is None or own <= 0 or (swap.is_share and own > 1):
        raise Unclear(
            f"How much {variable.label}, in {variable.unit or 'its own unit'} or as a share of it?", wording.span(index)
        )
    return replace(swap, amount=tidy(own))


def _again(wording: Wording, last: Swap) -> Swap | None:
    """The last replacement, with another amount or another input to come in."""
    said = [index for index in range(len(wording.tokens)) if not wording.has(index, "pause")]
    if not any(m.start <= said[0] and m.stop > said[-1] for m in wording.find("levers.swap.again") if said):
        return None
    swap, out = last, wording.model.input(last.out)
    for index in wording.where("input"):
        into = _variable(wording, index)
        # "With 350 cement" says where to start, and "and 90 age" is no replacement.
        if (into == out and wording.where("'with")) or working_unit(into) != working_unit(out):
            return None
        if into.name not in (last.out, last.into) and wording.where("portion") and not wording.where("'instead", "'of"):
            return None
        swap = swap if into == out else replace(swap, into=into.name)
    for index in wording.where("portion"):
        token = wording.tokens[index]
        if token.unit not in ("", "%") and own_value(token, out) is None:
            return None
        is_share_too = last.is_share and token.kind == "number" and not token.unit
        if is_share_too:
            raise Unclear(f"Is {token.text} in % or in {out.unit or 'its own unit'}?", (token.end, token.end))
        swap = _sized(wording, index, swap, out)
        if last.added is not None:
            if swap.is_share or last.is_share:
                raise Unclear(
                    f"How much {wording.model.input(swap.into).label} goes in?",
                    (0, len(wording.text)),
                    f"replace {token.text} of {out.name} with",
                )
            swap = replace(swap, added=tidy(last.added * swap.amount / last.amount))
    if not (spent := wording.where("input", "portion")):
        return None
    wording.take_out(said if spent else ())
    return swap

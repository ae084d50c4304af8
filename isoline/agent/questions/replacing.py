"""One input in the place of another: "replace 50 kg of cement with fly ash", "and 100 kg?", "with slag instead?"."""

from dataclasses import replace

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.mentions import is_firm
from isoline.agent.questions.patterns import Match
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.sums import one_input
from isoline.agent.questions.vocabulary import MULTIPLES, PORTIONS
from isoline.agent.questions.wording import Wording
from isoline.data.formula import Formula
from isoline.data.units import convertible
from isoline.data.variables import Variable
from isoline.explainers.query import Query, Swap
from isoline.language.binding import own_value, working_unit

# After one of these, an input that is replaced by another with no amount is an axis or a subject.
_OF_INPUTS = ("map", "effect", "rank", "inverse", "window", "optimise")
_HOW_TO_SAY_IT = "What replaces what, and how much? Say it as 'replace 10% of A with B'."
_AGAIN = "levers.swap.again"
# An amount's name is within this many tokens of it.
_REACH = 3


def read_swap(wording: Wording, levers: Levers, last: Query) -> None:
    levers.is_further = wording.says("levers.swap.further")
    if match := _longest(wording, "levers.swap.most"):
        _read_most(wording, levers, match)
    elif match := _longest(wording, "levers.swap.offset"):
        into, out = (_variable(wording, index) for index in _names(wording, match))
        portion = max(index for index in wording.where("portion") if index < match.anchor)
        levers.offset = _sized(wording, portion, Swap(out.name, into.name, 0), out)
        wording.take_out(range(match.start, match.stop))
    elif match := _longest(wording, "levers.swap.unread"):
        raise Unclear(_HOW_TO_SAY_IT, (0, wording.tokens[match.anchor].end))
    elif match := _longest(wording, "levers.swap.forms"):
        levers.swap = _stated(wording, match, last)
        wording.take_out(range(match.start, match.stop) if levers.swap else ())
        if levers.swap and wording.says("levers.swap.second"):
            raise one_at_a_time(wording)
    elif last.swap and last.kind == "change":
        levers.swap = _scaled(wording, last.swap) or _again(wording, last.swap)
        is_fragment = wording.where("'instead") or not wording.where("number", "output", "what", "how")
        if is_fragment and len(wording.where("input")) > 1:
            raise one_at_a_time(wording)
    if not (levers.swap or levers.offset or levers.aims):
        levers.swap = _out_and_in(wording)
    if not levers.swap and last.kind not in _OF_INPUTS:
        _refuse_unread(wording)


def one_at_a_time(wording: Wording) -> Unclear:
    return Unclear("I make one replacement at a time, from one case. Which shall it be?", (0, len(wording.text)))


def _longest(wording: Wording, cue: str) -> Match | None:
    """Of the matches that name two different amounts. One category for another is an ordinary change."""

    def is_of_two(match: Match) -> bool:
        first, *rest, second = (wording.tokens[index] for index in _names(wording, match))
        return (
            not rest and first.variables != second.variables and not (first.variable.levels or second.variable.levels)
        )

    return max(filter(is_of_two, wording.find(cue)), key=lambda match: match.stop - match.start, default=None)


def _refuse_unread(wording: Wording) -> None:
    for verb in wording.anchors("levers.swap.verbs"):
        after = [index for index in wording.outwards(verb, 1) if wording.has(index, "input")]
        names = [i for i in after if is_firm(wording.tokens[i]) and not wording.tokens[i].variable.levels]
        has_bare = any(not any(wording.near(index, step, "number", reach=2) for step in (-1, 1)) for index in names)
        if has_bare and len({wording.tokens[index].variable for index in names}) > 1:
            raise Unclear(_HOW_TO_SAY_IT, wording.span(verb, names[-1]))


def _read_most(wording: Wording, levers: Levers, match: Match) -> None:
    """How much can be replaced is the least that can be left, with the two inputs free and their sum as it is."""
    names = _names(wording, match)
    out, into = (_variable(wording, index) for index in sorted(names, key=lambda index: index != match.anchor))
    if working_unit(out) != working_unit(into):
        raise Unclear(f"The units of {labels([out, into])} differ. How much of each?", (0, len(wording.text)))
    levers.aims[out.name] = "min"
    levers.steady.append(Formula(f"`{out.name}` + `{into.name}`"))
    wording.take_out(index for index in range(match.start, match.stop) if index not in names)


def _names(wording: Wording, match: Match) -> list[int]:
    return [index for index in range(match.start, match.stop) if wording.has(index, "input")]


def _variable(wording: Wording, index: int) -> Variable:
    if wording.has(index, "computed"):
        raise Unclear(f"{wording.quote(index)!r} is made of several inputs. Which one?", wording.span(index))
    return one_input(wording, index)


def _stated(wording: Wording, match: Match, last: Query) -> Swap | None:
    has, names = wording.has, _names(wording, match)
    leaving, coming = sorted(names, key=lambda index: index != match.anchor)
    portions = [index for index in range(match.start, match.stop) if has(index, "portion")]
    if not portions and last.kind in _OF_INPUTS and wording.tokens[leaving].variable.name in last.inputs:
        return None
    out, into = _variable(wording, leaving), _variable(wording, coming)
    has_third = has(match.stop, "and", "or", "'plus", "'+", "per") and has(match.stop + 1, "input")
    if has_third and not wording.near(match.stop + 1, 1, "number", reach=3):
        question = f"I replace {out.label} with one input at a time. Which one?"
        raise Unclear(question, wording.span(match.stop - 1, match.stop + 1))
    if not portions and last.swap and out.name == last.swap.into and working_unit(into) == working_unit(out):
        return replace(last.swap, into=into.name)
    if not portions:
        raise Unclear(f"How much {out.label} shall {into.label} replace?", _before(wording, leaving))
    # An amount goes with the name just before it, if nothing parts them, and else with the next.
    owned = {i - 1 if i - 1 in names else next((name for name in names if name > i), names[-1]): i for i in portions}
    swap = _sized(wording, owned.get(leaving, portions[0]), Swap(out.name, into.name, 0), out)
    if len(owned) == 2:
        other = _sized(wording, owned[coming], swap, into)
        if other.is_share and other != swap:
            raise Unclear(f"How much {into.label} goes in, in {into.unit or 'units'}?", wording.span(owned[coming]))
        is_same = other == swap and working_unit(out) == working_unit(into)
        return swap if is_same else replace(swap, added=other.amount)
    if working_unit(out) != working_unit(into):
        question = f"The units of {labels([out, into])} differ. How much {into.label} goes in?"
        raise Unclear(question, _before(wording, coming))
    return swap


def _out_and_in(wording: Wording) -> Swap | None:
    """Two clauses in any order: an amount of one input goes, and another, which has no amount, comes in."""
    going, coming = wording.anchors("levers.swap.goes"), wording.anchors("levers.swap.comes")
    coming = [index for index in coming if not wording.tokens[index].variable.levels and index - 1 not in going]
    is_paired = any(wording.has(index + step, "down") for index in wording.where("input") for step in (-1, 1))
    if coming and not going and is_paired and wording.where("'instead", "'rest", "'difference"):
        raise Unclear(_HOW_TO_SAY_IT, (0, len(wording.text)))
    if len(going) != 1 or not coming or wording.says("names.solved"):
        return None
    into, others = _variable(wording, coming[0]), [i for i in wording.where("input") if i not in coming]
    own = [index for index in others if abs(index - going[0]) <= _REACH] or others
    if not own or (len(own) > 1 and own == others and abs(own[0] - going[0]) > _REACH):
        raise Unclear(_HOW_TO_SAY_IT, (0, len(wording.text)))
    out = _variable(wording, min(own, key=lambda index: abs(index - going[0] - 0.5)))
    if out == into:
        return None
    if len(coming) > 1 or working_unit(out) != working_unit(into):
        raise Unclear(_HOW_TO_SAY_IT, (0, len(wording.text)))
    swap = _sized(wording, going[0], Swap(out.name, into.name, 0), out)
    cues = (*wording.find("levers.swap.goes"), *wording.find("levers.swap.comes"))
    bare = [i for i in others if wording.tokens[i].variable == out and not wording.has(i + 1, "link", "number")]
    wording.take_out([*bare, *(index for match in cues for index in range(match.start, match.stop))])
    return swap


def _scaled(wording: Wording, last: Swap) -> Swap | None:
    """As in "half as far", "double that" and "the other way round"."""
    named = {wording.tokens[index].variables[0].name for index in wording.where("name")}
    if wording.says("levers.swap.reversed") and named <= {last.out, last.into} and not wording.where("number"):
        wording.take_out(range(len(wording.tokens)))
        if last.added or last.is_share:
            raise Unclear(_HOW_TO_SAY_IT, (0, len(wording.text)))
        return replace(last, out=last.into, into=last.out)
    if named or len(said := wording.anchors("levers.swap.scaled")) != 1:
        return None
    if set(wording.where("number")) - set(said):
        return None
    factor = next(MULTIPLES[tag] for tag in wording.tokens[said[0]].tags if tag in MULTIPLES)
    wording.take_out(range(len(wording.tokens)))
    return replace(last, amount=tidy(last.amount * factor), added=last.added and tidy(last.added * factor))


def _before(wording: Wording, index: int) -> tuple[int, int]:
    return wording.tokens[index].start, wording.tokens[index].start


def _sized(wording: Wording, index: int, swap: Swap, variable: Variable) -> Swap:
    """Of an input in wt%, "0.1% Mn" is an amount, and "20% of the Mn" a share."""
    token = wording.tokens[index]
    if shares := [PORTIONS[tag] for tag in token.tags if tag in PORTIONS and not token.unit]:
        return replace(swap, amount=shares[0], is_share=True)
    own = own_value(token, variable, difference=True)
    is_of = wording.has(index + 1, "'of") and wording.has(index + 2, "definite") and token.value > variable.span / 2
    is_points = own is not None and convertible("%", working_unit(variable)) and own <= variable.high and not is_of
    is_share = token.unit == "%" and not is_points
    amount = token.value / 100 if is_share else own
    if amount is None or amount <= 0 or (is_share and amount > 1):
        raise Unclear(f"How much {variable.label}, in {variable.unit or 'units'} or as a share?", wording.span(index))
    return replace(swap, amount=tidy(amount), is_share=is_share)


def _again(wording: Wording, last: Swap) -> Swap | None:
    """The last replacement, with another amount or another input to come in. Unequal amounts keep their ratio."""
    said = [index for index in range(len(wording.tokens)) if not wording.has(index, "pause")]
    names, portions, out = wording.where("input"), wording.where("portion"), wording.model.input(last.out)
    if not (names or portions) or not any(m.start <= said[0] and m.stop > said[-1] for m in wording.find(_AGAIN)):
        return None
    swap = last
    for into in (_variable(wording, index) for index in names):
        # "With 350 cement" and "and 180 water" say where to start.
        is_start = wording.where("'with") if into == out else portions and not wording.where("'instead", "'of")
        if (is_start and into.name != last.into) or working_unit(into) != working_unit(out):
            return None
        swap = swap if into == out else replace(swap, into=into.name)
    for index, token in ((index, wording.tokens[index]) for index in portions):
        if token.unit not in ("", "%") and own_value(token, out) is None:
            return None
        if last.is_share and token.kind == "number" and not token.unit:
            raise Unclear(f"Is {token.text} in % or in {out.unit or 'units'}?", (token.end, token.end))
        swap = _sized(wording, index, swap, out)
    if last.added is not None:
        if swap.is_share != last.is_share:
            raise one_at_a_time(wording)
        swap = replace(swap, added=tidy(last.added * swap.amount / last.amount))
    wording.take_out(said)
    return swap

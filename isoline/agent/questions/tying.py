"""Limits on formulas, as in "CE below 0.43", and on one input by another: "Mg at least 0.8 times Si"."""

from collections.abc import Iterator, Sequence

from isoline.agent.questions.amounts import role_of, tidy
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.sums import formula_of, one_input, own_numbers
from isoline.agent.questions.vocabulary import MULTIPLES
from isoline.agent.questions.wording import Wording
from isoline.data.formula import Formula, Rule
from isoline.data.variables import Variable, listing
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plant import Plant, named
from isoline.explainers.query import Goal, Query
from isoline.language.binding import own_value, working_unit
from isoline.language.tokens import Token

# Two numbers within this factor are of one size.
_ALIKE = 2
# The places of two inputs, the factor on the second, and the tokens that say it all.
_Relation = tuple[int, int, float, range]
_WAYS: dict[str, Goal] = {"least": "min", "most": "max"}
_COMPARING = ("above", "below", "not", "up", "down", "than", "link", "aux", "'keep+", "'equal+", "to")


def read_rules(wording: Wording, levers: Levers, last: Query) -> None:
    _read_relations(wording, levers)
    _read_shared(wording, levers)
    for match in wording.find("levers.unread"):
        said, span = wording.quote(match.start, match.stop - 1), wording.span(match.start, match.stop - 1)
        raise Unclear(f"I cannot read {said!r} as a limit. How does it read as 'A - B at least 0.5'?", span)
    if not levers:
        _read_amendment(wording, levers, last)
    for way, goal in _WAYS.items() if wording.model.card.from_table else ():
        for match in wording.find(f"levers.{way}_input"):
            if not wording.has(match.anchor, "computed") and not wording.tokens[match.anchor].variable.levels:
                levers.aims[one_input(wording, match.anchor).name] = goal
                wording.take_out(range(match.start, match.anchor + 1))
                break
    spent: list[int] = []
    for index in wording.where("computed"):
        token = wording.tokens[index]
        formula, numbers = formula_of(token), _numbers(wording, index)
        wish = next((way for way in _WAYS if index in wording.anchors(f"levers.{way}")), "")
        cued = [
            i
            for way in ("least", "most", "steady")
            for m in wording.find(f"levers.{way}")
            if m.anchor == index
            for i in range(m.start, m.stop)
        ]
        clause = [index, *numbers, *cued]
        if numbers:
            _require_one_unit(wording, index)
            rule, cues = limited(wording, formula, token.variable, numbers)
            clause += cues
        doubt = _not_alone(wording, token, min(clause), max(clause))
        if numbers and rule:
            levers.rules[rule] = doubt
        elif numbers:
            raise doubt
        elif index in wording.anchors("levers.steady"):
            levers.steady.append(formula)
        elif formula != named(token.variable.name):
            # Only what has a name can be asked for or pursued.
            raise doubt
        elif wish:
            levers.aims[token.variable.name] = _WAYS[wish]
        elif index in wording.anchors("levers.value"):
            levers.asked[token.variable.name] = doubt
        else:
            raise doubt
        spent += range(min(clause), max(clause) + 1)
    wording.take_out(spent)


def _read_shared(wording: Wording, levers: Levers) -> None:
    """In "with Mn and Cr under 1.5", the limit could be on each or on their sum."""
    spent: list[int] = []
    for match in wording.find("levers.shared"):
        clause = range(match.start, match.stop + wording.has(match.stop, "'each"))
        names = [wording.tokens[index] for index in clause if wording.has(index, "input")]
        doubt = Unclear(
            f"Is that limit on each of {labels(t.variable for t in names)}, or on the sum?", (names[-1].end,) * 2
        )
        if not any(wording.has(index, "'each", "'both") for index in clause):
            raise doubt
        for token in names:
            rule, _ = limited(wording, formula_of(token), token.variable, [match.anchor])
            levers.rules |= {rule: doubt} if rule else {}
        spent += clause
    wording.take_out(spent)


def _require_one_unit(wording: Wording, index: int) -> None:
    """A plain sum of wt% and ppm means nothing."""
    formula, variables = formula_of(wording.tokens[index]), Phrasing(wording.model, {}).variables
    is_plain = set(formula.spoken(lambda _: "")) <= set("+- ")
    if is_plain and len({working_unit(variables[name]) for name in formula.names}) > 1:
        question = f"The parts of {wording.quote(index)!r} have different units. What is it with a factor on each?"
        raise Unclear(question, wording.span(index))


def _read_amendment(wording: Wording, levers: Levers, last: Query) -> None:
    """A number alone moves the latest rule whose end is of its size, unless another value of that size is in play."""
    numbers = wording.where("number")
    if len(numbers) != 1 or wording.where("name") or wording.says("asides.chance") or not last.rules:
        return
    token, words = wording.tokens[numbers[0]], Phrasing(wording.model, last.units)

    def is_near(*ends: float | str | None) -> bool:
        return any(isinstance(end, float) and end / _ALIKE <= token.value <= end * _ALIKE for end in ends)

    named_rules = {words.name_of(rule.of): rule for rule in last.rules if is_near(rule.low, rule.high)}
    rules = {name: rule for name, rule in named_rules.items() if own_value(token, words.variables[name]) is not None}
    if not rules:
        return
    (name, rule), others = rules.popitem(), [limit.name for limit in last.limits if is_near(limit.low, limit.high)]
    others += [held for held, value in last.at.items() if is_near(value)]
    doubt = Unclear(
        f"Which is {token.text}: {listing([words.label(n) for n in (name, *rules, *others)], 'or')}?",
        (token.start, token.start),
    )
    if rules or (others and not token.unit) or (rule.low is not None and rule.high not in (None, rule.low)):
        raise doubt
    if not (new := limited(wording, rule.of, words.variables[name], numbers)[0]):
        raise Unclear(f"What is the new limit on {words.label(name)}?", (0, len(wording.text)))
    if new.low == new.high:
        new = Rule(rule.of, *(None if end is None else new.low for end in (rule.low, rule.high)))
    levers.rules[new] = doubt
    wording.take_out(range(len(wording.tokens)))


def _numbers(wording: Wording, index: int) -> list[int]:
    """Those after it or, failing that, the one before: "at most 400 kg of binder"."""
    variable, before = wording.tokens[index].variable, index - 1 - wording.has(index - 1, "'of", "highest", "lowest")
    is_before = wording.has(before, "number") and own_value(wording.tokens[before], variable) is not None
    is_spoken_for = any(
        wording.has(place, "name") for place in wording.outwards(before, -1, "pause", "and", "'with", "'at", reach=3)
    )
    return own_numbers(wording, index, variable) or [before] * (is_before and not is_spoken_for)


def limited(
    wording: Wording, formula: Formula, variable: Variable, numbers: Sequence[int]
) -> tuple[Rule | None, list[int]]:
    """The rule that the numbers state, or None for a move or a step; and the tokens that gave them their roles."""
    values = [_value(wording.tokens[index], variable) for index in numbers]
    found = [role_of(wording, index, variable) for index in numbers]
    roles, cues = [role for role, _ in found], [index for _, cue in found for index in cue]
    if roles[1:] == ["tolerance"]:
        return Rule(formula, tidy(values[0] - values[1]), tidy(values[0] + values[1])), cues
    if not set(roles) <= {"above", "below", "value", "to", "from", "corrected"} or roles == ["from"]:
        return None, cues
    if roles == ["above"]:
        return Rule(formula, low=values[0]), cues
    return (Rule(formula, high=values[0]) if roles == ["below"] else Rule(formula, min(values), max(values))), cues


def _value(token: Token, variable: Variable) -> float:
    if token.unit == "%" and not variable.unit:
        return token.value / 100
    value = own_value(token, variable)
    return tidy(token.value if value is None else value)


def _not_alone(wording: Wording, token: Token, first: int, last: int) -> Unclear:
    model = wording.model
    sources = [model.input(name) for name in Plant(model, Query("about")).sources(formula_of(token))]
    question = (
        f"{wording.quote(wording.tokens.index(token))!r} follows from {labels(sources)}, so it cannot be set alone."
    )
    span = wording.span(first, last)
    return Unclear(
        f"{question} Which of them shall change, or at what values?", span, choices=[v.name for v in sources]
    )


def _read_relations(wording: Wording, levers: Levers) -> None:
    spent: list[int] = []
    for first, second, factor, clause in (*_comparisons(wording), *_as_much(wording)):
        left, right = wording.tokens[first], wording.tokens[second]
        if left.variable == right.variable or left.variable.levels or right.variable.levels:
            continue
        for index in (first, second):
            one_input(wording, index)
        turns = sum(wording.has(index, "not") for index in (clause[0] - 2, clause[0] - 1, *clause))
        way = sum(wording.has(i, "above", "up") - wording.has(i, "below", "down") for i in clause) * (-1) ** turns
        rule = _relation(formula_of(left), formula_of(right), factor, way, can_divide=right.variable.low != 0)
        question = (
            f"I can keep {wording.quote(clause[0], second)!r} in an optimum or a window. What values do you mean?"
        )
        levers.rules[rule] = Unclear(question, wording.span(clause[0], second))
        spent += clause
    wording.take_out(spent)


def _comparisons(wording: Wording) -> Iterator[_Relation]:
    """With no factor, only a demand is one: "keep slag below cement", but not "is Mn above Ni in the ranking?"."""
    for first in wording.where("input"):
        place = first + 1
        while wording.has(place, *_COMPARING):
            place += 1
        words, (factor, second) = range(first + 1, place), _multiple(wording, place)
        is_compared = any(wording.has(index, "above", "below", "than", "'equal+", "'=") for index in words)
        is_demanded = wording.has(first - 1, "'keep+", "'with") or any(wording.has(i, "want", "'=") for i in words)
        reach = 1 if wording.has(second + 1, "'at") else 2
        has_value = wording.has(first - 1, "number") or wording.near(second, 1, "number", reach=reach)
        if (
            words
            and wording.has(second, "input")
            and (second > place or (is_compared and is_demanded and not has_value))
        ):
            yield first, second, factor, range(first, second + 1)


def _as_much(wording: Wording) -> Iterator[_Relation]:
    for match in wording.find("levers.as_much")[:1]:
        place = match.start + wording.has(match.start, "above", "below")
        if wording.has(place, "number", *MULTIPLES) or place > match.start:
            token = wording.tokens[place]
            factor = next((MULTIPLES[tag] for tag in token.tags if tag in MULTIPLES), token.value or 1.0)
            yield match.anchor, match.stop - 1, factor, range(match.start, match.stop)


def _multiple(wording: Wording, place: int) -> tuple[float, int]:
    """The factor in "0.8 times Si", "30% of the cement" or "twice Si", and the place of the name after it."""
    if wording.has(place, *MULTIPLES) and not wording.has(place, "number"):
        factor = next(MULTIPLES[tag] for tag in wording.tokens[place].tags if tag in MULTIPLES)
        return factor, place + 1 + wording.has(place + 1, "'of")
    if wording.has(place, "number") and place + 1 < len(wording.tokens):
        token = wording.tokens[place]
        if wording.has(place + 1, "'times", "'x", "'×"):
            return token.value, place + 2
        if token.unit == "%" and wording.has(place + 1, "'of") and token.value > 1:
            return token.value / 100, place + 2
        is_starred = "*" in wording.text[token.end : wording.tokens[place + 1].start]
        if is_starred or (
            wording.tokens[place - 1].text[:1] in "<>≤≥"
            and not wording.has(place + 2, "number", "above", "below", "link")
        ):
            return token.value, place + 1
    return 1.0, place


def _relation(left: Formula, right: Formula, factor: float, way: int, *, can_divide: bool) -> Rule:
    over, under = (f"({formula.text})" if formula.names[1:] else formula.text for formula in (left, right))
    if can_divide:
        formula, end = Formula(f"{over} / {under}"), factor
    else:
        formula, end = Formula(f"{over} - {under}" if factor == 1 else f"{over} - {factor:g} * {under}"), 0.0
    return Rule(formula, end if way >= 0 else None, end if way <= 0 else None)

"""Prices, budgets and the wish for a low cost."""

import math
import re
from dataclasses import dataclass, replace

from isoline.agent.questions.amounts import role_of, tidy
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.tying import limited
from isoline.agent.questions.vocabulary import MONEY
from isoline.agent.questions.wording import Wording
from isoline.data.formula import Rule
from isoline.data.units import convert, convertible
from isoline.data.variables import Variable, find_variable
from isoline.explainers.plant import HOW_TO_GIVE_COSTS, named
from isoline.explainers.query import COST, Query
from isoline.language.binding import working_unit

_CURRENCIES = {spelling: sign for sign, row in MONEY["currencies"].items() for spelling in (sign, *row.split())}
_BULK = {spelling: unit for unit, row in MONEY["bulk"].items() for spelling in (unit, *row)}
_KILOGRAMS: dict[str, float] = MONEY["kilograms"]


def _any_of(spellings: dict[str, str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) + r")(?![a-z])"


_BEFORE = re.compile(rf"(?<![a-z])({_any_of(_CURRENCIES)}) ?$", re.I)
_AFTER = re.compile(rf" ?({_any_of(_CURRENCIES)})", re.I)
_PER = re.compile(
    rf" *(?:(?:/|per\b|(?:an?|each) (?={_any_of(_BULK)})) *([0-9.]+)? ?({_any_of(_BULK)}|wt\.? ?%|[^\W0-9]+|%))", re.I
)
_VARIABLE = Variable(COST, "", 0, math.inf)
# In a list of prices, a number in an input's range that is this many times the first price is a setting.
_DEAREST = 100


@dataclass(frozen=True)
class _Sum:
    """An amount of money as written: its tokens, its currency and what it is for, as (how many, of what)."""

    tokens: range
    value: float
    currency: str
    per: tuple[tuple[float, str], ...]

    @property
    def bulk(self) -> str:
        return next((unit for _, unit in self.per if unit in _BULK), "")


def read_costs(wording: Wording, levers: Levers, last: Query | None) -> None:
    model = wording.model
    if find_variable((*model.inputs, *model.outputs), COST):
        return
    has_costs = bool(model.card.practice.costs or (last and last.costs))
    levers.cost_unit = (last.units.get(COST) if last else "") or model.card.practice.cost_unit
    _read_prices(wording, levers, has_costs=has_costs)
    _refuse_unread(wording)
    _read_budget(wording, levers)
    _read_wishes(wording, levers, has_costs=has_costs or bool(levers.costs))
    is_needed = COST in {*levers.aims, *levers.asked} or levers.rules or levers.steady
    if is_needed and not (has_costs or levers.costs):
        example = next((v for v in model.inputs if not v.levels), model.inputs[0]).label
        raise Unclear(
            f"{model.name} has no costs. What do the inputs cost? {HOW_TO_GIVE_COSTS.format(example)}", lead=". Costs:"
        )


def _written(text: str, place: int) -> tuple[str, list[tuple[float, str]], int]:
    """The currency and the divisors that follow a place in a text, and where they end."""
    currency, per = "", []
    if match := _AFTER.match(text, place):
        currency, place = match[1], match.end()
    while match := _PER.match(text, place):
        count = float(match[1]) if re.fullmatch(r"[0-9]*\.?[0-9]*[1-9][0-9]*", match[1] or "") else 1.0
        per.append((count, _BULK.get(match[2].casefold(), match[2])))
        place = match.end()
    return currency.casefold(), per, place


def _sum_at(wording: Wording, index: int) -> _Sum | None:
    token, text = wording.tokens[index], wording.text
    if token.kind != "number" or token.unit:
        return None
    before, (currency, per, end) = _BEFORE.search(text, 0, token.start), _written(text, token.end)
    start, currency = (before.start(), before[1].casefold()) if before else (token.start, currency)
    run = [place for place, other in enumerate(wording.tokens) if other.start < end and other.end > start]
    value = token.value / 100 if currency in MONEY["hundredths"] else token.value
    return _Sum(range(run[0], run[-1] + 1), value, _CURRENCIES.get(currency, ""), tuple(per))


def _owner(wording: Wording, money: _Sum) -> tuple[int, bool] | None:
    """The input that a sum stands beside, and whether a word says that it is a cost."""
    glue = ("cost", "link", "about", "be", "we", "to", "up", "down", "move", "per", "unit", "dash")
    between = list(wording.outwards(money.tokens[0], -1, "name", "number", reach=6))
    index = (between[-1] if between else money.tokens[0]) - 1
    if wording.has(index, "input") and all(wording.has(place, *glue) for place in between):
        opening = wording.outwards(index, -1, "name", "number", reach=3)
        has_heading = any(
            wording.has(i, "cost") and wording.has(i + 1, "'of", "'for", "':", "be", "per", "'(") for i in opening
        )
        is_said = any(wording.has(place, "cost") for place in between)
        has_value = wording.has(index - 1, "number") and not wording.has(index - 2, "input", "cost") and is_said
        is_followed = wording.has(money.tokens[-1] + 1, "'for", "'of") and wording.has(money.tokens[-1] + 2, "input")
        if not (has_value or is_followed):
            return index, is_said or has_heading
    after = money.tokens[-1] + 1
    if (
        wording.has(after, "'for", "'of")
        and wording.has(after + 1, "input")
        and (money.currency or money.bulk in _KILOGRAMS)
    ):
        return after + 1, False
    return None


def _read_prices(wording: Wording, levers: Levers, *, has_costs: bool) -> None:
    spent: list[int] = []
    first: _Sum | None = None
    for index in wording.where("number"):
        money = None if index in spent else _sum_at(wording, index)
        if (
            not money
            or not (found := _owner(wording, money))
            or (wording.has(money.tokens[-1] + 1, "output") and not money.currency)
        ):
            continue
        (place, is_said), token = found, wording.tokens[found[0]]
        clause = range(min(place, money.tokens[0]), max(place, money.tokens[-1]) + 1)
        is_listed = first is not None and all(
            wording.has(i, "and", "',", "';") for i in range(max(spent) + 1, clause[0])
        )
        is_setting = (
            first
            and not money.per
            and token.variable.low <= money.value <= token.variable.high
            and money.value > _DEAREST * first.value
        )
        if not (is_said or money.currency or money.bulk in _KILOGRAMS or (is_listed and not is_setting)):
            continue
        is_shared = wording.has(place - 1, "and", "',") and wording.has(place - 2, "input") and place - 2 not in spent
        is_vague = (
            token.has("computed") or token.variable.levels or (len(token.variables) > 1 and not token.variable.unit)
        )
        if (
            (is_shared and not wording.has(place - 3, "number"))
            or is_vague
            or role_of(wording, index, _VARIABLE)[0] not in ("value", "to")
        ):
            raise _unread(wording, clause[0] - 2 * is_shared, clause[-1])
        if first and is_listed:
            money = replace(money, currency=money.currency or first.currency, per=money.per or first.per)
        else:
            first = money
        for variable in token.variables:
            price, unit = _per_unit(wording, money, variable, clause)
            _require_same_terms(wording, unit, levers.cost_unit, clause)
            levers.costs[variable.name] = price
            levers.cost_unit = levers.cost_unit if has_costs else max(levers.cost_unit, unit, key=len)
        heading = [
            i
            for i in wording.outwards(clause[0], -1, "name", "number", reach=3)
            if wording.has(i, "cost") and i not in spent
        ]
        spent += range(min([*heading, clause[0]]), clause[-1] + 1)
    for match in wording.find("levers.cost.free") if levers.costs or has_costs else ():
        if levers.costs or wording.has(match.start + 1, "cost"):
            levers.costs[wording.tokens[match.anchor].variable.name] = 0.0
            spent += range(match.start, match.stop)
    wording.take_out(spent)


def _per_unit(wording: Wording, money: _Sum, variable: Variable, clause: range) -> tuple[float, str]:
    """The cost of one unit of the input, and the unit of the total that such costs add up to."""
    own = working_unit(variable)
    counted, _, within = own.partition("/")
    price, basis = money.value, within if within in _BULK else ""
    for count, unit in money.per:
        price /= count
        if unit in _KILOGRAMS and counted in _KILOGRAMS:
            price *= _KILOGRAMS[counted] / _KILOGRAMS[unit]
        elif unit in _BULK and len(money.per) > 1:
            basis = unit
        elif unit in _KILOGRAMS and convertible(own, "fraction"):
            # A price for the element itself, as a cost for each tonne of product.
            price, basis = price * convert(1, own, "fraction") * _KILOGRAMS["t"] / _KILOGRAMS[unit], "t"
        elif convertible(spelt := "%" if unit.casefold() in MONEY["points"] else unit.replace(" ", ""), own):
            price *= convert(1, own, spelt, difference=True)
        elif unit.casefold() not in ("unit", counted, within):
            question = (
                f"I cannot turn a cost per {unit} into one for {variable.label}. What does it cost per {own or 'unit'}?"
            )
            raise Unclear(question, wording.span(clause[0], clause[-1]), f"{variable.name} costs")
    return tidy(price), f"{money.currency}/{basis}" if money.currency and basis else money.currency or (
        basis and f"per {basis}"
    )


def _require_same_terms(wording: Wording, unit: str, known: str, clause: range) -> None:
    def terms(text: str) -> tuple[str, str]:
        currency, per, _ = _written(text, 0)
        return _CURRENCIES.get(currency, ""), next((unit for _, unit in per if unit in _BULK), "")

    if any(new and old and new != old for new, old in zip(terms(unit), terms(known), strict=True)):
        said = wording.quote(clause[0], clause[-1])
        raise Unclear(
            f"Costs here are in {known.removeprefix('per ')}. What is {said!r} in those terms?",
            wording.span(clause[0], clause[-1]),
        )


def _unread(wording: Wording, first: int, last: int) -> Unclear:
    inputs = [t.variable for t in wording.tokens[first : last + 1] if t.kind == "input"]
    each = f"{labels(inputs)} cost per unit" if len(inputs) == 1 else "each input cost, or what is the most to spend"
    return Unclear(
        f"I cannot read {wording.quote(first, last)!r} as a cost. What does {each}?", wording.span(first, last)
    )


def _refuse_unread(wording: Wording) -> None:
    for match in wording.find("levers.cost.unread"):
        token = wording.tokens[match.anchor]
        is_in_kind = (
            token.unit not in ("", "%")
            or wording.has(match.anchor + 2, "output")
            or wording.says("levers.cost.in_kind")
        )
        if not is_in_kind and not wording.has(match.start - 1, "number"):
            raise _unread(wording, match.start, match.stop - 1)


def _read_budget(wording: Wording, levers: Levers) -> None:
    spent: list[int] = []
    for index in wording.where("number"):
        if index in spent or not (money := _sum_at(wording, index)):
            continue
        before = list(wording.outwards(money.tokens[0], -1, "name", "number", "',", "and", reach=6))
        words = [
            i
            for i in (*before, *wording.outwards(money.tokens[-1], 1, "pause", reach=1))
            if wording.has(i, "cost", "spending")
        ]
        beside_name = wording.has(money.tokens[-1] + 1, "name") and not wording.near(
            money.tokens[-1] + 1, 1, "number", reach=3
        )
        is_named = wording.has(money.tokens[0] - 1 - len(before), "input") and not wording.has(
            money.tokens[0] - 2 - len(before), "number"
        )
        is_cued = index in wording.anchors("levers.cost.budget") and bool(levers.costs or levers.cost_unit)
        if not money.currency and (beside_name or not (words or is_cued or (money.bulk and not is_named))):
            continue
        bounding = [
            i for i in before if wording.has(i, "above", "below", "than", "not", "between", "up", "down", "highest")
        ]
        clause = range(min(money.tokens[0], *words, *bounding, index), max(money.tokens[-1], *words, index) + 1)
        # A currency's sign or a divisor would stand between the number and its cue.
        plain = Wording(
            wording.model,
            f"{wording.text[wording.tokens[clause[0]].start : wording.tokens[money.tokens[0]].start]} {money.value:f}",
        )
        rule, _ = limited(plain, named(COST), _VARIABLE, plain.where("number")[-1:])
        is_range = any(wording.has(i, "between", "from") for i in before) or (
            wording.has(clause[-1] + 1, "to", "dash") and wording.has(clause[-1] + 2, "number")
        )
        if rule is None or is_range:
            raise _unread(wording, clause[0], clause[-1])
        _require_same_terms(wording, f"{money.currency}/{money.bulk}", levers.cost_unit, clause)
        question = "I keep a budget in an optimum or a window. What do you want the most of, or what must be met?"
        levers.rules[Rule(rule.of, high=rule.high) if rule.high is not None else rule] = Unclear(
            question, wording.span(clause[0], clause[-1])
        )
        spent += clause
    wording.take_out(spent)


def _read_wishes(wording: Wording, levers: Levers, *, has_costs: bool) -> None:
    def cued(name: str) -> list[int]:
        """The words of a cue that speak of money, and are not spent."""
        runs = (range(m.start, m.stop) for m in wording.find(f"levers.cost.{name}"))
        return [
            i
            for run in runs
            if remarks.isdisjoint(run) and is_live(run[-1])
            for i in run
            if not wording.has(i, "name", "recipe", "material")
        ]

    def is_live(index: int) -> bool:
        """A remark before the question is only its motive."""
        end = max([index, *wording.outwards(index, 1, reach=60)]) + 1
        return (
            has_costs
            or end >= len(wording.tokens) - 1
            or wording.tokens[end].text == "?"
            or wording.has(index, "'cheapest")
        )

    remarks = set(wording.anchors("levers.cost.remark"))
    for match in wording.find("levers.cost.per_money") if wording.where("output") or has_costs else ():
        question = "I cannot divide by cost. What is the most to spend, or the limit to meet?"
        raise Unclear(question, wording.span(match.stop - 2, match.stop - 1), ",")
    traded, steady = wording.anchors("levers.cost.traded"), cued("steady") * has_costs
    asked = (
        [] if wording.says("levers.cost.in_kind") else [i for i in wording.anchors("levers.cost.asked") if is_live(i)]
    )
    is_choice = any(wording.has(i, "'cheapest") for i in asked) and bool(wording.where("or"))
    least = [] if is_choice else cued("least")
    lower = [] if steady or not has_costs else cued("lower")
    if least or traded or lower:
        levers.aims[COST], levers.is_trade, levers.is_motive = "min", bool(traded), not (least or traded)
    if steady:
        levers.steady.append(named(COST))
    if asked and not (least or traded or steady):
        question = "I give the cost of a setting, a change or an optimum. Which change shall I cost?"
        levers.asked[COST] = Unclear(question, (0, len(wording.text)), "cost of")
    wording.take_out([*least, *lower, *steady, *traded, *asked])

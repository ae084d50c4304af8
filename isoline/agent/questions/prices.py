"""What inputs cost: "cement costs 0.12 per kg, fly ash 0.04"."""

import math
from dataclasses import dataclass, replace

from isoline.agent.questions.amounts import role_of
from isoline.agent.questions.money import Money, money_at, per_unit, require_same_terms
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.wording import Wording
from isoline.data.variables import Variable
from isoline.explainers.query import COST

MONEY_SPENT = Variable(COST, "", 0, math.inf)
_GLUE = ("cost", "link", "about", "be", "aux", "we", "to", "up", "down", "move", "per", "unit", "dash")
# In a list of prices, a number in an input's range is a setting if it is this many times the dearest, or this share.
_FAR_DEARER, _FAR_CHEAPER = 100, 0.05


@dataclass(frozen=True)
class _Offer:
    """A number beside an input's name, which may be its price."""

    money: Money
    number: int
    name: int
    # A word such as "costs" says that it is one.
    is_said: bool = False

    @property
    def clause(self) -> range:
        return range(min(self.name, self.money.first), max(self.name, self.money.last) + 1)


def read_prices(wording: Wording, levers: Levers, *, has_costs: bool) -> None:
    spent, listed = list[int](), list[Money]()
    speaks_of_cost = wording.says("levers.never_recorded")
    for number in wording.where("number"):
        if number in spent or not (offer := _offer(wording, number)):
            continue
        money, clause, span = offer.money, offer.clause, wording.span(offer.clause[0], offer.clause[-1])
        goes_on = bool(spent) and all(wording.has(i, "and", "',", "';") for i in range(max(spent) + 1, clause[0]))
        listed = listed if goes_on else []
        is_priced = offer.is_said or money.is_a_price or (speaks_of_cost and _is_no_setting(wording, offer))
        if not (is_priced or (listed and not _is_setting(wording, offer, listed))):
            continue
        _require_one_price(wording, offer, spent)
        like = listed[-1] if listed else _last_listed(wording, offer)
        money = replace(money, currency=money.currency or like.currency, per=money.per or like.per)
        listed.append(money)
        for variable in wording.tokens[offer.name].variables:
            levers.costs[variable.name], unit = per_unit(money, variable, span)
            require_same_terms(unit, levers.cost_unit, span)
            levers.cost_unit = levers.cost_unit if has_costs else max(levers.cost_unit, unit, key=len)
        spent += range(min([*_heading(wording, clause[0]), clause[0]]), clause[-1] + 1)
    for match in wording.find("levers.cost.free"):
        if levers.costs or (has_costs and wording.has(match.start + 1, "cost")):
            levers.costs[wording.tokens[match.anchor].variable.name] = 0.0
            spent += range(match.start, match.stop)
    wording.take_out(spent)
    _refuse_unread(wording)


def _heading(wording: Wording, index: int) -> list[int]:
    """The "price" of "the price of cement" or "prices: cement"."""
    before = wording.outwards(index, -1, "name", "number", reach=3)
    return [i for i in before if wording.has(i, "cost") and wording.has(i + 1, "'of", "'for", "':", "be", "per", "'(")]


def _offer(wording: Wording, number: int) -> _Offer | None:
    has, money = wording.has, money_at(wording, number)
    # "Si costs 2 elongation" is a price in kind.
    if not money or (has(money.last + 1, "output") and not money.currency):
        return None
    if has(money.last + 1, "'for", "'of") and has(money.last + 2, "input"):
        return _Offer(money, number, money.last + 2) if money.is_a_price else None
    between = list(wording.outwards(money.first, -1, "name", "number", reach=6))
    name, is_said = money.first - len(between) - 1, any(has(place, "cost") for place in between)
    is_of_an_amount = is_said and has(name - 1, "number") and not has(name - 2, "input", "cost")
    if has(name, "input") and all(has(place, *_GLUE) for place in between) and not is_of_an_amount:
        return _Offer(money, number, name, is_said or bool(_heading(wording, name)))
    return None


def _last_listed(wording: Wording, offer: _Offer) -> Money:
    """A list may give its terms once, at the end: "cement costs 120 and slag 60 per tonne"."""
    for number in (index for index in wording.where("number") if index > offer.money.last):
        later = _offer(wording, number)
        if not later or not all(wording.has(i, "and", "',") for i in range(offer.clause[-1] + 1, later.clause[0])):
            break
        if (offer := later).money.is_a_price:
            break
    return offer.money


def _is_no_setting(wording: Wording, offer: _Offer) -> bool:
    variable, value = wording.tokens[offer.name].variable, offer.money.value
    is_plain = role_of(wording, offer.number, MONEY_SPENT)[0] == "value"
    return (
        is_plain
        and variable.low >= 0
        and not max(variable.low / 10, variable.span / 1000) <= value <= 5 * variable.high
        and value > 0
    )


def _is_setting(wording: Wording, offer: _Offer, listed: list[Money]) -> bool:
    variable, value, dearest = wording.tokens[offer.name].variable, offer.money.value, max(m.value for m in listed)
    is_unlike = value > _FAR_DEARER * dearest or (variable.low > 0 and value < _FAR_CHEAPER * dearest)
    return not offer.money.per and variable.low <= value <= variable.high and is_unlike


def _require_one_price(wording: Wording, offer: _Offer, spent: list[int]) -> None:
    """Not "cement and slag cost 0.12 and 0.06", a price for a sum or a category, or a rise in one."""
    has, name = wording.has, offer.name
    is_shared = has(name - 1, "and", "',") and has(name - 2, "input") and not has(name - 3, "number")
    is_shared = is_shared and name - 2 not in spent
    is_plain = role_of(wording, offer.number, MONEY_SPENT)[0] in ("value", "to") and offer.money.value >= 0
    if is_shared or not is_plain or has(name, "computed") or wording.tokens[name].variable.levels:
        raise unread(wording, offer.clause[0] - 2 * is_shared, offer.clause[-1])


def unread(wording: Wording, first: int, last: int) -> Unclear:
    question = f"I cannot read {wording.quote(first, last)!r} as a cost."
    return Unclear(f"{question} What does each input cost, or what is the most to spend?", wording.span(first, last))


def _refuse_unread(wording: Wording) -> None:
    for match in () if wording.says("levers.cost.in_kind") else wording.find("levers.cost.unread"):
        is_in_kind = wording.tokens[match.anchor].unit not in ("", "%") or wording.has(match.anchor + 2, "output")
        if not is_in_kind and not wording.has(match.start - 1, "number"):
            raise unread(wording, match.start, match.stop - 1)

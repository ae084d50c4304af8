"""Amounts of money as they are written: "$120/tonne", "0.12 per kg", "22 EUR/t per wt%"."""

import re
from dataclasses import dataclass

from isoline.agent.questions.amounts import tidy
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.vocabulary import MONEY
from isoline.agent.questions.wording import Wording
from isoline.data.units import convert, convertible
from isoline.data.variables import Variable
from isoline.language.binding import working_unit

_CURRENCIES = {spelling: sign for sign, row in MONEY["currencies"].items() for spelling in (sign, *row.split())}
_BULK = {spelling: unit for unit, row in MONEY["bulk"].items() for spelling in (unit, *row)}
_KILOGRAMS: dict[str, float] = MONEY["kilograms"]
_CURRENCY, _BULK_UNIT = (
    "(?:" + "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) + ")(?![a-z])"
    for spellings in (_CURRENCIES, _BULK)
)
_BEFORE = re.compile(rf"(?<![a-z])({_CURRENCY}) ?$", re.I)
_AFTER = re.compile(rf" ?({_CURRENCY})", re.I)
_PER = re.compile(
    rf" *(?:/|per\b|(?:an?|each) (?={_BULK_UNIT})) *(?P<count>[0-9]*\.?[0-9]+)? ?"
    rf"(?P<unit>{_BULK_UNIT}|wt\.? ?%|[^\W0-9]+|%)",
    re.I,
)


@dataclass(frozen=True)
class Money:
    """`per` is what it is counted for, each as how many and of what."""

    value: float
    currency: str = ""
    per: tuple[tuple[float, str], ...] = ()
    first: int = 0
    last: int = 0

    @property
    def bulk(self) -> str:
        return next((unit for _, unit in self.per if unit in _BULK), "")

    @property
    def is_a_price(self) -> bool:
        """Whether its form alone says so. "300 per m3" could be an amount of cement."""
        return bool(self.currency) or self.bulk in _KILOGRAMS


def money_at(wording: Wording, index: int) -> Money | None:
    token, text = wording.tokens[index], wording.text
    if token.unit:
        return None
    before, (currency, per, end) = _BEFORE.search(text, 0, token.start), _terms(text, token.end)
    start, currency = (before.start(), before[1].casefold()) if before else (token.start, currency)
    run = [place for place, other in enumerate(wording.tokens) if other.start < end and other.end > start]
    value = token.value / 100 if currency in MONEY["hundredths"] else token.value
    return Money(value, _CURRENCIES.get(currency, ""), per, run[0], run[-1])


def _terms(text: str, place: int) -> tuple[str, tuple[tuple[float, str], ...], int]:
    """The currency and the divisors that follow a place in a text, and where they end."""
    currency, per = "", []
    if match := _AFTER.match(text, place):
        currency, place = match[1], match.end()
    while match := _PER.match(text, place):
        unit: str = match["unit"]
        per.append((float(match["count"] or 1) or 1.0, _BULK.get(unit.casefold(), unit)))
        place = match.end()
    return currency.casefold(), tuple(per), place


def per_unit(money: Money, variable: Variable, span: tuple[int, int]) -> tuple[float, str]:
    """The cost of one unit of the input, and the unit of the total that such costs add up to."""
    own = working_unit(variable)
    counted, _, within = own.partition("/")
    price, basis = money.value, within if within in _BULK else ""
    for count, unit in money.per:
        price /= count
        spelt = "%" if unit.casefold() in MONEY["points"] else unit.replace(" ", "")
        if unit in _KILOGRAMS and counted in _KILOGRAMS:
            price *= _KILOGRAMS[counted] / _KILOGRAMS[unit]
        elif unit in _BULK and len(money.per) > 1:
            basis = unit
        elif unit in _KILOGRAMS and convertible(own, "fraction"):
            # A price for the element itself, as a cost for each tonne of product.
            price, basis = price * convert(1, own, "fraction") * _KILOGRAMS["t"] / _KILOGRAMS[unit], "t"
        elif convertible(spelt, own):
            price *= convert(1, own, spelt, difference=True)
        elif unit.casefold() not in ("unit", counted):
            question = f"What does {variable.label} cost per {own or 'unit'}? I cannot convert a cost per {unit}."
            raise Unclear(question, span, f"{variable.name} costs")
    per_basis = f"/{basis}" if money.currency else f"per {basis}"
    return tidy(price), money.currency + per_basis * bool(basis)


def require_same_terms(unit: str, known: str, span: tuple[int, int]) -> None:
    """Sums in two currencies, or per tonne and per cubic metre, cannot be added or compared."""
    new, old = (Money(0, _CURRENCIES.get(sign, ""), per) for sign, per, _ in (_terms(unit, 0), _terms(known, 0)))
    if any(one and other and one != other for one, other in ((new.currency, old.currency), (new.bulk, old.bulk))):
        raise Unclear(f"Costs here are counted in {known}, and that one is not. What is it in {known}?", span)

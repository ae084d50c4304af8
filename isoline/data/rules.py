"""Formulas and limits as people write them, with bare names: "Cement + Slag <= 450", "yield 450-600 MPa"."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from isoline.data.formula import FUNCTIONS, MAX_CHARACTERS, NUMBER, Formula, Rule
from isoline.data.glossary import plain_words
from isoline.data.tables.headers import tidy
from isoline.data.units import convert, find_unit
from isoline.data.variables import Variable, find_variable, listing
from isoline.errors import BadValueError, UnknownNameError

_SAME_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="})
_OPERATOR = r"[-+*/^()]"
_ENDS = rf"(?=\s*(?:{_OPERATOR}|$))"
_NOT_A_NAME = re.compile(rf"\s+|{_OPERATOR}|{NUMBER}{_ENDS}|(?:{'|'.join(FUNCTIONS)})(?=\s*\()", re.IGNORECASE)
_QUOTED_OR_BARE = re.compile(r"`([^`]+)`|([^-+*/^()]+)")
_AMOUNT = re.compile(rf"([-+]?{NUMBER})\s*(.*)")
_SPAN = re.compile(
    rf"(?P<of>.+?)(?:\s*[=:]\s*|\s+)(?:between |from )?(?P<low>-?{NUMBER}) ?(?:-|\.\.|to|and) ?(?P<high>-?{NUMBER}.*)"
)


def variable_named(variables: Sequence[Variable], text: str) -> Variable:
    """As `find_variable`, or by words that only one name has."""
    if variable := find_variable(variables, text):
        return variable
    words = plain_words(text)
    holders = [v for v in variables if len(words) > 2 and f" {words} " in f" {plain_words(v.name)} "]
    if len(holders) == 1:
        return holders[0]
    problem = f"{text!r} fits several names" if holders else f"Unknown name {text!r}"
    raise UnknownNameError(f"{problem}. Choose {listing([v.name for v in (holders or variables)[:40]], 'or')}.")


def read_formula(text: str, variables: Sequence[Variable]) -> Formula:
    formula = Formula("".join(_pieces(_tidied(text), variables)))
    if not formula.names:
        raise BadValueError(f"{text!r} names no column. Use at least one.")
    return formula


def read_rule(text: str, variables: Sequence[Variable]) -> Rule:
    """The ends count as inside, whether the sign is < or <=."""
    sides = [side.strip() for side in re.split(r"([<>])=?", _tidied(text))]
    if len(sides) == 1 and (span := _SPAN.fullmatch(sides[0])):
        unit = re.sub(rf"^-?{NUMBER}", "", span["high"])
        sides = [span["low"] + unit, "<", span["of"], "<", span["high"]]
    if len(sides) not in (3, 5) or len(set(sides[1::2])) > 1 or not all(sides):
        raise _unreadable(text, variables)
    rising = sides[::2] if sides[1] == "<" else sides[::-2]
    amounts = [_amount(side, variables) for side in rising]
    match amounts:
        case [None, None]:
            low, high = (read_formula(side, variables).text for side in rising)
            return Rule(Formula(f"{high} - ({low})"), low=0.0)
        case [None, _] | [_, None] | [tuple(), None, tuple()]:
            place = amounts.index(None)
            named = next((v for v in variables if v.name == rising[place]), None)
            of = Formula(f"`{named.name}`") if named else read_formula(rising[place], variables)
            ends = [amount and _in_own_unit(*amount, of, variables) for amount in (None, *amounts, None)]
            return _checked(Rule(of, ends[place], ends[place + 2]))
    raise _unreadable(text, variables)


def read_spec(text: str, outputs: Sequence[Variable]) -> tuple[str, Rule]:
    rule = read_rule(text, outputs)
    if rule.of.text != f"`{rule.of.names[0]}`":
        raise BadValueError(f"A spec limits one output by a number, as in '{outputs[0].name} >= 1'; got {text!r}.")
    return rule.of.names[0], rule


def read_specs(texts: Sequence[str], outputs: Sequence[Variable]) -> dict[str, Rule]:
    """Two texts on one output make one spec. Where both give the same end, the later holds."""
    specs: dict[str, Rule] = {}
    for name, rule in (read_spec(text, outputs) for text in texts):
        ends = {end: value for end, value in (("low", rule.low), ("high", rule.high)) if value is not None}
        specs[name] = _checked(replace(specs.get(name, rule), **ends))  # type: ignore[arg-type]
    return specs


def _tidied(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BadValueError(f"A formula may have {MAX_CHARACTERS} characters. Split it into two columns.")
    return tidy(text).translate(_SAME_SIGNS)


def _pieces(text: str, variables: Sequence[Variable]) -> Iterator[str]:
    """A name with a sign in it, such as Water/binder, is taken whole, unless each of its parts is a name too."""
    spellings = {_tidied(s): v for v in variables for s in (*v.aliases, v.header, v.name) if s}
    signed = [s for s in spellings if not all(part.strip() in spellings for part in re.split(_OPERATOR, s))]
    whole = re.compile(f"(?:{'|'.join(map(re.escape, sorted(signed, key=len, reverse=True)))}){_ENDS}", re.IGNORECASE)
    folded = {spelling.casefold(): variable for spelling, variable in spellings.items()}
    while text:
        if signed and (match := whole.match(text)):
            yield f"`{(spellings.get(match[0]) or folded[match[0].casefold()]).name}`"
        elif match := _NOT_A_NAME.match(text):
            yield match[0].lower()
        else:
            match = _QUOTED_OR_BARE.match(text)
            assert match
            name = (match[1] or match[2]).strip()
            if re.match(rf"{NUMBER}\s*[^\W\d]", name) and not find_variable(variables, name):
                raise BadValueError(f"Cannot read {name!r}. Put * between a number and a column.")
            yield f"`{variable_named(variables, name).name}`{' ' * match[0].endswith(' ')}"
        text = text[match.end() :]


def _amount(text: str, variables: Sequence[Variable]) -> tuple[float, str] | None:
    match = _AMOUNT.fullmatch(text)
    if not match or (match[2] and not find_unit(match[2]) and match[2] not in (v.unit for v in variables)):
        if re.fullmatch(r"-?\d+,\d+.*", text):
            raise BadValueError(f"Cannot read {text!r}. Write a number with a decimal point and no commas.")
        return None
    return float(match[1]), match[2]


def _in_own_unit(number: float, unit: str, of: Formula, variables: Sequence[Variable]) -> float:
    if not math.isfinite(number):
        raise BadValueError(f"The limit on {of.spoken(str)} is too large. Give a smaller number.")
    units = {variable.unit for variable in variables if variable.name in of.names}
    if not unit or units == {""}:
        return number
    if len(units) > 1 or re.search(r"[*/^]", of.spoken(lambda _: "")):
        raise BadValueError(f"The unit of {of.spoken(str)} is not known. Give its limit as a plain number.")
    return float(f"{convert(number, unit, units.pop()):.12g}")


def _checked(rule: Rule) -> Rule:
    low, high = rule.ends
    if low > high:
        raise BadValueError(f"{rule.of.spoken(str)} cannot be at least {low:g} and at most {high:g}. Swap the limits.")
    return rule


def _unreadable(text: str, variables: Sequence[Variable]) -> BadValueError:
    name = variables[0].name
    return BadValueError(f"Cannot read the limit {text!r}. Write it as '{name} >= 1' or '1 <= {name} <= 2'.")

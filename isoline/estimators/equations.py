"""A small tanh network, and equations in engineering units as text, LaTeX or an Excel formula."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, get_args

import numpy as np

from isoline.data.formula import FUNCTIONS
from isoline.data.practice import Derived
from isoline.data.variables import Array, Variable, listing
from isoline.errors import BadValueError

Form = Literal["text", "latex", "excel"]
FORMS: tuple[Form, ...] = get_args(Form)
# Enough that the equation gives the model's values to about a millionth of the output's range.
_FIGURES = 9
_TIMES = {"text": "*", "latex": r"\,", "excel": "*"}
_FUNCTIONS = ("tanh", "min", "max", *FUNCTIONS)
_LATEX = {
    "+": r"\left(%s + %s\right)",
    "-": r"\left(%s - %s\right)",
    "*": r"\left(%s \cdot %s\right)",
    "/": r"\frac{%s}{%s}",
    "^": r"{\left(%s\right)}^{%s}",
    "ln": r"\ln\left(%s\right)",
    "log10": r"\log_{10}\left(%s\right)",
    "exp": r"\exp\left(%s\right)",
    "sqrt": r"\sqrt{%s}",
}
_LONGEST_DERIVED = 2000


@dataclass(frozen=True, eq=False)
class Network:
    """bias + output_weights · tanh(hidden_weights · features + hidden_bias), for features scaled from 0 to 1."""

    hidden_weights: Array
    hidden_bias: Array
    output_weights: Array
    bias: float

    @classmethod
    def from_centred(cls, hidden_weights: Array, hidden_bias: Array, output_weights: Array, bias: float) -> Network:
        """From weights for inputs that run from -1 to 1."""
        return cls(2 * hidden_weights, hidden_bias - hidden_weights.sum(axis=1), output_weights, float(bias))

    def value(self, features: Array) -> Array:
        return np.asarray(self.bias + self._hidden(features) @ self.output_weights)

    def slope(self, features: Array, column: int) -> Array:
        return np.asarray((1 - self._hidden(features) ** 2) @ (self.output_weights * self.hidden_weights[:, column]))

    def _hidden(self, features: Array) -> Array:
        return np.asarray(np.tanh(features @ self.hidden_weights.T + self.hidden_bias))


class _Term(NamedTuple):
    """A feature is (expression - offset) / span."""

    expression: str
    offset: float
    span: float
    # What the reader must know of the symbol or cell in it.
    key: str


def written(
    network: Network,
    inputs: Sequence[Variable],
    output: Variable,
    form: Form,
    limits: tuple[float, float] = (-math.inf, math.inf),
    derived: Sequence[Derived] = (),
) -> str:
    """The equation on the first line, and on the second what its symbols or cells stand for."""
    terms = [*_all_terms(inputs, form), *_derived_terms(inputs, derived, form)]
    slopes = network.hidden_weights / [term.span for term in terms]
    biases = network.hidden_bias - slopes @ [term.offset for term in terms]
    units = [
        _call("tanh", _sum(bias, zip(row, (term.expression for term in terms), strict=True), form), form)
        for bias, row in zip(biases, slopes, strict=True)
    ]
    body = _sum(network.bias, zip(network.output_weights, units, strict=True), form)
    for function, limit in zip(("max", "min"), limits, strict=True):
        body = _call(function, f"{limit:g}, {body}", form) if math.isfinite(limit) else body
    return _with_keys(body, output, terms, form)


def written_quadratic(coefficients: Array, inputs: Sequence[Variable], output: Variable, form: Form) -> str:
    """For two inputs a and b in their own units, the coefficients are of 1, a, b, a², b² and ab."""
    terms, times = _all_terms(inputs, form), _TIMES[form]
    a, b = (term.expression for term in terms)
    squares = [f"{one}*{one}" if form == "text" else f"{one}^2" for one in (a, b)]
    body = _sum(coefficients[0], zip(coefficients[1:], (a, b, *squares, f"{a}{times}{b}"), strict=True), form)
    return _with_keys(body, output, terms, form)


def _all_terms(inputs: Sequence[Variable], form: Form) -> list[_Term]:
    if form not in FORMS:
        raise BadValueError(f"Unknown form {form!r}. Choose {listing(FORMS, 'or')}.")
    return [term for place, variable in enumerate(inputs) for term in _terms(variable, place, form)]


def _derived_terms(inputs: Sequence[Variable], derived: Sequence[Derived], form: Form) -> Iterator[_Term]:
    """Each is written out in the inputs, so that the equation needs nothing else."""
    symbols = {variable.name: _symbol(variable.name, place, form) for place, variable in enumerate(inputs)}
    for each in derived:
        expression = symbols[each.variable.name] = each.formula.written(symbols.__getitem__, partial(_combined, form))
        if len(expression) > _LONGEST_DERIVED:
            raise BadValueError(f"{each.variable.name} is too long to write out in an equation. Simplify its formula.")
        yield _Term(expression, each.variable.low, each.variable.span, f"{expression} is {each.variable.label}")


def _combined(form: Form, operation: str, *operands: str) -> str:
    if form == "latex":
        return _LATEX[operation] % operands
    if len(operands) == 1:
        return _call(operation, operands[0], form)
    return f"({('**' if (operation, form) == ('^', 'text') else operation).join(operands)})"


def _with_keys(body: str, output: Variable, terms: Sequence[_Term], form: Form) -> str:
    keys = [_key("the result" if form == "excel" else "y", output), *dict.fromkeys(term.key for term in terms)]
    return f"{'=' if form == 'excel' else 'y = '}{body}\nwhere {'; '.join(keys)}"


def _terms(variable: Variable, place: int, form: Form) -> Iterator[_Term]:
    symbol = _symbol(variable.name, place, form)
    for number, level in enumerate(variable.levels, 1):
        if form == "excel":
            quoted = level.replace('"', '""')
            yield _Term(f'EXACT({symbol}, "{quoted}")', 0, 1, _key(symbol, variable))
        else:
            flag = f"x_{{{place + 1},{number}}}" if form == "latex" else f"x{place + 1}_{number}"
            yield _Term(flag, 0, 1, f'{flag} is 1 if {variable.label} is "{level}", else 0')
    if variable.log:
        span = math.log(variable.high / variable.low)
        yield _Term(_call("ln", symbol, form), math.log(variable.low), span, _key(symbol, variable))
    elif not variable.levels:
        yield _Term(symbol, variable.low, variable.span, _key(symbol, variable))


def _symbol(name: str, place: int, form: Form) -> str:
    """A cell of row 2, or a short plain name, or else a numbered x. So no header is ever read as part of a formula."""
    if form == "excel":
        return f"{'A' * (place // 26)}{chr(ord('A') + place % 26)}2"
    is_plain = re.fullmatch("[A-Za-z]{1,12}", name) and name not in ("y", *_FUNCTIONS) and not keyword.iskeyword(name)
    if form == "latex":
        return rf"\mathrm{{{name}}}" if is_plain else f"x_{{{place + 1}}}"
    return name if is_plain else f"x{place + 1}"


def _key(symbol: str, variable: Variable) -> str:
    if variable.label in (symbol, symbol.removeprefix(r"\mathrm{").removesuffix("}")) and variable.unit:
        return f"{symbol} is in {variable.unit}"
    return f"{symbol} is {variable.label}" + (f" in {variable.unit}" if variable.unit else "")


def _call(function: str, argument: str, form: Form) -> str:
    if form == "latex":
        return rf"\{function}\left({argument}\right)"
    return f"{function.upper() if form == 'excel' else function}({argument})"


def _sum(constant: float, terms: Iterable[tuple[float, str]], form: Form) -> str:
    def number(value: float) -> str:
        digits, _, power = f"{value:.{_FIGURES}g}".partition("e")
        if not power:
            return digits
        return rf"{digits} \times 10^{{{int(power)}}}" if form == "latex" else f"{digits}E{int(power)}"

    times = _TIMES[form]
    parts = (f" {'-' if factor < 0 else '+'} {number(abs(factor))}{times}{expression}" for factor, expression in terms)
    return number(constant) + "".join(parts)

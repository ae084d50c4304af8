"""Arithmetic on named columns. It is parsed and walked, and never run as code."""

import ast
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError

MAX_CHARACTERS = 500
NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NAME = re.compile(r"`([^`]+)`")
_OPERATIONS: dict[type[ast.operator], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
FUNCTIONS: dict[str, np.ufunc] = {"ln": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt}
_TOKENS = re.compile(rf"(?:`[^`]+`|{NUMBER}(?![\w.])|(?:{'|'.join(FUNCTIONS)})\b|[-+*/^() ])++")
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


@dataclass(frozen=True)
class Formula:
    """Each name is exact and stands in backticks: "`Water` / (`Cement` + `Fly ash`)"."""

    text: str

    def __post_init__(self) -> None:
        self.value(lambda _: np.ones(1))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_NAME.findall(self.text)))

    def spoken(self, label: Callable[[str], str]) -> str:
        return _NAME.sub(lambda name: label(name[1]), self.text)

    def value(self, column: Callable[[str], Array]) -> Array:
        """NaN where a source is missing or the arithmetic has no answer, as in a division by zero."""
        with np.errstate(all="ignore"):
            result = self._walk(self._tree, {f"_{place}": column(name) for place, name in enumerate(self.names)})
        return np.where(np.isfinite(result), result, np.nan)

    def written(self, symbol: Callable[[str], str], combine: Callable[..., str]) -> str:
        """In another notation. `combine` takes a sign or a function's name, and its operands."""

        def write(node: ast.expr) -> str:
            match node:
                case ast.Name(name):
                    return symbol(self.names[int(name[1:])])
                case ast.UnaryOp(sign, operand):
                    return combine("-" if isinstance(sign, ast.USub) else "+", "0", write(operand))
                case ast.BinOp(left, operator, right):
                    return combine(_SIGNS[type(operator)], write(left), write(right))
                case ast.Call(ast.Name(name), [argument]):
                    return combine(name, write(argument))
            return np.format_float_positional(float(ast.literal_eval(node)), trim="-")

        return write(self._tree)

    def given(self, values: Mapping[str, float]) -> "Formula":
        """With numbers in place of some names."""
        return Formula(_NAME.sub(lambda name: f"({values[name[1]]!r})" if name[1] in values else name[0], self.text))

    @cached_property
    def _tree(self) -> ast.expr:
        if len(self.text) > MAX_CHARACTERS:
            raise BadValueError(f"A formula may have {MAX_CHARACTERS} characters. Split it into two columns.")
        if not _TOKENS.fullmatch(self.text):
            raise self._not_arithmetic()
        code = _NAME.sub(lambda name: f" _{self.names.index(name[1])} ", self.text).replace("^", "**")
        try:
            return ast.parse(code.strip(), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise self._not_arithmetic() from None

    def _walk(self, node: ast.expr, columns: Mapping[str, Array]) -> Array:
        match node:
            case ast.Constant(int() | float() as number) if number < 1e300:
                return np.asarray(float(number))
            case ast.Name(name) if name in columns:
                return columns[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -self._walk(operand, columns)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._walk(operand, columns)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATIONS:
                return np.asarray(_OPERATIONS[type(operator)](self._walk(left, columns), self._walk(right, columns)))
            case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
                return np.asarray(FUNCTIONS[name](self._walk(argument, columns)))
        raise self._not_arithmetic()

    def _not_arithmetic(self) -> BadValueError:
        return BadValueError(
            f"Cannot compute {self.spoken(str)!r}. Use columns, numbers, brackets, + - * / ^, {', '.join(FUNCTIONS)}."
        )


def sources_of(name: str, formulas: Mapping[str, Formula]) -> list[str]:
    """The table's own columns that a column comes from: itself, unless it is derived."""
    sources: dict[str, list[str]] = {}
    for derived, formula in formulas.items():
        sources[derived] = list(dict.fromkeys(each for part in formula.names for each in sources.get(part, [part])))
    return sources.get(name, [name])


@dataclass(frozen=True)
class Rule:
    """Limits, ends included, on one variable or on a formula of several. None leaves that side open."""

    of: Formula
    low: float | None = None
    high: float | None = None

    @property
    def ends(self) -> tuple[float, float]:
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

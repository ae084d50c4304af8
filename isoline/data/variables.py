"""A model's inputs and outputs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isoline.data.glossary import element_named, plain_words, property_named
from isoline.errors import BadValueError, UnknownNameError

Array = NDArray[np.float64]
# Input name to a number in the input's own unit, or to the name of a category.
Point = Mapping[str, float | str]
_PEOPLE = {"Brinell", "Charpy", "Izod", "Jominy", "Knoop", "Poisson", "Rockwell", "Vickers"}


@dataclass(frozen=True)
class Variable:
    """In arrays, a categorical variable's value is the index of its level."""

    name: str
    unit: str
    low: float
    high: float
    header: str = ""
    levels: tuple[str, ...] = ()
    log: bool = False
    aliases: tuple[str, ...] = ()
    # The response bends so sharply that a slope holds only over a tenth of the usual step.
    steep: bool = False

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def label(self) -> str:
        """The name as it stands in the middle of a sentence."""
        if (symbol := element_named(self.name)) and len(self.name) <= 2:
            return symbol
        words = self.name.replace("_", " ").split(" ")
        return " ".join(
            word.lower() if len(word) > 2 and word.isalpha() and word.istitle() and word not in _PEOPLE else word
            for word in words
        )

    @property
    def spoken_unit(self) -> str:
        return "%" if self.unit == "fraction" else self.unit

    @property
    def better(self) -> str | None:
        term = property_named(self.name)
        return term.better if term else None

    def step(self, at: float) -> float:
        """The change that an engineer would make, as a power of ten: 0.1 wt% Mn, 10 °C."""
        size = abs(at) / 2 if self.log and at > 0 else self.span / 8
        return float(10.0 ** (round(math.log10(size)) - self.steep)) if size > 0 else 1.0

    def scaled(self, values: Array) -> Array:
        """0 at the low end of the range and 1 at the high end, on a log scale if the variable has one."""
        if self.log:
            return np.log(np.maximum(values, self.low * 1e-6) / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.span or 1.0)

    def unscaled(self, shares: Array) -> Array:
        if self.log:
            return np.asarray(self.low * (self.high / self.low) ** shares)
        return self.low + shares * self.span

    def grid(self, size: int) -> Array:
        if self.levels:
            return np.arange(len(self.levels), dtype=float)
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, size)

    @property
    def reach(self) -> tuple[float, float]:
        """The range, with room for rounding."""
        slack = 1e-9 * max(abs(self.low), abs(self.high))
        return self.low - slack, self.high + slack

    def covers(self, values: Array) -> NDArray[np.bool_]:
        """NaN, an input left out, is covered."""
        least, most = self.reach
        return ~((values < least) | (values > most))

    def encode(self, value: object) -> float:
        if self.levels:
            return float(self._level_index(str(value)))
        try:
            number = float(value)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number):
            raise BadValueError(f"{self.name} must be a number, such as {self.low:g}; got {value!r}.")
        return number

    def decode(self, value: float) -> float | str:
        return self.levels[round(value)] if self.levels else float(value)

    def _level_index(self, text: str) -> int:
        for same in (str, lambda name: " ".join(name.casefold().split())):
            matches = [index for index, level in enumerate(self.levels) if same(level) == same(text)]
            if len(matches) == 1:
                return matches[0]
        raise UnknownNameError(f"Unknown {self.name} {text!r}. Choose {listing(self.levels, 'or')}.")


def find_variable(variables: Sequence[Variable], text: str) -> Variable | None:
    """By name or whole header, then in any case, then by a synonym that fits one variable only."""
    words, element, term = plain_words(text), element_named(text), property_named(text)
    is_synonym = term is not None and words in map(plain_words, term.names)
    for matches in (
        (v for v in variables if text in (v.name, v.header)),
        (v for v in variables if words and words in map(plain_words, (v.name, v.header, *v.aliases))),
        (v for v in variables if element and element_named(v.name) == element),
        (v for v in variables if is_synonym and property_named(v.name) is term),
    ):
        if len(found := list(matches)) == 1:
            return found[0]
    return None


def listing(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))

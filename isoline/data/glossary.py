"""What the field calls its elements and properties, and which way is better. The table is glossary.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Literal

_TABLE = tomllib.loads(files("isoline.data").joinpath("glossary.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Property:
    key: str
    names: list[str]
    better: Literal["higher", "lower"] | None = None
    rises_with: tuple[str, ...] = ()
    falls_with: tuple[str, ...] = ()


ELEMENTS: dict[str, list[str]] = _TABLE["elements"]
PROPERTIES = [Property(key, **entry) for key, entry in _TABLE["properties"].items()]


@lru_cache(maxsize=4096)
def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


@lru_cache(maxsize=1024)
def element_named(name: str) -> str | None:
    """The symbol of the element that a column is named after."""
    words = plain_words(name)
    return next((symbol for symbol, names in ELEMENTS.items() if words in (symbol.casefold(), *names)), None)


@lru_cache(maxsize=1024)
def property_named(name: str) -> Property | None:
    """The property whose longest synonym stands in a column's name."""
    words = f" {plain_words(name)} "
    found = [(len(text), term) for term in PROPERTIES for text in term.names if f" {plain_words(text)} " in words]
    return max(found, key=lambda match: match[0])[1] if found else None

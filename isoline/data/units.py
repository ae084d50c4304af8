"""Units as engineers spell them, and conversion between them. The table is units.toml."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from isoline.errors import BadValueError


@dataclass(frozen=True)
class Unit:
    symbol: str
    dimension: str
    factor: float = 1.0
    offset: float = 0.0
    whole: bool = False
    spellings: tuple[str, ...] = ()


UNITS = {
    symbol: Unit(symbol, **{**entry, "spellings": (symbol, *entry.get("spellings", ()))})
    for symbol, entry in tomllib.loads(files("isoline.data").joinpath("units.toml").read_text("utf-8")).items()
}
_BY_SPELLING = {spelling.casefold(): unit for unit in UNITS.values() for spelling in unit.spellings}


def find_unit(spelling: str) -> Unit | None:
    return _BY_SPELLING.get(spelling.strip().casefold())


def unit_of(spelling: str) -> Unit:
    """The known unit with that spelling, or a unit of its own that converts only to itself."""
    return find_unit(spelling) or Unit(spelling, dimension=spelling.casefold())


@lru_cache(maxsize=4096)
def convertible(source: str, target: str) -> bool:
    return unit_of(source).dimension == unit_of(target).dimension


def convert(value: float, source: str, target: str, *, difference: bool = False) -> float:
    """A difference takes no offset: a rise of 10 °C is a rise of 18 °F."""
    old, new = unit_of(source), unit_of(target)
    if old.dimension != new.dimension:
        raise BadValueError(f"Cannot convert {source or 'a plain number'} to {target or 'a plain number'}.")
    if old == new:
        return value
    shift = 0.0 if difference else old.offset - new.offset
    return (value * old.factor + shift) / new.factor

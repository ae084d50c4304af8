"""The recipe: how a table is read and fitted, as a small TOML file. It names columns, and never a path."""

from __future__ import annotations

import contextlib
import difflib
import math
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from isoline.data.variables import listing
from isoline.errors import IsolineError, RecipeError

MAX_CHARACTERS = 200_000
MAX_ENTRIES = 100
DATE_ORDERS = ("day-first", "month-first", "year-first")
# The TOML reader's memory grows with the square of the parts in a key such as a.b.c, and no key here has over two.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")


@dataclass(frozen=True)
class Recipe:
    """Names stand as the user wrote them. None leaves a choice to Isoline, where an empty value says "none"."""

    outputs: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    heat: str | None = None
    group: tuple[str, ...] = ()
    date: str | None = None
    date_order: str = ""
    given: tuple[str, ...] = ()
    test_conditions: tuple[str, ...] | None = None
    specs: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    exclude_heats: tuple[str, ...] = ()
    exclude_rows: tuple[int, ...] = ()
    rows_of: str = ""
    sheet: str = ""
    estimator: str = "auto"
    augment: bool | None = None
    cost_unit: str = ""
    costs: Mapping[str, float] = field(default_factory=dict)
    derived: Mapping[str, str] = field(default_factory=dict)
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    # What it was read from, comments and all.
    text: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.date_order not in ("", *DATE_ORDERS):
            raise RecipeError(f"Unknown date order {self.date_order!r}. Choose {listing(DATE_ORDERS, 'or')}.")
        for key in ("specs", "limits", "derived"):
            if len(getattr(self, key)) > MAX_ENTRIES:
                raise RecipeError(f"A recipe may have {MAX_ENTRIES} entries under {key}. Keep those that you need.")

    @classmethod
    def from_text(cls, text: str) -> Recipe:
        if len(text) > MAX_CHARACTERS:
            raise RecipeError(f"A recipe may have {MAX_CHARACTERS:,} characters. Give the .toml file that fit wrote.")
        # Text pasted from a page or an email brings no-break spaces.
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\u00a0", " ")
        if _DEEP_KEY.search(text):
            raise RecipeError("The recipe has a name of over 20 parts joined by dots. Shorten it.")
        try:
            document = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise RecipeError(
                f'The recipe is not valid TOML: {error}. Give each key once, and put names in straight quotes, "so".'
            ) from None
        return cls(**{key: _value(key, value, text) for key, value in document.items()}, text=text)

    @classmethod
    def of(cls, source: Recipe | str | os.PathLike[str] | None) -> Recipe:
        """From a file's path, unless it is a recipe already."""
        if source is None or isinstance(source, Recipe):
            return source or cls()
        try:
            if not Path(source).is_file():
                raise RecipeError(f"There is no recipe {str(source)[:200]!r}. Give the path of a .toml file.")
            with Path(source).open(encoding="utf-8") as file:
                return cls.from_text(file.read(MAX_CHARACTERS + 1))
        except OSError as error:
            raise RecipeError(f"Cannot read {source}: {error.strerror}. Check the file.") from error
        except UnicodeError as error:
            raise RecipeError(f"{source} is not UTF-8 text. Save the recipe as UTF-8.") from error

    def overridden(self, **choices: Any) -> Recipe:
        """With each choice that is not None."""
        return replace(self, **{key: value for key, value in choices.items() if value is not None})

    def to_text(self) -> str:
        """The text that it was read from, or else the commented form, with only what differs changed."""
        import tomlkit

        text = self.text or files("isoline.data").joinpath("recipe.toml").read_text("utf-8")
        document, before = tomlkit.parse(text), Recipe.from_text(text)
        for key in _KINDS:
            value, old = getattr(self, key), getattr(before, key)
            if value == old:
                continue
            if value is None:
                del document[key]
            elif isinstance(value, Mapping):
                section = document.setdefault(key, tomlkit.table())
                for name in old.keys() - value.keys():
                    del section[name]
                section.update({name: item for name, item in value.items() if old.get(name) != item})
            elif old and isinstance(document.get(key), list) and value[: len(old)] == old:
                document[key].extend(value[len(old) :])
            else:
                document[key] = item = tomlkit.item(value)
                if isinstance(item, tomlkit.items.Array):
                    item.multiline(len(item.as_string()) > 100)
        return re.sub(r"\n{3,}(?=\[)", "\n\n", tomlkit.dumps(document))


@contextlib.contextmanager
def under(key: str) -> Iterator[None]:
    """Says which of the recipe's keys an error is about."""
    try:
        yield
    except IsolineError as error:
        raise RecipeError(f"In {key}: {error}") from error


def nearest(text: str, names: Sequence[str]) -> str | None:
    folded = {name.casefold(): name for name in names}
    return next((folded[name] for name in difflib.get_close_matches(text.casefold(), folded, 1)), None)


def _word(value: object) -> str:
    if type(value) not in (str, int):
        raise TypeError
    return str(value).strip()


def _only(kind: type) -> Callable[[Any], Any]:
    def checked(value: object) -> object:
        if type(value) is not kind:
            raise TypeError
        return value

    return checked


def _number(value: Any) -> float:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise TypeError
    return float(value)


def _list_of(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: tuple(map(read, value if isinstance(value, list) else [value]))


def _section_of(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: {name: read(item) for name, item in _only(dict)(value).items()}


# For each annotation in Recipe: how a value is read, and an example.
_READERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "str": (_word, '{} = "text"'),
    "bool": (_only(bool), "{} = true"),
    "tuple[str, ...]": (_list_of(_word), '{} = ["one", "two"]'),
    "tuple[int, ...]": (_list_of(_only(int)), "{} = [52, 53]"),
    "Mapping[str, float]": (_section_of(_number), '"Name" = 0.12, under [{}]'),
    "Mapping[str, str]": (_section_of(_word), '"Name" = "text", under [{}]'),
    "Mapping[str, tuple[str, ...]]": (_section_of(_list_of(_word)), '"Name" = ["one", "two"], under [{}]'),
}
_KINDS = {each.name: _READERS[str(each.type).removesuffix(" | None")] for each in fields(Recipe) if each.compare}


def _value(key: str, value: object, text: str) -> Any:
    if key not in _KINDS:
        fix = f"Did you mean {near}?" if (near := nearest(key, list(_KINDS))) else f"Use {listing(list(_KINDS), 'or')}."
        raise RecipeError(f"{_line(key, text)} has the unknown key {key!r}. {fix}")
    for name, item in value.items() if isinstance(value, dict) else ():
        # A column may be called "heat" or "date", but nobody gives one a cost or a unit.
        if name in _KINDS and (name not in ("heat", "date", "sheet") or key != "aliases" or isinstance(item, str)):
            raise RecipeError(f"{_line(name, text)} has {name} under [{key}]. Move it above the first [section].")
    read, example = _KINDS[key]
    try:
        return read(value)
    except (TypeError, OverflowError):
        raise RecipeError(f"{_line(key, text)} gives {key} a wrong value. Write {example.format(key)}.") from None


def _line(key: str, text: str) -> str:
    starts = re.compile(rf"[\s\[\"']*{re.escape(key)}[\s\"']*[\]=.]")
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if starts.match(line)]
    return f"Line {numbers[-1]} of the recipe" if numbers else "The recipe"

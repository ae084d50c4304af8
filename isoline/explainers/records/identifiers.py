"""Which of a table's identifiers somebody typed. Spelling may differ, but a near miss is never a match."""

import re
from collections.abc import Sequence
from functools import cached_property

from isoline.data.text import printable, shortened

MAX_SHOWN_CHARACTERS = 40
_RUN = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[^\w\s#:/-]")
# A number that was used again in another year has gained that year.
_HAS_YEAR = re.compile(r"/\d{4}$")
# What people put before a bare number.
_PREFIXES = ("h", "ht", "heat", "no")


def shown(name: str) -> str:
    """An identifier as text that cannot drive a terminal or fill a page."""
    return printable(shortened(name, MAX_SHOWN_CHARACTERS))


def parts(name: str) -> tuple[str, ...]:
    """Runs of letters and of digits, without case, separators or leading zeros."""
    return tuple(run.lstrip("0") or "0" for run in _RUN.findall(name.casefold()))


class Identifiers:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def matches(self, typed: str) -> list[int]:
        """The names that fit in the strictest way that any does. More than one is an ambiguity."""
        typed, wanted = typed.strip(), parts(typed)
        near = {index: parts(self.names[index]) for index in self._holding(wanted)}
        for fits in (
            lambda index: self.names[index] == typed,
            lambda index: self._folded[index] == typed.casefold().lstrip("# "),
            lambda index: near[index] == wanted,
            lambda index: near[index] == _bare(wanted),
            lambda index: _is_prefixed(near[index], wanted),
            lambda index: _HAS_YEAR.search(self.names[index]) and near[index][:-1] in (wanted, _bare(wanted)),
        ):
            if found := list(filter(fits, near)):
                return found
        return []

    def resembling(self, typed: str) -> list[int]:
        """Names with the same number and other letters, to suggest."""
        wanted = parts(typed)
        return [index for index in self._holding(wanted) if _longest(wanted) in parts(self.names[index])]

    def _holding(self, wanted: tuple[str, ...]) -> list[int]:
        longest = _longest(wanted)
        return [index for index, name in enumerate(self._folded) if longest in name] if longest else []

    @cached_property
    def _folded(self) -> list[str]:
        return [name.casefold() for name in self.names]


def _longest(runs: tuple[str, ...]) -> str:
    return max(runs, key=lambda run: (run[0].isdigit(), len(run)), default="")


def _bare(runs: tuple[str, ...]) -> tuple[str, ...]:
    return runs[1:] if _is_prefixed(runs, runs[1:]) and runs[0] in _PREFIXES else runs


def _is_prefixed(whole: tuple[str, ...], rest: tuple[str, ...]) -> bool:
    return bool(rest) and whole[1:] == rest and whole[0].isalpha() and rest[0][0].isdigit()

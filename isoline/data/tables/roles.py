"""What each column is for: a setting that can be an input, a test result, or a label of some kind."""

import re
from typing import Literal, cast

import numpy as np
import pandas as pd

from isoline.data.glossary import PROPERTIES, plain_words
from isoline.data.tables.columns import Column
from isoline.data.tables.headers import Heading
from isoline.data.tables.limits import MAX_LEVELS
from isoline.data.tables.vocabulary import CONDITIONS, NUMBERING, PREPOSITIONS, ROLE_WORDS, VERDICTS
from isoline.data.units import find_unit
from isoline.data.variables import Array

Role = Literal["setting", "category", "result", "date", "lot", "identifier", "index", "remark", "cluster"]

_PHRASES = {
    plain_words(phrase): cast(Role, role)
    for role, phrases in (*ROLE_WORDS.items(), *(("result", term.names) for term in PROPERTIES))
    for phrase in phrases
}
_LABELS = ("lot", "identifier", "index")
_SERIAL = re.compile(r"\d{3}|@")
_DESIGNATION = re.compile(r"\d{3,5}|(?=.*[A-Z])[A-Za-z -]*\d{1,5}(?:[A-Za-z -][A-Za-z\d -]*)?")
_LONGEST_LEVEL = 60
_ROWS_PER_LEVEL = 2


def role_of(column: Column) -> Role:
    named = named_role(column)
    if column.kind == "date":
        return "date"
    if named is None and _holds_grades(column):
        return "category"
    if column.kind == "text":
        return _text_role(column, named)
    # A bare "N" or "n" may be nitrogen or the row's number, which only its values can tell.
    if column.unit in ("wt%", "ppm") or (column.element and plain_words(column.name) != "n"):
        return "setting"
    if unit := find_unit(column.unit):
        # A number with a unit is a quantity, whatever it is called: "Charge (kg)".
        by_unit = "hardness" in unit.dimension or (named is None and unit.dimension in ("stress", "energy"))
        return "result" if named == "result" or by_unit else "setting"
    values = column.numbers[~np.isnan(column.numbers)]
    is_whole = bool(np.all(values == np.round(values)))
    if named is None:
        return _role_of_whole_numbers(values) if is_whole and not column.unit else "setting"
    # Decimals that seldom repeat are amounts, even under "Heat" or "Steel".
    is_label = (
        is_whole or _is_numbered(_words(column)) or not column.heading.header or len(column.words) > len(values) / 2
    )
    # Heat 24001 may have been typed with a thousands mark, and read as 24.001.
    is_label = is_label or bool(column.doubt) or _role_of_whole_numbers(np.round(1000 * values, 6)) in _LABELS
    if named in (*_LABELS, "category") and not is_label and 2 * len(pd.unique(values)) > len(values):
        return "setting"
    return _text_role(column, named) if named == "category" else named


def may_label(heading: Heading, cells: pd.Series) -> bool:
    """By its name, or by leading zeros. It is asked before the cells are read."""
    unread = Column(heading, "text", np.empty(0), cells.iloc[:0])
    return named_role(unread) in ("lot", "identifier") or any(re.match(r"0\d+$", str(cell)) for cell in cells.iloc[:50])


def _holds_grades(column: Column) -> bool:
    """Such as 316L, 4340 and IN718. Heats, unlike grades, are all written alike or count up."""
    if column.is_quantity or not len(column.words) or not has_few_levels(column):
        return False
    levels = column.labels()
    if not all(map(_DESIGNATION.fullmatch, levels)):
        return False
    numbers = np.unique([int(re.findall(r"\d+", level)[0]) for level in levels])
    counts_up = 2 * np.sum(np.diff(numbers) == 1) >= len(numbers)
    return len({re.sub(r"\d", "", level) for level in levels}) > 1 and not counts_up


def _role_of_whole_numbers(values: Array) -> Role:
    """Under a name that tells nothing, numbers that count up by one are labels."""
    distinct = np.unique(values)
    if len(distinct) > 1 and distinct[0] >= 19500101 and distinct[-1] <= 21001231:
        return "date"
    if len(distinct) < 10 or np.mean(np.diff(distinct) == 1) < 0.7:
        return "setting"
    in_order = np.all(np.diff(values) >= 0) or np.all(np.diff(values) <= 0)
    if len(distinct) == len(values) and (in_order or len(values) >= 20):
        return "index"
    return "lot" if in_order and distinct[0] >= 2000 else "setting"


def _words(column: Column) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub(r" #\d+$", "", column.name))
    return plain_words(re.sub("#|[Nn][°º]", " no ", spaced)).split()


def _is_numbered(words: list[str]) -> bool:
    return bool(words) and (words[-1] in NUMBERING or (words[0] in NUMBERING and words[1:2] != ["of"]))


def named_role(column: Column) -> Role | None:
    """The role that the name's last telling word gives."""
    words = _words(column)
    cut = next((place for place, word in enumerate(words) if place and word in PREPOSITIONS), len(words))
    # "Slab source" is a supplier, but "Source" alone is where the figures came from.
    if words[:cut] == ["source"]:
        return "remark"
    # In order of where they end, and then of length.
    found = [
        (start, end, _PHRASES[phrase])
        for end in range(1, len(words) + 1)
        for start in reversed(range(end))
        if (phrase := " ".join(words[start:end])) in _PHRASES
    ]
    found = [match for match in found if match[0] < cut] or found
    if not found:
        return ("index" if len(words) == 1 else "identifier") if _is_numbered(words) else None
    start, end, role = found[-1]
    after_result = any(earlier == "result" and stop <= start for _, stop, earlier in found)
    if after_result and role != "date" and " ".join(words[start:end]) not in CONDITIONS and column.kind == "number":
        return "result"
    if _is_numbered(words):
        return "identifier" if role == "setting" and column.kind == "text" else role
    # In "Weld position" and "Plate finish" the lot's word only qualifies another.
    is_qualifier = end < cut and not words[end].isdigit()
    return None if is_qualifier and role in (*_LABELS, "category", "cluster") else role


def is_sibling(column: Column, output: Column) -> bool:
    """As "Gloss 2" and "Gloss min" are of the output "Gloss"."""
    stem, name = (plain_words(re.sub(r"\d+$", "", each.name)) for each in (output, column))
    return f" {stem} " in f" {name} " and (len(stem) > 2 or stem == "y") and named_role(column) is None


def _text_role(column: Column, named: Role | None) -> Role:
    if named not in (None, "setting", "category"):
        return named
    if not has_few_levels(column):
        return "identifier"
    levels = column.labels()
    if all(level.casefold() in VERDICTS for level in levels):
        return "result"
    # Under a name that tells nothing, "H2041" is more likely a heat than a kind of thing.
    if named is None and 2 * sum(bool(_SERIAL.search(level)) for level in levels) > len(levels):
        return "identifier"
    return "category"


def has_few_levels(column: Column) -> bool:
    """Whether the values repeat enough, and are short enough, to be kinds of thing."""
    most = min(MAX_LEVELS, max(1, int(column.filled.sum()) // _ROWS_PER_LEVEL))
    return column.codes.max() < most and max(map(len, column.labels()), default=0) <= _LONGEST_LEVEL

"""The heats that a text names: "heat 24817", "H26-0412", "batches 17B and 18A", "#24817", "row 12"."""

import re
from collections.abc import Collection, Iterator

from isoline.agent.questions.records.vocabulary import RECORD_NOUNS
from isoline.data.glossary import plain_words
from isoline.data.units import find_unit
from isoline.data.variables import find_variable
from isoline.explainers.records.heats import Heats

_WORD = re.compile(r"#? ?\w+(?:[-/.]\w+)*|\S")
_FILLING = frozenset({"no", "nos", "nr", "number", "numbers", "id", ".", ":", "="})
_JOINING = frozenset({",", "and", "or", "&", "vs", "versus"})
_DECIMAL = re.compile(r"\d+\.\d+|\d+(st|nd|rd|th)")
# A shorter number that has a unit or a name beside it gives no heat away.
_SHORTEST_TELLING = 4
_WITH_UNIT = re.compile(r"[\d.]+-?(\D+)")


def record_nouns(heats: Heats) -> frozenset[str]:
    """With the table's own word, which heads its column of identifiers."""
    own = [word for word in plain_words(heats.ledger.label_name).split() if word not in _FILLING and word.isalpha()]
    return RECORD_NOUNS | {word + ending for word in own for ending in ("", "s", "es")}


def named_heats(heats: Heats, text: str) -> Iterator[tuple[int, int, str]]:
    """Each identifier, with the start and the end of its words. A bare number is left, as it may be a value."""
    nouns, words = record_nouns(heats), list(_WORD.finditer(text))
    noun, start, last = "", 0, ""
    for match, following in zip(words, [*(word[0].strip() for word in words[1:]), ""], strict=False):
        word, begins = match[0].lstrip("# "), match.end() - len(match[0].lstrip())
        is_listed = bool(last) and len(word) >= len(last) - 1
        if _is_identifier(heats, word, following, noun, is_led="#" in match[0] or is_listed or bool(noun and not last)):
            yield start if noun and not last else begins, match.end(), "row " * noun.startswith("row") + word
            last = word
        elif word.casefold() in nouns:
            noun, start, last = word.casefold(), start if noun and not last else begins, ""
        elif word.casefold() not in (_JOINING if last else _FILLING):
            noun, last = "", ""


def holds_identifier(heats: Heats, text: str, values: Collection[int]) -> bool:
    """Wherever it stands, and even if it is read as a value. `values` are where those that are surely values end."""
    words = ((match[0].lstrip("# "), match.end()) for match in _WORD.finditer(text))
    return any(
        heats.identifiers.matches(word)
        for word, end in words
        if len(word) >= _SHORTEST_TELLING or (any(map(str.isdigit, word)) and end not in values)
    )


def _is_identifier(heats: Heats, word: str, following: str, noun: str, *, is_led: bool) -> bool:
    variables = list(heats.variables.values())
    is_known = bool(word) and bool(heats.identifiers.matches(word))
    if not any(map(str.isdigit, word)):
        return is_led and word.isupper() and is_known and not find_variable(variables, word)
    if find_variable(variables, word) or any(
        word.casefold() in map(str.casefold, v.levels) for v in variables if not noun
    ):
        return False
    if any(noun == v.name.casefold() and word in v.levels for v in variables):
        return False
    if is_known and not word.replace(".", "").isdigit() and (is_led or not _is_range(word)):
        return True
    if not is_led:
        # One that is written as the table's own are is a heat, which the table lacks.
        return _is_code(word) and any(_shape(word) == _shape(name) for name in heats.ledger.names[:1])
    unit = _WITH_UNIT.fullmatch(word)
    is_measured = (unit and len(unit[1]) > 1 and find_unit(unit[1])) or (
        find_unit(following) and following not in ("in", "a")
    )
    # "Coil 600" is a temperature, if the table has a coiling temperature and no such coil.
    reach = not heats.identifiers.resembling(word)
    is_setting = word.isdigit() and any(
        noun and v.name.casefold().startswith(noun) and v.low - reach * v.span <= int(word) <= v.high + reach * v.span
        for v in variables
    )
    return not is_measured and (is_known or not (is_setting or _DECIMAL.fullmatch(word)))


def _is_range(word: str) -> bool:
    """As "300-350" may be. An identifier's number is padded or long."""
    return bool(re.fullmatch(r"[1-9][\d.]{0,2}-[1-9][\d.]{0,2}", word))


def _is_code(word: str) -> bool:
    return word[0].isalpha() and len(word) > 3


def _shape(word: str) -> str:
    return re.sub(r"\d", "0", word.casefold())

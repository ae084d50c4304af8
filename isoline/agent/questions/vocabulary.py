"""The tables of this folder, loaded once."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from isoline.agent.questions.patterns import Pattern, word_class
from isoline.language.phrases import expand, read_table

_PACKAGE = "isoline.agent.questions"
WORDS = read_table(_PACKAGE, "words.toml")
EVIDENCE = read_table(_PACKAGE, "evidence.toml")
STRENGTHS: dict[str, float] = EVIDENCE["strengths"]
_PROCESS = read_table(_PACKAGE, "process.toml")
MEASURED: dict[str, list[str]] = _PROCESS["measured"]
TOTALS: dict[str, str] = _PROCESS["totals"]
RATIOS: dict[str, list[str]] = _PROCESS["ratios"]
MONEY = read_table(_PACKAGE, "money.toml")
MEASURES = [frozenset(row.split()) for row in _PROCESS["measures"]]


def _forms(table: Mapping[str, str]) -> dict[str, frozenset[str]]:
    return {
        name: frozenset(form for word in words.split() for (form,) in expand(word)) for name, words in table.items()
    }


PROCESS_WORDS = _forms(_PROCESS["words"])
_LEANINGS = read_table(_PACKAGE, "leanings.toml")
LEANING_WORDS = _forms(_LEANINGS["words"])
LEANING_CLASSES: dict[str, list[str]] = _LEANINGS["classes"]
_FILES = ("kinds.toml", "cues.toml", "numbers.toml", "scope.toml", "levers.toml")
_TABLES = {name: table for file in _FILES for name, table in read_table(_PACKAGE, file).items()}
MULTIPLES = {
    word_class(word): float(factor) for words, factor in _TABLES.pop("multiples").items() for word in words.split("|")
}
PORTIONS = {word_class(word): float(share) for word, share in _TABLES.pop("portions").items()}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Pattern]]]:
    for name, entry in table.items():
        if isinstance(entry, list):
            yield prefix + name, [Pattern(text) for text in entry]
        else:
            yield from _flattened(entry, f"{prefix}{name}.")


# Cues by their dotted names, such as "kinds.effect.clear".
CUES = dict(_flattened(_TABLES))


def section(name: str) -> list[str]:
    """The entries of one table, in the order of its file."""
    return list(_TABLES[name])


def _words_of(names: Iterable[str]) -> frozenset[str]:
    symbols = (symbol for name in names for pattern in CUES[name] for symbol in pattern.symbols)
    return frozenset(symbol for symbol in symbols if symbol.startswith(word_class("")))


# Words that weigh too much for a near miss to count as one: "having" is not "halving".
WEIGHTY = _words_of(name for name in CUES if name.startswith(("refusals", "subjects"))) | set(MULTIPLES)


def phrase_table() -> dict[str, list[str]]:
    """Every word that a question may hold, by class, for the lexicon."""
    table = {symbol: [symbol[1:]] for symbol in sorted(_words_of(CUES) | WEIGHTY | {*PORTIONS})}
    table |= {f"{kind} {word}": phrases for kind in ("kin", "opposites") for word, phrases in WORDS[kind].items()}
    for ring in map(str.split, _PROCESS["rings"]):
        for word in ring:
            table[f"kin {word}"] = [*table.get(f"kin {word}", ()), *(f"{other}|{other}s" for other in ring)]
    return table | {
        name: entry.split() if isinstance(entry, str) else entry for name, entry in WORDS["classes"].items()
    }

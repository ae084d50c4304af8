"""The table of this folder, loaded once."""

from isoline.agent.questions.patterns import Pattern, word_class
from isoline.agent.questions.vocabulary import WORDS, phrase_table
from isoline.language.phrases import expand, read_table

_TABLE = read_table("isoline.agent.questions.records", "words.toml")
CLASSES: dict[str, list[str]] = _TABLE["classes"]
QUALITIES: dict[str, str] = _TABLE["qualities"]
ROLES, CUES = list(_TABLE["roles"]), list(_TABLE["cues"])
PATTERNS = {name: [*map(Pattern, texts)] for part in ("roles", "cues", "signs") for name, texts in _TABLE[part].items()}
RECORD_NOUNS = frozenset(word for phrase in CLASSES["record"] for (word,) in expand(phrase))


def phrases() -> dict[str, list[str]]:
    """Ordinary words are listed so that none is taken for a misspelling of a cue."""
    symbols = {symbol for cue in PATTERNS.values() for pattern in cue for symbol in pattern.symbols}
    table = {symbol: [symbol[1:]] for symbol in sorted(symbols) if symbol.startswith(word_class(""))}
    table |= {name: words for name, words in phrase_table().items() if name.startswith(("kin ", "opposites "))}
    return table | CLASSES | {"ordinary": WORDS["classes"]["ordinary"].split()}

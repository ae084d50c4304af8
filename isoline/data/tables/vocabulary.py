"""The words in vocabulary.toml, and how notes quote what they found."""

import tomllib
from importlib.resources import files

_TABLE = tomllib.loads(files("isoline.data.tables").joinpath("vocabulary.toml").read_text("utf-8"))
_CELLS = _TABLE["cells"]

BLANK: frozenset[str] = frozenset(_CELLS["blank"])
NO_NUMBER: frozenset[str] = BLANK | frozenset(_CELLS["no_number"])
SENTINELS: list[float] = _CELLS["sentinels"]
BALANCE: frozenset[str] = frozenset(_CELLS["balance"])
TOTALS: frozenset[str] = frozenset(_CELLS["totals"])
STATISTICS: frozenset[str] = frozenset(_CELLS["statistics"])
VERDICTS: frozenset[str] = frozenset(_CELLS["verdicts"])
ROOM_TEMPERATURE: frozenset[str] = frozenset(_CELLS["room_temperature"])
AMOUNTS: frozenset[str] = frozenset(_TABLE["headers"]["amounts"])
DUCTILITIES: frozenset[str] = frozenset(_TABLE["headers"]["ductilities"])
PREPOSITIONS: frozenset[str] = frozenset(_TABLE["headers"]["prepositions"])
NUMBERING: frozenset[str] = frozenset(_TABLE["headers"]["numbering"])
CONDITIONS: frozenset[str] = frozenset(_TABLE["headers"]["conditions"])
TEST_CONDITIONS: frozenset[str] = frozenset(_TABLE["headers"]["test_conditions"])
TEST_WORDS: frozenset[str] = frozenset(_TABLE["headers"]["test_words"])
ROLE_WORDS: dict[str, list[str]] = _TABLE["roles"]


def quoted(cell: object) -> str:
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:39]}…")

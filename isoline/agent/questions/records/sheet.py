"""A question as a row of tokens, each of which is ticked off when something has been made of it."""

import copy
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from isoline.agent.questions.mentions import is_firm, is_name, name_words, settle_mentions
from isoline.agent.questions.patterns import Match, Symbols, word_class
from isoline.agent.questions.placing import MOST_SETTINGS
from isoline.agent.questions.records.dates import Stretch, stretches, whole_year
from isoline.agent.questions.records.naming import holds_identifier, named_heats, record_nouns
from isoline.agent.questions.records.vocabulary import CLASSES, PATTERNS, QUALITIES, RECORD_NOUNS, phrases
from isoline.data.glossary import plain_words
from isoline.data.text import one_line
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model
from isoline.explainers.records.heats import heats_of
from isoline.language.binding import plausible
from isoline.language.lexicon import Lexicon
from isoline.language.tokens import Token

_MASK = "§"
_DEGREES = frozenset({"quality", "poorly", "so", "up", "down", "highest", "lowest"})
_OWN = frozenset(CLASSES) - {"chatter", "occasion", "thing", "scoping", "amiss", "so"}
_NONE = ("no", "without", "zero")
_LONGEST_QUOTE = 40
_MOST_PPK = 3
_SHORTEST_UNKNOWN_HEAT = 4


@per_model
def _language(model: Model) -> tuple[Model, Lexicon]:
    """In the records, a derived column is a column like any other."""
    columns = copy.copy(model)
    columns.inputs = (*model.inputs, *(derived.variable for derived in model.card.practice.derived))
    table, own = phrases(), sorted(record_nouns(heats_of(model)) - RECORD_NOUNS)
    table |= {"record": [*table["record"], *own], "records": [*table["records"], *(w for w in own if w.endswith("s"))]}
    # "Anneal date" says that every coil was annealed, so the verb selects none.
    stages = [word for word in plain_words(model.ledger.date_name).split() if word.isalpha() and len(word) > 3]
    table["idle"] = [*table["idle"], *(f"{word}+" for word in stages if word not in RECORD_NOUNS)]
    return columns, Lexicon(columns, table, typos=True)


class Sheet:
    """Heats and periods are tokens too, with the symbols `heat` and `period`."""

    def __init__(self, model: Model, text: str, *, expects_heat: bool = False) -> None:
        self.model, self.heats, self.text = model, heats_of(model), text
        self.stretches: dict[int, Stretch] = {}
        self.used: set[int] = set()
        self.tokens = [token for token in self._tokenised() if not token.has("filler") or token.kind == "level"]
        self._row = list(map(_symbols, self.tokens))
        for index in self.where("number"):
            self.tokens[index] = self._as_label(index, expects_heat)
            self._row[index] = _symbols(self.tokens[index])

    def drop(self, places: set[int]) -> None:
        """Before any word is ticked off."""
        self.tokens = [token for index, token in enumerate(self.tokens) if index not in places]
        self._row = list(map(_symbols, self.tokens))

    def has(self, index: int, *symbols: str) -> bool:
        return 0 <= index < len(self._row) and not self._row[index].isdisjoint(symbols)

    def where(self, *symbols: str) -> list[int]:
        return [index for index in range(len(self._row)) if self.has(index, *symbols)]

    def free(self, *symbols: str) -> list[int]:
        """Of the tokens that are not yet ticked off."""
        return [index for index in self.where(*symbols) if index not in self.used]

    def find(self, cue: str, *, anywhere: bool = False) -> list[Match]:
        """Longest first, and among the free tokens unless `anywhere`."""
        row = [s & {"pause", "stop"} if i in self.used and not anywhere else s for i, s in enumerate(self._row)]
        present = frozenset().union(*row)
        matches = {match for pattern in PATTERNS[cue] if pattern.could_match(present) for match in pattern.find(row)}
        return sorted(matches, key=lambda match: (match.start - match.stop, match.start))

    def says(self, sign: str) -> bool:
        return bool(self.find(sign, anywhere=True))

    def take(self, cue: str, *, leaving: Iterable[str] = ("firm", "period")) -> list[Match]:
        """Ticks off a cue's words wherever they stand, but for the names within it."""
        taken = []
        for match in self.find(cue):
            own = {index for index in range(match.start, match.stop) if not self.has(index, *leaving, "pause")}
            if self.used.isdisjoint(own):
                self.used |= own
                taken.append(match)
        return sorted(taken)

    def span(self, first: int, last: int | None = None) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[first if last is None else last].end

    def quote(self, first: int, last: int | None = None) -> str:
        words = self.text[slice(*self.span(first, last))]
        return one_line(words)[:_LONGEST_QUOTE]

    def clause(self, index: int, barrier: str = "pause") -> range:
        ends = self.where(barrier)
        start = max((end + 1 for end in ends if end < index), default=0)
        return range(start, min((end for end in ends if end >= index), default=len(self.tokens)))

    def is_setting(self, name: str, value: float) -> bool:
        own = np.unique(self.heats.values(name))
        return value in own and (len(own) <= MOST_SETTINGS or not value)

    def may_name_heat(self) -> bool:
        def is_value(index: int) -> bool:
            token, beside = self.tokens[index], (index - 1 - self.has(index - 1, "'at", "'=", "'to"), index + 1)
            owners = [variable for i in beside if self.has(i, "firm") for variable in self.tokens[i].variables]
            return bool(token.unit) or any(plausible(token, variable, 0.1) for variable in owners)

        numbers = [self.tokens[index] for index in self.where("number") if is_value(index)]
        return holds_identifier(self.heats, self.text, {i for n in numbers for i in range(n.start + 1, n.end + 1)})

    def _tokenised(self) -> list[Token]:
        text, marked = self.text.replace(_MASK, " "), dict[int, Token]()

        def mask(start: int, end: int, tag: str, name: str = "") -> str:
            marked[start] = Token("word", self.text[start:end], start, end, frozenset({tag, "common"}), name=name)
            end += 2 * (text[end : end + 2] in ("'s", "’s"))
            return text[:start] + _MASK.ljust(end - start) + text[end:]

        # "Lot 2026-03" is a lot if there is one, but "heats 1-15 March" is a period.
        for start, end, name in list(named_heats(self.heats, text)):
            if not name.isdigit() and self.heats.identifiers.matches(name):
                text = mask(start, end, "heat", name)
        for start, end, stretch in list(stretches(text)):
            self.stretches[start], text = stretch, mask(start, end, "period")
        for start, end, name in list(named_heats(self.heats, text)):
            text = mask(start, end, "heat", name)
        columns, lexicon = _language(self.model)
        tokens = [part for token in lexicon.tokenise(text) for part in _parted(token, lexicon)]
        tokens = [marked.get(token.start) or _as_meant(token, lexicon, columns) for token in tokens]
        return _in_context(settle_mentions(tokens, columns))

    def _as_label(self, index: int, expects_heat: bool) -> Token:
        """A whole number with nothing to make it a value or a count is a year or a heat."""
        token, period = self.tokens[index], self.heats.period()
        is_valued = self.has(index - 1, "above", "below", "'at", "'than", "floor", "ceiling", "spec", "input", "'=")
        is_counted = self.has(index + 1, "input", "records") or self.has(
            index - 1, "highest", "lowest", "best", "worst"
        )
        is_rival = self.has(index - 1, "'than") and self.where("heat") and self.heats.identifiers.matches(token.text)
        if not token.text.isdigit() or (is_valued and not is_rival) or is_counted:
            return token
        could_be_value = any(plausible(token, variable, 1.0) for variable in self.heats.variables.values())
        if period and period[0].year - 1 <= token.value <= period[1].year + 1 and not (expects_heat or could_be_value):
            self.stretches[token.start] = whole_year(int(token.value))
            return replace(token, kind="word", tags=frozenset({"period"}))
        is_known = bool(self.heats.identifiers.matches(token.text))
        is_alike = len(token.text) >= _SHORTEST_UNKNOWN_HEAT and any(
            len(name) == len(token.text) and name.isdigit() for name in self.heats.ledger.names[-1:]
        )
        is_alone = len(self.where("number", "name", "spec", "highest", "lowest", "best", "worst", "'last")) == 1
        is_placed = self.has(index - 1, "heat") or self.has(index - 2, "heat") or self.has(index - 1, "'was", "'did")
        is_long = len(token.text) >= _SHORTEST_UNKNOWN_HEAT - 1 and not could_be_value
        if (
            (is_known and (is_long or (is_placed and not self.has(index - 2, "name"))))
            or (is_alike and is_long)
            or (expects_heat and is_alone)
        ):
            return replace(token, kind="word", tags=frozenset({"heat"}), name=token.text)
        return token


def _in_context(tokens: list[Token]) -> list[Token]:
    for index, (token, after) in enumerate(pairwise(tokens)):
        goes_on = index > 1 and token.text in ("or", "nor") and tokens[index - 2].has("none")
        if token.text.casefold() == "most" and after.kind == "output":
            tokens[index] = replace(token, tags=token.tags | {"highest"})
        elif (token.text.casefold() in _NONE or goes_on) and after.kind == "input" and may_be_absent(after):
            tokens[index] = Token("number", token.text, token.start, token.end, frozenset({"none"}), value=0.0)
        elif token.text.casefold() == "shift" and after.text == "in":
            # "A shift in yield" is not the column of that name.
            tokens[index] = replace(token, kind="word", variables=())
        elif token.has("partial", "faint") and after.text.casefold() in ("date", "dates"):
            # Nor is the firing date the firing cycle.
            tokens[index] = Token("word", token.text, token.start, token.end, frozenset({"filler"}))
    return tokens


def may_be_absent(name: Token) -> bool:
    return all(variable.low == 0 and not variable.levels for variable in name.variables)


def _parted(token: Token, lexicon: Lexicon) -> list[Token]:
    """The reject rate is no column that the table lacks: it is counted from the records."""
    words = re.finditer(r"\w+", token.text) if token.kind in ("foreign", "word") and " " in token.text else ()
    parts = [part for word in words for part in lexicon.tokenise(word[0], token.start + word.start())]
    if token.kind == "foreign" and parts and parts[0].has("fail"):
        return [replace(part, kind="word") for part in parts]
    # Nor is the water content anything but the water.
    return (
        parts
        if len(parts) == 2 and is_firm(parts[0]) and not parts[0].has("partial") and parts[1].has("link")
        else [token]
    )


def _as_meant(token: Token, lexicon: Lexicon, model: Model) -> Token:
    """A word of these tables stays a word although it is part of a name: "coils" is no coiling temperature."""
    word = token.text.casefold()
    if word in QUALITIES and (quality := lexicon.tokenise(QUALITIES[word])[0]).kind == "output":
        return replace(token, kind="output", variables=quality.variables, tags=frozenset({"poorly", "so"}))
    if (
        token.kind in ("word", "unit")
        and word.endswith("s")
        and len(word) > 3
        and (one := lexicon.tokenise(word[:-1])[0]).kind == "level"
    ):
        return replace(one, text=token.text, start=token.start, end=token.end)
    is_part = is_name(token) and token.has("partial") and token.has("record", "records", "idle", "factor")
    if (
        is_part
        or (token.has("spelled") and word == "one")
        or (token.kind == "unit" and token.has("'day", "'%", "idle"))
    ):
        token = Token("word", token.text, token.start, token.end, token.tags - {"partial", "weak", "ambiguous"})
    # A cue's word that is also shop talk for a result, such as "impact", may still be its name.
    is_kin = any(token.has(f"kin {part}") for output in model.outputs for part in name_words(output))
    is_own = token.kind == "word" and any(tag in _OWN or (tag.startswith("'") and not is_kin) for tag in token.tags)
    return replace(token, tags=token.tags | {"common"}) if is_own else token


def _symbols(token: Token) -> Symbols:
    if token.kind == "level" or (is_name(token) and not token.has("partial", "faint")):
        degrees = token.tags & _DEGREES if token.has("quality", "poorly") else ()
        return frozenset({token.kind, "name", "firm", *degrees})
    if token.kind == "number" and 0 < token.value < _MOST_PPK and not token.unit:
        token = replace(token, tags=token.tags | {"small"})
    is_pause = token.kind == "mark" and (token.has("stop") or token.text in ",:()—")
    return frozenset(
        {token.kind, word_class(token.text.casefold()), *token.tags, *["name"] * is_name(token), *["pause"] * is_pause}
    )

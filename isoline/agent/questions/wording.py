"""One turn as a row of typed tokens, in which cues can be looked up."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from isoline.agent.questions.cooling import in_plain_terms
from isoline.agent.questions.forms import by_its_root, form_classes
from isoline.agent.questions.mentions import is_firm, is_name, settle_mentions
from isoline.agent.questions.patterns import Match, Symbols
from isoline.agent.questions.shorthand import spelt_out
from isoline.agent.questions.vocabulary import CUES, WORDS, phrase_table
from isoline.data.text import one_line
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model
from isoline.language.lexicon import Lexicon
from isoline.language.tokens import Token

# The classes that a quality's word keeps: "tougher" is a name and a trend at once.
_DEGREES = frozenset({"quality", "up", "down", "highest", "lowest"})
_PLANT_CUES = (
    "levers.cost",
    "levers.swap",
    "levers.chemistry",
    "levers.process",
    "flags.own_specification",
    "flags.few_changes",
)
_NEVER_SMALL_TALK = [
    name
    for name in CUES
    if name.startswith(("subjects", "basis", "links.everywhere", *_PLANT_CUES))
    or name.endswith(("decisive", "instructions", "tasks"))
]
_COMMA = Token("mark", ",", tags=frozenset({"',"}))
_LONGEST_QUOTE = 40
_SHORTEST_SURE_TYPO = 7


@per_model
def _tokeniser(model: Model) -> Callable[[str], tuple[Token, ...]]:
    lexicon = Lexicon(model, phrase_table(), typos=True)

    # One turn is worded several times: to split it, and by each reader.
    @lru_cache(maxsize=8)
    def tokens(text: str) -> tuple[Token, ...]:
        rooted = [by_its_root(token, lexicon) for token in lexicon.tokenise(text)]
        return tuple(_spoken(settle_mentions(rooted, model)))

    return tokens


class Wording:
    def __init__(self, model: Model, text: str) -> None:
        self.model = model = model.spoken
        self.text = text = in_plain_terms(model, spelt_out(text))
        # It speaks of costs, formulas or replacements, or follows a turn that did. The LLM planner would lose them.
        self.has_levers = False
        self.set_tokens(list(_tokeniser(model)(text)))
        for token in reversed([self.tokens[index] for index in self.anchors("flags.wanted_minimum")]):
            # "They want 290 min" asks for no time.
            if token.text.endswith(" min") and any(v.low <= token.value <= v.high for v in model.outputs):
                self.text = f"{self.text[: token.end]}imum{self.text[token.end :]}"
                self.set_tokens(list(_tokeniser(model)(self.text)))
        self.set_tokens(list(_with_numbered_levels(self.tokens)))
        self.set_tokens(self._with_foreign_quantities())
        self.set_tokens(self._without_small_talk())

    def set_tokens(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self._row = [_symbols(token) for token in tokens]
        self._present = frozenset().union(*self._row)
        self._found: dict[str, list[Match]] = {}

    def take_out(self, places: Iterable[int]) -> None:
        """A clause that has been read gives way to a comma, with the words that only led up to it."""
        spent = set(places)
        for index in sorted(spent, reverse=True):
            while self.has(index - 1, "'keep+", "'with", "'while", "'hold+", "not") and index - 1 not in spent:
                spent.add(index := index - 1)
        if spent:
            commas = (replace(_COMMA, start=token.start, end=token.end) for token in self.tokens)
            pairs = enumerate(zip(commas, self.tokens, strict=True))
            self.set_tokens([pair[i not in spent] for i, pair in pairs if i not in spent or i - 1 not in spent])

    def find(self, cue: str) -> list[Match]:
        if cue not in self._found:
            patterns = (pattern for pattern in CUES.get(cue, ()) if pattern.could_match(self._present))
            self._found[cue] = [match for pattern in patterns for match in pattern.find(self._row)]
        return self._found[cue]

    def says(self, cue: str) -> bool:
        return bool(self.find(cue))

    def anchors(self, cue: str) -> list[int]:
        return sorted({match.anchor for match in self.find(cue)})

    def has(self, index: int, *symbols: str) -> bool:
        """False beyond either end."""
        return 0 <= index < len(self._row) and not self._row[index].isdisjoint(symbols)

    def where(self, *symbols: str) -> list[int]:
        return [index for index in range(len(self._row)) if self.has(index, *symbols)]

    def outwards(self, index: int, step: int, *barriers: str, reach: int = 12) -> Iterator[int]:
        """The tokens to one side, nearest first, up to the sentence's end or a barrier."""
        for place in range(index + step, index + step * (reach + 1), step):
            if not 0 <= place < len(self._row) or self.has(place, "stop", *barriers):
                return
            yield place

    def near(self, index: int, step: int, *symbols: str, reach: int) -> bool:
        """Whether one of these stands close to one side, in the same clause and with no number between."""
        for place in self.outwards(index, step, "pause", reach=reach):
            if self.has(place, *symbols, "number"):
                return self.has(place, *symbols)
        return False

    def quote(self, first: int, last: int | None = None) -> str:
        """The user's own words, cut short and on one line, for a message."""
        words = self.text[self.tokens[first].start : self.tokens[first if last is None else last].end]
        return one_line(words)[:_LONGEST_QUOTE]

    def span(self, first: int, last: int | None = None) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[first if last is None else last].end

    def _without_small_talk(self) -> list[Token]:
        """Beside a real question, "I want to be sure." and "Thanks in advance." say nothing about its kind."""
        ends = [index + 1 for index in self.where("stop")]
        sentences = [range(start, stop) for start, stop in zip([0, *ends], [*ends, len(self.tokens)], strict=True)]
        marked = {
            *self.where("name", "number", "unit", "foreign", "everything", "imperial", "metric"),
            *(m.start for cue in _NEVER_SMALL_TALK for m in self.find(cue)),
        }
        questions = [
            s for s in sentences if s and (self.tokens[s[-1]].text == "?" or self.has(s[0], "what", "how", "where"))
        ]
        has_subject = any(marked.intersection(sentence) for sentence in questions) or not marked
        remarks = set(self.anchors("flags.remark"))

        def is_small_talk(sentence: range) -> bool:
            is_idle = sentence not in questions and not marked.intersection(sentence)
            return is_idle and bool((questions and has_subject) or (marked and sentence and sentence[0] in remarks))

        return [self.tokens[index] for sentence in sentences if not is_small_talk(sentence) for index in sentence]

    def _with_foreign_quantities(self) -> list[Token]:
        tokens = self.tokens
        runs = [
            m
            for m in self.find("subjects.quantities")
            if not is_name(tokens[m.start]) and not any(is_firm(t) or _is_unsure(t) for t in tokens[m.start : m.stop])
        ]
        runs += [
            Match(m.anchor, m.stop, m.anchor) for m in self.find("subjects.verbs") if not is_name(tokens[m.anchor])
        ]
        runs += [m for m in self.find("subjects.variants") if not is_name(tokens[m.anchor])]
        runs += [m for m in self.find("subjects.derived") if not is_firm(tokens[m.stop - 1]) or m.stop > m.start + 3]
        # "Strip thickness" is not the strip speed.
        runs += [
            Match(m.start - 1, m.stop, m.anchor)
            for m in runs
            if self.has(m.start - 1, "faint") and not self.has(m.start, "motive")
        ]
        stops = {match.start: match.stop for match in sorted(runs)}
        merged, index = [], 0
        while index < len(tokens):
            token, stop = tokens[index], stops.get(index, index + 1)
            if index in stops:
                name, tags = (
                    self.quote(index, stop - 1),
                    token.tags - {"element", "quality"} if stop == index + 1 else frozenset(),
                )
                token = Token("foreign", name, token.start, tokens[stop - 1].end, tags, name=name)
            merged.append(token)
            index = stop
        return merged


def _with_numbered_levels(tokens: Sequence[Token]) -> Iterator[Token]:
    """The 2 of "press 2" is the category P2, and no value of another input."""
    for before, token in zip([None, *tokens], tokens, strict=False):
        levels = before.variable.levels if before and before.kind == "input" and not token.unit else ()
        own = [level for level in levels if token.text.isdigit() and re.findall(r"0*(\d+)", level) == [token.text]]
        if before and len(own) == 1:
            yield Token("level", token.text, token.start, token.end, variables=(before.variable,), name=own[0])
        else:
            yield token


def _is_unsure(token: Token) -> bool:
    """A short word that is one letter from a quantity is more likely itself: "budge" is no budget."""
    return token.has("typo") and len(token.text) < _SHORTEST_SURE_TYPO


def _spoken(tokens: Sequence[Token]) -> Iterator[Token]:
    """Without fillers, and without the full stops of abbreviations."""
    for index, token in enumerate(tokens):
        before, after = tokens[index - 1], tokens[(index + 1) % len(tokens)]
        is_short = before.has("abbreviation") or before.text.casefold().endswith("temp")
        if (token.text == "." and is_short and not after.text[:1].isupper()) or (
            token.text == "," and after.has("namely")
        ):
            continue
        if token.kind == "number" and token.has("spelled") and token.value in (1, 2, 3) and not token.unit:
            is_value = any(
                other.kind == "input" and other.variable.low <= token.value <= other.variable.high
                for other in (before, after)
            )
            yield (
                token
                if is_value and (token.value > 1 or before.has("'at", "'with"))
                else replace(token, kind="word", tags=token.tags | {"ordinary"})
            )
        elif not token.has("filler") or token.kind not in ("word", "mark"):
            yield replace(token, tags=token.tags | {"definite"}) if index and before.has("article") else token


def _symbols(token: Token) -> Symbols:
    symbols = {token.kind, *(token.tags & _DEGREES if is_firm(token) and token.has("quality") else ())}
    symbols |= token.tags & {"definite", "computed"} if is_firm(token) else token.tags
    if token.has("noun") and " " not in token.text:
        symbols |= {"generic", *["heat"] * token.has("kin temperature")}
    if token.kind == "mark" and (token.has("stop", "dash") or token.text in ",:()"):
        symbols.add("pause")
    if token.kind == "word" and token.tags <= {"definite", "typo"}:
        symbols.add("unknown")
    symbols |= form_classes(token)
    for name, members in WORDS["unions"].items():
        symbols.update([name] * (not symbols.isdisjoint(members)))
    if "name" in symbols:
        symbols.discard("strange")
    return frozenset(symbols)

"""Reading one sentence into assertions, and noting whatever in it went unread."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from isoline.crosscheck.reading.applying import Clause, read_clause
from isoline.crosscheck.reading.assertions import Assertion
from isoline.crosscheck.reading.carrying import context_after, looking_ahead, with_predicate, with_shared_rivals
from isoline.crosscheck.reading.clauses import split_clauses
from isoline.crosscheck.reading.context import Context
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.overclaims import conclusions
from isoline.crosscheck.reading.sentences import Sentence
from isoline.crosscheck.reading.terms import NOTHING, Terms
from isoline.crosscheck.reading.vocabulary import PHRASES, SUPERLATIVES
from isoline.crosscheck.reading.words import read_terms
from isoline.estimators.model import Model
from isoline.language.lexicon import Lexicon
from isoline.language.tokens import Token

# Joining neighbours is tried only in sentences of up to this many clauses, since each try reads them all again.
_MOST_CLAUSES_TO_JOIN = 6


@dataclass
class Parse:
    context: Context
    tokens: list[Token]
    terms: Terms
    conclusions: list[Token] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)

    @property
    def assertions(self) -> list[Assertion]:
        return [assertion for clause in self.clauses for assertion in clause.assertions]

    @property
    def left_over(self) -> list[Token]:
        tokens = [token for clause in self.clauses for token in (*clause.unread, *clause.unknown)]
        return sorted(tokens, key=lambda token: token.start)

    @property
    def unproved(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.unproved] + self.conclusions

    @property
    def sets_its_own_scope(self) -> bool:
        """Whether it says where it holds: here, everywhere, or at values of its own."""
        tags = ("here", "everywhere", "whole", "range", "typical", *SUPERLATIVES)
        return any(term.has(*tags) or term.owner for term in self.terms)

    @property
    def refers_back(self) -> bool:
        """Whether it opens with a word that stands for something in an earlier sentence."""
        opening = [term for term in self.terms[:4] if term.kind != "mark"]
        first, second, *_ = (*opening, NOTHING, NOTHING)
        is_pronoun = first.has("pronoun") and not first.has("here") and second.kind not in ("input", "output")
        return is_pronoun or any(term.has("referred", "ditto", "opposite", "possessive") for term in opening)


class Reader:
    def __init__(self, model: Model, aliases: Mapping[str, str] | None = None) -> None:
        self._model = model
        self._lexicon = Lexicon(model, PHRASES, aliases=aliases)

    def tokens(self, text: str, sentence: Sentence) -> list[Token]:
        tokens: list[Token] = []
        for phrase in sentence.phrases:
            if tokens:
                tokens.append(Token("mark", ",", tokens[-1].end, tokens[-1].end, frozenset({"comma"})))
            tokens += [token for start, end in phrase for token in self._lexicon.tokenise(text[start:end], start)]
        return tokens

    def parse(self, tokens: list[Token], context: Context) -> Parse:
        terms = read_terms(tokens, self._model, context)
        context = replace(context, is_measured=False, limits=())
        if not terms:
            return Parse(context, tokens, terms)
        drawn = list(conclusions(terms))
        clauses = split_clauses(terms)
        parse = self._read(clauses, Parse(context, tokens, terms, drawn))
        for joined in _rejoinings(clauses, parse):
            other = self._read(joined, Parse(context, tokens, terms, drawn))
            if not any(clause.unread for clause in other.clauses) and _keeps_what_was_read(parse, other):
                return other
        return parse

    def _read(self, clauses: list[Terms], parse: Parse) -> Parse:
        frames: list[Frame] = []
        clauses = with_shared_rivals(clauses)
        for index, clause in enumerate(clauses):
            is_first = index == 0
            context = looking_ahead(parse.context, clauses[index:], self._model, is_first=is_first)
            whole = with_predicate(clause, context, is_first=is_first)
            frames.append(Frame(whole or clause, self._model, context, is_first=is_first))
            parse.clauses.append(read_clause(frames[-1]))
            parse.context = context_after(frames, parse.clauses[-1].assertions)
        return parse


def _rejoinings(clauses: list[Terms], parse: Parse) -> Iterator[list[Terms]]:
    """A clause that cannot be read alone may have been cut from its neighbour by mistake."""
    for index in range(len(clauses) - 1 if len(clauses) <= _MOST_CLAUSES_TO_JOIN else 0):
        first, second = clauses[index : index + 2]
        if any(clause.unread for clause in parse.clauses[index : index + 2]) and not second[0].has("stop"):
            yield [*clauses[:index], Terms(first + second), *clauses[index + 2 :]]


def _keeps_what_was_read(first: Parse, second: Parse) -> bool:
    """Joining clauses may add claims, but may not turn one that was fully read into another kind."""

    def kinds(assertions: list[Assertion]) -> set[object]:
        return {getattr(one.readings[0].relation, "word", type(one.readings[0].relation)) for one in assertions}

    return all(kinds(clause.assertions) <= kinds(second.assertions) for clause in first.clauses if not clause.unread)

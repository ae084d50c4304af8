"""Words that stand for variables: "both elements", "the temperature", "the former", and what "not" sets aside."""

from collections.abc import Mapping
from dataclasses import replace

from isoline.crosscheck.reading.context import Context, Move, Pair, Subject
from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS, SUPERLATIVES
from isoline.data.variables import Point, Variable
from isoline.estimators.model import Model
from isoline.language.tokens import Kind


def resolve_references(terms: Terms, model: Model, context: Context) -> None:
    for term in list(terms):
        if term.kind == "word" and term.has("inputs"):
            _expand_group(terms, term, "input", model.inputs, context)
        elif term.kind == "word" and term.has("outputs"):
            _expand_group(terms, term, "output", model.outputs, context)
        _choose_among_namesakes(terms, term, context)
        _exclude(terms, term)
    for term in terms.saying("former", "latter"):
        if term.word in ("the first", "the second") and not _stands_alone(terms, term):
            term.become_word("first", "plain")
        else:
            _refer_back(terms, term, model, context)


def _expand_group(terms: Terms, term: Term, kind: Kind, variables: tuple[Variable, ...], context: Context) -> None:
    """Where the sentence names some of them itself, "of the four inputs" only sets the scene."""
    opening = term.word.removeprefix("the ").partition(" ")[0]
    is_pair, is_denied = opening in ("both", "either", "neither", "two"), opening == "neither"
    earlier = [v for item in context.pairs.get(kind, ()) for v in _variables_of(item)]
    members = tuple(earlier) if is_pair and earlier else variables
    if terms.of_kind(kind) or (is_pair and len(members) != 2):
        term.become_word("not" if is_denied else "plain")
        return
    if is_denied:
        terms.insert(term.index + 1, Term(replace(term.token, tags=frozenset({"not"}))))
        terms.renumber()
    term.token = replace(term.token, kind=kind, variables=members, tags=frozenset({"group"}))


def _variables_of(item: Subject | Move | Point) -> tuple[Variable, ...]:
    return item.variables if isinstance(item, Subject) else (item.variable,) if isinstance(item, Move) else ()


def _choose_among_namesakes(terms: Terms, term: Term, context: Context) -> None:
    if term.kind != "input" or not term.has("ambiguous"):
        return
    options = term.variables
    if terms.before(term, "common").has("plural", "any") or terms.before(term).word == "two":
        term.retag("group", without=["ambiguous"])
        return
    near = terms.nearest(term, lambda t: t.kind == "input" and not t.has("ambiguous") and t.variable in options)
    chosen = [near.variable] if near else [v for v in context.inputs if v in options]
    if len(chosen) == 1:
        term.token = replace(term.token, variables=tuple(chosen), tags=term.token.tags - {"ambiguous"})


def _exclude(terms: Terms, term: Term) -> None:
    """As in "tensile, not yield" and "up rather than down", which assert their first part only."""
    is_aside = term.word == "not" and terms.before(term).word in (",", "and", "(")
    if not (term.has("rather") or is_aside):
        return
    other = terms.after(term, "filler", "place")
    ends_there = terms.after(other).kind == "mark"
    if other.kind != "input" and (other.kind == "output" or other.has(*DIRECTIONS, *SUPERLATIVES, "end", "both_ends")):
        if ends_there or (term.has("rather") and other.kind != "word"):
            denies_an_effect = other.kind == "output" and terms.say(*DIRECTIONS, "affects")
            term.become_word("unproved" if denies_an_effect else "plain")
            other.become_word("plain")
    elif term.has("rather") or (
        other.kind == "input" and ends_there and terms.say("most", "least", "more", "less") and not terms.say("than")
    ):
        term.become_word("than", "rather")


def _stands_alone(terms: Terms, term: Term) -> bool:
    """As in "the first gives 460 MPa", but not "the first step" or "the first 0.02%"."""
    after = terms.after(term)
    is_verb = after.word.endswith("s") and not after.has("adding")
    return after.kind == "mark" or is_verb or after.has("verb", "aux", "place", "from", "not", "filler")


def _refer_back(terms: Terms, term: Term, model: Model, context: Context) -> None:
    """Takes the latest pair of a kind that the clause does not name itself."""
    start = next((t.index + 1 for t in terms.walk(term, -1) if t.has("stop", "comma", "and")), 0)
    end = next((t.index for t in terms.walk(term, 1) if t.has("stop", "comma", "and")), len(terms))
    named = {other.kind for other in terms[start:end]}
    pairs = _with_those_of(Terms(terms[:start]), context.pairs)
    item = next((pair[term.has("latter")] for kind, pair in reversed(pairs.items()) if kind not in named), None)
    tags = frozenset({"referred", "pronoun"})
    if isinstance(item, Subject):
        term.token = replace(term.token, kind="output", variables=item.variables, sign=item.sign, tags=tags)
    elif isinstance(item, Move):
        term.token = replace(term.token, kind="input", variables=(item.variable,), tags=tags)
        if item.way < 0:
            term.set(item.variable, "way", item.way)
    elif item is not None:
        term.retag(*tags)
        for name, value in item.items():
            term.set(model.input(name), "at", value)
    else:
        term.become_word("unreadable")


def _with_those_of(earlier: Terms, pairs: Mapping[str, Pair]) -> dict[str, Pair]:
    """A pair named earlier in the same sentence is the latest."""
    found = dict(pairs)
    for kind in ("input", "output"):
        tokens = {term.variables: term.token for term in earlier.of_kind(kind) if not term.has("referred")}.values()
        if len(tokens) == 2:
            found.pop(kind, None)
            moves, subjects = (Move(t.variable) for t in tokens), (Subject(t.variables, t.sign) for t in tokens)
            found[kind] = tuple(moves) if kind == "input" else tuple(subjects)
    return found

"""Words about an input that is named elsewhere, or only implied: "run faster", "at low ones", "reducing it"."""

import itertools

from isoline.crosscheck.reading.context import Context
from isoline.crosscheck.reading.terms import NOTHING, Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS, FACTORS, SUPERLATIVES
from isoline.crosscheck.reading.words.qualifiers import VAGUE, set_vague
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.language.phrases import key_of

_NEAR = 4


def read_implied_inputs(terms: Terms, model: Model, context: Context) -> None:
    for word in terms:
        if word.spent or word.kind != "word":
            continue
        variable = _by_dimension(terms, word, model)
        if _names_a_level(terms, word):
            _read_level(terms, word, (variable,) if variable else _with_that_level(terms, word, model, context), model)
        elif word.has("up", "down", "factor") and (moved := _moved_input(terms, word, variable, context)):
            if word.has("factor"):
                word.set(moved, "times", FACTORS[key_of(word.word)])
            else:
                word.set(moved, "way", word.way)


def _by_dimension(terms: Terms, word: Term, model: Model) -> Variable | None:
    """The nearest temperature for "hotter", or the model's only one, unless the word could be an output's."""
    fits = [variable for variable in model.inputs if word.is_in_terms_of(variable)]
    nearest = terms.nearest(word, lambda term: term.kind in ("input", "output")) if fits else None
    could_be_output = any(map(word.is_in_terms_of, model.outputs)) and not (nearest and nearest.kind == "input")
    verb = terms.before(word, "filler", "clear")
    is_adverb = verb.has(*DIRECTIONS) and terms.before(verb).kind == "output"
    if not fits or could_be_output or is_adverb:
        return None
    named = terms.nearest(word, lambda t: t.kind == "input" and t.variable in fits and not t.has("ambiguous"))
    if named:
        named.spent |= abs(named.index - word.index) < _NEAR
        return named.variable
    return fits[0] if len(fits) == 1 else None


def _names_a_level(terms: Terms, word: Term) -> bool:
    after = terms.after(word, "filler")
    if after.kind == "output" or after.has("effect", "slope", "std", "density"):
        return False
    return (word.has("more", "less") and after.has("end")) if word.has("up", "down") else word.has(*VAGUE)


def _nearest_input(terms: Terms, word: Term) -> Term:
    return terms.nearest(word, lambda term: term.kind == "input" or any(s.vague for s in term.settings)) or NOTHING


def _with_that_level(terms: Terms, word: Term, model: Model, context: Context) -> tuple[Variable, ...]:
    """The inputs meant by "at the low end", "in the middle", or the first word of "at low and high Mn"."""
    after = terms.after(word, "filler")
    partner = terms.after(word, "and", "or", "than", "to", "place", "filler")
    if terms.before(word, "aux").word == "it" and (earlier := [s for s in terms.settings() if s.vague]):
        return (earlier[-1].variable,)
    if not (after.has("end") or word.has("mid") or any(setting.vague for setting in partner.settings)):
        return ()
    if word.has("highest", "lowest") and after.word not in ("end", "ones"):
        return ()
    named = _nearest_input(terms, word)
    nearby = tuple(setting.variable for setting in named.settings) or named.variables
    return (
        nearby
        or tuple(move.variable for move in context.moves)
        or (model.inputs if word.has("mid") and terms.say("data", "density", "end", "range") else ())
    )


def _read_level(terms: Terms, word: Term, variables: tuple[Variable, ...], model: Model) -> None:
    named = _nearest_input(terms, word)
    set_vague(terms, word, dict.fromkeys(variables), model)
    if variables and named.kind == "input" and abs(named.index - word.index) <= _NEAR and not terms.say(*SUPERLATIVES):
        named.spent = True


def _moved_input(terms: Terms, word: Term, by_dimension: Variable | None, context: Context) -> Variable | None:
    number = terms.after(word, "from", "to", "about")
    if number.owner and number.role in ("from", "to") and terms.before(word).has("determiner", "comma"):
        # "The jump from 0.8 to 1.6 Mn".
        return number.owner
    if by_dimension:
        return by_dimension
    if word.has("alloying"):
        named = next(
            (t.variable for t in terms.walk(word, 1) if t.kind == "input" and terms.before(t).word == "in"), None
        )
        return named or next((s.variable for t in terms.walk(word, -1) for s in t.settings if s.role != "way"), None)
    if not (_moves_a_pronoun(terms, word) or _is_a_dose(terms, word)):
        return None
    named = next((term.variable for term in terms.walk(word, -1) if term.kind == "input"), None)
    return named or next((move.variable for move in context.moves), None)


def _moves_a_pronoun(terms: Terms, word: Term) -> bool:
    """As in "raising it lowers YS", where "but raising it at 1.8 Mn" moves an output."""
    pronoun, before = terms.after(word, "filler"), terms.before(word, "filler")
    if (
        word.word.endswith("s")
        or pronoun.word != "it"
        or not (before is NOTHING or before.has("comma", "pause", "when", "stop", "dash", "join"))
    ):
        return False
    rest = itertools.takewhile(lambda term: not term.has("stop", "join"), terms.walk(pronoun, 1))
    return any(term.kind == "output" or term.says(*DIRECTIONS, "effect", "affects", "verb") for term in rest)


def _is_a_dose(terms: Terms, word: Term) -> bool:
    """As in "more is added", "add more" and "a little more". The verb of adding is spent."""
    before, after, verb = terms.before(word), terms.after(word, "filler"), terms.after(word, "aux")
    if word.word not in ("more", "less") or after.kind != "word":
        return False
    if after.has("aux") and verb.has("adding"):
        verb.spent = True
        return True
    is_dose = before.has("dose", "stepping") and after.has("plain", "aux", "changes", *DIRECTIONS)
    before.spent |= is_dose and before.has("stepping")
    return is_dose

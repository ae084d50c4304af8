"""Finding the input that each number is a value of. A number with no owner is an amount of an output."""

from dataclasses import replace

from isoline.crosscheck.reading.context import Context
from isoline.crosscheck.reading.terms import NOTHING, Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.language.binding import bind_inputs, own_value, plausible

_STEPS = ("per", "by")


def find_owners(terms: Terms, chains: list[tuple[Term, Term]], model: Model, context: Context) -> None:
    """By the input next to it, then by the other numbers of its list, and then by unit, size and nearness."""
    for binding in bind_inputs([term.token for term in terms], model):
        number = terms[binding.number]
        if number.kind == "number" and _keeps_binding(terms, number, binding.variable, binding.first, model):
            number.owner = binding.variable
    for first, second in reversed(chains):
        if not first.unit and not first.owner:
            first.token = replace(first.token, unit=second.unit)
    for number, other in (*reversed(chains), *((second, first) for first, second in chains)):
        if other.owner and not number.owner and _could_be(number, other.owner, model):
            number.owner = other.owner
    for number in terms.of_kind("number"):
        if number.is_amount and not _must_be_an_amount(terms, number):
            number.owner = _stepped_input(terms, number, model) or _likeliest_owner(terms, number, model, context)
        mention = terms.after(terms.after(number), "filler")
        if (
            number.owner
            and terms.after(number).word == "of"
            and mention.kind == "input"
            and number.owner not in mention.variables
        ):
            # "Per 10 °C of Cu".
            number.owner = None
            number.become_word("unreadable")


def _keeps_binding(terms: Terms, number: Term, variable: Variable, first: int, model: Model) -> bool:
    if number.role == "times":
        return False
    follows_name, precedes_name = first < number.index, terms.after(number, "common").kind == "input"
    if number.role in _STEPS or plausible(number.token, variable, 1.0):
        return follows_name or terms.after(number).kind == "input" or not _is_percent_change(terms, number)
    if follows_name:
        return bool(number.unit) and not _fits_output(number, model) and not _is_percent_change(terms, number)
    return precedes_name or not _is_percent_change(terms, number)


def _fits_output(number: Term, model: Model) -> bool:
    return any(own_value(number.token, variable) is not None for variable in model.outputs)


def _could_be(number: Term, variable: Variable, model: Model) -> bool:
    """A step may be of any size, and so may the end of a range in a unit that no output has."""
    if own_value(number.token, variable) is None:
        return False
    is_end = number.role in ("from", "to") and bool(number.unit) and not _fits_output(number, model)
    return is_end or number.role in _STEPS or plausible(number.token, variable)


def _last_mention(terms: Terms, number: Term) -> Term:
    return next((term for term in terms.walk(number, -1) if term.kind in ("input", "output")), NOTHING)


def _is_more_of_an_input(terms: Terms, number: Term) -> bool:
    """As in "carbon is potent: 0.01% more adds 11 MPa"."""
    word, mention = terms.after(number), _last_mention(terms, number)
    if (
        word.word not in ("more", "less")
        or mention.kind != "input"
        or own_value(number.token, mention.variable) is None
    ):
        return False
    is_alone = terms.after(word, "filler").kind != "output" and not terms.after(word).has("affects", "than", "strong")
    return is_alone and any(term.kind == "number" for term in terms.walk(number, 1))


def _is_percent_change(terms: Terms, number: Term) -> bool:
    """As in "raises YS by 12%" and "a 12% gain", which speak of the output."""
    if number.unit != "%" or number.role == "per":
        return False
    after = terms.after(number)
    is_compared = after.has("noun", "more", "less", "quality") or after.word.endswith(("er", "ment", "worse"))
    if after.has(*DIRECTIONS) and after.kind != "input" and is_compared and number.role not in ("from", "to", "at"):
        return terms.after(after, "filler", "common").kind != "input" and not _is_more_of_an_input(terms, number)
    if after.kind == "output" or (after.word in ("of", "in") and terms.after(after, "filler").kind == "output"):
        return True
    verb = terms.before(number, "about", "by", "common", "filler")
    if (
        verb.kind == "word"
        and verb.has(*DIRECTIONS)
        and terms.before(verb, "filler", "aux").has("pronoun", "and", "then")
    ):
        return True
    return _last_mention(terms, number).kind == "output" and (
        number.role == "by" or number.has("signed") or verb.has("noun")
    )


def _must_be_an_amount(terms: Terms, number: Term) -> bool:
    is_ratio = number.role == "times" or (terms.say("ratio") and not number.unit)
    is_statistic = (
        (number.unit == "%" and terms.say("chance"))
        or number.role == "plusminus"
        or terms.after(number).has("percentile", "chance", "data")
    )
    return is_ratio or is_statistic or _is_percent_change(terms, number)


def _stepped_input(terms: Terms, number: Term, model: Model) -> Variable | None:
    """As in "0.2% more Mn", "a rise of 0.2% in Mn" and "per 0.1% increase in Mn"."""
    if _is_more_of_an_input(terms, number):
        return _last_mention(terms, number).variable
    after, mention = terms.after(number), terms.after(number, "up", "down", "common", "filler", "plain")
    has_direction = after.kind == "word" and after.has("up", "down")
    has_noun = after.word in ("in", "of") and terms.before(number, "about").word == "of"
    if mention.kind != "input" or not (has_direction or has_noun or number.role == "per"):
        return None
    fits = [v for v in mention.variables if number.unit == "%" or own_value(number.token, v) is not None]
    is_outputs = number.role == "by" and bool(number.unit) and _fits_output(number, model)
    return fits[0] if len(fits) == 1 and not is_outputs else None


def _likeliest_owner(terms: Terms, number: Term, model: Model, context: Context) -> Variable | None:
    """The nearest mention that it fits, looking back first. Failing that, an input under discussion."""
    for term in (*terms.walk(number, -1), *terms.walk(number, 1)):
        if term.kind == "output" and number.role != "per" and _could_be_amount(terms, number, term):
            return None
        fits = [v for v in term.variables if term.kind == "input" and _could_be(number, v, model)]
        if len(fits) == 1 and not (number.role == "per" and _is_placed(terms, term)):
            return fits[0]
        if term.kind == "input" and number.role == "by" and number.unit == "%" and term.index < number.index:
            return term.variable
    fits_subject = any(plausible(number.token, v) for subject in context.subjects for v in subject.variables)
    if (number.role != "per" and fits_subject) or (number.role == "by" and _fits_output(number, model)):
        return None
    for variables in ([move.variable for move in context.moves], context.inputs, model.inputs):
        if len(fits := [v for v in variables if _could_be(number, v, model)]) == 1:
            return fits[0]
    return None


def _is_placed(terms: Terms, mention: Term) -> bool:
    return mention.variable in (terms.before(mention, "common").owner, terms.after(mention, "link").owner)


def _could_be_amount(terms: Terms, number: Term, mention: Term) -> bool:
    fits = [v for v in mention.variables if own_value(number.token, v) is not None]
    if number.role in ("at", "from", "to", "above", "below") and not terms.saying("std", "interval"):
        return any(plausible(number.token, variable) for variable in fits)
    return any(plausible(number.token, v) or number.unit or mention.index < number.index for v in fits)

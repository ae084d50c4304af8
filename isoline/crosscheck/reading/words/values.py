"""Turning each value of an input into a setting: a place, an end of a move, a step or a bound."""

import itertools

from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS
from isoline.data.variables import Variable
from isoline.language.binding import own_value, plausible


def read_values(terms: Terms) -> None:
    for term in terms:
        if term.kind == "level":
            before = terms.before(term, "filler")
            term.set(term.variable, next((role for role in ("from", "to") if before.has(role)), "at"), term.token.name)
        elif term.kind == "number" and term.owner:
            _read_number(terms, term, term.owner)
            _spend_its_name(terms, term, term.owner)
    _carry_hedges(terms)


def _carry_hedges(terms: Terms) -> None:
    """The "about" of "about 530 MPa yield, 590 MPa UTS" covers the round figures that are listed after it."""
    for first, second in itertools.pairwise(terms.amounts):
        is_listed = not (first.role or second.role or terms.between(first, second).say("stop", "verb"))
        is_round = second.token.value % 10 == 0 and second.unit in ("", first.unit)
        second.hedged |= first.hedged and is_listed and is_round


def _read_number(terms: Terms, number: Term, variable: Variable) -> None:
    role = number.role if number.role in ("from", "to", "by", "per", "above", "below") else "at"
    if role in ("at", "per") and number.role != "at" and (word := _stepping_word(terms, number, variable)):
        word.set(variable, "way", -1 if word.has("down") else 1)
        role = "per" if role == "per" else "by"
    elif role == "at" and number.has("signed") and variable.low >= 0:
        role = "by"
    elif (role == "at" and _is_bare_step(terms, number, variable)) or (role == "by" and _is_a_rate(terms, number)):
        role = "per"
    value = own_value(number.token, variable, difference=role in ("by", "per"))
    if role == "by" and number.unit == "%" and (value is None or value > variable.span):
        number.set(variable, "share", number.token.value / 100)
    elif value is not None:
        number.set(variable, _up_to(terms, number, variable) if role == "to" else role, value)


def _stepping_word(terms: Terms, number: Term, variable: Variable) -> Term | None:
    """What makes a number a step: "adding 0.2 Mn", "a rise of 0.2", "0.2 more Mn", "0.2 Mn added"."""
    before, after = terms.before(number, "about", "filler"), terms.after(number)
    lead = terms.before(before) if before.word == "of" else before
    trailing = terms.after(after) if after.kind == "input" else after
    is_comparative = after.has("up", "down") and after.has("more", "less", "noun", "stepping") and after.word[-1] != "s"
    if lead.has("noun" if before.word == "of" else "stepping") and terms.before(lead, "filler", "aux").kind != "output":
        word = lead
    elif trailing.has("adding") or (trailing is after and is_comparative):
        word = trailing
    else:
        return None
    # "A 1.2% Mn addition" is a content, if a weld can have it.
    is_content = (
        word.word in ("addition", "additions") and number.role != "per" and plausible(number.token, variable, 0.0)
    )
    return word if word.kind == "word" and not (is_content and variable.low > 0) else None


def _is_bare_step(terms: Terms, number: Term, variable: Variable) -> bool:
    """As in "0.1% Mn adds 14 MPa", where no weld has as little as 0.1% Mn."""
    is_tiny = 0 < (own_value(number.token, variable) or 0.0) < min(variable.low, variable.span) / 2
    is_place = (
        terms.before(number, "about", "filler").has("place", "link", "join") or terms.before(number).kind == "input"
    )
    return is_tiny and not is_place and terms.say(*DIRECTIONS, "changes")


def _is_a_rate(terms: Terms, number: Term) -> bool:
    """As in "the slope is 13 MPa by 0.01% V"."""
    return terms.say("slope") and terms.before(number, "by").is_amount


def _up_to(terms: Terms, number: Term, variable: Variable) -> str:
    """As in "bring Mn up to 1.4", a move, and "strength rises up to 1.4 Mn", a bound."""
    lead = terms.before(number, "about", "to")
    if not lead.says("leads"):
        return "to"
    lead.spent = True
    mover = terms.before(lead, "aux", "filler", "here", "from", "to", "moving")
    is_moved = mover.kind == "input" and not terms.before(mover, "filler").has("join", "place")
    if is_moved or mover.has("pronoun") or terms.settings("from"):
        lead.set(variable, "way", lead.way)
        return "to"
    return "below" if lead.has("up") else "above"


def _spend_its_name(terms: Terms, number: Term, variable: Variable) -> None:
    """A name that only labels a value does not also make its input the one that varies."""
    mention = terms.nearest(number, lambda term: term.kind == "input" and variable in term.variables, reach=5)
    if mention is None or mention.has("group"):
        return

    def is_link(word: Term) -> bool:
        is_plain = word.has("plain") and not word.has("effect", "changes", "join", "comma", "stop")
        is_joining = word.spent or word.has("link", "filler", "about", "aux", "above", "below", "than", "between")
        return is_joining or (is_plain and word.index < number.index)

    mention.spent |= all(map(is_link, terms.between(number, mention)))

"""The words beside an input's name: "more Mn", "at high Mn", "doubling Mn", "as Mn rises", "Mn held constant"."""

import itertools
from collections.abc import Iterable

import numpy as np

from isoline.crosscheck.reading.terms import NOTHING, Setting, Term, Terms
from isoline.crosscheck.reading.vocabulary import DIMENSIONS, DIRECTIONS, FACTORS
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.language.phrases import key_of

VAGUE = {"high": "high", "highest": "high", "low": "low", "lowest": "low", "mid": "mid"}
# On a table "high" is this far inside an input's range, since its very end rests on a record or two.
_TABLE_INSET = 0.07
# "No Mo" is the low end of a range that starts within this share of zero.
_NEARLY_NONE = 0.02
_REACH = 6


def read_qualifiers(terms: Terms, model: Model) -> None:
    for mention in _mentions(terms):
        _read_words_before(terms, mention, model)
    for mention in _mentions(terms):
        _read_word_after(terms, mention, model)


def name_the_rest(terms: Terms, model: Model) -> None:
    """An input of which nothing more is said is simply named, unless it is listed with one of which something is."""
    for mention in _mentions(terms):
        for step in (-1, 1):
            _share_with_partner(terms, mention, step, model)
    for mention in _mentions(terms):
        if not mention.spent:
            _apply(mention, mention, "named")


def vague_value(variable: Variable, level: str, model: Model) -> float:
    inset = _TABLE_INSET if model.card.from_table else 0.0
    return float(variable.unscaled(np.array({"low": inset, "mid": 0.5, "high": 1 - inset}[level])))


def opposite_end(setting: Setting, model: Model) -> float:
    return vague_value(setting.variable, "low" if setting.vague == "high" else "high", model)


def set_vague(terms: Terms, word: Term, variables: Iterable[Variable], model: Model) -> None:
    level = next((VAGUE[tag] for tag in VAGUE if word.has(tag)), "high" if word.has("up") else "low")
    before = terms.before(word, "filler")
    role = "from" if before.has("from") else "to" if before.has("to") and terms.settings("from") else "at"
    for variable in variables:
        if not variable.levels:
            word.set(variable, role, vague_value(variable, level, model), level)


def _mentions(terms: Terms) -> list[Term]:
    return [term for term in terms.of_kind("input") if not term.has("ambiguous")]


def _apply(word: Term, mention: Term, role: str, value: float = 0.0) -> None:
    for variable in mention.variables:
        word.set(variable, role, value)
    mention.spent = True


def _read_words_before(terms: Terms, mention: Term, model: Model) -> None:
    for word in itertools.islice(terms.walk(mention, -1), _REACH):
        if word.kind not in ("word", "mark") or (not word.spent and _read_qualifier(terms, word, mention, model)):
            return
        if not (
            word.has("filler", "end")
            or word.word in ("of", "in")
            or (word.word == "on" and terms.before(word).has("down"))
        ):
            return


def _read_qualifier(terms: Terms, word: Term, mention: Term, model: Model) -> bool:
    passed = terms.between(word, mention)
    links = {term.word for term in passed} & {"of", "in"}
    is_free = not links and not mention.spent
    if word.has("factor") and "in" not in links:
        _apply(word, mention, "times", FACTORS[key_of(word.word)])
    elif "in" not in links and _names_a_level(word, passed, terms.after(mention)):
        set_vague(terms, word, mention.variables, model)
        mention.spent = True
    elif word.has("sign") and terms.after(mention).has("effect", "slope"):
        # "A negative Mn effect".
        return False
    elif "in" in links and terms.after(mention).word in ("welds", "deposits", "steels", "alloys", "grades"):
        # "A decrease in Mn steels" is no decrease in Mn.
        return False
    elif _names_a_way(terms, word, passed):
        verb = terms.before(word, "filler")
        # "Adding more Mn" is one move, and "removing more Mn" is the opposite.
        has_verb = word.has("more", "less", "stepping") and verb.says("stepping") and verb.has("up", "down")
        # The verb of "strength drops the more Mn there is" is the output's.
        has_verb &= terms.before(verb, "filler", "aux").kind != "output"
        verb.spent |= has_verb
        _apply(word, mention, "way", word.way * (verb.way if has_verb else 1))
    elif not passed and _names_none(terms, word, mention.variable):
        role = next((role for role in ("from", "to") if terms.before(word).has(role)), "at")
        _apply(word, mention, role, mention.variable.low)
    elif word.has("any") and is_free:
        _apply(word, mention, "any")
    elif word.has("held") and is_free and _names_a_hold(terms, word, mention):
        _apply(word, mention, "held")
    else:
        return False
    return True


def _names_a_level(word: Term, passed: Terms, following: Term) -> bool:
    """As in "high Mn", "the top of the Mn range" and "the lower end of Mn", but not "higher Mn"."""
    has_end = passed.say("end") or (word.word in ("top", "bottom") and following.has("end"))
    is_direct = all(term.word != "of" for term in passed) or any(term.word.endswith(" of") for term in passed)
    return word.has(*VAGUE) and (has_end or not word.has("up", "down")) and (is_direct or has_end or word.has("mid"))


def _names_a_way(terms: Terms, word: Term, passed: Terms) -> bool:
    """As in "more Mn", "an increase in Mn" and "adding of Mn", but not "strength increases the more Mn there is"."""
    links = {term.word for term in passed} & {"of", "in"}
    is_attached = not links or word.has("noun") or (word.word.endswith("ing") and "in" not in links)
    is_outputs_verb = bool(passed) and word.word.endswith("s") and terms.before(word, "filler").kind == "output"
    return word.has("up", "down") and is_attached and not is_outputs_verb


def _names_none(terms: Terms, word: Term, variable: Variable) -> bool:
    """As in "with no Mo" and "without Mo", but not "no Mo content raises it"."""
    is_placed = word.word == "no" and terms.before(word).has("place", "join", "comma", "from", "to")
    return (is_placed or word.word == "without") and variable.low <= _NEARLY_NONE * variable.span


def _names_a_hold(terms: Terms, word: Term, mention: Term) -> bool:
    """As in "at that Mn", but not "shows that Mn" or "keep Mn above 1.4"."""
    is_conjunction = word.word == "that" and not terms.before(word).has("place")
    return not is_conjunction and not terms.after(mention, "aux").has("adding", "above", "below")


def _read_word_after(terms: Terms, mention: Term, model: Model) -> None:
    word = terms.after(mention, "aux", "filler", "place")
    if word.kind != "word" or word.spent:
        return
    passed, following = terms.between(mention, word), terms.after(word, "filler", "clear")
    is_linked = not passed or passed.say("aux")
    if word.has("removing") and terms.before(mention, "filler").has("moving", "stepping"):
        _apply(word, mention, "way", -1)
    elif word.word in ("up", "down") and following.word == "at" and terms.after(following, "about").owner:
        word.spent = mention.spent = True
    elif word.word == "free" and not passed:
        _apply(word, mention, "at", mention.variable.low)
    elif word.has("factor") and word.word.endswith(("ed", "es")) and following.kind != "output":
        _apply(word, mention, "times", FACTORS[key_of(word.word)])
    elif word.has("up", "down"):
        if is_linked and _moves_itself(terms, mention, word):
            _apply(word, mention, "way", word.way)
    elif word.has(*VAGUE) and _describes(terms, mention, word):
        set_vague(terms, word, mention.variables, model)
        mention.spent = True
    elif word.has("held") and is_linked:
        _read_hold(terms, mention, word)


def _read_hold(terms: Terms, mention: Term, word: Term) -> None:
    following = terms.after(word, "filler", "clear")
    if following.kind == "output" or following.has("effect", "slope", "more", "less"):
        return
    if mention.spent:
        word.spent = word.has("flat")
    elif not word.has("pronoun", "here"):
        _apply(word, mention, "held")
        terms.after(word).spent |= terms.after(word).has("held")


def _moves_itself(terms: Terms, mention: Term, word: Term) -> bool:
    """Whether the input is what goes up or down ("as Mn increases"), or makes an output do so ("Mn increases YS")."""
    passed, lead = terms.between(mention, word), terms.before(mention, "filler")
    following = terms.after(word, "filler", "clear", "strong", "slight", "about")
    following = terms.after(following) if following.word in ("more", "less") else following
    if (word.has("adding") and not word.has("stepping")) or word.word in ("added", "removed"):
        return word.word != "added" or bool(passed) or following.kind not in ("output", "number")
    if terms.after(word, "by", "to", "from", "about", "filler").owner in mention.variables:
        return True
    if word.has("sign") or terms.after(word).has("effect", "affects", "slope", "agent") or _has_it(passed):
        # "Mn has a negative effect", "Mn inversely affects it" and "Mn has a lowering action" move no Mn.
        return False
    following = _object_of(terms, word) or following
    if not lead.has("when") and _is_said_of_its_effect(terms, mention, word, following):
        return False
    if passed.say("passive") and not word.word.endswith("ing"):
        return not word.has("noun") or lead.has("when")
    if _takes_an_object(terms, word, is_condition=lead.has("when")):
        return False
    has_other_outcome = len(terms.saying(*DIRECTIONS)) > 1
    if lead.has("when"):
        return (following.kind != "output" and following.word != "it") or (has_other_outcome and not lead.has("stop"))
    if following.kind == "output" or following.has("pronoun") or following.is_amount:
        return word.is_in_terms_of(mention.variable) or word.word in ("up", "down")
    return lead.has("moving") or (not mention.spent and (has_other_outcome or terms.say("flat", "affects")))


def _has_it(passed: Terms) -> bool:
    return passed.say("has") and passed.say("determiner")


def _takes_an_object(terms: Terms, verb: Term, *, is_condition: bool) -> bool:
    """As in "Mn lowers performance" and "Mn lowers, on average, the UTS", but not "as Mn falls the UTS drops"."""
    if verb.word in ("up", "down") or verb.kind != "word" or verb.has(*DIMENSIONS):
        return False
    start = verb
    if terms.after(verb).word in (",", "(") and not is_condition:
        start = next((t for t in terms.walk(terms.after(verb), 1) if t.word in (",", ")")), verb)
    rest = Terms(itertools.takewhile(lambda t: not t.has("comma", "stop", "pause", "join"), terms.walk(start, 1)))
    first = next((term for term in rest if not term.word.endswith("ly")), NOTHING)
    is_thing = (
        first.kind == "word"
        and first.has("plain")
        and not first.has("adverbial", "place", "when", "then", "passive", "modal")
    )
    is_a_clause = rest.say(*DIRECTIONS, "verb", "flat", "ditto") and (is_condition or start is not verb)
    return (is_thing or first.kind == "output" or first.has("determiner", "possessive")) and not is_a_clause


def _object_of(terms: Terms, verb: Term) -> Term | None:
    """The output of "lowers the finished weld's strength", past the words that only describe it."""
    for term in terms.walk(verb, 1):
        if term.kind == "output":
            return term
        is_describing = term.is_unknown or term.has("plain", "filler")
        if term.kind != "word" or not is_describing or term.has("join", "stop", "pause", "when", "then", "verb"):
            break
    return None


def _is_said_of_its_effect(terms: Terms, mention: Term, word: Term, following: Term) -> bool:
    """As in "Mn is more effective" and "the slope with respect to Mn is positive"."""
    is_comparative = word.has("more", "less")
    if is_comparative and following.has("affects", "effect", "strong", "than", *DIRECTIONS):
        return True
    preposition = terms.before(mention, "filler").word.rpartition(" ")[2]
    is_object = preposition in ("of", "to", "for", "from", "with") and not word.word.endswith("ed")
    return bool(terms.between(mention, word)) and (is_object or (mention.spent and is_comparative))


def _describes(terms: Terms, mention: Term, word: Term) -> bool:
    """As in "Mn is high", "Mn-rich" and "Mn at its maximum", but not "Mn has a high effect"."""
    passed, following = terms.between(mention, word), terms.after(word, "filler")
    if following.kind in ("output", "input") or following.has("effect", "slope", "std", "density", "noun"):
        return False
    if word.has("highest", "lowest"):
        is_listed = terms.before(mention, "filler", "join").kind == "input"
        is_own = passed.say("possessive") and not terms.before(mention, "filler").has("join")
        is_condition = passed.say("passive") and terms.before(mention, "filler").has("when", "and")
        return is_own or is_condition or (is_listed and bool(passed))
    return not mention.spent and (not passed or passed.say("passive", "place") or word.has(*DIMENSIONS))


def _share_with_partner(terms: Terms, mention: Term, step: int, model: Model) -> None:
    """As in "raising Mn and Ni" and "Mn and Ni are high"."""
    link = terms.at(mention.index + step)
    partner = (terms.after if step > 0 else terms.before)(link, "filler")
    if mention.spent or not link.has("and", "or") or partner.kind != "input":
        return
    for setting in Terms(itertools.islice(terms.walk(partner, step), 4)).settings():
        if setting.variable not in partner.variables or mention.spent or mention.variable.levels:
            continue
        if setting.vague:
            mention.set(
                mention.variable, setting.role, vague_value(mention.variable, setting.vague, model), setting.vague
            )
        elif setting.role in ("way", "held", "any"):
            mention.set(mention.variable, setting.role, setting.value)

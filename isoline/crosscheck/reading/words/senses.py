"""Mentions that are ordinary words where they stand: "the strip" is no speed, and "a strong effect" no strength."""

from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS, INTERPLAY, STATISTICS
from isoline.data.glossary import plain_words
from isoline.estimators.model import Model
from isoline.language.binding import own_value


def settle_senses(terms: Terms, model: Model) -> None:
    for term in terms.of_kind("word"):
        if _is_another_product(terms, term, model):
            term.become_word("unreadable", "treatment")
    for term in terms.of_kind("output"):
        _settle_energy_level(terms, term)
        _settle_quality(terms, term)
    for term in terms:
        if term.kind in ("input", "output", "foreign") and _is_ordinary_word(terms, term):
            term.become_word()
            if term.has("more", "less", "most", "least") and terms.after(term, "filler").has("effect", "slope"):
                term.retag(without=("up", "down", "highest", "lowest"))
        elif term.kind == "output" and term.has(*STATISTICS):
            term.retag(without=(*STATISTICS, "says_high", "says_up"))
        elif _is_label(terms, term):
            term.become_word("plain")
    for term in terms.of_kind("input", "output"):
        if _is_another_variable(terms, term):
            term.become_word("unreadable")


def _is_another_product(terms: Terms, word: Term, model: Model) -> bool:
    """As in "in laser welds" and "in the annealed condition", of which the model knows nothing."""
    if word.has("process"):
        return not model.card.from_table or terms.after(word).word in ("condition", "state")
    return word.has("treatment")


def _settle_energy_level(terms: Terms, mention: Term) -> None:
    """The "100 J" of "100 J toughness" names no temperature, and to raise "the 100 J energy" could go either way."""
    head = terms.after(mention, "plain")
    is_quality = head.has("quality") and not head.has(*DIRECTIONS) and mention.variable in head.variables
    if is_quality and head.token.sign != mention.token.sign and head.index - mention.index <= 2:
        mention.become_word("plain", "filler")
    elif mention.word.endswith((" j", "energy")) and "100" in mention.word and not terms.of_kind("unit"):
        has_degrees = any(own_value(number.token, mention.variable) is not None for number in terms if number.unit)
        if terms.say("up", "down") and not has_degrees:
            mention.become_word("unreadable")


def _settle_quality(terms: Terms, quality: Term) -> None:
    """To "soften a penalty" is not to lose strength, and "stronger in tension" names no input such as line tension."""
    if not (quality.has("quality") and quality.has("up", "down")):
        return
    after = terms.after(quality)
    mode = terms.after(after)
    if after.word == "in" and mode.kind == "input" and mode.word == "tension":
        mode.become_word("plain")
    target = terms.after(quality, "determiner")
    head = terms.after(target) if target.kind in ("input", "output") else target
    if after.has("determiner") and head.kind == "word" and head.has("effect", "worse"):
        quality.become_word("unreadable")


def _is_another_variable(terms: Terms, mention: Term) -> bool:
    """A quantity that the model lacks, named with a word of one that it has: "tempering time", "test temperature"."""
    before, after = terms.before(mention), terms.after(mention)
    if mention.kind == "output" and before.has("sibling"):
        return not any(before.word.split()[-1] in plain_words(v.name).split() for v in mention.variables)
    if not mention.has("partial", "quality") or mention.has("up", "down"):
        return False
    is_another_measure = after.has("dimension") and not set(after.variables) & set(mention.variables)
    is_process = before.word.endswith("ing") and not before.token.tags - {"plain"}
    is_another_thing = before.kind == "word" and (before.has("specifier") or is_process) and mention.has("dimension")
    return (is_another_measure and not mention.has("dimension")) or is_another_thing


def _is_ordinary_word(terms: Terms, term: Term) -> bool:
    if term.has("quality"):
        return _is_a_degree(terms, term) or _is_said_of_data(terms, term)
    if term.has("noun") and term.has(*DIRECTIONS):
        return _is_a_change(terms, term)
    if term.word == "yield":
        after = terms.after(term)
        return after.word in ("a", "an") or (terms.before(term).has("modal") and after.word != "at")
    if term.has("partial") and term.has("plain"):
        return not (_weak_part_is_meant(terms, term) if term.has("weak") else _part_is_meant(terms, term))
    return False


def _is_a_degree(terms: Terms, word: Term) -> bool:
    """As in "a stronger effect" and "a strong Mn effect"."""
    after = terms.after(word)
    qualified = terms.after(after) if after.kind == "input" else terms.after(word, "filler")
    is_comparative = word.has("strong", "more", "less", "most", "least")
    return is_comparative and qualified.has("effect", "slope", "noun", "data", "quality", *INTERPLAY)


def _is_said_of_data(terms: Terms, word: Term) -> bool:
    """As in "dense records", in a model that predicts a material's density."""
    return word.has("density") and bool(terms.nearest(word, lambda t: t is not word and t.has("density", "data"), 3))


def _is_a_change(terms: Terms, word: Term) -> bool:
    """As in "a reduction in strength", in a model with a column called Reduction."""
    link = terms.after(word)
    target = terms.after(link, "filler", "about")
    is_own = target.variables == word.variables or target.is_value_of(word.variable)
    has_object = link.word in ("in", "of") and target.kind in ("input", "output", "number")
    return (has_object and not is_own) or terms.before(word).kind == "output"


def _part_is_meant(terms: Terms, part: Term) -> bool:
    """A form of a name's word may be a thing instead: "the coil", against "Coiling temp"."""
    is_as_named = any(part.word.removesuffix("s") in plain_words(v.name).split() for v in part.variables)
    is_thing = terms.before(part).has("determiner") or part.has("data")
    return is_as_named or part.has("ambiguous") or part.word.startswith("temp") or not is_thing


def _weak_part_is_meant(terms: Terms, part: Term) -> bool:
    """A mere qualifier stands for its variable only beside a value or a direction: "a deeper case"."""
    if terms.after(part).kind in ("input", "output"):
        return False
    before, number = terms.before(part), terms.after(part, "link", "about")
    has_value = bool(number.unit) and number.is_value_of(part.variable)
    has_direction = before.has("up", "down", "highest", "lowest") and before.variables in ((), part.variables)
    has_particle = part.word.endswith("ing") and terms.at(part.index + 3).word in ("up", "down")
    return has_value or has_direction or has_particle or before.is_in_terms_of(part.variable)


def _is_label(terms: Terms, term: Term) -> bool:
    """A count in words, or the name of an item: "two welds", "Option 2", "weld B"."""
    before, after = terms.before(term), terms.after(term)
    if term.kind != "number" or term.unit or after.kind == "input":
        return term.is_unknown and len(term.word) == 1 and before.has("label")
    if term.has("spelled"):
        counts_records = after.has("data") and terms.say("here")
        return not (term.token.value == 0 or after.has("times") or counts_records or term.has("signed"))
    return before.has("label") and term.word.isdigit() and term.token.value < 10

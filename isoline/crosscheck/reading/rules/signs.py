"""Which way a clause says that an output goes, and along what."""

from collections.abc import Collection, Sequence

from isoline.crosscheck.claims import WHOLE, Change, Curve, Slope, Span, Trend, Value
from isoline.crosscheck.reading.context import Move, Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.terms import Term
from isoline.crosscheck.reading.vocabulary import DIRECTIONS, RISING
from isoline.data.glossary import plain_words, property_named
from isoline.data.variables import Variable
from isoline.language.names import WORDS

# A local trend in scatter is taken over this share of the input's range to each side.
_SCATTER_REACH = 0.3


def good_way(variable: Variable) -> int:
    """1 if more is better, -1 if less is, and 0 if nobody says. Whoever "improves" hardness raises it."""
    if variable.better:
        return 1 if variable.better == "higher" else -1
    term = property_named(variable.name)
    return int(bool(term.rises_with if term else WORDS["qualities"].keys() & plain_words(variable.name).split()))


def word_sign(frame: Frame, word: Term, value: Value, subject: Subject, tags: Sequence[str] = DIRECTIONS) -> int:
    """1 if the word says that the value is greater, -1 if smaller, and 0 if it does not say or is about another.

    `tags` are the classes for greater, smaller, better and worse.
    """
    greater, smaller, better, worse = map(word.has, tags)
    literal, merit = greater - smaller, better - worse
    if value.statistic != "mean":
        literal = (word.has("says_up") - word.has("says_down")) or literal
        return literal * frame.steadiness or merit * (1 if value.statistic == "density" else -1)
    variable = frame.model.output(value.output)
    if word.kind == "output":
        return literal * word.token.sign if variable in word.variables else 0
    mention = frame.terms.nearest(word, lambda term: term.kind == "output" and variable in term.variables)
    sign, good = mention.token.sign if mention else subject.sign, good_way(variable)
    if merit and (good or not literal):
        return merit * (good or word.has("trading"))
    if word.has("sign") and good * sign < 0 and frame.terms.after(word).has("effect"):
        # A "negative effect" on a transition temperature may be a fall, or may be harm.
        return 0
    return literal * (1 if word.has("temperature") else sign)


def signs(frame: Frame, value: Value, subject: Subject, besides: Collection[Term] = ()) -> list[int]:
    """The clause's directions for one value, in order, with repeats merged."""
    found: list[int] = []
    words = [word for word in frame.find(*RISING) if word not in besides]
    for word in words:
        is_intensifier = word.word == "more" and frame.terms.after(word, "filler") in words
        if _moves_something_unnamed(frame, word, words):
            return [0]
        if is_intensifier or (word.has("plateau") and len(words) > 1):
            frame.read.add(word)
        elif (sign := word_sign(frame, word, value, subject)) or word.kind != "output":
            frame.read.add(word)
            if found[-1:] != [sign]:
                found.append(sign)
    return found


def _moves_something_unnamed(frame: Frame, word: Term, words: list[Term]) -> bool:
    """As in "cutting the dose reduces it", where the first verb is not the output's."""
    is_cause = word.kind == "word" and word is words[0] and len(words) > 1 and not frame.own_moves
    has_object = frame.terms.after(word, "filler").kind != "output" and frame.terms.after(word).has("filler", "pronoun")
    return is_cause and has_object and not any(term.kind == "output" for term in frame.terms[: word.index])


def sign_of(frame: Frame, value: Value, subject: Subject, besides: Collection[Term] = ()) -> int:
    found = signs(frame, value, subject, besides)
    return found[0] if len(found) == 1 else 0


def trend(sign: int) -> Trend:
    return Trend("up" if sign > 0 else "down")


def stretch(frame: Frame, move: Move) -> Span:
    if isinstance(move.start, float) and isinstance(move.end, float):
        return Span(*sorted((move.start, move.end)))
    if isinstance(move.end, float):
        return Span(high=move.end) if move.way > 0 else Span(low=move.end)
    held = frame.conditions.get(move.name)
    return held if isinstance(held, Span) else WHOLE


def is_local(frame: Frame, move: Move) -> bool:
    """A trend is local where the input has a value, unless the clause speaks of its range."""
    has_value = isinstance(frame.conditions.get(move.name), float) and move.end is None
    return has_value and not frame.find("whole", "everywhere", "steadily")


def effect_of(frame: Frame, value: Value, move: Move) -> tuple[Change | Slope | Curve, int]:
    """The measure of one input's effect, and -1 if the clause goes along it backwards."""
    if move.start is not None and move.end is not None and not frame.find("steadily"):
        return Change(value, {move.name: move.start}, {move.name: move.end}), 1
    here, span = frame.conditions.get(move.name) if is_local(frame, move) else None, stretch(frame, move)
    if value.statistic == "std" and not move.variable.levels:
        # An estimate of scatter wobbles, so only its course over a long stretch says anything.
        reach = _SCATTER_REACH * move.variable.span
        return Slope(
            value, move.name, across=Span(here - reach, here + reach) if isinstance(here, float) else span
        ), move.way
    return Curve(value, move.name, span) if here is None else Slope(value, move.name), move.way

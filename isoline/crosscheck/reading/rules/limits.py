"""Claims that an output is above or below a limit, passes or fails, or has some chance of passing."""

from dataclasses import replace

from isoline.crosscheck import claims
from isoline.crosscheck.claims import WHOLE, Region, Span, Value, Within
from isoline.crosscheck.reading.assertions import Assertion, Reading, asserted, stated
from isoline.crosscheck.reading.context import Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.rules.amounts import bound, number_of, paired, where
from isoline.crosscheck.reading.rules.signs import good_way, word_sign
from isoline.crosscheck.reading.terms import NOTHING, Term, Terms
from isoline.crosscheck.reading.vocabulary import DIRECTIONS
from isoline.explainers.query import Limit
from isoline.language.binding import own_value, plausible

# A limit that an input "needs" to pass may be overstated by this share of the input's range.
_NEED_SLACK = 0.06
# "Above about 500" gives way by this share of the output's range.
_ABOUT_A_LIMIT = 0.012
# "Just under" is within this share of the output's range.
_JUST = 0.07
# An interval with rounded ends may hold this many percentage points less than it is said to.
_SHARE_SLACK = 5.0
_BOUNDS = ("above", "below")


def limit(frame: Frame) -> list[Assertion]:
    amounts = [amount for amount in frame.amounts if _is_limit(frame, amount)]
    if not amounts or frame.find("chance") or (frame.find("then") and not frame.settings):
        return []
    if frame.statistic == "density":
        return _density_limit(frame)
    verbs = frame.take("meets", "fails", "reach")
    is_negated = frame.take_negation() ^ any(verb.has("fails") for verb in verbs)
    is_asserted = verbs or frame.find("possible", "than", *_BOUNDS) or all(a.role in _BOUNDS for a in amounts)
    # To fail several limits is to fail one of them, which no claim can say.
    if (is_negated and len(amounts) > 1) or not is_asserted:
        return []
    places, lacking = _places(frame), _without_what_is_needed(frame)
    frame.take("strong", "slight", *_BOUNDS)
    found = []
    for amount, values, place in paired(frame, amounts, [lacking] if lacking else places):
        is_denied = is_negated or bool(lacking)
        if not (readings := _readings(frame, amount, values, negated=is_denied)):
            return []
        found.append(asserted(frame, readings, [amount], place=place, negated=is_denied, needs_all=True, is_limit=True))
        if lacking and not is_negated:
            reached = asserted(frame, readings, [amount], place=dict.fromkeys(lacking, WHOLE), is_limit=True)
            found.append(replace(reached, readings=tuple(replace(c, holds="somewhere") for c in reached.readings)))
        found += [near for value in values for near in _only_just(frame, amount, value, place)]
        if len(amounts) == len(readings) == 1:
            found += _margin(frame, amount, values[0], place)
    return found


def _is_limit(frame: Frame, amount: Term) -> bool:
    if frame.terms.before(amount, *_BOUNDS, "about", "than", "more", "less").word == "by" and amount.role in _BOUNDS:
        # "By no more than 15 °C" bounds a change.
        return False
    if _bounds_a_change(frame, amount):
        return False
    if (
        amount.role in _BOUNDS
        or frame.find("meets", "fails", "spec")
        or frame.terms.before(amount, "about").has("than")
    ):
        return amount.role != "by"
    is_sought = bool(frame.find("not", "possible", "need", "enough")) or _is_round_energy_level(frame, amount)
    return amount.role in ("", "at", "to") and bool(frame.find("reach")) and is_sought


def _bounds_a_change(frame: Frame, amount: Term) -> bool:
    """As in "more Mn adds over 90 MPa", where no yield strength is near 90 MPa."""
    is_bound = amount.role in _BOUNDS or frame.terms.before(amount, "about").has("than")
    cue = frame.terms.before(amount, *_BOUNDS, "about", "than", "more", "less")
    # "Yield would drop below 450 MPa" is about the level, and "a drop of over 450 MPa" is not.
    if is_bound and (cue.has("increment") or (cue.word == "of" and frame.terms.before(cue).has("step_noun"))):
        return True
    is_kept = frame.find("meets", "fails", "spec", "not", "flat", "held")
    if not (is_bound and frame.moves) or is_kept or frame.statistic != "mean":
        return False
    fitting = [v for v in frame.model.outputs if own_value(amount.token, v) is not None]
    is_small = any(0 < (own_value(amount.token, v, difference=True) or 0) <= v.span for v in fitting)
    return is_small and not any(plausible(amount.token, v) for v in fitting)


def _is_round_energy_level(frame: Frame, amount: Term) -> bool:
    """As in "Achieves 100 J at -40 °C" states a test temperature, and not the transition itself."""
    mention = frame.terms.before(amount, "place")
    return (
        mention.kind == "output" and mention.word[:1].isdigit() and not amount.hedged and amount.token.value % 10 == 0
    )


def _density_limit(frame: Frame) -> list[Assertion]:
    amount, *others = frame.take_amounts()
    if others or amount.role not in _BOUNDS or not frame.take("percentile"):
        return []
    return [asserted(frame, [(frame.take_values()[0][0], bound(amount.role, amount.token.value))], [amount])]


def _places(frame: Frame) -> list[Region]:
    """An input that is merely named, as in "no amount of Mn brings it below zero", takes every value."""
    places = where(frame)
    if frame.own_moves and all(move.end is None for move in frame.moves):
        free = {move.name: WHOLE for move in frame.take_moves() if move.name not in frame.own}
        return [{**place, **free} for place in places]
    return places


def _readings(frame: Frame, amount: Term, values: list[Value], *, negated: bool) -> list[Reading]:
    readings: list[Reading] = []
    for value in values:
        if limits := _limits(frame, amount, value):
            slack = _ABOUT_A_LIMIT * frame.model.output(value.output).span * amount.hedged * (-1 if negated else 1)
            # "As low as -51" may be a rounded extreme.
            rounding = amount.token.resolution if frame.find("possible") and not negated else 0.0
            slack += rounding / 2 if frame.terms.before(amount, "about").word.startswith("as ") else 0.0
            readings.append((value, Within(limits.low - slack, limits.high + slack, rounding)))
    return readings


def _only_just(frame: Frame, amount: Term, value: Value, place: Region) -> list[Assertion]:
    """As in "just under 500 MPa", which is near it as well as under it."""
    word, edge = frame.terms.before(amount, "about", "determiner"), number_of(frame, amount, value)
    if edge is None or amount.role not in _BOUNDS or not frame.terms.before(word).has("narrowly") or frame.find("not"):
        return []
    reach = _JUST * frame.model.output(value.output).span
    return [asserted(frame, [(value, Within(edge - reach, edge + reach, doubt=reach))], [amount], place=place)]


def _limits(frame: Frame, amount: Term, value: Value) -> Within | None:
    number, side = number_of(frame, amount, value, difference=value.statistic != "mean"), _side(frame, amount, value)
    return bound("above" if side > 0 else "below", number) if number is not None and side else None


def _side(frame: Frame, amount: Term, value: Value) -> int:
    """1 for a lower limit and -1 for an upper: by "above", "minimum" or "tougher than", or by which way is better."""
    terms, variable = frame.terms, frame.model.output(value.output)
    nouns = [word for word in frame.find("limit") if _limited_by(terms, word) is amount]
    noun = nouns[0] if nouns else NOTHING
    frame.read.add(noun)
    if amount.in_range:
        return 1 if amount.role == "from" else -1
    if amount.role in _BOUNDS:
        # The verb of "falls below" says no more than "below" does.
        way = "up" if amount.role == "above" else "down"
        verb = terms.before(terms.before(amount, "about", "filler"), "filler", "clear", "to")
        has_moved = any(move.end is not None for move in frame.moves)
        frame.read.update(word for word in frame.find(way) if has_moved or word is verb)
        return 1 if amount.role == "above" else -1
    if word := next((t for t in terms.walk(amount, -1) if t.says(*_BOUNDS) and not t.has("plain", "fails")), None):
        return 1 if word.has("above") else -1
    if noun is not NOTHING:
        return 1 if noun.has("lowest") else -1
    than = terms.before(amount, "about")
    if than.has("than") and (comparative := terms.before(than)).has(*DIRECTIONS):
        frame.read.update((than, comparative))
        return word_sign(frame, comparative, Value(variable.name), Subject((variable,)))
    return (good_way(variable) if variable.better else 0) if value.statistic == "mean" else -1


def _limited_by(terms: Terms, noun: Term) -> Term | None:
    """The amount of "a minimum yield strength of 470 MPa", or else the nearest."""
    output = terms.after(noun)
    if output.kind == "output" and (own := terms.after(output, "link", "about")).is_amount:
        return own
    return terms.nearest(noun, lambda term: term.is_amount, 4)


def _margin(frame: Frame, bound: Term, value: Value, place: Region) -> list[Assertion]:
    """As in "Clears 460 MPa by 30 MPa"."""
    variable = frame.model.output(value.output)
    gap = claims.Size(
        claims.Gap(value, claims.Quote("the limit", own_value(bound.token, variable) or 0.0, variable.unit))
    )
    margins = [amount for amount in frame.amounts if amount.role == "by"]
    frame.read.update(margins)
    return [asserted(frame, [(gap, stated(margin))], [margin], place=place) for margin in margins]


def _without_what_is_needed(frame: Frame) -> Region | None:
    """As in "you need 1.6 Mn to reach it" and "it is impossible without 1.6 Mn", which deny it of any less."""
    need = next(iter(frame.find("need")), None)
    settings = frame.of_role(*_BOUNDS) or [s for s in frame.of_role("at") if need and s.term.index > need.index][:1]
    is_needed = frame.take("need", "only") or len(frame.find("not")) == 2
    if not is_needed or len(settings) != 1 or settings[0].variable.levels:
        return None
    setting = settings[0]
    edge, slack = float(setting.value), _NEED_SLACK * setting.variable.span
    return {setting.name: Span(low=edge + slack) if setting.role == "below" else Span(high=edge - slack)}


def crossing(frame: Frame) -> list[Assertion]:
    """As in "crosses 0 °C at about 1.6 Mn", which is hedged in the input, so it is the input that is computed."""
    settings = [setting for setting in frame.of_role("at") if setting.term.kind == "number"]
    solved = [setting for setting in settings if setting.term.hedged] or settings[-1:] * bool(frame.find("crosses"))
    if len(frame.amounts) != 1 or len(solved) != 1 or frame.statistic != "mean" or frame.places:
        return []
    amount, setting = frame.amounts[0], solved[0]
    if amount.hedged or amount.role in (*_BOUNDS, "by") or not frame.take("crosses", "need", "reach"):
        return []
    readings: list[Reading] = []
    for _, values, _ in paired(frame, [amount]):
        for value in values:
            if (target := number_of(frame, amount, value)) is not None:
                crossed = claims.Crossing(value, target, setting.name, float(setting.value))
                readings += [(crossed, stated(setting.term)), (value, stated(amount))]
    return [asserted(frame, readings, [setting.term])] if readings else []


def chance(frame: Frame) -> list[Assertion]:
    words, shares = frame.take("chance"), [amount for amount in frame.amounts if amount.unit == "%"]
    if not (words and shares) or frame.find("not"):
        return []
    share = min(shares, key=lambda amount: (amount.role in _BOUNDS, abs(amount.index - words[0].index)))
    limits: list[Limit] = []
    for amount, values, _ in paired(frame, [amount for amount in frame.amounts if amount is not share]):
        if len(values) > 1 or not (within := _limits(frame, amount, values[0])):
            return []
        low = limits.pop().low if amount.role == "to" and limits else within.low
        limits.append(Limit(values[0].output, low, within.high))
    if frame.take("meets") and not limits:
        limits = list(frame.context.limits)
    if not limits or share.role == "by":
        return []
    frame.read.update((share, *frame.find("reach")))
    relation = bound(share.role, share.token.value) if share.role in _BOUNDS else stated(share)
    if any(amount.in_range for amount in frame.amounts) and share.role not in _BOUNDS:
        # An interval that is too wide still holds that share.
        relation = Within(low=share.token.value - _SHARE_SLACK, doubt=_SHARE_SLACK)
    return [asserted(frame, [(claims.Chance(tuple(limits)), relation)], [share], place=place) for place in where(frame)]

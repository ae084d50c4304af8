"""Wording for a column over time. Its dates are those of heats, so nearly every sentence is private."""

import math
from dataclasses import replace
from datetime import date, timedelta

from isoline.agent.narrator import timing
from isoline.agent.narrator.records.figures import amount, counted, quoted_percent
from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import Quote, Within
from isoline.data.variables import listing
from isoline.explainers.analyses.records.time import Course, Mover, Seen, TimeFacts
from isoline.explainers.lookups import Selection
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.phrasing import period_words
from isoline.explainers.records.statistics import Subset, measure
from isoline.explainers.records.turns import Turn, turn_words

# The inputs explain part of a shift from the first share of it, and all of it from the second.
_PART, _WHOLE = 1 / 3, 3 / 4
_FEW_HEATS, _MOST_MOVERS = 30, 3


def time(w: Writer, facts: TimeFacts) -> None:
    for course in facts.courses:
        w.topic = course.name
        _course(w, course, Subset(facts.lookup.among))
    w.topic = ""
    if outputs := [course.name for course in facts.courses if course.residuals and course.searched]:
        whole = "for the table as a whole, " * (facts.lookup.among != Selection())
        timing.latest_error(w, outputs, "evidence", whole, beside_overall=True)


def _course(w: Writer, course: Course, of: Subset) -> None:
    label = w.label(course.name)
    if course.period is None:
        w.say("lead", f"none of these records has both a date and a value of {label}")
        return

    period = period_words(*course.period)

    def records() -> str:
        dated = replace(of, within=Selection(first_day=date.min))
        return f"{counted(w, course.heats, course.tests, dated, course.name)} {period}"

    if not course.searched:
        w.say(
            "lead",
            f"{records()} cannot show a step or a drift in {label}: that takes more records, over more days",
            private=True,
        )
        return
    if not course.seen and not course.unexplained:
        either = ", whether or not the inputs are allowed for" * bool(course.residuals)
        w.say("lead", f"{label} shows no step or drift in {records()}{either}", private=True)
        if course.heats < _FEW_HEATS:
            w.say("caveat", "so few records could show only a large one")
        return
    for turn in course.unexplained:
        w.say("lead", f"{label} {_turn(w, course, turn)}, which the recorded inputs do not explain", private=True)
        _date_range(w, turn)
    if course.unexplained and not course.seen:
        w.say("caveat", "it shows only once the inputs are allowed for, as their changes hide it in the results")
    for seen in course.seen:
        # A shift that the inputs leave unexplained has been told already.
        if not course.unexplained or seen.explained / seen.turn.size > _PART:
            _seen(w, course, seen)
    turns = [*course.unexplained] or [seen.turn for seen in course.seen]
    errors = listing([_size(w, course, turn.stderr, "the shift's standard error") for turn in turns])
    w.say("evidence", f"the standard error of {'its size is' if len(turns) == 1 else 'their sizes is'} {errors}")
    if len(turns) == 1 and not turns[0].gradual:
        _either_side(w, course.name, turns[0].day, of)
    w.say("evidence", f"this rests on {records()}", private=True)


def _seen(w: Writer, course: Course, seen: Seen) -> None:
    name, share = course.name, seen.explained / seen.turn.size
    text = f"{'as measured, ' * bool(course.unexplained)}{w.label(name)} {_turn(w, course, seen.turn)}"
    if course.residuals and share > _PART:
        part = "it" if _WHOLE < share < 1 / _WHOLE else _size(w, course, seen.explained, "the part of the inputs")
        text += f", and changes in the inputs {'could ' * any(one.tangled for one in seen.movers)}account for {part}"
    elif course.residuals:
        text += "; the inputs account for little of it, though what they leave is too weak to call a shift"
    w.say("lead", text, private=True)
    if not course.unexplained:
        _date_range(w, seen.turn)
    if movers := seen.movers[:_MOST_MOVERS] if share > _PART else ():
        w.say("lead", listing([_mover(w, course, one) for one in movers]), private=True)
        timing.tangled(w, name, [one.input for one in movers if one.tangled])


def _mover(w: Writer, course: Course, mover: Mover) -> str:
    name, worth = mover.input, _size(w, course, mover.size, f"the part of {w.label(mover.input)}")
    if isinstance(mover.before, str) or isinstance(mover.after, str):
        return (
            f"{w.label(name)} moved from {w.value(name, mover.before)} towards {w.value(name, mover.after)} ({worth})"
        )
    before, after = (
        Quote(f"the level of {w.label(name)}", end, w.variables[name].unit) for end in (mover.before, mover.after)
    )
    ends = f"{w.level(before, name, before.value, {}, bare=True)} to {w.level(after, name, after.value, {})}"
    return f"{w.label(name)} went from {ends} (worth {worth})"


def _turn(w: Writer, course: Course, turn: Turn) -> str:
    w.claim(Quote("the shift", turn.size), Within(low=0) if turn.size > 0 else Within(high=0), {})
    return turn_words(turn, _size(w, course, turn.size, "the shift"))


def _size(w: Writer, course: Course, size: float, label: str) -> str:
    if course.in_logs:
        return f"{quoted_percent(w, f'{label} in %', 100 * abs(math.expm1(size)))}%"
    return w.quoted_size(label, course.name, size)


def _date_range(w: Writer, turn: Turn) -> None:
    if turn.earliest != turn.latest:
        began = "the drift could have begun" if turn.gradual else "the step could have come"
        w.say("caveat", f"{began} at any time {period_words(turn.earliest, turn.latest)}", private=True)


def _either_side(w: Writer, name: str, day: date, of: Subset) -> None:
    sides = (replace(of, within=part) for part in (Selection(last_day=day - timedelta(1)), Selection(first_day=day)))
    before, after = (amount(w, "mean", name, measure(heats_of(w.model), "mean", name, side), side) for side in sides)
    w.say("evidence", f"the measured mean is {before} before that day, and {after} from then on", private=True)

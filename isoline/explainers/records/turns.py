"""Steps and drifts by the calendar, and in words."""

from dataclasses import dataclass
from datetime import date

from isoline.data.ledger import calendar_day
from isoline.estimators.timeline import Shift
from isoline.explainers.records.phrasing import day_words, period_words


@dataclass(frozen=True)
class Turn:
    """A step on `day`, or a drift from then to `last_day`. The true day is from `earliest` to `latest`."""

    gradual: bool
    day: date
    last_day: date
    earliest: date
    latest: date
    size: float
    stderr: float


def turn_of(shift: Shift) -> Turn:
    day, last_day, earliest, latest = map(calendar_day, (shift.day, shift.last_day, shift.earliest, shift.latest))
    return Turn(shift.gradual, day, last_day, earliest, latest, shift.size, shift.stderr)


def turn_words(turn: Turn, size: str) -> str:
    """What follows a column's name: "stepped down by 13 MPa on 18 May 2026"."""
    way = "up" if turn.size > 0 else "down"
    if turn.gradual:
        return f"drifted {way} by {size} {period_words(turn.day, turn.last_day)}"
    return f"stepped {way} by {size} {'on' if turn.earliest == turn.latest else 'around'} {day_words(turn.day)}"

"""A column in time order: its steps and drifts, and how far the inputs explain them."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from isoline.data.variables import Array
from isoline.errors import BadValueError
from isoline.estimators.features import some_rows
from isoline.estimators.learner import Sample
from isoline.estimators.model import Model
from isoline.estimators.table_model import TableModel
from isoline.estimators.timeline import Shift
from isoline.estimators.timeline_fit import FEWEST_HEATS, find_timeline
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Query
from isoline.explainers.records.heats import Entries, Heats, LeftOut, heats_of
from isoline.explainers.records.statistics import present
from isoline.explainers.records.turns import Turn, turn_of
from isoline.explainers.records.validation import columns

# An input is named if it accounts for this share of a shift in the results.
_WORTH_NAMING = 0.2
_MOST_ROWS, _GRID = 20_000, 17


@dataclass(frozen=True)
class Mover:
    """An input that moved with a shift in the results. `tangled`: its effect cannot be told from one of time."""

    input: str
    before: float | str
    after: float | str
    size: float
    tangled: bool


@dataclass(frozen=True)
class Seen:
    """A shift in the values as recorded. For an output: the part that goes with the inputs, and the chief of those."""

    turn: Turn
    explained: float = 0.0
    movers: tuple[Mover, ...] = ()


@dataclass(frozen=True, eq=False)
class Series:
    """What to draw: values, and the level fitted to them."""

    days: Array
    values: Array
    level: Array


@dataclass(frozen=True, eq=False)
class Course:
    name: str
    heats: int
    tests: int
    period: tuple[date, date] | None
    # There were enough heats and days to look for a shift.
    searched: bool = False
    # Sizes and residuals are differences of natural logs.
    in_logs: bool = False
    # The shifts in the values as recorded, and for an output those that are left once the inputs are allowed for.
    seen: tuple[Seen, ...] = ()
    unexplained: tuple[Turn, ...] = ()
    results: Series | None = field(default=None, metadata=NOT_DATA)
    residuals: Series | None = field(default=None, metadata=NOT_DATA)


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeFacts(RecordsFacts):
    courses: tuple[Course, ...]


def analyse(model: Model, query: Query, entries: Entries) -> TimeFacts:
    assert isinstance(model, TableModel)
    heats = heats_of(model)
    dated = entries[~np.isnan(heats.days[entries])]
    courses = [_course(model, heats, name, present(heats, dated, name)) for name in columns(query)]
    # What shifted comes first.
    courses.sort(key=lambda course: not (course.seen or course.unexplained))
    return TimeFacts(model=model, query=query, courses=tuple(courses), left_out=LeftOut(len(entries) - len(dated)))


def _course(model: TableModel, heats: Heats, name: str, entries: Entries) -> Course:
    if heats.variables[name].levels:
        raise BadValueError(f"{name} is a category, so it has no level to follow. Ask for the count by {name}.")
    if not len(entries):
        return Course(name, 0, 0, None)
    days, count, values = heats.days[entries], heats.count(entries), heats.values(name)[entries]
    in_logs = name in model.fits and model.fits[name].in_logs and bool((values > 0).all())
    scaled = np.log(values) if in_logs else values
    shifts = _shifts(heats, entries, scaled)
    level = _level(days, scaled, shifts)
    seen, residuals = tuple(Seen(turn_of(shift)) for shift in shifts), None
    beyond: tuple[Shift, ...] = ()
    if name in model.fits and len(fitted := entries[entries < len(model.records.x)]):
        left = model.unexplained(name)
        is_whole = len(fitted) == np.sum(~np.isnan(left + heats.days[: len(left)]))
        beyond = model.timeline(name).shifts if is_whole else _shifts(heats, fitted, left[fitted])
        fitted_days = heats.days[fitted]
        residuals = Series(fitted_days, left[fitted], _level(fitted_days, left[fitted], beyond))
        seen = _explained(model, name, fitted[some_rows(len(fitted), _MOST_ROWS)], shifts, left)
    searched = count >= FEWEST_HEATS and np.ptp(np.floor(days)) > 0
    results = Series(days, values, np.exp(level) if in_logs else level)
    period, unexplained = heats.period(entries), tuple(map(turn_of, beyond))
    return Course(name, count, len(entries), period, bool(searched), in_logs, seen, unexplained, results, residuals)


def _shifts(heats: Heats, entries: Entries, values: Array) -> tuple[Shift, ...]:
    """The search that a fit makes, with no inputs to allow for."""
    nothing, groups = np.empty((len(entries), 0)), heats.clusters
    no_columns = np.empty(0, np.intp), np.empty(0, bool)
    return find_timeline(Sample(nothing, values, groups[entries], nothing > 0, *no_columns, heats.days[entries])).shifts


def _level(days: Array, values: Array, shifts: tuple[Shift, ...]) -> Array:
    level = sum((shift.size * shift.progress(days) for shift in shifts), np.zeros(len(days)))
    return np.asarray(level + np.mean(values - level))


def _explained(
    model: TableModel, output: str, rows: Entries, shifts: tuple[Shift, ...], left: Array
) -> tuple[Seen, ...]:
    """Measures each shift again in the model's predictions, and in each input and that input's own effect."""
    if not shifts:
        return ()
    days, typical = heats_of(model).days[rows], model.typical()
    x = np.where(np.isnan(model.records.x[rows]), typical, model.records.x[rows])
    progress = np.column_stack([shift.progress(days) for shift in shifts])
    # Each row of this, times a column of values, is the size of one shift in them.
    size_in = np.linalg.pinv(np.column_stack([np.ones(len(rows)), progress]))[1:]
    as_fitted = np.log if model.fits[output].in_logs else np.asarray
    explained = size_in @ (as_fitted(model.recorded(output)[rows]) - left[rows])
    effects = np.empty(x.shape)
    for column, variable in enumerate(model.inputs):
        points = np.tile(typical, (len(grid := variable.grid(_GRID)), 1))
        points[:, column] = grid
        effects[:, column] = np.interp(x[:, column], grid, as_fitted(model.mean(output, points)))

    def mover(place: int, column: int, size: float) -> Mover:
        variable, ends = model.inputs[column], np.tile(typical, (2, 1))
        if variable.levels:
            gains = np.bincount(x[:, column].astype(np.intp), size_in[place])
            ends[:, column] = gains.argmin(), gains.argmax()
        else:
            weights = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), progress]), x[:, column])[0]
            # Just before this shift, which those before it have already moved.
            before = weights[0] + weights[1:] @ [
                shift.progress(np.array([shifts[place].day - 1]))[0] for shift in shifts
            ]
            ends[:, column] = np.clip([before, before + weights[1 + place]], variable.low, variable.high)
        is_tangled = bool(model.tangled_with_time(output, *ends))
        return Mover(
            variable.name, variable.decode(ends[0, column]), variable.decode(ends[1, column]), size, is_tangled
        )

    turns = []
    for place, (shift, sizes) in enumerate(zip(shifts, size_in @ effects, strict=True)):
        chief = [c for c in np.argsort(-sizes / shift.size).tolist() if sizes[c] / shift.size > _WORTH_NAMING]
        turns.append(
            Seen(turn_of(shift), float(explained[place]), tuple(mover(place, c, float(sizes[c])) for c in chief))
        )
    return tuple(turns)

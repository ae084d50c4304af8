"""What in a fitted table deserves a second look. It points, and changes nothing."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import stdtrit

from isoline.data.glossary import element_named
from isoline.data.numbers import trimmed, with_unit
from isoline.data.text import counted, some
from isoline.data.variables import Array, Variable, listing
from isoline.estimators.features import Indices, some_rows
from isoline.estimators.learner import fold_numbers
from isoline.estimators.table_model import Fit, TableModel

# The chance that each test of results points at anything in a clean table with normal scatter.
_FALSE_ALARMS = 0.01
# A miss under this share of the output's standard deviation does no harm, however small the others are.
_HARMLESS = 0.25
_FEWEST = 20
_MOST_NAMED, _LONGEST_NAME = 5, 30
# Inputs cannot be separated once others explain this share of one's variance.
_INSEPARABLE = 0.95
# No analysis finds none of these: the first in any alloy, the second in a steel.
_IMPURITIES, _IN_EVERY_STEEL = {"P", "S"}, {"C", "Mn", "Si", "N", "O"}


def check_data(model: TableModel) -> tuple[str, ...]:
    numeric = [variable for variable in model.inputs if not variable.levels]
    zeros = dict(_doubtful_zeros(model, [*numeric, *model.outputs]))
    return (
        *(sentence for output in model.outputs for sentence in _suspect_results(model, output)),
        *_far_inputs(model, [variable for variable in numeric if variable not in zeros]),
        *zeros.values(),
        *_inseparable(model, numeric),
    )


def _values(model: TableModel, variable: Variable) -> Array:
    return model.recorded(variable.name)[: len(model.records.x)]


def _row(model: TableModel, entry: int) -> str:
    ledger = model.ledger
    label = -1 if ledger.labels is None else ledger.labels[entry]
    is_named = label >= 0 and len(ledger.names[label]) <= _LONGEST_NAME
    return f"row {ledger.rows[entry]}" + (f" ({ledger.label_name} {ledger.names[label]})" if is_named else "")


def _amount(variable: Variable, value: float) -> str:
    return with_unit(trimmed(value), "" if variable.unit == "fraction" else variable.unit)


def _few(phrases: Sequence[str], total: int) -> str:
    return "; ".join([*phrases, *([f"and {total - len(phrases):,} more"] if total > len(phrases) else [])])


def _beyond(sizes: Array, usual: Array, harmless: float, tests: int) -> Indices:
    """The places of the sizes that the usual ones cannot account for, largest first."""
    # The 90th percentile is not moved by a few wild values, yet allows for tails longer than a normal curve's.
    scale = np.quantile(usual, 0.9) / 1.645
    limit = -stdtrit(0.4 * len(usual), _FALSE_ALARMS / tests / len(sizes) / 2) * scale
    places = np.flatnonzero(sizes > max(limit, harmless))
    return places[np.argsort(-sizes[places], kind="stable")]


def _suspect_results(model: TableModel, output: Variable) -> Iterator[str]:
    fit, values = model.fits[output.name], _values(model, output)
    entries = np.flatnonzero(~np.isnan(values))
    if len(entries) < _FEWEST:
        return
    fitted = np.log(values[entries]) if fit.in_logs else values[entries]
    misses, harmless, tests = _misses(model, fit, entries), _HARMLESS * float(fitted.std()), len(model.outputs)
    if len(far := entries[_beyond(misses, misses, harmless, tests)]):
        expected = model.out_of_fold(output.name)
        cases = [
            f"{_row(model, entry)} has {_amount(output, values[entry])}, against {trimmed(expected[entry], 3)}"
            for entry in far[:_MOST_NAMED]
        ]
        yield f"{output.name} is far from what the other records predict: {_few(cases, len(far))}."
    pairs = _repeats(model, entries)
    gaps = np.abs(fitted[pairs[0]] - fitted[pairs[1]])
    # Equal readings are mostly copies. With too few repeats to show their own scatter, the model's error bounds it.
    usual = gaps[gaps > 0] if np.count_nonzero(gaps) >= _FEWEST else np.sqrt(2) * misses
    if len(gaps) and len(apart := _beyond(gaps, usual, harmless, tests)):
        cases = [
            f"{_row(model, one)} has {_amount(output, values[one])}, and row {model.ledger.rows[other]} has "
            f"{trimmed(values[other])}"
            for one, other in entries[pairs[:, apart[:_MOST_NAMED]]].T
        ]
        yield f"Repeat tests of {output.name} disagree: {_few(cases, len(apart))}."


def _misses(model: TableModel, fit: Fit, entries: Indices) -> Array:
    """A fold may date a step in time a few heats wrong, and that is no fault of those heats."""
    if not fit.timeline.shifts or model.records.days is None:
        return np.abs(fit.residuals)
    days, folds = model.records.days[entries], fold_numbers(model.records.groups[entries])
    redated = fit.residuals - fit.timeline.offsets(days)
    for number, fold in enumerate(fit.folds):
        redated[folds == number] += fold.timeline.offsets(days[folds == number])
    return np.asarray(np.minimum(np.abs(fit.residuals), np.abs(redated)))


def _repeats(model: TableModel, entries: Indices) -> Indices:
    """Two rows of places among the entries: successive tests of one heat with the same inputs."""
    weights, key = np.random.default_rng(0).uniform(1, 2, len(model.inputs)), np.zeros(len(entries))
    for variable, weight, column in zip(model.inputs, weights, model.records.x.T, strict=True):
        key += weight * np.nan_to_num((column[entries] - variable.low) / variable.span, nan=-1)
    heats = (model.records.groups if model.ledger.labels is None else model.ledger.labels)[entries]
    order = np.lexsort((key, heats))
    same = np.flatnonzero((np.diff(key[order]) == 0) & (np.diff(heats[order]) == 0))
    return np.array([order[same], order[same + 1]])


def _outlying(values: Array, groups: Indices) -> Indices:
    """The rows of the heat at either end, if it lies beyond all others by over half their range."""
    known = np.flatnonzero(~np.isnan(values))
    found = []
    for signed in (values[known], -values[known]):
        rest = signed[groups[known] != groups[known[signed.argmax()]]]
        if len(rest) >= _FEWEST:
            found += known[signed - rest.max() > (0.5 + _FEWEST / len(rest)) * np.ptp(rest)].tolist()
    return np.array(found, np.intp)


def _far_inputs(model: TableModel, inputs: Sequence[Variable]) -> Iterator[str]:
    cases, groups = [], model.records.groups
    for variable in inputs:
        values = _values(model, variable)
        far = _outlying(variable.scaled(values), groups)
        # A long upper tail is usual in a residual element, and closes up in logs.
        if len(far) and variable.low > 0:
            far = np.intersect1d(far, _outlying(np.log(values), groups))
        if len(far):
            rest = np.delete(values, far)
            ends = dict.fromkeys(trimmed(end(rest)) for end in (np.nanmin, np.nanmax))
            more = f" and {len(far) - 1:,} more" if len(far) > 1 else ""
            cases.append(
                f"{variable.name} is {_amount(variable, values[far[0]])} in {_row(model, far[0])}{more}, "
                f"and elsewhere {' to '.join(ends)}"
            )
    if cases:
        yield f"An input is far from all others: {_few(cases[:_MOST_NAMED], len(cases))}."


def _doubtful_zeros(model: TableModel, variables: Sequence[Variable]) -> Iterator[tuple[Variable, str]]:
    elements = {element_named(variable.name) for variable in variables if variable.unit}
    always_there = _IMPURITIES | (_IN_EVERY_STEEL if {"C", "Mn"} <= elements else set())
    for variable in (v for v in variables if v.low == 0):
        values = _values(model, variable)
        zeros, others = np.flatnonzero(values == 0), values[values > 0]
        steps = np.diff(np.unique(others))
        # Where the smallest value is the last digit, a few zeros are only rounding.
        if len(steps) and others.min() < 1.5 * steps.min() and len(zeros) < 2 * np.sum(others == others.min()):
            continue
        # An addition is absent from many rows, or is made in amounts that tail off towards zero.
        is_apart = others.min() > 0.5 * np.median(others) and len(steps) >= 9
        if variable.unit and element_named(variable.name) in always_there:
            reason = "though some is always present"
        elif is_apart and len(zeros) < len(others) / 2:
            reason = f"and otherwise at least {_amount(variable, others.min())}"
        else:
            continue
        where = f"{counted(len(zeros), 'row')}, starting at row {model.ledger.rows[zeros[0]]}"
        yield (
            variable,
            f'{variable.name} is 0 in {where}, {reason}. If 0 means "not reported", leave those cells blank.',
        )


def _inseparable(model: TableModel, inputs: Sequence[Variable]) -> Iterator[str]:
    rows = some_rows(len(model.records.x), 5000)
    heats = len(np.unique(model.records.groups[rows]))
    if len(inputs) < 2 or heats < 10:
        return
    scores = np.column_stack([v.scaled(model.records.x[rows, model.inputs.index(v)]) for v in inputs])
    known = ~np.isnan(scores)
    scores = np.where(known, scores - np.nansum(scores, axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    scores /= np.maximum(np.linalg.norm(scores, axis=0), 1e-300)
    correlations, told = scores.T @ scores, set[int]()
    # Among few heats, some handful of many inputs would match any other by chance.
    found = [_partners(correlations, place, min(6, heats // 10, len(inputs) - 1)) for place in range(len(inputs))]
    for places, share in sorted(filter(None, found), key=lambda each: len(each[0])):
        if places[0] not in told:
            told.update(places)
            first, *others = (inputs[place].name for place in places)
            yield (
                f"{first} moves with {some(others)} ({int(100 * share + 1e-6)}% of its variance), "
                f"so the effects of {listing([first, *others]) if len(others) == 1 else 'these'} cannot be told apart."
            )


def _partners(correlations: Array, place: int, most: int) -> tuple[list[int], float] | None:
    """An input and the few others that explain nearly all of it, chosen one by one; and the share that they explain."""
    left, places = correlations.copy(), [place]
    for _ in range(most if left[place, place] else 0):
        gains = left[place] ** 2 / np.maximum(np.diag(left), 1e-9)
        gains[places] = -1
        best = int(gains.argmax())
        left -= np.outer(left[best], left[best]) / max(left[best, best], 1e-9)
        places.append(best)
        if (share := 1 - float(left[place, place])) >= _INSEPARABLE:
            return places, share
    return None

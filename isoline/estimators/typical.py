"""The one case at which unstated inputs are held."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from isoline.data.variables import Array, Variable
from isoline.estimators.features import some_rows
from isoline.estimators.records import Records

# A region counts as crowded from this percentile of data density.
_LEAST_PERCENTILE = 50.0
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
_CANDIDATES = 40
_HEATS_IN_A_CASE = 5


def typical_case(inputs: Sequence[Variable], records: Records, density: Callable[[Array], Array]) -> Array:
    """The medians of all the records, if records crowd close around them; or else the medians of a few like heats.

    The medians of two families of alloys can make an alloy of neither. No record is used as it stands, because the
    case is quoted in prompts. A mixture's balance is not an input, so every case is on its sum.
    """
    middle = _middles(inputs, records.x)
    rows = some_rows(len(records.x), 1000)
    x, groups = np.where(np.isnan(records.x[rows]), middle, records.x[rows]), records.groups[rows]
    ordered, is_category = np.sort(x, axis=0), np.array([bool(v.levels) for v in inputs])

    def ranks(points: Array) -> Array:
        """Distances are in ranks, so that a few rich alloys do not make all the lean ones look alike."""
        sides = [[np.searchsorted(a, b, side) for a, b in zip(ordered.T, points.T, strict=True)] for side in _SIDES]
        return np.asarray(np.mean(sides, axis=0).T / len(x))

    places = ranks(x)

    def distances(cases: Array) -> Array:
        """Cases by records. A common category counts for more than any number."""
        gaps = np.abs(places - ranks(cases)[:, None])
        gaps[..., is_category] = len(inputs) * (x[:, is_category] != cases[:, None, is_category])
        return np.asarray(gaps.sum(axis=2))

    found, spacings = [middle], []
    for away in distances(x[np.argsort(distances(middle[None])[0], kind="stable")[:_CANDIDATES]]):
        order = np.argsort(away, kind="stable")
        nearest_of_each_heat = order[np.sort(np.unique(groups[order], return_index=True)[1])][:_HEATS_IN_A_CASE]
        found.append(_middles(inputs, x[nearest_of_each_heat]))
        spacings.append(away[nearest_of_each_heat[:3]].max())
    cases = np.array(found)
    tidied = np.array([[_tidy(v, value) for v, value in zip(inputs, case, strict=True)] for case in cases.tolist()])
    # As close to a record as the central heats are to their own neighbours.
    is_close = distances(cases).min(axis=1) <= np.median(spacings)
    return np.asarray(tidied[np.argmax(np.minimum(density(tidied), _LEAST_PERCENTILE) + 100 * is_close)])


def _middles(inputs: Sequence[Variable], x: Array) -> Array:
    return np.array([_middle(variable, values) for variable, values in zip(inputs, x.T, strict=True)])


def _middle(variable: Variable, values: Array) -> float:
    values = values[~np.isnan(values)]
    if variable.levels:
        return float(np.bincount(values.astype(int)).argmax())
    # A value that occurs, so that a count or a set level stays one.
    lower = (len(values) - 1) // 2
    return float(np.partition(values, lower)[lower])


def _tidy(variable: Variable, value: float) -> float:
    """The shortest number, of two figures or more, that is in range and within 1% of the range from the value."""
    if variable.levels or not value:
        return value
    for figures in range(2, 16):
        rounded = np.round(np.array(value), figures - 1 - math.floor(math.log10(abs(value))))
        if variable.covers(rounded) and abs(variable.scaled(rounded) - variable.scaled(np.array(value))) <= 0.01:
            return float(f"{value:.{figures}g}")
    return value

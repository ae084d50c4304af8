"""Where "replace A with B" starts and ends."""

from dataclasses import replace

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.local import distances
from isoline.explainers.plant import Plant
from isoline.explainers.query import Query, Swap
from isoline.explainers.settings import backing, tidy, without

_MOST_RECORDS = 1000
# A start is the mean of this many like records, because it is quoted in prompts and no record may be.
_BLENDED = 5


def with_swap(model: Model, query: Query, swap: Swap) -> Query:
    """The move from the stated case, typical in what is unstated, or from a case that the records back better."""
    moved, typical = (swap.out, swap.into), model.row(swap.stated)
    start, grade = typical, _grades(model, swap, typical[None])[0]
    if model.card.from_table and grade < 1:
        other = _backed_start(model, query, swap, typical)
        start = other if _grades(model, swap, other[None])[0] > grade else typical
    before, after = model.point(start), model.point(after_swap(model, swap, start[None])[0])
    chosen = {name: value for name, value in before.items() if value != model.point(typical)[name]}
    return replace(
        query,
        inputs=moved,
        at=without({**swap.stated, **chosen}, *moved),
        start={name: before[name] for name in moved},
        end={name: float(f"{after[name]:.12g}") for name in moved},
        swap=replace(swap, is_rebased=bool(chosen)),
    )


def after_swap(model: Model, swap: Swap, starts: Array) -> Array:
    ends, out = starts.copy(), model.column(swap.out)
    taken = swap.amount * starts[:, out] if swap.is_share else swap.amount
    ends[:, out] -= taken
    ends[:, model.column(swap.into)] += taken if swap.added is None else swap.added
    return ends


def _grades(model: Model, swap: Swap, starts: Array) -> Array:
    """The lesser backing of a move's two ends, or -1 for one that leaves the ranges or moves nothing."""
    ends = after_swap(model, swap, starts)
    is_possible = model.in_range(ends) & (ends != starts)[:, model.column(swap.out)]
    return np.where(is_possible, np.minimum(backing(model, starts), backing(model, ends)), -1.0)


def _backed_start(model: Model, query: Query, swap: Swap, typical: Array) -> Array:
    """Of the records from which the move is best backed, a blend of those around the most typical one."""
    rows = model.records.x[:: 1 + len(model.records.x) // _MOST_RECORDS]
    fixed = {*swap.stated, *Plant(model, query).left_alone} - ({swap.out, swap.into} - {*swap.stated})
    stays = np.array([variable.name in fixed or bool(variable.levels) for variable in model.inputs])
    rows = np.unique(np.where(stays | np.isnan(rows), typical, rows), axis=0)
    grades = _grades(model, swap, rows)
    best, possible = rows[grades == grades.max()], rows[grades >= min(0, grades.max())]
    centre = best[distances(model, typical, best).argmin()]
    if len(possible) < _BLENDED:
        return typical
    blend = possible[np.argsort(distances(model, centre, possible), kind="stable")[:_BLENDED]].mean(axis=0)
    return np.where(stays, typical, [tidy(v, value) for v, value in zip(model.inputs, blend, strict=True)])

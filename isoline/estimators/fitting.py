"""From a table to a validated, calibrated model."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from isoline.data.ledger import plural_of
from isoline.data.recipe import Recipe
from isoline.data.tables.scales import spans_decades
from isoline.data.variables import Array, Variable, find_variable, listing
from isoline.errors import BadValueError, TableError, UnknownNameError
from isoline.estimators.closed_form import ClosedFormModel, train_closed_form
from isoline.estimators.curve_columns import Quadratic, require_cooling_rows
from isoline.estimators.data_check import check_data
from isoline.estimators.density import Density
from isoline.estimators.features import Completion, Encoding
from isoline.estimators.gaussian_process_fit import train_gaussian_process
from isoline.estimators.learner import FOLDS, Fold, Sample, Trainer
from isoline.estimators.local_linear_fit import train_local_linear
from isoline.estimators.mlp import MlpModel, train_mlp
from isoline.estimators.paper import PaperModel, train_paper_cae
from isoline.estimators.records import Accuracy, Card, Records
from isoline.estimators.table_model import Fit, TableModel, possible_values
from isoline.estimators.validation import accuracy, calibrate, cross_validate, forecast, learn, root_mean_square

if TYPE_CHECKING:
    import pandas as pd

    from isoline.data.tables.dataset import Dataset

# A kernel's width as a share of an input's range; for cae-paper, also a pair for the two ends of the range.
Width = float | tuple[float, float]
Widths = Width | Mapping[str, Width]
# Told the number of fits done, and the number that there will be.
Progress = Callable[[int, int], None]

ESTIMATORS = ("auto", "cae", "cae-paper", "closed-form", "mlp")
# For a table of cooling curves: mlp, seeing each curve as a quadratic.
CURVE_ESTIMATORS = ("mlp-lagrange", "mlp-least-squares")
_NETWORKS = ("closed-form", "mlp", *CURVE_ESTIMATORS)
MAX_FEATURES = 1000
MAX_FEATURE_CELLS = 60_000_000
_SPAN_LIMITS = (1e-100, 1e100)
_WIDTH_LIMITS = (1e-3, 1e3)


@dataclass(frozen=True)
class _Method:
    phrase: str
    train: Trainer
    model_type: type[TableModel] = TableModel
    folds_at_once: int = 2


def fit(
    source: str | os.PathLike[str] | pd.DataFrame,
    outputs: str | Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    group: str | Sequence[str] | None = None,
    estimator: Any = None,
    *,
    recipe: Recipe | str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    widths: Widths | None = None,
    augment: bool | None = None,
    progress: Progress | None = None,
) -> TableModel:
    """Fits a table, given by its path or as a DataFrame.

    `estimator` is one of ESTIMATORS or CURVE_ESTIMATORS, or a scikit-learn regressor. `group` names the columns whose
    equal values mark rows of one heat. `widths` sets the CAE's widths, for all inputs or by name. `augment` switches
    the papers' augmentation, which is on for closed-form and off for mlp unless set. `recipe` is a Recipe or the
    path of one: it supplies whatever is not given here. With neither, the estimator is auto.
    """
    from isoline.data.tables.dataset import prepare

    dataset = prepare(source, outputs, inputs, group, sheet, Recipe.of(recipe))
    return fit_dataset(dataset, estimator, widths=widths, augment=augment, progress=progress)


def fit_dataset(
    dataset: Dataset,
    estimator: Any = None,
    *,
    widths: Widths | None = None,
    augment: bool | None = None,
    progress: Progress | None = None,
) -> TableModel:
    recipe = dataset.recipe.overridden(estimator=estimator if isinstance(estimator, str) else None, augment=augment)
    estimator, derived = recipe.estimator if estimator is None else estimator, dataset.practice.derived
    width_table = _width_table(Encoding(dataset.inputs, derived).variables, widths)
    method = _method(estimator, width_table, dataset, recipe.augment if estimator in _NETWORKS else augment)
    inputs = dataset.inputs
    if method.model_type is PaperModel:
        inputs = tuple(replace(variable, log=False) for variable in inputs)
    records, encoding = Records(dataset.x, dataset.y, dataset.groups, dataset.ledger), Encoding(inputs, derived)
    _check_size(dataset, len(encoding.owners))
    completion = Completion(encoding, records.x)
    features, missing = completion.fill(encoding.encode(records.x)), np.isnan(encoding.extended(records.x))

    measured = [np.flatnonzero(~np.isnan(y)) for y in records.y.T]
    heats = [len(np.unique(records.groups[rows])) for rows in measured]
    for output, count in zip(dataset.outputs, heats, strict=True):
        if count < 2:
            raise TableError(
                f"Every row with {output.name} belongs to one heat, so no row is left to test the model on. "
                "Add rows from other heats, or group the rows by another column."
            )
    total, counter = sum(min(count, FOLDS) + 1 for count in heats), itertools.count()

    def report() -> None:
        if progress:
            progress(next(counter), total)

    report()
    fits, accuracies, days = {}, {}, records.days
    # The matrices are too small to gain from threads, and one thread gives the same digits on any number of cores.
    with threadpool_limits(1, user_api="blas"):
        for output, y, rows in zip(dataset.outputs, records.y.T, measured, strict=True):
            in_logs = method.model_type is TableModel and spans_decades(y, trim=0.02)
            sample = Sample(features, y, records.groups, missing, encoding.owners, encoding.numeric, days)
            sample = sample if len(rows) == len(y) else sample.take(rows)
            density = Density(records, rows, encoding, completion)
            fits[output.name], accuracies[output.name] = _fit_output(method, output, sample, density, in_logs, report)
            report()
    card = Card(
        name=dataset.name,
        method=f"{method.phrase} fitted to {dataset.name}",
        accuracy=accuracies,
        from_table=True,
        record_noun=_record_noun(dataset),
        balance=dataset.balance,
        notes=tuple(dataset.notes),
        practice=dataset.practice,
        fingerprint=dataset.fingerprint,
        recipe=recipe.to_text(),
    )
    if logs := [name for name, fit in fits.items() if fit.in_logs]:
        note = f"Fitted {listing(logs)} in logs, as the values span decades, so a prediction is a median."
        card = replace(card, notes=(*card.notes, note))
    card = _with_balance_limit(card, dataset)
    model = method.model_type(card, inputs, dataset.outputs, records, fits)
    model.card = replace(card, checks=check_data(model))
    # Every question needs this, so it is part of the wait for the fit and not of the first answer.
    model.typical()
    return model


def _fit_output(
    method: _Method, output: Variable, measured: Sample, density: Density, in_logs: bool, report: Callable[[], None]
) -> tuple[Fit, Accuracy]:
    sample = replace(measured, y=np.log(measured.y)) if in_logs else measured

    def in_own_unit(fitted: Array) -> Array:
        return np.clip(np.exp(np.clip(fitted, -300, 300)) if in_logs else fitted, *possible_values(output))

    learn_from = partial(learn, method.train, held_out=None, removes_shifts=method.model_type is not PaperModel)
    held_out = cross_validate(learn_from, sample, report, method.folds_at_once)
    whole = learn_from(sample, held_out=held_out)
    predicted = in_own_unit(sample.y - held_out.residuals)
    # Guessing the mean is also told of the shifts, or a model that had learnt only those would seem to know the inputs.
    levelled = replace(sample, y=sample.y - whole.timeline.offsets(sample.days))
    guessed = replace(levelled, y=np.exp(levelled.y)) if in_logs else levelled
    error = accuracy(guessed, replace(held_out, residuals=measured.y - predicted))
    held_out = replace(held_out, residuals=sample.y - (np.log(predicted) if in_logs else predicted))
    if in_logs:
        of_logs = accuracy(levelled, held_out)
        error = replace(error, ratio_in_logs=of_logs.error / (of_logs.baseline or 1.0))
    if latest := forecast(learn_from, sample):
        rows, misses = latest
        missed = root_mean_square(measured.y[rows] - in_own_unit(sample.y[rows] - misses))
        error = replace(error, latest_error=missed, latest_heats=len(np.unique(sample.groups[rows])))
    # Of the folds, only what their predictions need is kept.
    timelines = [replace(timeline, tangle=None) for timeline in held_out.timelines]
    folds = tuple(map(Fold, [learner.slim() for learner in held_out.learners], timelines))
    calibration = calibrate(sample, held_out, density)
    return Fit(whole.learner, held_out.residuals, calibration, in_logs, whole.timeline, folds), error


def _record_noun(dataset: Dataset) -> str:
    """The table's own word, if the groups that are counted are what it names."""
    ledger = dataset.ledger
    if ledger and ledger.labels is not None and ledger.noun != "record":
        named = len(np.unique(ledger.labels[: len(dataset.groups)]))
        if dataset.has_heats or named == len(np.unique(dataset.groups)):
            return plural_of(ledger.noun)
    return "heats" if dataset.has_heats else "independent records"


def _with_balance_limit(card: Card, dataset: Dataset) -> Card:
    """A balance has a range like any input, and that limits what the other parts can total."""
    parts = [variable for variable in dataset.inputs if variable.name in dataset.parts]
    if not dataset.balance or len(parts) < 2:
        return card
    amounts = dataset.x[:, [dataset.inputs.index(part) for part in parts]]
    whole = amounts.sum(axis=1)[~np.isnan(amounts.sum(axis=1))]
    least, most = float(whole.min()) if len(whole) else 0.0, float(np.nansum(amounts, axis=1).max())
    scale = 100 if parts[0].unit == "fraction" else 1
    limits = f"{scale * least:.3g} to {scale * most:.3g} {parts[0].spoken_unit}".strip()
    return replace(
        card,
        joint_limit=f"the parts other than {dataset.balance} must total {limits}",
        parts=tuple(part.name for part in parts),
        parts_total=(least, most),
    )


def _check_size(dataset: Dataset, features: int) -> None:
    if features > MAX_FEATURES or features * len(dataset.x) > MAX_FEATURE_CELLS:
        raise TableError(
            f"Counting each level of a category, {dataset.name} has {features:,} inputs and {len(dataset.x):,} "
            f"rows; the limits are {MAX_FEATURES:,} inputs and {MAX_FEATURE_CELLS:,} cells. Choose fewer inputs."
        )
    least, most = _SPAN_LIMITS
    for variable in (*dataset.inputs, *dataset.outputs):
        if not max(least, 1e-9 * abs(variable.high)) <= variable.span <= most:
            raise TableError(
                f"{variable.name} runs from {variable.low!r} to {variable.high!r}, too narrow or too wide a range to "
                "compute with. Rescale it, or leave it out."
            )


def _network(name: str, dataset: Dataset, augment: bool | None) -> _Method:
    if name == "closed-form":
        return _Method(
            "a closed-form neural network", partial(train_closed_form, augment is not False), ClosedFormModel
        )
    require_cooling_rows(dataset.inputs, dataset.x)
    owners = Encoding(dataset.inputs).owners
    quadratic = None if name == "mlp" else Quadratic.of(dataset.inputs, owners, lagrange=name == "mlp-lagrange")
    return _Method("an ensemble of multilayer perceptrons", partial(train_mlp, quadratic, bool(augment)), MlpModel)


def _method(estimator: Any, widths: Array, dataset: Dataset, augment: bool | None) -> _Method:
    name = estimator if isinstance(estimator, str) else None
    if augment is not None and name not in _NETWORKS:
        raise BadValueError("Only closed-form and mlp have an augmentation. Choose one of them, or leave it out.")
    if name == "cae-paper":
        return _Method("the paper's conditional average estimator", partial(train_paper_cae, widths), PaperModel)
    if name == "cae":
        if (np.abs(widths[:, 0] - widths[:, 1]) > 0).any():
            raise BadValueError("cae takes one width for an input, not a pair. Give one number, or use cae-paper.")
        return _Method("a tuned conditional average estimator", partial(train_local_linear, widths[:, 0]))
    if name not in (*ESTIMATORS, *CURVE_ESTIMATORS) and (isinstance(estimator, type) or not _is_regressor(estimator)):
        choices = listing([*ESTIMATORS, *CURVE_ESTIMATORS, "an instance of a scikit-learn regressor"], "or")
        raise UnknownNameError(f"A table cannot be fitted with {name or type(estimator).__name__!r}. Use {choices}.")
    if not np.isnan(widths).all():
        raise BadValueError("Only cae and cae-paper have widths. Choose one of them, or leave the widths out.")
    if name == "auto":
        return _Method("a Gaussian process", train_gaussian_process)
    if name in _NETWORKS:
        return _network(name, dataset, augment)

    from isoline.estimators.wrapped import WrappedModel, train_wrapped

    # A user's regressor may not be safe in a second thread.
    phrase = f"scikit-learn's {type(estimator).__name__}"
    return _Method(phrase, partial(train_wrapped, estimator), WrappedModel, folds_at_once=1)


def _is_regressor(estimator: Any) -> bool:
    if not all(hasattr(estimator, method) for method in ("fit", "predict", "get_params")):
        return False
    from sklearn.base import is_regressor

    return bool(is_regressor(estimator))


def _width_table(inputs: Sequence[Variable], widths: Widths | None) -> Array:
    """A low and a high width for each input, NaN where none was given."""
    table, (least, most) = np.full((len(inputs), 2), np.nan), _WIDTH_LIMITS
    if widths is None:
        return table
    names = [variable.name for variable in inputs]
    for name, width in (widths if isinstance(widths, Mapping) else dict.fromkeys(names, widths)).items():
        if not (variable := find_variable(inputs, name)):
            raise UnknownNameError(f"A width is given for {name!r}, but the inputs are {listing(names)}.")
        try:
            pair = np.broadcast_to(np.asarray(width, dtype=float), 2)
        except (TypeError, ValueError):
            pair = np.zeros(2)
        if not ((least <= pair) & (pair <= most)).all():
            raise BadValueError(f"A width is a share of the input's range, from {least:g} to {most:g}; got {width!r}.")
        table[inputs.index(variable)] = pair
    return table

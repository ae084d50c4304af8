"""The saved model: a zip archive of one JSON description and raw arrays. Loading it runs no code."""

import io
import json
import math
import types
import typing
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from isoline.data.files import write_atomically
from isoline.data.tables.limits import TABLE_SUFFIXES
from isoline.data.variables import Array, Variable
from isoline.errors import IsolineError, ModelFileError, WriteError
from isoline.estimators.closed_form import ClosedForm, ClosedFormModel
from isoline.estimators.density import MOST_RECORDS
from isoline.estimators.features import Encoding, Indices
from isoline.estimators.gaussian_process import GaussianProcess
from isoline.estimators.learner import FOLDS, Learner
from isoline.estimators.local_linear import LocalLinearCae
from isoline.estimators.mlp import MlpModel, Perceptrons
from isoline.estimators.model import Model
from isoline.estimators.paper import PaperCae, PaperModel
from isoline.estimators.records import Card, Records
from isoline.estimators.table_model import Fit, TableModel

SUFFIX = ".isoline"
VERSION = 2
MAX_FILE_BYTES = 10**9
_MAX_DESCRIPTION_BYTES = 20 * 10**6
_DESCRIPTION = "model.json"
# More texts than this, such as a million heats' names, are stored apart from the description.
_MOST_LISTED = 1000
_FARTHEST_DAY = 60_000
_LEARNERS: dict[str, type[Learner]] = {
    "gaussian-process": GaussianProcess,
    "cae": LocalLinearCae,
    "cae-paper": PaperCae,
    "closed-form": ClosedForm,
    "mlp": Perceptrons,
}
_MODEL_TYPES: dict[type[Learner], type[TableModel]] = {
    PaperCae: PaperModel,
    ClosedForm: ClosedFormModel,
    Perceptrons: MlpModel,
}


@dataclass(frozen=True)
class _Contents:
    card: Card
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    records: Records
    fits: Mapping[str, Fit]


def save(model: Model, path: Path) -> Path:
    if not path.name:
        raise WriteError(f"Cannot write {path}: it is a folder. Name a file, such as model{SUFFIX}.")
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise WriteError(f"{path} is a table's name, and a model must not replace a table. End the name in {SUFFIX}.")
    path = path if path.suffix else path.with_suffix(SUFFIX)
    write_atomically(path, to_bytes(model))
    return path


def to_bytes(model: Model) -> bytes:
    arrays: list[np.ndarray[Any, Any]] = []
    description: dict[str, Any] = {"format": "isoline", "version": VERSION}
    if isinstance(model, TableModel):
        contents = _Contents(model.card, model.inputs, model.outputs, model.records, model.fits)
        description["model"] = _describe(contents, arrays)
    else:
        from isoline.estimators.catalogue import BUILT_IN

        if model.name not in BUILT_IN or BUILT_IN[model.name].build().card != model.card:
            raise ModelFileError(f"Only a fitted or a built-in model can be saved, and {model.card.method} is neither.")
        description["built_in"] = model.name
    text = json.dumps(description, allow_nan=False).encode()
    if len(text) > _MAX_DESCRIPTION_BYTES or sum(array.nbytes for array in arrays) > 0.95 * MAX_FILE_BYTES:
        raise ModelFileError(f"{model.name} is too large to save. Fit fewer outputs at a time, or fewer rows.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # A ZipInfo has a fixed date, so one model always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), text)
        for number, array in enumerate(arrays):
            archive.writestr(zipfile.ZipInfo(f"{number}.bin"), array.tobytes())
    return content.getvalue()


def _describe(value: Any, arrays: list[np.ndarray[Any, Any]]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value.astype("<f8" if value.dtype.kind == "f" else "<i8", copy=False))
        return {"file": f"{len(arrays) - 1}.bin", "shape": value.shape}
    if is_dataclass(value):
        described = {field.name: _describe(getattr(value, field.name), arrays) for field in fields(value)}
        return {"kind": _kind(value), **described} if isinstance(value, Learner) else described
    if isinstance(value, Mapping):
        return {key: _describe(item, arrays) for key, item in value.items()}
    if isinstance(value, tuple) and len(value) > _MOST_LISTED and isinstance(value[0], str):
        arrays.append(np.frombuffer(json.dumps(value).encode(), np.uint8))
        return {"file": f"{len(arrays) - 1}.bin"}
    if isinstance(value, tuple):
        return [_describe(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _kind(learner: Learner) -> str:
    for kind, learner_type in _LEARNERS.items():
        if type(learner) is learner_type:
            return kind
    raise ModelFileError(
        "A scikit-learn regressor cannot be saved, because loading it would have to run code. "
        "Fit it again when you need it, or save a model fitted with one of Isoline's own estimators."
    )


def load_saved(path: Path) -> Model:
    try:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise ModelFileError(
                f"{path} is over the limit of {MAX_FILE_BYTES // 10**6:,} MB for a saved model. Fit the table again."
            )
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path, size)
    except PermissionError as error:
        raise ModelFileError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except ModelFileError:
        raise
    except (
        zipfile.BadZipFile,
        ArithmeticError,
        AttributeError,
        EOFError,
        IsolineError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelFileError(f"{path} is damaged, or is not a saved model. Fit the table again.") from error


def _read(archive: zipfile.ZipFile, path: Path, size: int) -> Model:
    # Nothing is compressed, so the file's size bounds the memory that it takes.
    _require(all(member.compress_type == zipfile.ZIP_STORED for member in archive.infolist()))
    _require(sum(member.file_size for member in archive.infolist()) <= size)
    _require(archive.getinfo(_DESCRIPTION).file_size <= _MAX_DESCRIPTION_BYTES)
    description = json.loads(archive.read(_DESCRIPTION))
    _require(description["format"] == "isoline" and description["version"] >= 1)
    if description["version"] > VERSION:
        raise ModelFileError(
            f"{path} was saved by a newer release of Isoline. Upgrade Isoline, or fit the table again."
        )
    if "built_in" in description:
        from isoline.estimators.catalogue import BUILT_IN

        return BUILT_IN[description["built_in"]].build()
    contents: _Contents = _Reader(archive).build(_Contents, description["model"])
    (learner_type,) = {type(fit.learner) for fit in contents.fits.values()}
    model = _MODEL_TYPES.get(learner_type, TableModel)(**vars(contents))
    _check(model)
    return model


class _Reader:
    """Builds what the annotations call for, and nothing that the file chooses but the kind of learner."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._unread = archive, set(archive.namelist())

    def build(self, wanted: Any, value: Any) -> Any:
        origin, arguments = typing.get_origin(wanted), typing.get_args(wanted)
        if origin in (types.UnionType, typing.Union):
            return None if value is None else self.build(arguments[0], value)
        if wanted == tuple[str, ...] and isinstance(value, dict):
            self._unread.remove(value["file"])
            texts = json.loads(self._archive.read(value["file"]))
            _require(isinstance(texts, list) and set(map(type, texts)) == {str})
            return tuple(texts)
        if origin is tuple:
            _require(isinstance(value, list))
            return tuple(self.build(arguments[0], item) for item in value)
        if origin is Mapping:
            return {key: self.build(arguments[1], item) for key, item in value.items()}
        if wanted in (Array, Indices):
            self._unread.remove(value["file"])
            stored, kind = ("<f8", np.float64) if wanted == Array else ("<i8", np.intp)
            flat = np.frombuffer(self._archive.read(value["file"]), stored)
            return flat.astype(kind, copy=False).reshape(value["shape"])
        if wanted is Learner:
            return self.build(_LEARNERS[value.pop("kind")], value)
        if isinstance(wanted, type) and is_dataclass(wanted):
            hints = typing.get_type_hints(wanted)
            return wanted(**{name: self.build(hints[name], item) for name, item in value.items()})
        if wanted is float:
            _require(type(value) in (int, float) and math.isfinite(value))
            return float(value)
        _require(type(value) is wanted)
        return value


def _check(model: TableModel) -> None:
    """A file whose parts disagree must fail now, and not in the middle of an answer."""
    records, names = model.records, [output.name for output in model.outputs]
    rows = len(records.groups)
    _require(records.x.shape == (rows, len(model.inputs)) and records.y.shape == (rows, len(names)))
    _require(all(v.low > 0 for v in model.outputs if v.name in model.fits and model.fits[v.name].in_logs))
    _require(bool(names) and set(names) == set(model.fits) == set(model.card.accuracy))
    _require(all(v.low <= v.high and (v.low > 0 or not v.log) for v in (*model.inputs, *model.outputs)))
    _require(not np.isinf(records.x).any() and bool(model.in_range(records.x).all()))
    _require(records.groups.shape == (rows,) and 0 <= records.groups.min() <= records.groups.max() < rows)
    _check_ledger(model)
    _check_practice(model)
    ends = np.array([[v.low for v in model.inputs], [v.high for v in model.inputs]])
    encoding = Encoding(model.inputs, model.card.practice.derived)
    features = np.nan_to_num(encoding.encode(ends))
    for name, y in zip(names, records.y.T, strict=True):
        fit, measured = model.fits[name], int(np.isfinite(y).sum())
        calibration = np.array([fit.calibration.misses, fit.calibration.factors])
        _require(fit.residuals.shape == (measured,) and calibration.shape == (2, min(measured, MOST_RECORDS)))
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            results: tuple[Array, ...] = (
                fit.learner.mean(features),
                fit.learner.spread(features),
                fit.learner.change_error(features[:1], features[1:]),
            )
            results += _time_results(fit, features, len(encoding.variables))
        _require(len(fit.folds) in (0, min(FOLDS, len(np.unique(records.groups[np.isfinite(y)])))))
        _require(all(np.isfinite(values).all() for values in (*results, fit.residuals, calibration)))


def _check_ledger(model: TableModel) -> None:
    if (ledger := model.records.ledger) is None:
        return
    fitted, entries = len(model.records.x), len(ledger.rows)
    variables = {variable.name: variable for variable in (*model.inputs, *model.outputs)}
    _require(all(column is None or column.shape == (entries,) for column in (ledger.rows, ledger.labels, ledger.days)))
    _require(set(ledger.unfitted) == set(variables) or (entries == fitted and not ledger.unfitted))
    for name, values in ledger.unfitted.items():
        _require(values.shape == (entries - fitted,) and not np.isinf(values).any())
        _require(not variables[name].levels or bool(variables[name].covers(values).all()))
    _require(ledger.labels is None or -1 <= ledger.labels.min() <= ledger.labels.max() < len(ledger.names))
    _require(ledger.days is None or not (np.abs(ledger.days) > _FARTHEST_DAY).any())
    _require(all(fitted <= entry < entries for entry in ledger.excluded))
    _require(all(0 <= slip.entry < entries and slip.name in variables for slip in ledger.slips))


def _check_practice(model: TableModel) -> None:
    practice, amounts = model.card.practice, {v.name for v in model.inputs if not v.levels}
    _require({*practice.given, *practice.test_conditions} <= {v.name for v in model.inputs})
    _require(set(practice.costs) <= amounts)
    for derived in practice.derived:
        _require(set() < set(derived.formula.names) <= amounts and derived.variable.name not in amounts)
        _require(derived.variable.span > 0 and not derived.variable.log and not derived.variable.levels)
        amounts.add(derived.variable.name)
    _require(all(set() < set(rule.of.names) <= amounts for rule in practice.limits))
    _require(all(name in model.fits and rule.of.names == (name,) for name, rule in practice.specs.items()))
    _require(all(rule.ends[0] <= rule.ends[1] for rule in (*practice.limits, *practice.specs.values())))


def _time_results(fit: Fit, features: Array, variables: int) -> tuple[Array, ...]:
    results = [fold.learner.mean(features) for fold in fit.folds]
    for timeline in (fit.timeline, *(fold.timeline for fold in fit.folds)):
        days = [day for shift in timeline.shifts for day in (shift.day, shift.last_day, shift.earliest, shift.latest)]
        _require(all(abs(day) <= _FARTHEST_DAY for day in days))
        _require(all(shift.earliest <= shift.day <= shift.latest <= shift.last_day for shift in timeline.shifts))
        results.append(timeline.level(np.zeros(1)))
    if tangle := fit.timeline.tangle:
        _require(set(tangle.inputs) <= set(range(variables)))
        results.append(tangle.error(features[:1], features[1:]))
    return tuple(results)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the saved model's parts do not agree")

"""Fitted models kept by name in ISOLINE_HOME, where the service puts them and any command finds them."""

import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from isoline.data.home import home
from isoline.data.text import upper_first
from isoline.errors import NotFoundError
from isoline.estimators.model import Model

_SUFFIX = ".isoline"


def names() -> list[str]:
    return sorted(path.stem for path in _folder().glob(f"*{_SUFFIX}"))


def new_name(table: str, outputs: Sequence[str], mark: str) -> str:
    """Such as heats-yield-strength-3fa9c2d1. The mark tells apart fits of tables with one name."""
    words = re.findall(r"[^\W_]+", " ".join([Path(table).stem[:20], *outputs]).lower())
    return f"{'-'.join(words)[:40].rstrip('-') or 'model'}-{mark}"


def put(model: Model, name: str) -> None:
    model.card = replace(model.card, name=name)
    # A model holds the table's numbers.
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    model.save(_folder() / f"{name}{_SUFFIX}").chmod(0o600)


def path_of(name: str) -> Path:
    """A name is looked up and never trusted as a path."""
    if name not in names():
        raise NotFoundError(f"There is no fitted model {name[:80]!r}. Choose one from the list of models.")
    return _folder() / f"{name}{_SUFFIX}"


def load(name: str) -> Model:
    path = path_of(name)
    return _loaded(path, path.stat().st_mtime_ns)


def descriptions() -> dict[str, str]:
    return {name: _description(_folder() / f"{name}{_SUFFIX}") for name in names()}


def _description(path: Path) -> str:
    """Without loading the model. One that is damaged says so when it is used."""
    try:
        with zipfile.ZipFile(path) as archive:
            method: str = json.loads(archive.read("model.json"))["model"]["card"]["method"]
    except (zipfile.BadZipFile, LookupError, OSError, ValueError):
        return ""
    return upper_first(method)


def _folder() -> Path:
    return home() / "models"


@lru_cache(maxsize=8)
def _loaded(path: Path, written: int) -> Model:
    from isoline.estimators.saving import load_saved

    return load_saved(path)

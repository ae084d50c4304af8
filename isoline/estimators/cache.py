"""Fitted models kept on disk, so that a table is not fitted again for every question."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from isoline.data.recipe import Recipe
from isoline.data.tables import limits
from isoline.errors import IsolineError
from isoline.estimators.model import Model
from isoline.estimators.saving import MAX_FILE_BYTES, SUFFIX, load_saved

# The least recently used models go once there are more than this many, or once they fill this much of the disk.
_MOST_MODELS = 50
_MOST_BYTES = 2 * MAX_FILE_BYTES


def cache_folder() -> Path:
    return Path(os.environ.get("ISOLINE_CACHE") or platformdirs.user_cache_dir("isoline")) / "isoline-models"


def fit_cached(
    path: str | os.PathLike[str],
    outputs: str | Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    group: str | Sequence[str] | None = None,
    estimator: str | None = None,
    *,
    recipe: Recipe | None = None,
    sheet: str | None = None,
    widths: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Model:
    """As `fit`, but a file with the same name, content and settings is fitted only once."""

    def build() -> Model:
        from isoline.estimators.fitting import fit

        return fit(
            path, outputs, inputs, group, estimator, recipe=recipe, sheet=sheet, widths=widths, progress=progress
        )

    def key() -> str | None:
        table = Path(path)
        try:
            # Whatever cannot be a table goes straight to the reader, which says why.
            if not table.is_file() or table.stat().st_size > limits.MAX_FILE_BYTES:
                return None
            with table.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
            return json.dumps(
                [table.name, content, outputs, inputs, group, estimator, sheet, widths, recipe and vars(recipe)]
            )
        except (OSError, TypeError):
            return None

    return cached(key, build)


def cached(key: Callable[[], str | None], build: Callable[[], Model]) -> Model:
    """A cache that cannot be read or written only costs time. A key of None is never cached."""
    if (before := key()) is None:
        return build()
    entry = cache_folder() / (hashlib.sha256((_release() + before).encode()).hexdigest() + SUFFIX)
    with contextlib.suppress(IsolineError):
        model = load_saved(entry)
        with contextlib.suppress(OSError):
            os.utime(entry)
        return model
    model = build()
    # The table may have been saved again while it was being fitted.
    if key() == before:
        with contextlib.suppress(IsolineError, OSError):
            _store(model, entry)
    return model


def _store(model: Model, entry: Path) -> None:
    # A model holds the table's numbers, so the folder is closed to others before anything is put in it.
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    entry.parent.chmod(0o700)
    model.save(entry).chmod(0o600)
    entries = sorted(entry.parent.glob("?" * 64 + SUFFIX), key=lambda path: -path.stat().st_mtime_ns)
    total = 0
    for count, path in enumerate(entries, 1):
        total += path.stat().st_size
        if count > _MOST_MODELS or total > _MOST_BYTES:
            path.unlink()


@cache
def _release() -> str:
    """The version, and the code that reads and fits tables, which can change under one version in a git install."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(version("isoline").encode())
    for pattern in ("data/**/*.py", "data/**/*.toml", "estimators/*.py"):
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()

"""What a report rests on, so that it can be made again: the data's hash, the settings, the versions, the narrator."""

import hashlib
import platform
import tomllib
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files

from isoline.estimators.catalogue import BUILT_IN
from isoline.estimators.model import Model
from isoline.reports.document import Listing, Table, as_spoken
from isoline.reports.draft import Draft

_LIBRARIES = ("isoline", "numpy", "scipy", "scikit-learn", "matplotlib")


def appendix(draft: Draft, model: Model, settings: Sequence[tuple[str, str]]) -> None:
    card = model.card
    draft.heading("Appendix: how this report was made")
    versions = ", ".join([*(f"{name} {version(name)}" for name in _LIBRARIES), f"Python {platform.python_version()}"])
    rows = [("Model", card.name), *_hashes(model), *(row for row in settings if row[1]), ("Versions", versions)]
    draft.blocks.append(Table("", (), tuple(rows)))
    if card.notes:
        draft.heading("How the table was read", 2)
        for note in card.notes:
            draft.say([as_spoken(model, note)], "point")
    if card.recipe:
        draft.heading("The recipe, less what is empty", 2)
        draft.blocks.append(Listing(_in_brief(card.recipe)))


def _in_brief(recipe: str) -> str:
    import tomlkit

    # The units are in the text, and the table's hash is above.
    kept = {key: value for key, value in tomllib.loads(recipe).items() if value and key not in ("units", "rows_of")}
    return tomlkit.dumps(kept).replace("\n\n", "\n").strip()


def _hashes(model: Model) -> list[tuple[str, str]]:
    if model.card.fingerprint:
        return [("SHA-256 of the table", model.card.fingerprint)]
    family = model.name.partition("-")[0]
    if not model.card.from_table and any(name.startswith(family) for name in BUILT_IN):
        own = sorted(
            (file.name, file) for file in files("isoline.data").iterdir() if file.name.startswith(f"{family}_")
        )
        return [(f"SHA-256 of the {_role(name)}", hashlib.sha256(file.read_bytes()).hexdigest()) for name, file in own]
    numbers = b"".join(values.astype("<f8").tobytes() for values in (model.records.x, model.records.y))
    return [("SHA-256 of the records", hashlib.sha256(numbers).hexdigest())]


def _role(file_name: str) -> str:
    return file_name.partition(".")[0].replace("_", " ")

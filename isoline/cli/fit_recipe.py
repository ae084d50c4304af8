"""Writing the recipe beside a model, and never over one that somebody has edited."""

import hashlib
import itertools
import re
from pathlib import Path

from isoline.data.files import write_atomically

_SEAL = re.compile(rb"# Written by isoline fit \((\w+)\)\..*\n")


def write_recipe(text: str, model: Path, given: Path | None) -> tuple[Path, list[Path]]:
    """Where the recipe is, and the edited recipes that it stepped aside for.

    Only a recipe made from nothing is sealed. One that began as the user's is theirs, wherever it is copied to.
    """
    content = text.encode()
    if given is None:
        content = (
            f"# Written by isoline fit ({_digest(content)}). Once edited, it is never replaced.\n".encode() + content
        )
    kept = []
    for number in itertools.count(1):
        path = model.with_suffix(".recipe.toml" if number == 1 else f".recipe-{number}.toml")
        old = path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") if path.is_file() else None
        if old == content:
            break
        is_given = old is not None and given is not None and path.samefile(given)
        if not path.exists() or (old and _is_sealed(old) and not is_given):
            write_atomically(path, content)
            break
        kept += [] if is_given else [path]
    return path, kept


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _is_sealed(content: bytes) -> bool:
    seal = _SEAL.match(content)
    return seal is not None and seal[1].decode() == _digest(content[seal.end() :])

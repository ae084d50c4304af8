"""A text file that the user names, or standard input."""

import math
import sys
from pathlib import Path

from isoline.errors import BadValueError

MAX_BYTES = 4_000_000


def read_text(file: Path) -> str:
    from charset_normalizer import from_bytes

    name = "Standard input" if file == Path("-") else str(file)
    try:
        if file == Path("-"):
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with file.open("rb") as stream:
                content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadValueError(f"Cannot read {name}: {error.strerror}. Give the path of a text file.") from error
    if len(content) > MAX_BYTES:
        raise BadValueError(f"{name} is over {MAX_BYTES // 1_000_000} MB. Give it in parts.")
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=math.inf).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise BadValueError(f"{name} is not text. Save it as plain text or Markdown.")
    if not text.strip():
        raise BadValueError(f"{name} is empty. Give a file with text in it.")
    return text

"""A document as the bytes of one file, and that file on disk."""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote

from isoline.data.files import write_atomically
from isoline.errors import BadValueError
from isoline.reports.document import Document, Figure
from isoline.reports.html import as_html
from isoline.reports.markdown import as_markdown

# Each with its media type.
FORMS = {
    "html": "text/html; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def form_of(suffix: str) -> str:
    if (form := suffix.lower().lstrip(".")) not in FORMS:
        raise BadValueError(
            f"A report cannot be saved as {suffix or 'a file with no suffix'}. Use .html, .md or .docx."
        )
    return form


def render(document: Document, form: str) -> bytes:
    """One file that holds its own figures."""
    if (form := form_of(form)) == "docx":
        from isoline.reports.word import as_word

        return as_word(document)
    return (as_html if form == "html" else as_markdown)(document).encode()


def write(document: Document, path: str | os.PathLike[str], *, plot_files: bool = False) -> Path:
    """The suffix chooses the form. With `plot_files`, Markdown links to PNG files beside it, as GitHub requires."""
    target = Path(path)

    def beside(figure: Figure) -> str:
        # Named by its content and written first, so a failed run leaves the earlier report whole.
        name = f"{target.stem}-{hashlib.sha256(figure.png).hexdigest()[:8]}.png"
        write_atomically(target.with_name(name), figure.png)
        return quote(name)

    is_linked = form_of(target.suffix) == "md" and plot_files
    write_atomically(target, as_markdown(document, beside).encode() if is_linked else render(document, target.suffix))
    return target

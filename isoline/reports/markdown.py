"""A document as Markdown. The figures' addresses go at the end, so that the text stays readable with them inside."""

import re
from collections.abc import Callable, Sequence

from isoline.data.text import printable
from isoline.reports.document import Document, Figure, Heading, Listing, Paragraph, Table

# Markup anywhere, what makes a link of a bare address, and what opens a list or a heading.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~${}@]|:(?=//)|(?<=www)\.|^[-+=]", re.I)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_OPENINGS = {"warning": "> ", "point": "- "}


def as_markdown(document: Document, link: Callable[[Figure], str] | None = None) -> str:
    """`link` gives the address of a figure that is kept outside."""
    parts, addresses = [f"# {_escaped(document.title)}", _escaped(document.subtitle)], list[str]()
    for block in document.blocks:
        match block:
            case Heading(text, level):
                parts.append(f"{'#' * (level + 1)} {_escaped(text)}")
            case Paragraph(style=style, label=label):
                text = f"**{_escaped(label)}.** " * bool(label) + _escaped(block.text)
                parts.append(f"*{text}*" if style == "note" else _OPENINGS.get(style, "") + text)
            case Table(caption, header, rows):
                header = header or ("",) * len(rows[0])
                parts += [f"*{_escaped(caption)}*"] * bool(caption)
                parts.append("\n".join([_row(header), "|---" * len(header) + "|", *map(_row, rows)]))
            case Figure(caption):
                name = f"[figure-{len(addresses) + 1}]"
                parts += [f"![Plot]({link(block)})" if link else f"![Plot]{name}", f"*{_escaped(caption)}*"]
                addresses += [] if link else [f"{name}: {block.data_uri()}"]
            case Listing(text):
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
                parts.append("\n".join([fence, *block.lines, fence]))
    return "\n\n".join([*parts, *addresses]) + "\n"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text).strip()))

"""A report as plain data, which each form renders. All its text is text: none of it is markup."""

import base64
from dataclasses import dataclass
from typing import Literal

from isoline.agent.narrator.writer import Sentence
from isoline.data.text import printable, upper_first
from isoline.estimators.model import Model


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1


@dataclass(frozen=True)
class Paragraph:
    """A warning is set in a box, a point in a list, and a note in small type. `label` opens it in bold."""

    sentences: tuple[Sentence, ...]
    style: Literal["text", "warning", "point", "note"] = "text"
    label: str = ""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


@dataclass(frozen=True)
class Table:
    """With no header, the first column names the rows."""

    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Figure:
    caption: str
    png: bytes
    # Its share of the width of the text.
    width: float = 1.0

    def data_uri(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


@dataclass(frozen=True)
class Listing:
    """Text whose lines are kept as they are."""

    text: str

    @property
    def lines(self) -> list[str]:
        return [printable(line) for line in self.text.split("\n")]


Block = Heading | Paragraph | Table | Figure | Listing


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: tuple[Block, ...]
    # What its author should know before handing it on, a line each. The document shows them too.
    shortcomings: tuple[str, ...] = ()


def as_spoken(model: Model, text: str) -> str:
    """A note on the table, with its columns named as in the rest of the report."""
    for variable in sorted((*model.inputs, *model.outputs), key=lambda one: -len(one.name)):
        text = text.replace(variable.name, variable.label) if "_" in variable.name else text
    return capitalised(text)


def capitalised(text: str) -> str:
    """A name such as pH or t500 keeps its case."""
    first = text.split(" ")[0]
    return upper_first(text) if first.islower() and not any(map(str.isdigit, first)) else text

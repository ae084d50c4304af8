"""What the user gets back. Its text, plot and JSON all come from the same facts."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from isoline.agent.narrator.writer import Sentence
from isoline.data.files import write_atomically
from isoline.errors import BadValueError
from isoline.explainers.as_data import as_data
from isoline.explainers.facts import Facts
from isoline.explainers.query import Query

Status = Literal["answered", "clarify", "declined"]
PLOT_FORMS = ("png", "svg")


@dataclass(frozen=True)
class Block:
    """Findings have passed the check. Provenance says how they came about. Background is not from the model."""

    kind: Literal["findings", "provenance", "background"]
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        parts = (("\n" if s.starts_line or self.kind == "provenance" else " ") + s.text for s in self.sentences)
        return "".join(parts)[1:]


@dataclass(frozen=True)
class Answer:
    status: Status
    blocks: tuple[Block, ...]
    # One result, or several where models are compared or the question has several parts.
    facts: tuple[Facts, ...] = ()
    query: Query | None = None
    # The claims shown, all checked, and the sentences that were not shown because the check did not pass them.
    checked: int = 0
    withheld: int = 0
    # What an LLM wrote before the check, for audits. It may be false, so the text and the JSON never show it.
    drafts: tuple[str, ...] = ()

    @classmethod
    def unanswered(cls, status: Status, message: str) -> "Answer":
        return cls(status, (Block("provenance", (Sentence(message),)),))

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    def plot(self, form: str = "png") -> bytes | None:
        """The plot as PNG or SVG, or None for an answer with nothing to draw."""
        from isoline.explainers.plots.figures import plot

        return plot(self.facts, plot_form(form))

    def save_plot(self, path: str | os.PathLike[str]) -> Path | None:
        if (picture := self.plot(Path(path).suffix)) is None:
            return None
        write_atomically(Path(path), picture)
        return Path(path)

    def to_data(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "text": self.text,
            "query": as_data(self.query),
            "blocks": [
                {"kind": block.kind, "sentences": list(map(_sentence_data, block.sentences))} for block in self.blocks
            ],
            "checked": self.checked,
            "withheld": self.withheld,
            "facts": [
                {"model": facts.model.name, "synthetic": facts.model.card.synthetic, **as_data(facts)}
                for facts in self.facts
            ],
        }


def plot_form(suffix: str) -> str:
    form = suffix.lower().lstrip(".")
    if form not in PLOT_FORMS:
        raise BadValueError(f"A plot cannot be saved as {suffix or 'a file with no suffix'}. Use .png or .svg.")
    return form


def _sentence_data(sentence: Sentence) -> dict[str, Any]:
    return {
        "text": sentence.text,
        "by": "llm" if sentence.by_llm else "built-in",
        "claims": len(sentence.claims),
        "evidence": list(sentence.evidence),
        "starts_line": sentence.starts_line,
    }

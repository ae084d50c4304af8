"""A document being written: its blocks so far, with tables and figures numbered."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from isoline.agent.narrator.writer import Sentence
from isoline.reports.document import Block, Figure, Heading, Paragraph, Table


@dataclass
class Draft:
    is_synthetic: bool
    # Long names, each with the word that stands for it once it has been said under a heading.
    short_names: Mapping[str, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    _said: set[str] = field(default_factory=set)

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks if isinstance(block, Paragraph) for sentence in block.sentences]

    def heading(self, text: str, level: Literal[1, 2] = 1) -> None:
        self._said.clear()
        self.blocks.append(Heading(text, level))

    def say(
        self,
        sentences: Iterable[Sentence | str],
        style: Literal["text", "warning", "point", "note"] = "text",
        label: str = "",
    ) -> None:
        """A plain string is the report's own wording, which states no result. Nothing is said twice."""
        unique = {one.text: one for one in (Sentence(one) if isinstance(one, str) else one for one in sentences)}
        if unique:
            self._said.add(label.lower())
            self.blocks.append(Paragraph(tuple(map(self._shortened, unique.values())), style, label))

    def _shortened(self, sentence: Sentence) -> Sentence:
        def name(match: re.Match[str]) -> str:
            long, short = match[0].lower(), self.short_names[match[0].lower()]
            is_new = long not in self._said
            self._said.add(long)
            return match[0] if is_new else short if match.start() else short.capitalize()

        names = "|".join(map(re.escape, self.short_names))
        return replace(sentence, text=re.sub(rf"(?ai)\b(?:{names})\b", name, sentence.text)) if names else sentence

    def table(self, caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        self.blocks.append(Table(self._numbered(Table, caption), tuple(header), tuple(map(tuple, rows))))

    def figure(self, figure: Figure | None) -> None:
        if figure:
            self.blocks.append(replace(figure, caption=self._numbered(Figure, figure.caption)))

    def _numbered(self, kind: type[Table | Figure], caption: str) -> str:
        number = 1 + sum(isinstance(block, kind) for block in self.blocks)
        # A figure is easily copied out of its report.
        return f"{kind.__name__} {number}. {caption}" + " Synthetic data." * self.is_synthetic

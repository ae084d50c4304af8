"""The analyses behind a report, each run, narrated and checked as a question would be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from isoline.agent import loop
from isoline.agent.inquiry import run_step
from isoline.agent.llm import LLM
from isoline.agent.loop import Audience, Narration
from isoline.agent.narrator.writer import Sentence, Writer, is_measured
from isoline.estimators.model import Model
from isoline.explainers.analyses.effect import EffectFacts
from isoline.explainers.analyses.maps import MapFacts
from isoline.explainers.analyses.rank import Influence, RankFacts
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing, describe
from isoline.explainers.query import Query
from isoline.explainers.validation import is_output
from isoline.reports.document import capitalised

MAX_OUTPUTS = 6
# By the number of outputs: the inputs that get a curve for each, so that a report keeps its length.
_CURVES, _FEWEST_CURVES = {1: 6, 2: 3, 3: 3}, 2


@dataclass(frozen=True)
class Passage:
    facts: Facts
    sentences: tuple[Sentence, ...]

    def having(self, *roles: str) -> list[Sentence]:
        """The sentences on its own subject."""
        return [one for one in self.sentences if one.role in roles and one not in self.on_basis]

    @property
    def on_basis(self) -> list[Sentence]:
        """What the model says of its own basis, and of inputs that it cannot separate. A report says each once."""
        is_general = self.facts.query.kind in ("rank", "effect", "map")
        return [one for one in self.sentences if is_general and one.role == "caveat" and not one.topic]


class Study:
    def __init__(
        self, model: Model, outputs: Sequence[str], window: Query | None, llm: LLM | None, audience: Audience
    ) -> None:
        # The whole report speaks in the units that its specification was typed in.
        self.units = window.units if window else {}
        self.model, self.llm, self.audience, self.words = model, llm, audience, Phrasing(model, self.units)
        self.typical = model.point(model.typical())
        self.withheld = 0
        # Why the LLM stopped writing, if it did. It is not waited for again.
        self.fault = ""
        # A plant that can choose no input still has a specification to be held against.
        self.spec, practice = window, model.card.practice
        has_choice = bool({*self.typical} - {*practice.given, *practice.test_conditions})
        limited = [limit.name for limit in window.limits if is_output(model, limit.name)] if window else []
        self.outputs = _chosen(model, outputs, limited)
        errors = model.card.accuracy
        self.unlearnt = [name for name in self.outputs if name in errors and not errors[name].learnt]
        # A model that learnt nothing would draw a window round its own noise.
        self.window = self.run(window) if window and has_choice and {*limited} - {*self.unlearnt} else None
        shown = dict.fromkeys([*self.outputs, *(() if outputs else model.card.shares)])
        self.measured = tuple(name for name in shown if name in errors)
        self.accuracy = self.run(Query("about", self.measured or self.outputs, topic="accuracy"))
        self.phases = None if outputs or not model.card.shares else self.run(self._phases())
        self.ranks = {name: self.run(Query("rank", (name,))) for name in self.outputs if name not in self.unlearnt}
        most = _CURVES.get(len(self.ranks), _FEWEST_CURVES)
        self.effects = {
            name: [
                self.run(Query("effect", (name,), (one.input,))) for one in self.influences(name)[:most] if one.clear
            ]
            for name in self.ranks
        }
        self.maps = [self.run(Query("map", (name,), pair)) for name in self.ranks for pair in self._pairs(name)]
        self.next_test = self.run(Query("reliability", self.outputs, topic="next test"))

    def run(self, query: Query) -> Passage:
        part = run_step(self.model, replace(query, units=self.units), self.audience)
        self.withheld += part.narration.withheld
        return Passage(part.results[0], part.narration.sentences)

    def worded(self, passage: Passage, wording: Callable[[Writer, Any], None]) -> list[Sentence]:
        """The same facts in another of the narrator's wordings, checked like the first."""
        writer = Writer(passage.facts)
        wording(writer, passage.facts)
        told = loop.judged(passage.facts, writer.sentences)
        self.withheld += told.withheld
        return list(told.sentences)

    def reworded(self, facts: Facts, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """In the LLM's words, as far as those pass the check."""
        if not self.llm or self.fault or not sentences:
            return sentences
        question = describe(facts.model, facts.query)
        told = loop.with_llm(facts, Narration(tuple(sentences)), question, self.audience, self.llm)
        self.withheld, self.fault = self.withheld + told.withheld, told.fault
        return told.sentences

    def bare(self, name: str, value: float | str) -> str:
        """For a table's cell."""
        return value if isinstance(value, str) else self.words.value(name, value, bare=True)

    def influences(self, output: str) -> tuple[Influence, ...]:
        facts = self.ranks[output].facts
        assert isinstance(facts, RankFacts)
        return facts.rankings[0].influences

    @property
    def passages(self) -> list[Passage]:
        return [
            *self.ranks.values(),
            *(one for own in self.effects.values() for one in own),
            *self.maps,
            *filter(None, [self.phases]),
        ]

    def caveats(self) -> list[str]:
        """What the model says of its own basis, at all the points that the report's curves and maps rest on."""
        results = [passage.facts for passage in self.passages]
        curves = [one.curve for facts in results if isinstance(facts, EffectFacts) for one in facts.effects]
        peaks = [one.highest.at for facts in results if isinstance(facts, MapFacts) for one in facts.landscapes]
        rows = [
            *map(self.model.row, [{}, *peaks]),
            *(one.points[one.covered[end]] for one in curves for end in (0, -1)),
        ]
        outputs = list(dict.fromkeys(name for facts in results for name in facts.query.outputs))
        return [f"{capitalised(clause)}." for clause in self.model.caveats(outputs, np.array(rows), list(self.typical))]

    def disputes(self) -> dict[str, list[str]]:
        """Each input whose effect the measurements dispute, with the outputs concerned."""
        found: dict[str, list[str]] = {}
        for output, own in self.effects.items():
            for passage in (one for one in own if any(map(is_measured, one.sentences))):
                found.setdefault(passage.facts.query.inputs[0], []).append(output)
        return found

    def _phases(self) -> Query:
        return Query("effect", self.model.card.shares, (self.model.card.sweep,))

    def _pairs(self, output: str) -> list[tuple[str, str]]:
        """The strongest input with the next, and with the third too if there is one output."""
        names = [one.input for one in self.influences(output) if one.clear and not self.model.input(one.input).levels]
        return [(names[0], other) for other in names[1 : 3 if len(self.ranks) == 1 else 2]]


def _chosen(model: Model, asked: Sequence[str], limited: Sequence[str]) -> tuple[str, ...]:
    """Unless some are named: those with a specification, then the rest. Phases have a section of their own."""
    names = [variable.name for variable in model.outputs]
    usual = [name for name in names if name not in model.card.shares] or names
    wanted = [model.output(name).name for name in asked] or [*limited, *usual]
    return tuple(sorted(list(dict.fromkeys(wanted))[:MAX_OUTPUTS], key=names.index))

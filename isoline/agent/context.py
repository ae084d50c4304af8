"""All that a conversation carries from one turn to the next. It is plain frozen data, so it can be stored."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from isoline.agent.questions.reading import Memory, Reading
from isoline.data.variables import Point
from isoline.explainers.query import Query


@dataclass(frozen=True)
class Step:
    """One analysis, which can be run again from this."""

    # Under `weld`, the model that answered, or "weld" for them all.
    model: str
    query: Query
    found: Point = field(default_factory=dict)
    # Its values are a recorded heat's, so they must not reach an LLM.
    of_heat: bool = False


@dataclass(frozen=True)
class Turn:
    question: str
    # Answer.to_data()
    answer: dict[str, Any]
    # The typed queries, from which the facts and the plot can be made again.
    steps: tuple[Step, ...]
    asked: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Context:
    # Under `weld`, the model under discussion.
    model: str = ""
    reading: Reading | None = None
    # The last two different analyses, for "compare that with the last plot".
    steps: tuple[Step, ...] = ()
    # The later parts of a question, which wait while an earlier one is asked about.
    waiting: tuple[str, ...] = ()
    # The background that has been given already.
    told: tuple[str, ...] = ()

    @property
    def memory(self) -> Memory:
        if self.reading is None:
            return Memory()
        return replace(self.reading.memory, point={**self.reading.memory.point, **self.reading.found})

    def after(self, step: Step, reading: Reading | None = None) -> "Context":
        """With no reading, the step's query did not come from the rules, and is remembered as it stands."""
        query = step.query
        if reading is None:
            stated = list(query.end or query.at) or list(query.inputs)
            earlier = {**query.at, **query.start} if query.end else self.memory.point
            # After a point on a map, "what if Mn is 1.2?" and "here" are about that point, not the whole map.
            is_point = query.kind == "map" and not query.end and set(query.inputs) <= set(query.at) and query.inputs
            last = replace(query, kind="predict", inputs=()) if is_point else query
            memory = Memory(last, {**query.at, **query.end}, earlier, stated[0] if len(stated) == 1 else "")
            reading = Reading("answered", query, memory=replace(memory, of_heat=step.of_heat))
        others = [s for s in self.steps if (s.model, replace(s.query, units=query.units)) != (step.model, query)]
        steps = self.steps if query.kind == "about" else (*others[-1:], step)
        return replace(self, model=step.model, reading=replace(reading, found=step.found), steps=steps)

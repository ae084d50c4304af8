"""Sentences that carry their claims. Each method that words a figure or a trend also records the claim made."""

from dataclasses import dataclass
from typing import Literal

from isoline.crosscheck.claims import Claim, Equals, Measure, Quote, Relation, Size, Value
from isoline.data.numbers import figure, trimmed, with_unit
from isoline.data.text import upper_first
from isoline.data.units import convert
from isoline.data.variables import Point, Variable, listing
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing

# A caution opens the answer, a lead is the answer, and a caveat stays with its lead. Evidence gives way when the answer
# runs long. Details are for researchers, and glosses for students.
Role = Literal["caution", "lead", "caveat", "evidence", "detail", "gloss"]
# A point with more inputs than this is spelt out under the answer, not in it.
MAX_INPUTS_IN_SENTENCE = 4


@dataclass(frozen=True)
class Sentence:
    text: str
    claims: tuple[Claim, ...] = ()
    role: Role = "evidence"
    # Sentences on one topic are kept or cut together.
    topic: str = ""
    # It quotes the user's rows, so it never enters a prompt.
    private: bool = False
    by_llm: bool = False
    starts_line: bool = False
    # What the judge computed for its claims, once they have passed.
    evidence: tuple[str, ...] = ()


def is_measured(sentence: Sentence) -> bool:
    return any(claim.measured for claim in sentence.claims)


class Writer(Phrasing):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts.model, facts.query.units)
        self.facts = facts
        self.sentences: list[Sentence] = []
        self.topic = ""
        self.claims: list[Claim] = []

    def say(self, role: Role, text: str, *, private: bool = False, starts_line: bool = False) -> None:
        """Ends a sentence, which takes every claim recorded since the last one."""
        opens_with_name = any(text.startswith(v.label) and not v.label.islower() for v in self.variables.values())
        # t500 is a time, and T500 a temperature.
        text = text if opens_with_name or text[1:2].isdigit() else upper_first(text)
        self.sentences.append(
            Sentence(f"{text}.", tuple(self.claims), role, self.topic, private, starts_line=starts_line)
        )
        self.claims = []

    def claim(self, measure: Measure, relation: Relation, at: Point, *, measured: bool = False) -> None:
        # Facts list every input that was held, so one that is missing was ignored.
        self.claims.append(Claim(measure, relation, at, ignore_others=True, measured=measured))

    def stated(self, measure: Measure, digits: str, unit: str, at: Point, *, measured: bool = False) -> str:
        self.claim(measure, Equals.written(digits, unit), at, measured=measured)
        return digits

    def level(
        self, measure: Measure, output: str, value: float, at: Point, *, bare: bool = False, measured: bool = False
    ) -> str:
        """A value of an output. `bare` leaves the unit to the number that follows."""
        unit = self.unit(output)
        digits = self.stated(measure, self.result(output, value), unit, at, measured=measured)
        return digits if bare else with_unit(digits, unit)

    def mean(self, output: str, value: float, at: Point, *, bare: bool = False, measured: bool = False) -> str:
        return self.level(Value(output), output, value, at, bare=bare, measured=measured)

    def size(self, measure: Measure, output: str, value: float, at: Point, *, measured: bool = False) -> str:
        """A difference in an output, without its sign."""
        unit = self.unit(output)
        digits = figure(convert(abs(value), self.variables[output].unit, unit, difference=True), unit, difference=True)
        if output in self.model.card.shares and unit == "%":
            digits = f"{abs(value):.{int(abs(value) < 9.95)}f}"
        self.stated(Size(measure), digits, unit, at, measured=measured)
        # "Elongation falls by 2%" could be read as 2% of the elongation.
        return f"{digits} percentage points" if unit == "%" else with_unit(digits, unit)

    def quoted_size(self, label: str, output: str, value: float) -> str:
        return self.size(Quote(label, value, self.variables[output].unit, difference=True), output, value, {})

    def per(self, variable: Variable, step: float) -> str:
        unit = self.unit(variable.name)
        size = with_unit(trimmed(convert(step, variable.unit, unit, difference=True), 3), unit)
        size = {"1 days": "day", "1 weeks": "week"}.get(size, size)
        return f"per {size} {variable.label}" if len(variable.label) <= 2 else f"per {size} of {variable.label}"

    def at(self, point: Point) -> str:
        """An opening such as "at 1.6 wt% Mn, " for those of the point's values that the user stated."""
        query = self.facts.query
        stated = {
            name: value for name, value in point.items() if name in (query.swap.stated if query.swap else query.at)
        }
        if len(stated) - len(self.model.abbreviated(stated)[1]) > MAX_INPUTS_IN_SENTENCE:
            return "at this point, "
        return f"{self.at_place(stated)}, " if stated else ""

    def labels(self, names: list[str], most: int = 6) -> str:
        shown = [self.label(name) for name in names]
        return listing(shown if len(shown) <= most else [*shown[: most - 1], f"{len(shown) - most + 1} others"])

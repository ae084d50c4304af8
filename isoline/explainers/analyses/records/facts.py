"""What every answer about the records rests on."""

from dataclasses import dataclass, field
from datetime import date

from isoline.data.variables import Point
from isoline.explainers.facts import Facts
from isoline.explainers.lookups import Lookup
from isoline.explainers.records.heats import Heats, LeftOut, heats_of
from isoline.explainers.records.validation import lookup_of


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordsFacts(Facts):
    """`found` stays empty: a later turn could take a record's values from it into a prompt."""

    held: Point = field(default_factory=dict)
    left_out: LeftOut = field(default_factory=LeftOut)

    @property
    def lookup(self) -> Lookup:
        return lookup_of(self.query)

    @property
    def book(self) -> Heats:
        return heats_of(self.model)


@dataclass(frozen=True, eq=False, kw_only=True)
class EmptyFacts(RecordsFacts):
    """One side of the lookup selects nothing."""

    is_against: bool
    # The table's first and last days.
    covered: tuple[date, date] | None

"""What an analysis hands to the narrator, the plot and the JSON. Each analysis adds its own fields to `Facts`."""

from dataclasses import dataclass, field

from isoline.data.variables import Point
from isoline.estimators.model import Model
from isoline.explainers.account import Account
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.query import Query
from isoline.explainers.views import View


@dataclass(frozen=True, eq=False, kw_only=True)
class Facts:
    model: Model = field(metadata=NOT_DATA)
    query: Query
    # The values that the analysis held, stated or typical. An input that is missing was varied or ignored.
    held: Point
    # The answer rests on a point far from any record.
    sparse: bool = False
    # The maps that go with the answer.
    views: tuple[View, ...] = ()
    # Unstated inputs moved as they did in the records.
    ignores_inputs: bool = False
    account: Account = field(default_factory=Account)

    @property
    def found(self) -> Point:
        """The point that the analysis arrived at, which a follow-up can call "there"."""
        return {}

    @property
    def assumed(self) -> Point:
        """The inputs left at typical values: held there, or found to be best left there."""
        typical = self.model.point(self.model.typical())
        left = {name: value for name, value in self.found.items() if value == typical[name] and len(typical) > 2}
        stated = {*self.query.at, *self.query.start}
        return {name: value for name, value in {**left, **self.held}.items() if name not in stated}

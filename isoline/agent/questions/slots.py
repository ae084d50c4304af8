"""What one turn says, sorted into slots, before its kind is known."""

from dataclasses import dataclass, field

from isoline.agent.questions.reading import Unclear
from isoline.data.formula import Formula, Rule
from isoline.explainers.query import Goal, Limit, Swap
from isoline.language.tokens import Token

Value = float | str


@dataclass
class Levers:
    """What it says of the plant. A rule or a request comes with the question to put if the kind has no place for it."""

    given: list[str] = field(default_factory=list)
    costs: dict[str, float] = field(default_factory=dict)
    cost_unit: str = ""
    rules: dict[Rule, Unclear] = field(default_factory=dict)
    # Formulas that are to stay as they are, and those whose rules are taken back.
    steady: list[Formula] = field(default_factory=list)
    dropped: list[Formula] = field(default_factory=list)
    # The cost or derived columns: to report, and to pursue.
    asked: dict[str, Unclear] = field(default_factory=dict)
    aims: dict[str, Goal] = field(default_factory=dict)
    # The cost is to be weighed against an output, or is perhaps only the reason for asking.
    is_trade: bool = False
    is_motive: bool = False
    swap: Swap | None = None
    # A replacement in which the amount that comes in is to be found.
    offset: Swap | None = None
    # The replacement comes on top of the last one, and not in its place.
    is_further: bool = False

    def __bool__(self) -> bool:
        said = self.given, self.costs, self.rules, self.steady, self.dropped, self.asked, self.aims
        return any((*said, self.swap, self.offset))


@dataclass
class Slots:
    outputs: list[str] = field(default_factory=list)
    # Output to `max`, `min`, `best` or `worst`. The name is empty where the turn names no output for the wish.
    wishes: dict[str, str] = field(default_factory=dict)
    limits: dict[str, Limit] = field(default_factory=dict)
    targets: dict[str, float] = field(default_factory=dict)
    # The numbers among `targets` that have neither a unit nor a name beside them.
    loose: list[Token] = field(default_factory=list)

    # Inputs named without a value: surely, and perhaps.
    free: list[Token] = field(default_factory=list)
    faint: list[Token] = field(default_factory=list)
    # Inputs named again apart from their value: "the slope with Mn at 1.2 Mn".
    repeated: list[str] = field(default_factory=list)
    # Inputs with a step and nothing to take it from: "per 0.1 Mn".
    stepped: list[str] = field(default_factory=list)
    # Variables to keep as they are, and to leave out.
    held: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)

    at: dict[str, Value] = field(default_factory=dict)
    # Inputs with two values, in the order of the move or the comparison.
    pairs: dict[str, tuple[Value, Value]] = field(default_factory=dict)
    # Those of `pairs` that could be a range, and those of `at` that were moved "to" their value.
    ranges: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    bounds: dict[str, Limit] = field(default_factory=dict)
    # The categories that are left, where one is ruled out.
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)

    units: dict[str, str] = field(default_factory=dict)
    chance: float | None = None
    # The tokens that restate what the model holds for.
    restated: set[int] = field(default_factory=set)
    levers: Levers = field(default_factory=Levers)

    @property
    def valued(self) -> set[str]:
        return {*self.at, *self.pairs, *self.bounds, *self.choices}

    @property
    def aimed(self) -> set[str]:
        return {*self.limits, *self.targets}

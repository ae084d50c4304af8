"""A number as a value of one variable, and what it is doing in the question."""

from dataclasses import dataclass

from isoline.agent.questions.mentions import is_name
from isoline.agent.questions.patterns import Match
from isoline.agent.questions.vocabulary import section
from isoline.agent.questions.wording import Wording
from isoline.data.units import unit_of
from isoline.data.variables import Variable
from isoline.language.binding import own_value
from isoline.language.tokens import Token

DIFFERENCES = ("delta", "step", "tolerance")
OPPOSITE = {"above": "below", "below": "above", "better": "worse", "worse": "better"}
BOUNDS = tuple(OPPOSITE)


@dataclass(frozen=True)
class Amount:
    """`role` is one of numbers.toml's, or `value`, or `low` and `high` for the ends of a range."""

    index: int
    token: Token
    variable: Variable
    role: str
    # The name that it stands beside, if any.
    mention: int | None = None
    # The tokens that gave it its role.
    cue: range = range(0)

    @property
    def is_relative(self) -> bool:
        """Whether "by 10%" is a share of the value, and not percentage points."""
        size = own_value(self.token, self.variable, difference=True)
        return self.role in DIFFERENCES and self.token.unit == "%" and (size is None or abs(size) > self.variable.span)

    @property
    def value(self) -> float:
        own = own_value(self.token, self.variable, difference=self.role in DIFFERENCES)
        return self.token.value if own is None or self.role == "factor" or self.is_relative else tidy(own)


def tidy(value: float) -> float:
    """Without the dust that arithmetic leaves: 0.9 + 0.4 is 1.3."""
    return float(f"{value:.12g}")


def role_of(wording: Wording, number: int, variable: Variable) -> tuple[str, range]:
    """The role that a number has if it belongs to this variable, and the tokens that say so."""
    found = [
        (match.stop - match.start, -order, role, match)
        for order, role in enumerate(section("roles"))
        for match in wording.find(f"roles.{role}")
        if match.anchor == number and _is_about(wording, match, variable)
    ]
    if not found:
        is_signed = wording.tokens[number].has("signed") and variable.low >= 0 and not wording.has(number - 1, "link")
        return "delta" if is_signed and variable in wording.model.inputs else "value", range(0)
    *_, role, match = max(found)
    if role == "delta" and wording.tokens[number].value < 0 and wording.tokens[number - 2].text[:1].isdigit():
        # "100 J by -40" moves nothing.
        return "value", range(0)
    is_deadline = unit_of(wording.tokens[number].unit).dimension == "time" and wording.has(number - 1, "by")
    if is_deadline and not any(
        wording.has(i, "up", "down", "move", "input") for i in wording.outwards(number, -1, "pause", "number")
    ):
        # Nor does "40 MPa by 28 days".
        return "value", range(0)
    if (
        variable in wording.model.inputs
        and wording.has(number + 1, "output")
        and wording.has(number - 1, "highest", "lowest", "'top")
    ):
        # "The highest 28-day strength" puts no limit on the age.
        return "value", range(0)
    is_turned = role in OPPOSITE and _is_negated(wording, match) != _is_inverted(wording, match)
    return OPPOSITE[role] if is_turned else role, range(match.start, match.stop)


def _is_about(wording: Wording, match: Match, variable: Variable) -> bool:
    names = [token for token in wording.tokens[match.start : match.stop] if is_name(token)]
    return all(variable in token.variables for token in names if not token.has("adjective"))


def _is_negated(wording: Wording, match: Match) -> bool:
    """So is what comes after "before": all is well before the yield falls below 500."""
    before = wording.outwards(match.start, -1, "number", "pause", "and", "contrast", "above", "below", reach=6)
    is_kept_from = wording.has(match.start - 1, "from") or wording.has(match.start - 2, "from")
    turns = (wording.has(i, "not", "'before", "'until") and not wording.has(i + 1, "what") for i in before)
    return is_kept_from or sum(turns) % 2 == 1


def _is_inverted(wording: Wording, match: Match) -> bool:
    """Tougher than -40 °C is a transition temperature below it."""
    return any(token.sign < 0 and token.has("up", "down") for token in wording.tokens[match.start : match.stop])

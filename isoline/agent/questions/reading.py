"""What the reader made of one turn, with all that it needs to read the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from isoline.data.variables import Point
from isoline.explainers.query import Query


@dataclass(frozen=True)
class Pending:
    """A question that waits for a reply, which will be read between `before` and `after`."""

    before: str
    after: str = ""
    # The names that were offered, for a reply such as "the second".
    choices: tuple[str, ...] = ()
    # What "yes" stands for, if the question can be answered so.
    agreed: str | None = None


@dataclass(frozen=True)
class Memory:
    """What a follow-up may lean on. It outlasts turns that are declined or asked about."""

    query: Query | None = None
    # The values under discussion, and those that they replaced.
    point: Point = field(default_factory=dict)
    earlier: Point = field(default_factory=dict)
    # The input that a bare number or "it" most likely means.
    focus: str = ""
    # The point is a recorded heat's, so it must not reach an LLM.
    of_heat: bool = False


@dataclass(frozen=True)
class Reading:
    status: Literal["answered", "clarify", "declined"]
    # Set when answered.
    query: Query | None = None
    # The one short question, or the one line that declines and says what the model can do.
    message: str = ""
    # The point that the answer found, such as an optimum. Whoever runs the query sets it.
    found: Point = field(default_factory=dict)
    memory: Memory = field(default_factory=Memory)
    pending: Pending | None = None
    # The question turns on costs, formulas or given inputs, of which the LLM planner knows nothing.
    has_levers: bool = False
    # The question speaks of the records, so neither it nor its answer may go to an LLM.
    of_records: bool = False
    # Its kind was asked for in so many words, and not inferred from what it names.
    is_cued: bool = False
    # The user's words that may have been meant as a condition, and that the query has no place for.
    passed_over: tuple[str, ...] = ()

    @property
    def needs_consent(self) -> bool:
        """Whether the question put is one that only the user can settle, such as leaving a condition out."""
        return self.has_levers or (self.pending is not None and self.pending.agreed is not None)


class Declined(Exception):
    """The model cannot answer this. The message is the reason."""


class Unclear(Exception):
    """One short question. Its reply takes the place of `span` in the text, or else goes at the end, after `lead`."""

    def __init__(
        self,
        question: str,
        span: tuple[int, int] | None = None,
        lead: str = "",
        choices: Sequence[str] = (),
        agreed: str | None = None,
    ) -> None:
        super().__init__(question)
        self.span = span
        self.lead = lead
        self.choices = tuple(choices)
        self.agreed = agreed


def unanswered(reason: Exception, text: str, memory: Memory) -> Reading:
    if not isinstance(reason, Unclear):
        return Reading("declined", message=str(reason), memory=memory)
    if span := reason.span:
        pending = Pending(text[: span[0]] + reason.lead, text[span[1] :] + " ", reason.choices, reason.agreed)
    else:
        pending = Pending(text.rstrip(" .!?") + (reason.lead or ","), choices=reason.choices)
    return Reading("clarify", message=str(reason), memory=memory, pending=pending)

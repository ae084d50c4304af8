"""One turn at work: each part of the question is read, by the rules or else the LLM, and analysed before the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from isoline.agent import routing, welds
from isoline.agent.comparing import asks_for_comparison, comparison
from isoline.agent.compound import opens_request, split
from isoline.agent.context import Context, Step
from isoline.agent.llm import LLM
from isoline.agent.loop import Audience, Narration, built_in
from isoline.agent.planner import plan
from isoline.agent.planner.queries import continued
from isoline.agent.questions import Reading, read_question
from isoline.agent.questions.reader import MAX_CHARACTERS
from isoline.agent.questions.reading import Declined
from isoline.errors import LLMError
from isoline.estimators.model import Model
from isoline.estimators.threads import one_thread
from isoline.explainers.analyses import analyse
from isoline.explainers.facts import Facts
from isoline.explainers.query import Query
from isoline.explainers.validation import validated

MAX_STEPS = 4
_TOO_MANY = f"That is more than {MAX_STEPS} analyses. Ask for them in two questions."


@dataclass(frozen=True)
class Part:
    """One step, done. It has several results where the weld models are compared."""

    model: Model
    step: Step
    results: Sequence[Facts]
    narration: Narration


@one_thread()
def run_step(model: Model, query: Query, audience: Audience) -> Part:
    if isinstance(model, welds.WeldFamily):
        query = validated(model, query)
        results, narration = welds.compare(query, audience)
        return Part(model, Step(model.name, query), results, narration)
    facts = analyse(model, query)
    return Part(model, Step(model.name, facts.query, facts.found), [facts], built_in(facts, audience))


class Inquiry:
    """It works on its own copy of the context, so a turn that is interrupted changes nothing."""

    def __init__(
        self, subject: Model, context: Context, llm: LLM | None, audience: Audience, extrapolate: bool
    ) -> None:
        self._subject, self._llm, self._audience, self._extrapolate = subject, llm, audience, extrapolate
        self.context = self._before = context
        # What the rules made of the request in hand, even if its analysis then refuses it.
        self._reading: tuple[Model, Reading] | None = None
        self.parts: list[Part] = []
        # The one short question to the user, if a part needs it.
        self.doubt = ""
        self.passed_over: list[str] = []
        self.is_read_by_llm = False
        # The turn speaks of the records, which are kept from the LLM.
        self.is_private = False
        self.fault = ""
        self.tokens = 0

    @property
    def model(self) -> Model:
        return routing.model_named(self._subject, self.context.model)

    def follow(self, question: str) -> None:
        """Raises Declined, or an IsolineError from an analysis, if any part cannot be answered."""
        requests = self._requests(question)
        self.context = replace(self.context, waiting=())
        while requests and not self.doubt:
            self._request(requests.pop(0), len(requests))
        self.context = replace(self.context, waiting=tuple(requests))

    def run_typed(self, model: Model, query: Query, question: str) -> None:
        """The question is not followed, but an LLM that narrates would be shown it."""
        if self._llm and question and model.card.from_table:
            self.is_private |= len(question) > MAX_CHARACTERS or read_question(model, question).of_records
        self.run(model, query, of_heat=self.context.memory.of_heat)

    def run(self, model: Model, query: Query, reading: Reading | None = None, *, of_heat: bool = False) -> None:
        if len(self.parts) == MAX_STEPS:
            raise Declined(_TOO_MANY)
        part = run_step(model, replace(query, extrapolate=query.extrapolate or self._extrapolate), self._audience)
        part = replace(part, step=replace(part.step, of_heat=of_heat))
        self.is_private |= of_heat or query.kind == "records"
        self.context = routing.carried(self.context, self.model, model).after(part.step, reading)
        if part.step not in (earlier.step for earlier in self.parts):
            self.parts.append(part)

    def after_refusal(self) -> Context:
        """Steps that were never shown are forgotten. A value out of range is not, so "then try 1.8" still works."""
        if self.parts or self._reading is None:
            previous = self._before.reading
            return replace(self._before, reading=previous and replace(previous, pending=None), waiting=())
        model, reading = self._reading
        return replace(self._before, model=model.name, reading=replace(reading, pending=None), waiting=())

    def _requests(self, question: str) -> list[str]:
        if self._is_reply(question) or (self.context.waiting and not opens_request(question)):
            return [question, *self.context.waiting]
        requests = split(self.model, question)
        if len(requests) > MAX_STEPS:
            raise Declined(_TOO_MANY)
        return requests

    def _is_reply(self, text: str) -> bool:
        """Whether the reader takes it as the answer to its own question."""
        if not (previous := self.context.reading) or not previous.pending:
            return False
        unasked = replace(self.context, reading=replace(previous, pending=None))
        return routing.read(self._subject, self.context, text) != routing.read(self._subject, unasked, text)

    def _request(self, text: str, later: int) -> None:
        if asks_for_comparison(self.model, text):
            self._compare()
            return
        model, reading = self._reading = routing.read(self._subject, self.context, text)
        self.is_private |= reading.of_records or reading.memory.of_heat
        if reading.query:
            self.passed_over += reading.passed_over
            self.run(model, reading.query, reading, of_heat=reading.memory.of_heat)
        elif reading.status == "declined":
            raise Declined(reading.message)
        elif not reading.needs_consent and (queries := self._planned(model, text, MAX_STEPS - len(self.parts) - later)):
            for query in queries:
                self.run(model, continued(query, routing.carried(self.context, self.model, model).memory))
        else:
            self.context, self.doubt = replace(self.context, model=model.name, reading=reading), reading.message

    def _planned(self, model: Model, text: str, most_steps: int) -> list[Query]:
        # A reply holds only some of its question, so a plan made from it would lose the rest.
        if self._llm is None or self.is_private or most_steps < 1 or self._is_reply(text):
            return []
        spent = self._llm.tokens
        try:
            memory = routing.carried(self.context, self.model, model).memory
            queries = plan(model.spoken, text, memory, self._llm, most_steps)
        except LLMError as error:
            self.fault = str(error)
            return []
        finally:
            self.tokens += self._llm.tokens - spent
        self.is_read_by_llm |= bool(queries)
        return queries

    def _compare(self) -> None:
        if len(self.context.steps) < 2:
            self.doubt = "I need two answers to compare. What shall I work out first?"
            return
        of_heat = any(step.of_heat for step in self.context.steps) or self.context.memory.of_heat
        steps = comparison(*self.context.steps)
        # The comparison says again what this turn has found so far.
        self.parts = [part for part in self.parts if part.step not in self.context.steps]
        for step in steps:
            self.run(routing.model_named(self._subject, step.model), step.query, of_heat=of_heat)

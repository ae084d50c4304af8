"""The one way through: a question is read, analysed, narrated and checked."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

from isoline.agent import background, routing, welds
from isoline.agent.answer import Answer, plot_form
from isoline.agent.context import Context, Step, Turn
from isoline.agent.inquiry import Inquiry, run_step
from isoline.agent.llm import LLM, Message, without_key
from isoline.agent.loop import Audience
from isoline.agent.questions.reader import MAX_CHARACTERS
from isoline.agent.questions.reading import Declined
from isoline.agent.replies import reply, shown_results, unanswered
from isoline.data.text import printable
from isoline.data.variables import listing
from isoline.errors import BadValueError, IsolineError
from isoline.estimators.catalogue import load
from isoline.estimators.model import Model
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import describe
from isoline.explainers.query import Query

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class Chat:
    """A conversation about one model, or about the weld models under the name "weld". It writes nothing to disk.

    `llm` is a model's name on the server that OPENAI_BASE_URL names, an `LLM`, or a LangChain chat model.
    With none, nothing is sent anywhere.
    """

    def __init__(
        self,
        model: Model | str,
        llm: LLM | str | BaseChatModel | None = None,
        *,
        audience: Audience = "engineer",
        extrapolate: bool = False,
    ) -> None:
        if audience not in get_args(Audience):
            raise BadValueError(f"Unknown audience {audience!r}. Choose {listing(get_args(Audience), 'or')}.")
        self.subject = welds.family() if model == welds.FAMILY else model if isinstance(model, Model) else load(model)
        self.llm = LLM.of(llm) if llm else None
        self.audience = audience
        self.extrapolate = extrapolate
        self.context = Context()
        self.turns: list[Turn] = []
        self._knowledge = background.knowledge()

    @property
    def model(self) -> Model:
        """The model under discussion. It is the subject, except under "weld" once an element has been named."""
        return routing.model_named(self.subject, self.context.model)

    def ask(self, question: str) -> Answer:
        return self._take_turn(without_key(question))

    def run(self, query: Query, question: str = "") -> Answer:
        """Answers a query that is already typed. One that the model cannot answer raises an IsolineError."""
        return self._take_turn(without_key(question), query)

    def prompt(self, asked: str | Query) -> list[Message]:
        """The first messages that would go to the LLM, and then the reply's schema if it has one. Nothing is sent."""
        question, query = (without_key(asked), None) if isinstance(asked, str) else ("", asked)
        try:
            answer, _, _ = self._answer(question, query, _Rehearsal(self.llm))
        except _Unsent as unsent:
            return unsent.messages
        if answer.status != "answered":
            raise BadValueError(answer.text)
        return []

    def plot(self, turn: Turn, form: str = "png") -> bytes | None:
        """An earlier turn's plot, drawn again from its queries."""
        from isoline.explainers.plots.figures import plot

        return plot(self.results(turn), plot_form(form))

    def results(self, turn: Turn) -> list[Facts]:
        """An earlier turn's facts, computed again from its queries."""
        parts = [run_step(routing.model_named(self.subject, s.model), s.query, self.audience) for s in turn.steps]
        return shown_results(parts)

    def _take_turn(self, question: str, query: Query | None = None) -> Answer:
        answer, steps, context = self._answer(question, query, self.llm)
        if query and not question:
            question = describe(routing.model_named(self.subject, steps[0].model), steps[0].query)
        self._keep(Turn(printable(question[:MAX_CHARACTERS]), answer.to_data(), tuple(steps)), context)
        return answer

    def _keep(self, turn: Turn, context: Context) -> None:
        self.turns.append(turn)
        self.context = context

    def _answer(self, question: str, query: Query | None, llm: LLM | None) -> tuple[Answer, list[Step], Context]:
        inquiry = Inquiry(self.subject, self.context, llm, self.audience, self.extrapolate)
        if query:
            inquiry.run_typed(routing.model_for(self.subject, self.context, query), query, question)
        else:
            try:
                inquiry.follow(question)
            except (Declined, IsolineError) as refusal:
                return unanswered("declined", str(refusal), inquiry, llm), [], inquiry.after_refusal()
        if not inquiry.parts:
            return unanswered("clarify", inquiry.doubt, inquiry, llm), [], inquiry.context
        answer = reply(inquiry, question, self.audience, llm)
        answer, told = background.added(answer, self._knowledge, self.audience, inquiry.context.told)
        return answer, [part.step for part in inquiry.parts], replace(inquiry.context, told=told)


class _Unsent(Exception):
    def __init__(self, messages: list[Message]) -> None:
        self.messages = messages


class _Rehearsal(LLM):
    """Stops a real turn at its first call, so what is shown cannot differ from what is sent."""

    def __init__(self, llm: LLM | None) -> None:
        super().__init__(llm.name if llm else "", images=llm.takes_images if llm else False)

    def complete(self, messages: Sequence[Message], schema: Mapping[str, Any] | None = None) -> str:
        form = [{"role": "schema", "content": json.dumps(schema, ensure_ascii=False)}] if schema else []
        raise _Unsent([*messages, *form])

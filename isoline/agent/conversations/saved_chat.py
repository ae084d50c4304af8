"""A Chat whose every turn is on disk before its answer is returned."""

from __future__ import annotations

from typing import TYPE_CHECKING

from isoline.agent.answer import Answer
from isoline.agent.chat import Chat
from isoline.agent.context import Context, Turn
from isoline.agent.conversations.store import Store
from isoline.agent.llm import LLM
from isoline.agent.loop import Audience
from isoline.estimators.model import Model
from isoline.explainers.query import Query

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class SavedChat(Chat):
    """The LLM is no part of what is saved: a resumed conversation uses one only if it is named again."""

    def __init__(
        self,
        model: Model | str,
        llm: LLM | str | BaseChatModel | None = None,
        *,
        audience: Audience = "engineer",
        extrapolate: bool = False,
        store: Store | None = None,
    ) -> None:
        super().__init__(model, llm, audience=audience, extrapolate=extrapolate)
        self.store = store or Store()
        # None until there is something to save, so that a look at a model leaves no copy of it behind.
        self.id: str | None = None

    @classmethod
    def resume(
        cls, identity: str, llm: LLM | str | BaseChatModel | None = None, *, store: Store | None = None
    ) -> SavedChat:
        store = store or Store()
        saved = store.conversation(identity)
        chat = cls(store.model(identity), llm, audience=saved.audience, extrapolate=saved.extrapolate, store=store)
        chat.id, chat.turns, chat.context = identity, store.turns(identity), store.context(identity)
        return chat

    def save(self) -> str:
        """Returns the id. The first turn does this by itself."""
        self.id = self.id or self.store.create(self.subject, self.audience, self.extrapolate)
        return self.id

    def _take_turn(self, question: str, query: Query | None = None) -> Answer:
        if not self.id:
            return super()._take_turn(question, query)
        with self.store.turn_lock(self.id):
            # Another process may have carried the conversation on, or deleted it.
            if self.store.conversation(self.id).turns != len(self.turns):
                self.turns, self.context = self.store.turns(self.id), self.store.context(self.id)
            return super()._take_turn(question, query)

    def _keep(self, turn: Turn, context: Context) -> None:
        self.store.append(self.save(), turn, context)
        super()._keep(turn, context)

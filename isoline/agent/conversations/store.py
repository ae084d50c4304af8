"""Saved conversations, and copies of the fitted models that they are about."""

import hashlib
import json
import os
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter

from isoline.agent import welds
from isoline.agent.context import Context, Step, Turn
from isoline.agent.conversations.database import transaction
from isoline.agent.loop import Audience
from isoline.data.files import write_atomically
from isoline.data.home import home
from isoline.errors import NotFoundError, StoreError, UnknownNameError
from isoline.estimators.catalogue import BUILT_IN, load
from isoline.estimators.model import Model

FILE_NAME = "conversations.sqlite"
SHORTEST_ID = 4
T = TypeVar("T")
_LISTING = """
    SELECT id, model, audience, extrapolate,
        coalesce((SELECT max(asked) FROM turns WHERE conversation = id), started) AS updated,
        (SELECT count(*) FROM turns WHERE conversation = id),
        coalesce((SELECT question FROM turns WHERE conversation = id AND number = 1), '')
    FROM conversations
"""


@dataclass(frozen=True)
class Conversation:
    id: str
    model: str
    audience: Audience
    extrapolate: bool
    updated: datetime
    turns: int
    first_question: str


class Store:
    """Any number of threads and processes may share a folder. By default it is ISOLINE_HOME."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.path = (Path(folder) if folder else home()) / FILE_NAME
        self._snapshots = self.path.parent / "conversation-models"
        self._locks = self.path.parent / "conversation-locks"

    def create(self, model: Model, audience: Audience, extrapolate: bool) -> str:
        """Returns the new id. A fitted model is copied, so that a later change to its table changes no answer."""
        content, identity = _snapshot(model), secrets.token_hex(16)
        name = f"{hashlib.sha256(content).hexdigest()}.isoline" if content else None
        # Files come and go under the write lock, so a deletion cannot take one that a new conversation needs.
        with transaction(self.path, writes=True) as database:
            if content and name and not (self._snapshots / name).exists():
                self._snapshots.mkdir(mode=0o700, exist_ok=True)
                write_atomically(self._snapshots / name, content)
                (self._snapshots / name).chmod(0o600)
            row = identity, model.name, name, audience, extrapolate, datetime.now(UTC).isoformat()
            database.execute("INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?)", row)
        return identity

    @contextmanager
    def turn_lock(self, identity: str) -> Iterator[None]:
        """Held for a whole turn, so that each sees the one before. The system frees it if its holder is killed."""
        self.conversation(identity)
        self._locks.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self._locks / identity, mode=0o600):
            yield

    def append(self, identity: str, turn: Turn, context: Context) -> None:
        texts = json.dumps(turn.answer), _dumped(turn.steps, tuple[Step, ...]), _dumped(context, Context)
        with transaction(self.path, writes=True) as database:
            number = _find(database, identity).turns + 1
            row = identity, number, turn.asked.isoformat(), turn.question, *texts
            database.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def conversations(self) -> list[Conversation]:
        """The latest first."""
        with transaction(self.path) as database:
            return [_conversation(row) for row in database.execute(f"{_LISTING} ORDER BY updated DESC")]

    def conversation(self, identity: str) -> Conversation:
        with transaction(self.path) as database:
            return _find(database, identity)

    def complete_id(self, start: str) -> str:
        """From the start of an id, or "last". For the store's owner only: a service must demand the whole id."""
        known = [conversation.id for conversation in self.conversations()]
        fitting = known[:1] if start == "last" else [one for one in known if one.startswith(start.lower())]
        if len(fitting) > 1 or (fitting and len(start) < SHORTEST_ID):
            raise UnknownNameError(f"{start!r} is too short to tell conversations apart. Give more of the id.")
        if not fitting:
            raise _unknown(start)
        return fitting[0]

    def turns(self, identity: str) -> list[Turn]:
        with transaction(self.path) as database:
            _find(database, identity)
            query = "SELECT question, answer, steps, asked FROM turns WHERE conversation = ? ORDER BY number"
            rows = database.execute(query, (identity,)).fetchall()
        return [
            Turn(
                question, _loaded(answer, dict[str, Any]), _loaded(steps, tuple[Step, ...]), datetime.fromisoformat(at)
            )
            for question, answer, steps, at in rows
        ]

    def context(self, identity: str) -> Context:
        with transaction(self.path) as database:
            _find(database, identity)
            query = "SELECT context FROM turns WHERE conversation = ? ORDER BY number DESC LIMIT 1"
            row = database.execute(query, (identity,)).fetchone()
        return _loaded(row[0], Context) if row else Context()

    def model(self, identity: str) -> Model:
        with transaction(self.path) as database:
            name, snapshot = _find(database, identity).model, _snapshot_of(database, identity)
        if snapshot and not (self._snapshots / snapshot).exists():
            raise StoreError(f"The copy of {name} in {self._snapshots} is gone. Start a new conversation.")
        if snapshot:
            return _load_snapshot(self._snapshots / snapshot)
        return welds.family() if name == welds.FAMILY else load(name)

    def delete(self, identity: str) -> None:
        """With it goes the copy of its model, unless another conversation is about the same one."""
        with transaction(self.path, writes=True) as database:
            _find(database, identity)
            database.execute("DELETE FROM conversations WHERE id = ?", (identity,))
        (self._locks / identity).unlink(missing_ok=True)
        # Files go second: a kill in between leaves a spare copy, which the next deletion clears.
        with transaction(self.path, writes=True) as database:
            needed = {name for (name,) in database.execute("SELECT snapshot FROM conversations")}
            for path in self._snapshots.glob("*.isoline*"):
                if path.name not in needed:
                    path.unlink()


# A copy is named by its content, so it never changes. The service resumes a conversation at every turn.
_load_snapshot = lru_cache(maxsize=8)(load)


def _snapshot(model: Model) -> bytes | None:
    if isinstance(model, welds.WeldFamily) or (model.name in BUILT_IN and load(model.name) is model):
        return None
    from isoline.estimators.saving import to_bytes

    return to_bytes(model)


def _snapshot_of(database: sqlite3.Connection, identity: str) -> str | None:
    name: str | None = database.execute("SELECT snapshot FROM conversations WHERE id = ?", (identity,)).fetchone()[0]
    return name


def _find(database: sqlite3.Connection, identity: str) -> Conversation:
    if row := database.execute(f"{_LISTING} WHERE id = ?", (identity,)).fetchone():
        return _conversation(row)
    raise _unknown(identity)


def _conversation(row: Sequence[Any]) -> Conversation:
    identity, model, audience, extrapolate, updated, turns, question = row
    return Conversation(identity, model, audience, bool(extrapolate), datetime.fromisoformat(updated), turns, question)


def _unknown(identity: str) -> NotFoundError:
    return NotFoundError(f"There is no conversation {identity[:40]!r}. See them with isoline chat --list.")


_adapter = cache(TypeAdapter)


def _dumped(value: T, kind: type[T]) -> str:
    # An open limit is infinite, which Python's JSON keeps and pydantic's turns into null.
    return json.dumps(_adapter(kind).dump_python(value), default=date.isoformat)  # type: ignore[arg-type]


def _loaded(text: str, kind: type[T]) -> T:
    try:
        value: T = _adapter(kind).validate_python(json.loads(text))  # type: ignore[arg-type]
    except ValueError as error:
        raise StoreError("That conversation is damaged. Remove it with isoline chat --delete.") from error
    return value

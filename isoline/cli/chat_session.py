"""The loop of a chat, and its commands."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any

import typer

from isoline.agent.chat import Chat
from isoline.agent.context import Turn
from isoline.agent.conversations import SavedChat
from isoline.agent.llm import without_key
from isoline.agent.questions.scope import abilities
from isoline.agent.suggestions import suggestions
from isoline.agent.welds import FAMILY
from isoline.cli import answers
from isoline.cli.chat_terminal import PROMPT, Names, piped_lines, typed_lines
from isoline.cli.options import BAD_INPUT
from isoline.data.files import write_atomically
from isoline.data.variables import listing
from isoline.errors import BadValueError, IsolineError
from isoline.explainers.query import Query

SHORT_ID = 8
_LEAVING = ("/quit", "/exit", "quit", "exit")
_RECALLED_TURNS = 3
# Lists longer than this are curves and grids, which the plot shows better.
_LONGEST_LIST = 12
_HELP = """\
Ask in plain English, then follow up: "and at 1.6?", "in ksi", "why?", "compare that with the last plot".
Join requests with "then".

  /model          the model, its ranges and its measured error
  /plot [FILE]    save the last plot, as .png or .svg
  /facts          the computed figures behind the last answer
  /report [FILE]  write this conversation out, as .md, .html or .docx
  /help           this, and questions to try
  /quit           leave, as Ctrl-D does

Tab completes names, the up arrow recalls questions, and Ctrl-C cancels a question."""


class Session:
    def __init__(self, chat: Chat, as_json: bool) -> None:
        self._chat, self._as_json = chat, as_json
        self._is_typed = sys.stdin.isatty() and sys.stdout.isatty()
        self._offered: list[str] = []
        self._commands: dict[str, Callable[[str], None]] = {
            "/model": self._model,
            "/plot": self._plot,
            "/facts": self._facts,
            "/report": self._report,
            "/help": self._help,
        }

    def run(self) -> None:
        """From a pipe, every line is still tried, and the exit code says whether any failed."""
        has_failed = False
        for line in filter(None, map(str.strip, self._lines())):
            if line.lower() in _LEAVING:
                break
            try:
                self._take(line)
            except IsolineError as error:
                typer.echo(error, err=True)
                has_failed = True
            except KeyboardInterrupt:
                if not self._is_typed:
                    raise
                typer.echo("Cancelled.")
            if not self._as_json:
                typer.echo()
        if isinstance(self._chat, SavedChat) and self._chat.id:
            typer.echo(f"Saved. Carry on with: isoline chat --resume {self._chat.id[:SHORT_ID]}", err=True)
        if has_failed and not self._is_typed:
            raise typer.Exit(BAD_INPUT)

    def _lines(self) -> Iterator[str]:
        if not self._is_typed:
            return piped_lines()
        self._greet()
        completer = Names(self._chat.subject.spoken, [*self._commands, "/quit"])
        return typed_lines(completer, [turn.question for turn in self._chat.turns])

    def _greet(self) -> None:
        chat = self._chat
        typer.echo(answers.wrapped(abilities(chat.subject)) + "\n")
        for turn in chat.turns[-_RECALLED_TURNS:]:
            typer.secho(answers.wrapped(f"{PROMPT}{turn.question}"), bold=True)
            typer.echo(answers.wrapped(turn.answer["text"].split("\n\n")[0]) + "\n")
        if not chat.turns:
            self._suggest()
        typer.secho("/plot saves the last answer's plot. /help lists the other commands. Ctrl-D leaves.\n", dim=True)

    def _suggest(self) -> None:
        self._offered = suggestions(self._chat.subject)
        self._say("Ask a question, or type the number of one of these:")
        self._say("".join(f"  {number}  {text}\n" for number, text in enumerate(self._offered, 1)))

    def _take(self, line: str) -> None:
        # A number picks a suggestion only right after the list. Later it is a value.
        numbered, self._offered = {str(number): text for number, text in enumerate(self._offered, 1)}, []
        question = numbered.get(line, line)
        if not self._as_json and (line in numbered or not self._is_typed):
            typer.secho(f"{PROMPT}{without_key(question)}", bold=True)
        if line.startswith("/"):
            name, _, argument = line.partition(" ")
            if name.lower() not in self._commands:
                raise BadValueError(f"Unknown command {name[:40]!r}. /help lists the commands.")
            self._commands[name.lower()](argument.strip().strip("\"'"))
            return
        with self._spinner():
            answer = self._chat.ask(question)
        if self._as_json:
            typer.echo(json.dumps(self._chat.turns[-1].answer, ensure_ascii=False))
        else:
            answers.print_answer(answer)

    def _say(self, text: str) -> None:
        """With --json, only data goes to standard output."""
        typer.echo(text, err=self._as_json)

    def _spinner(self) -> AbstractContextManager[object]:
        if not self._is_typed:
            return nullcontext()
        from rich.console import Console

        return Console().status("Working it out. Ctrl-C cancels.")

    def _help(self, _: str) -> None:
        self._say(_HELP + "\n")
        self._suggest()

    def _model(self, _: str) -> None:
        """In a chat of its own, so that it is no turn of this one."""
        aside, model = Chat(self._chat.model, audience=self._chat.audience), self._chat.model
        if model.name == FAMILY:
            self._say(answers.wrapped(f"{abilities(model)} Each model takes Mn and one other element: name one."))
            return
        found = (aside.run(Query("about", topic=topic)) for topic in ("overview", "ranges", "accuracy"))
        sentences = dict.fromkeys(sentence.text for answer in found for sentence in answer.blocks[0].sentences)
        self._say(answers.wrapped("\n".join(sentences)))

    def _plot(self, target: str) -> None:
        turn = self._last_result()
        with self._spinner():
            picture = self._chat.plot(turn, Path(target).suffix if target else "png")
        if picture is None:
            raise BadValueError("The last answer has nothing to draw. Ask for an effect, a map or a ranking.")
        step = turn.steps[0]
        path = Path(target).expanduser() if target else answers.plot_path(step.model, step.query.kind, picture)
        write_atomically(path, picture)
        self._say(f"Plot: {path}")

    def _facts(self, _: str) -> None:
        facts = self._last_result().answer["facts"]
        if self._as_json:
            typer.echo(json.dumps(facts, ensure_ascii=False))
        else:
            variables = (*self._chat.subject.inputs, *self._chat.subject.outputs)
            units = listing([f"{v.name} in {v.unit}" for v in variables if v.unit])
            typer.echo(
                answers.wrapped(f"Figures are in each variable's own unit{': ' if units else ''}{units}.") + "\n"
            )
            typer.echo("\n\n".join("\n".join(_outline({**one, "query": None, "views": None})) for one in facts))

    def _report(self, target: str) -> None:
        from isoline import reports

        self._last_result()
        path = Path(target or f"isoline-chat-{datetime.now():%Y%m%d-%H%M%S}.md").expanduser()
        with self._spinner():
            reports.write(reports.of_conversation(self._chat), path, plot_files=True)
        self._say(f"Report: {path}")

    def _last_result(self) -> Turn:
        if turn := next((turn for turn in reversed(self._chat.turns) if turn.steps), None):
            return turn
        raise BadValueError("Nothing has been answered yet. Ask a question first.")


def _outline(data: dict[str, Any]) -> Iterator[str]:
    """Nested data as an indented list, without what is empty or only there to be drawn."""
    for key, value in data.items():
        items = value if isinstance(value, list) else [value]
        if value is None or value is False or value in ("", {}, []) or len(items) > _LONGEST_LIST:
            continue
        label = key.replace("_", " ")
        if not isinstance(items[0], dict):
            yield f"{label}: {', '.join(map(_plain, items))}"
            continue
        for item in items:
            lines = list(_outline(item))
            is_short = len(lines) <= 3 and not any(isinstance(inner, dict | list) for inner in item.values())
            yield from [f"{label}: {'; '.join(lines)}"] if is_short else [f"{label}:", *(f"  {line}" for line in lines)]


def _plain(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, float) else str(value)

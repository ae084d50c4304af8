"""isoline chat"""

from __future__ import annotations

import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from isoline.agent.loop import Audience
from isoline.cli import answers, options
from isoline.errors import BadValueError

if TYPE_CHECKING:
    from isoline.agent.conversations import Store


def chat(
    model: Annotated[
        str | None,
        typer.Argument(metavar="MODEL", help="A built-in model, weld, a saved model, or a table with --output."),
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="ID", help="Carry on a saved conversation: the start of its id, or last.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the saved conversations.")] = False,
    delete: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Delete a saved conversation. Repeat for more.")
    ] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Keep no record of this conversation.")] = False,
    output: options.Outputs = None,
    inputs: options.Inputs = None,
    group: options.Groups = None,
    sheet: options.Sheet = None,
    estimator: options.Estimator = None,
    recipe: options.RecipePath = None,
    audience: Annotated[Audience | None, typer.Option(help="How much depth to give. By default, engineer.")] = None,
    extrapolate: options.Extrapolate = False,
    llm: options.LlmName = None,
    base_url: options.BaseUrl = None,
    images: answers.Images = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print data instead of text, one line a turn.")] = False,
) -> None:
    """Talk about a model, with follow-up questions. The conversation is saved turn by turn."""
    from isoline.agent.chat import Chat
    from isoline.agent.conversations import SavedChat, Store
    from isoline.cli.chat_session import Session

    if sum(map(bool, (model, resume, listing, delete))) != 1:
        raise BadValueError("Give a model to talk about, or else one of --resume, --list and --delete.")
    if not model and (no_save or output or inputs or group or sheet or recipe or estimator not in (None, "auto")):
        raise BadValueError("--no-save and a table's options are for a new conversation. Leave them out.")
    store, narrator = Store(), options.open_llm(llm, base_url, images)
    if resume:
        resumed = SavedChat.resume(store.complete_id(resume), narrator, store=store)
        resumed.audience, resumed.extrapolate = audience or resumed.audience, extrapolate or resumed.extrapolate
        Session(resumed, as_json).run()
    elif model:
        if not no_save:
            # A store that cannot be used is reported before a table is fitted or a question typed.
            store.conversations()
        subject = options.open_subject(model, output, inputs, group, estimator, sheet, recipe)
        kind = Chat if no_save else SavedChat
        Session(kind(subject, narrator, audience=audience or "engineer", extrapolate=extrapolate), as_json).run()
    elif delete:
        for identity in dict.fromkeys([store.complete_id(start) for start in delete]):
            store.delete(identity)
            typer.echo(f"Deleted {identity}.")
    else:
        _list(store, as_json)


def _list(store: Store, as_json: bool) -> None:
    from isoline.cli.chat_session import SHORT_ID

    saved = store.conversations()
    if as_json:
        options.print_json([{**asdict(one), "updated": one.updated.isoformat()} for one in saved])
        return
    if not saved:
        typer.echo("No conversations are saved. Start one with isoline chat MODEL.")
    width = max((len(one.model) for one in saved), default=0)
    for one in saved:
        turns = f"{one.turns:>3} turn{'s' if one.turns != 1 else ' '}"
        question = textwrap.shorten(one.first_question, 50, placeholder=" ...")
        typer.echo(
            f"{one.id[:SHORT_ID]}  {one.updated.astimezone():%Y-%m-%d %H:%M}  {one.model:<{width}} {turns}  {question}"
        )

"""The isoline command, and the one place where errors become a line and an exit code."""

import atexit
import gc
import sys

import typer

from isoline.cli.ask import ask
from isoline.cli.chat import chat
from isoline.cli.check import check
from isoline.cli.explain import explain
from isoline.cli.fit import fit
from isoline.cli.models import models
from isoline.cli.options import BAD_INPUT
from isoline.cli.predict import predict
from isoline.cli.report import report
from isoline.cli.serve import serve
from isoline.errors import IsolineError

app = typer.Typer(
    help="Explains materials models in plain words, and checks every statement against the model.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(ask)
app.command()(chat)
app.command()(explain)
app.command()(check)
app.command()(models)
app.command()(fit)
app.command()(predict)
app.command()(report)
app.command()(serve)


def main() -> None:
    # Imports make many objects and little garbage, and searching them again and again slows every command.
    gc.set_threshold(50_000, 3, 3)
    atexit.register(gc.freeze)
    try:
        app()
    except IsolineError as error:
        typer.echo(error, err=True)
        sys.exit(BAD_INPUT)

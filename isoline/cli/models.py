"""isoline models"""

from typing import Annotated

import typer

from isoline.cli import answers, options
from isoline.cli.equations import equations_data, equations_text
from isoline.errors import BadValueError
from isoline.estimators.catalogue import descriptions
from isoline.explainers.as_data import as_data
from isoline.explainers.query import Query


def models(
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="A built-in or saved model to describe.")
    ] = None,
    equation: Annotated[
        bool, typer.Option("--equation", help="Print a weld or closed-form model's equations: text, LaTeX and Excel.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """List the models that have a name, or describe one: its ranges, measured error and source."""
    if equation:
        if not model:
            raise BadValueError("--equation needs a model. Name one, such as weld-ni-measured.")
        opened = options.open_model(model)
        if as_json:
            options.print_json(equations_data(opened))
        else:
            typer.echo(equations_text(opened))
    elif model:
        from isoline.agent.chat import Chat

        opened = options.open_model(model)
        if as_json:
            options.print_json(
                {**as_data(opened.card), "inputs": as_data(opened.inputs), "outputs": as_data(opened.outputs)}
            )
        else:
            answers.print_answer(Chat(opened).run(Query("about")))
    elif as_json:
        options.print_json([{"name": name, "description": line} for name, line in descriptions().items()])
    else:
        lines = descriptions()
        width = max(map(len, lines))
        for name, line in lines.items():
            typer.echo(f"{name:{width}}  {line}")

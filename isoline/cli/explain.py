"""isoline explain"""

from typing import Annotated

import typer

from isoline.cli import answers, options
from isoline.errors import BadValueError
from isoline.explainers.query import Query


def explain(
    model: options.ModelName,
    output: options.Outputs = None,
    x: Annotated[str | None, typer.Option("--x", "-x", help="The input across. By default, the strongest.")] = None,
    y: Annotated[str | None, typer.Option("--y", "-y", help="The input up. By default, the next strongest.")] = None,
    at: options.At = None,
    curve: options.Curve = None,
    ignore_others: Annotated[
        bool, typer.Option("--ignore-others", help="Let unstated inputs move as in the records, as the CAE paper does.")
    ] = False,
    inputs: options.Inputs = None,
    group: options.Groups = None,
    sheet: options.Sheet = None,
    estimator: options.Estimator = None,
    recipe: options.RecipePath = None,
    audience: answers.Depth = "engineer",
    extrapolate: options.Extrapolate = False,
    llm: options.LlmName = None,
    base_url: options.BaseUrl = None,
    images: answers.Images = None,
    show_prompt: answers.ShowPrompt = False,
    plot: answers.PlotPath = None,
    no_plot: answers.NoPlot = False,
    as_json: options.AsJson = False,
) -> None:
    """Explain an output over two inputs, and at the point given with --at."""
    from isoline.agent.chat import Chat

    opened = options.open_model(model, output, inputs, group, estimator, sheet, recipe, curve)
    axes = tuple(opened.input(name).name for name in (x, y) if name)
    if len(set(axes)) < len(axes):
        raise BadValueError(f"--x and --y are both {axes[0]}. Choose two different inputs.")
    point = options.parse_point(opened, at)
    outputs = tuple(variable.name for variable in options.outputs_named(model, opened, output))
    query = Query("map", outputs, axes, point, ignore_others=ignore_others)
    chat = Chat(opened, options.open_llm(llm, base_url, images), audience=audience, extrapolate=extrapolate)
    if show_prompt:
        answers.show_prompt(chat.prompt(query), as_json)
    else:
        answers.show(chat.run(query), plot, no_plot, as_json)

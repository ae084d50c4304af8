"""isoline ask"""

from typing import Annotated

import typer

from isoline.cli import answers, options
from isoline.data.variables import listing
from isoline.errors import BadValueError
from isoline.explainers.phrasing import Phrasing


def ask(
    model: options.ModelName,
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain English.")],
    at: options.At = None,
    curve: options.Curve = None,
    output: options.Outputs = None,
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
    """Answer a question about a model, with a plot. The model `weld` picks a weld model by the element named."""
    from isoline.agent.chat import Chat
    from isoline.agent.compound import split
    from isoline.agent.welds import FAMILY

    chosen = (
        FAMILY
        if model.lower() == FAMILY
        else options.open_model(model, output, inputs, group, estimator, sheet, recipe)
    )
    if curve:
        chosen = Chat(chosen).model.with_curve(curve)
    chat = Chat(chosen, options.open_llm(llm, base_url, images), audience=audience, extrapolate=extrapolate)
    stated = ""
    if output and len(output) < len(chat.model.outputs):
        stated += f" For {listing([chat.model.output(name).label for name in output])}."
    if point := options.parse_point(chat.model, at):
        stated += f" At {Phrasing(chat.model.spoken, {}).place(point, most=len(point))}."
    # The options hold for every request in the question.
    text = " ".join(question)
    text = " Then ".join(part + stated for part in split(chat.model, text)) if stated else text
    if show_prompt:
        answers.show_prompt(chat.prompt(text), as_json)
        return
    answer = chat.ask(text)
    if answer.status != "answered" and not as_json:
        raise BadValueError(answer.text)
    answers.show(answer, plot, no_plot, as_json)
    if answer.status != "answered":
        raise typer.Exit(options.BAD_INPUT)

"""isoline ask"""

from typing import Annotated

import typer

from isoline.cli import answers, options
from isoline.errors import BadValueError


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
    from isoline.cli.stating import with_options

    subject = options.open_subject(model, output, inputs, group, estimator, sheet, recipe, curve)
    chat = Chat(subject, options.open_llm(llm, base_url, images), audience=audience, extrapolate=extrapolate)
    outputs = options.outputs_named(model, subject, output)
    text = with_options(subject, " ".join(question), outputs, options.parse_point(subject, at))
    if show_prompt:
        answers.show_prompt(chat.prompt(text), as_json)
        return
    answer = chat.ask(text)
    if answer.status != "answered" and not as_json:
        raise BadValueError(answer.text)
    answers.show(answer, plot, no_plot, as_json)
    if answer.status != "answered":
        raise typer.Exit(options.BAD_INPUT)

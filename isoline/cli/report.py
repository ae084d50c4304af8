"""isoline report"""

import re
from pathlib import Path
from typing import Annotated

import typer

from isoline.cli import answers, options
from isoline.cli.texts import read_text
from isoline.data.files import is_same_file
from isoline.errors import BadValueError, WriteError

# A bullet or a list's number. "1.2 Mn" is no such thing.
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")


def report(
    target: Annotated[Path, typer.Option("--save", "-o", help="The file to write: .html, .md or .docx.")],
    model: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A built-in model, a saved model, or a table with --output.")
    ] = None,
    spec: Annotated[
        list[str] | None,
        typer.Option(metavar="LIMIT", help='Such as "yield >= 480". Repeat for more. By default, the recipe\'s.'),
    ] = None,
    at: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Fix an input in the window. Repeat for more.")
    ] = None,
    questions: Annotated[Path | None, typer.Option(help="A text file of your own questions, one a line.")] = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="Write a saved conversation instead: the start of its id, or last.")
    ] = None,
    plot_files: Annotated[
        bool, typer.Option("--plot-files", help="For .md: put the figures beside it, not inside it.")
    ] = False,
    output: options.Outputs = None,
    inputs: options.Inputs = None,
    group: options.Groups = None,
    sheet: options.Sheet = None,
    estimator: options.Estimator = None,
    recipe: options.RecipePath = None,
    audience: answers.Depth = "engineer",
    llm: options.LlmName = None,
    base_url: options.BaseUrl = None,
    images: answers.Images = None,
) -> None:
    """Write a report on a model, or a saved conversation, as HTML, Markdown or Word."""
    from isoline import reports
    from isoline.reports.forms import form_of

    form_of(target.suffix)
    for source in (Path(given) for given in (model, questions, recipe) if given):
        if is_same_file(source, target):
            raise WriteError(f"The report would overwrite {source}. Choose another path.")
    if model and not conversation:
        asked = read_questions(questions) if questions else []
        opened = options.open_subject(model, output, inputs, group, estimator, sheet, recipe)
        narrator, point = options.open_llm(llm, base_url, images), options.parse_point(opened, at)
        outputs = [variable.name for variable in options.outputs_named(model, opened, output)] if output else None
        document = reports.build(opened, spec, asked, narrator, audience, outputs, point)
    elif conversation and not any((model, spec, at, questions, output, inputs, group, sheet, recipe)):
        from isoline.agent.conversations import SavedChat, Store

        document = reports.of_conversation(SavedChat.resume(Store().complete_id(conversation)))
    else:
        raise BadValueError("Give a model to report on, or else --conversation with no options for a model.")
    typer.echo(f"Report: {reports.write(document, target, plot_files=plot_files)}")
    for warning in document.shortcomings:
        typer.echo(warning, err=True)


def read_questions(file: Path) -> list[str]:
    """Blank lines, and those that start with #, are passed over."""
    lines = (line.strip() for line in read_text(file).splitlines())
    return [_LIST_MARK.sub("", line) for line in lines if line and not line.startswith("#")]

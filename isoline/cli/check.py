"""isoline check"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isoline.cli import options
from isoline.cli.texts import read_text
from isoline.data.files import is_same_file, write_atomically
from isoline.data.text import printable, shortened, upper_first
from isoline.errors import BadValueError, WriteError

if TYPE_CHECKING:
    from isoline.crosscheck.report import Checked, Report, Verdict

CONTRADICTED = 1
_LONGEST_SHOWN = 400
_LABELS: "dict[Verdict, tuple[str, str]]" = {
    "contradicted": ("contradicted", "red"),
    "unverified": ("unverified", "yellow"),
    "supported": ("agrees with the model", "green"),
    "background": ("background", "bright_black"),
}


def check(
    model: options.ModelName,
    file: Annotated[Path, typer.Argument(help="Plain text or Markdown. Standard input if left out, or -.")] = Path("-"),
    copy: Annotated[Path | None, typer.Argument(help="Where --fix writes. By default, NAME.fixed.EXT.")] = None,
    at: options.At = None,
    fix: Annotated[bool, typer.Option("--fix", help="Write a copy with each wrong sentence corrected.")] = False,
    alias: Annotated[
        list[str] | None, typer.Option(metavar="WORD=NAME", help="The text's own word for a variable. Repeat for more.")
    ] = None,
    curve: options.Curve = None,
    output: options.Outputs = None,
    inputs: options.Inputs = None,
    group: options.Groups = None,
    sheet: options.Sheet = None,
    estimator: options.Estimator = None,
    recipe: options.RecipePath = None,
    extrapolate: options.Extrapolate = False,
    llm: options.LlmName = None,
    base_url: options.BaseUrl = None,
    as_json: options.AsJson = False,
) -> None:
    """Check each sentence of a text against the model. Exits with 1 if any is contradicted."""
    from isoline.agent.checking import check as check_text

    target = _target(file, copy, fix=fix)
    text = read_text(file)
    opened = options.open_model(model, output, inputs, group, estimator, sheet, recipe, curve)
    point, second_reader = options.parse_point(opened, at), options.open_llm(llm, base_url)
    report = check_text(opened, text, point, second_reader, aliases=_aliases(alias or []), extrapolate=extrapolate)
    if target:
        write_atomically(target, report.fixed().encode())
    if as_json:
        options.print_json({**report.to_dict(), **({"fixed": report.fixed()} if fix else {})})
    elif fix and not target:
        typer.echo(printable(report.fixed(), keep="\n\r\t"), nl=False)
    else:
        _show(report, target)
    if report.verdict == "contradicted":
        raise typer.Exit(CONTRADICTED)


def _target(file: Path, copy: Path | None, *, fix: bool) -> Path | None:
    """Where the corrected copy goes. With none, a copy of standard input goes to standard output."""
    if copy and not fix:
        raise BadValueError(f"Check one file at a time, or add --fix to write a corrected copy to {copy}.")
    if copy and is_same_file(copy, file):
        raise WriteError(f"--fix writes a copy, and would overwrite {file}. Choose another path.")
    if copy or not fix or file == Path("-"):
        return copy
    if (beside := file.parent / f"{file.stem}.fixed{file.suffix}").exists():
        raise WriteError(f"{beside} exists. Delete it, or name the copy: --fix COPY.")
    return beside


def _aliases(pairs: list[str]) -> dict[str, str]:
    aliases = {}
    for pair in pairs:
        word, _, name = (part.strip() for part in pair.partition("="))
        if not (word and name):
            raise BadValueError(f"Cannot read --alias {pair!r}. Write it as --alias WORD=NAME.")
        aliases[word] = name
    return aliases


def _show(report: "Report", copy: Path | None) -> None:
    line, position = 1, 0
    for sentence in report.sentences:
        line, position = line + report.text.count("\n", position, sentence.start), sentence.start
        label, colour = _LABELS[sentence.verdict]
        second = ", by the second reader" if sentence.by_second_reader else ""
        typer.echo(f"{line}: {typer.style(label + second, fg=colour, bold=True)}: {_marked(sentence, colour)}")
        if sentence.faults:
            lead = "The model says: " if sentence.verdict == "contradicted" else ""
            typer.echo(f"    {lead}{shortened(printable(sentence.says), _LONGEST_SHOWN)}")
    counts = Counter(sentence.verdict for sentence in report.sentences)
    summary = "; ".join(f"{label}: {counts[verdict]}" for verdict, (label, _) in _LABELS.items())
    typer.echo(f"\n{upper_first(summary)}.")
    for note in filter(None, (report.note, copy and f"Corrected copy: {copy}")):
        typer.echo(note)


def _marked(sentence: "Checked", colour: str) -> str:
    """The sentence, with its offending spans in brackets, which survive where colour does not."""
    if len(sentence.text) > _LONGEST_SHOWN:
        return shortened(printable(sentence.text), _LONGEST_SHOWN)
    pieces, position = [], 0
    for start, end in sorted((f.start - sentence.start, f.end - sentence.start) for f in sentence.faults):
        if start >= position and 0 < end - start < len(sentence.text):
            span = typer.style(f"[{printable(sentence.text[start:end])}]", fg=colour, bold=True)
            pieces += [printable(sentence.text[position:start]), span]
            position = end
    return "".join([*pieces, printable(sentence.text[position:])])

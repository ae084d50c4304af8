"""isoline fit: from a table to a saved model, with its measured error and a parity plot."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isoline.cli.equations import equations_data, equations_text
from isoline.cli.fit_recipe import write_recipe
from isoline.cli.options import AsJson, Estimator, Groups, Inputs, Outputs, RecipePath, Sheet, print_json
from isoline.data.files import is_same_file, write_atomically
from isoline.data.tables.limits import TABLE_SUFFIXES
from isoline.data.text import upper_first
from isoline.data.variables import Variable, listing
from isoline.errors import WriteError

if TYPE_CHECKING:
    from isoline.data.tables.dataset import Dataset
    from isoline.estimators.table_model import TableModel

TablePath = Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV, TSV, Excel or Parquet file.")]
Save = Annotated[
    Path | None, typer.Option("--save", "-o", help="Where to save the model. By default, TABLE-OUTPUT.isoline, here.")
]
Augment = Annotated[
    bool | None,
    typer.Option(
        "--augment/--no-augment", help="The papers' augmentation. By default, on for closed-form and off for mlp."
    ),
]
Specs = Annotated[list[str] | None, typer.Option("--spec", help='A limit on an output: "yield >= 480". Repeatable.')]
Given = Annotated[list[str] | None, typer.Option("--given", help="An input that you cannot choose. Repeatable.")]
TestConditions = Annotated[
    list[str] | None, typer.Option("--test-condition", help="An input that belongs to the test. Repeatable.")
]
DateColumn = Annotated[str | None, typer.Option("--date", help="The date column, where there are several.")]
DateOrder = Annotated[
    str | None, typer.Option("--date-order", help="How to read 03/04/2026: day-first, month-first or year-first.")
]
# With fewer groups than this, a measured error is itself uncertain by a quarter or more.
_FEW_GROUPS = 10


def fit(
    table: TablePath,
    output: Outputs = None,
    inputs: Inputs = None,
    group: Groups = None,
    recipe: RecipePath = None,
    spec: Specs = None,
    given: Given = None,
    test_condition: TestConditions = None,
    date: DateColumn = None,
    date_order: DateOrder = None,
    estimator: Estimator = None,
    augment: Augment = None,
    sheet: Sheet = None,
    save: Save = None,
    as_json: AsJson = False,
) -> None:
    """Fit a model to a table, measure its error, and save it."""
    from isoline.data.recipe import Recipe
    from isoline.data.tables.dataset import prepare
    from isoline.explainers.plots.parity import parity_plot

    plan = Recipe.of(recipe).overridden(date=date, date_order=date_order)
    added = {"specs": spec, "given": given}
    plan = plan.overridden(**{key: (*getattr(plan, key), *more) for key, more in added.items() if more})
    dataset = prepare(table, output, inputs, group, sheet, plan, test_condition or ())
    target, plot = _targets(table, dataset.outputs, save)
    if not as_json:
        typer.echo("\n".join([*dataset.notes, f"Inputs: {listing([_titled(v) for v in dataset.inputs])}.", ""]))
    model = _fit_with_progress(dataset, estimator, augment)
    model.save(target)
    write_atomically(plot, parity_plot(model))
    written, kept = write_recipe(model.card.recipe, target, recipe)
    estimator = estimator or plan.estimator
    if as_json:
        equations = {"equations": equations_data(model)} if estimator == "closed-form" else {}
        print_json({**_summary(model), **equations, "model": str(target), "plot": str(plot), "recipe": str(written)})
        return
    typer.echo("\n".join(_findings(model)))
    if estimator == "closed-form":
        typer.echo(f"\n{equations_text(model)}")
    checks = "".join(f"\n  {sentence}" for sentence in model.card.checks)
    typer.echo(f"\nData check (nothing was removed):{checks}" if checks else "\nData check: nothing stands out.")
    typer.echo(f"\nModel: {target}\nParity plot: {plot}\nRecipe: {written}")
    if kept:
        typer.echo(f"{kept[0]} has your edits, and was neither used nor replaced. To use it, give it with --recipe.")
    if any(accuracy.learnt for accuracy in model.card.accuracy.values()):
        typer.echo(f'Next: isoline ask {shlex.quote(str(target))} "Which inputs matter most?"')


def _targets(table: Path, outputs: Sequence[Variable], save: Path | None) -> tuple[Path, Path]:
    """The paths of the model and its plot. A default name includes the outputs, so one fit does not replace another."""
    from isoline.estimators.saving import SUFFIX

    if save is None or save.is_dir():
        words = re.findall(r"[^\W_]+", " ".join(variable.name.lower() for variable in outputs))
        save = (save or Path()) / f"{table.stem[:60]}-{'-'.join(words)[:60]}{SUFFIX}"
    target = save if save.suffix else save.with_suffix(SUFFIX)
    plot = target.with_suffix(".parity.png")
    if target.suffix.lower() in TABLE_SUFFIXES or any(is_same_file(path, table) for path in (target, plot)):
        raise WriteError(f"{target} is a table's name, and a model must not replace a table. End --save in {SUFFIX}.")
    return target, plot


def _fit_with_progress(dataset: Dataset, estimator: str | None, augment: bool | None) -> TableModel:
    from rich.console import Console
    from rich.progress import Progress

    from isoline.estimators.fitting import fit_dataset

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Fitting and validating", total=None)

        def report(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done == 0:
                typer.echo(f"Fitting and validating: {total} fits...", err=True)

        return fit_dataset(dataset, estimator, augment=augment, progress=report)


def _titled(variable: Variable) -> str:
    detail = f"{len(variable.levels)} categories" if variable.levels else variable.unit
    return f"{variable.name} ({detail})" if detail else variable.name


def _group_count(model: TableModel) -> int:
    return int(model.records.groups.max()) + 1


def _findings(model: TableModel) -> list[str]:
    from isoline.explainers.plots.parity import spoken_error

    lines = [f"The model is {model.card.method}. Its root mean square error in cross-validation:"]
    for output in model.outputs:
        accuracy = model.card.accuracy[output.name]
        error, baseline = (spoken_error(output, value or 0.0) for value in (accuracy.error, accuracy.baseline))
        lines.append(f"  {output.name}: {error}, against {baseline} for guessing the mean ({accuracy.count:,} rows).")
        lines += _over_time(model, output)
        if not accuracy.learnt:
            lines.append(
                f"  The model has learnt nothing about {output.label}: it does no better than guessing the mean. "
                "Do not rely on it. Add the inputs that drive it, or more rows."
            )
    if _group_count(model) < _FEW_GROUPS:
        lines.append(f"These figures rest on only {_group_count(model)} independent groups, so they are rough.")
    return lines


def _over_time(model: TableModel, output: Variable) -> list[str]:
    from isoline.explainers.plots.parity import spoken_error
    from isoline.explainers.records.turns import turn_of, turn_words

    accuracy, timeline, lines = model.card.accuracy[output.name], model.timeline(output.name), []
    if accuracy.latest_error is not None:
        latest = f"the latest {accuracy.latest_heats:,} {model.card.record_noun}"
        lines += [f"On {latest}, predicted from earlier ones only: {spoken_error(output, accuracy.latest_error)}."]
    for shift in timeline.shifts:
        in_logs = model.fits[output.name].in_logs
        size = f"{abs(math.expm1(shift.size)):.0%}" if in_logs else spoken_error(output, abs(shift.size))
        lines += [f"It {turn_words(turn_of(shift), size)}, which the inputs do not explain."]
    lines += [f"{upper_first(caveat)}." for caveat in model.caveats([output.name], model.row()[None])]
    return [f"    {line}" for line in lines]


def _time_summary(model: TableModel, output: str) -> dict[str, Any]:
    from isoline.explainers.as_data import as_data
    from isoline.explainers.records.turns import turn_of

    if model.records.days is None:
        return {}
    accuracy, shifts = model.card.accuracy[output], [turn_of(shift) for shift in model.timeline(output).shifts]
    return {"latest_error": accuracy.latest_error, "latest_heats": accuracy.latest_heats, "shifts": as_data(shifts)}


def _summary(model: TableModel) -> dict[str, Any]:
    return {
        "method": model.card.method,
        "rows": len(model.records.x),
        "groups": _group_count(model),
        "inputs": [asdict(variable) for variable in model.inputs],
        "outputs": [asdict(variable) for variable in model.outputs],
        "balance": model.card.balance,
        "accuracy": {
            name: {"error": each.error, "baseline": each.baseline, "rows": each.count, "learnt": bool(each.learnt)}
            | _time_summary(model, name)
            for name, each in model.card.accuracy.items()
        },
        "notes": model.card.notes,
        "checks": model.card.checks,
        "fingerprint": model.card.fingerprint,
    }

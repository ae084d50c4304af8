"""The arguments that commands share, and what they turn into."""

import json
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from isoline.agent.llm import LLM
from isoline.data.tables.limits import TABLE_SUFFIXES
from isoline.data.units import convert, find_unit
from isoline.data.variables import Variable, find_variable
from isoline.errors import BadValueError
from isoline.estimators.catalogue import load
from isoline.estimators.model import Model

# `check` keeps exit code 1 for a contradiction.
BAD_INPUT = 2

ModelName = Annotated[
    str,
    typer.Argument(
        metavar="MODEL", help="A built-in model's name, a saved model, or a table with --output or --recipe."
    ),
]
Outputs = Annotated[list[str] | None, typer.Option("--output", help="A column to predict. Repeat for more.")]
Inputs = Annotated[list[str] | None, typer.Option("--input", help="A table's column to predict from. Repeat for more.")]
Groups = Annotated[list[str] | None, typer.Option("--group", help="A table's column that marks rows of one heat.")]
Estimator = Annotated[
    str | None, typer.Option("--estimator", help="For a table: auto (the default), cae, cae-paper, mlp or closed-form.")
]
RecipePath = Annotated[Path | None, typer.Option("--recipe", help="For a table: a recipe, such as fit writes.")]
Sheet = Annotated[str | None, typer.Option("--sheet", help="The sheet to read, in a workbook.")]
At = Annotated[list[str] | None, typer.Option("--at", metavar="NAME=VALUE", help="An input's value. Repeat for more.")]
Curve = Annotated[Path | None, typer.Option("--curve", help="For cct: a table of time and temperature to cool along.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print data instead of text.")]
Extrapolate = Annotated[bool, typer.Option("--extrapolate", help="Give numbers outside the model's ranges too.")]
LlmName = Annotated[
    str | None, typer.Option("--llm", envvar="ISOLINE_LLM", help="The LLM to use. With none, nothing is sent anywhere.")
]
BaseUrl = Annotated[
    str | None, typer.Option("--base-url", envvar="OPENAI_BASE_URL", help="An OpenAI-compatible server's address.")
]

_QUANTITY = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(.*)")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
PATIENCE_SECONDS = 2.0


@contextmanager
def _explaining_a_wait() -> Iterator[None]:
    """A table, or the demo, is fitted on first use, which would otherwise look like a hang."""
    say = partial(typer.echo, "Preparing the model. A table is fitted once, and then kept...", err=True)
    timer = threading.Timer(PATIENCE_SECONDS, say)
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


@_explaining_a_wait()
def open_model(
    name: str,
    outputs: Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    group: Sequence[str] | None = None,
    estimator: str | None = None,
    sheet: str | None = None,
    recipe: Path | None = None,
    curve: Path | None = None,
    *,
    or_family: bool = False,
) -> Model:
    """With `or_family`, the name may be `weld`, which can only be asked questions."""
    path = Path(name)
    if is_table(name):
        if not outputs and not recipe:
            raise BadValueError(f"{path.name} is a table: name the column to predict with --output, or give --recipe.")
        from isoline.data.recipe import Recipe
        from isoline.estimators.cache import fit_cached

        model = fit_cached(path, outputs, inputs, group, estimator, sheet=sheet, recipe=Recipe.of(recipe))
    elif inputs or group or sheet or recipe or estimator not in (None, "auto"):
        raise BadValueError(
            f"--input, --group, --sheet, --estimator and --recipe are for a table, and {name} is not one."
        )
    else:
        model = _subject(name) if or_family else load(name)
        for output in outputs or ():
            model.output(output)
    return model.with_curve(curve) if curve else model


open_subject = partial(open_model, or_family=True)


def _subject(name: str) -> Model:
    from isoline.agent.welds import FAMILY, family

    return family() if name.lower() == FAMILY else load(name)


def is_table(name: str) -> bool:
    return Path(name).suffix.lower() in TABLE_SUFFIXES


def outputs_named(name: str, model: Model, outputs: Sequence[str] | None) -> list[Variable]:
    """Each once, or all if none is named. A table's model has just the outputs named."""
    return list(dict.fromkeys(map(model.output, outputs))) if outputs and not is_table(name) else list(model.outputs)


def open_llm(name: str | None, base_url: str | None, images: bool | None = None) -> LLM | None:
    return LLM(name, base_url, images=images) if name else None


def parse_point(model: Model, settings: Sequence[str] | None) -> dict[str, float | str]:
    """From `Mn=1.2`, `Mn=1,2`, `O=350ppm` or `Mn=1.2,Ni=2`."""
    point: dict[str, float | str] = {}
    for setting in settings or ():
        for part in re.split(r"[,;]\s*(?=[^\W\d][^=,;]*=)", setting) if setting.count("=") > 1 else [setting]:
            name, equals, text = part.partition("=")
            if not equals and (grades := [v for v in model.shorthands if v.levels]):
                name, equals, text = grades[0].name, "=", part
            if not equals:
                raise BadValueError(f"Cannot read --at {part!r}. Write it as --at {model.inputs[0].name}=VALUE.")
            if residual := find_variable(model.card.residual_variables, name.strip()):
                model.require_residual(residual.name, float(_parse_value(residual, text.strip())))
                continue
            variable = model.spoken.input(name.strip())
            value = _parse_value(variable, text.strip())
            if point.setdefault(variable.name, value) != value:
                raise BadValueError(f"--at gives {variable.name} two values. Keep one.")
    return point


def _parse_value(variable: Variable, text: str) -> float | str:
    match = None if variable.levels else _QUANTITY.fullmatch(text.replace("−", "-"))
    if not match or (match[2] and not find_unit(match[2]) and match[2] != variable.unit):
        return variable.decode(variable.encode(text))
    digits, unit = match.groups()
    if _THOUSANDS_OR_DECIMALS.fullmatch(digits):
        readings = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise BadValueError(f"{variable.name}={digits} is ambiguous. Write {readings}.")
    return convert(variable.encode(digits.replace(",", ".")), unit or variable.unit, variable.unit)


def print_json(data: Any) -> None:
    typer.echo(json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False))

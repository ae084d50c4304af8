"""Specifications as engineers type them, made into the query for a window."""

import re
from collections.abc import Sequence

from isoline.data.rules import read_spec
from isoline.data.units import find_unit, unit_of
from isoline.data.variables import Point
from isoline.errors import BadValueError, IsolineError
from isoline.estimators.model import Model
from isoline.explainers.query import Limit, Query
from isoline.explainers.validation import is_output

MAX_SPECS = 20
_AFTER_NUMBER = re.compile(r"\d\s*([^\d\s.<>=≤≥][^<>=≤≥]*)")


def window_query(model: Model, specs: Sequence[str], at: Point) -> Query | None:
    """Specs limit outputs or inputs. With none on an output, the recipe's are taken."""
    if len(specs) > MAX_SPECS:
        raise BadValueError(f"A report takes {MAX_SPECS} specs; got {len(specs)}. Leave some out.")
    limits = [_limit(model, spec) for spec in specs]
    units = {
        limit.name: unit.symbol
        for limit, spec in zip(limits, specs, strict=True)
        for unit in filter(None, map(find_unit, map(str.strip, _AFTER_NUMBER.findall(spec))))
        if is_output(model, limit.name) and unit.dimension == unit_of(model.output(limit.name).unit).dimension
    }
    if not any(is_output(model, limit.name) for limit in limits):
        if not model.card.practice.specs and (limits or at):
            example = f'"{model.outputs[0].label} >= {model.outputs[0].low:.3g}"'
            raise BadValueError(f"Limits and values of inputs need a spec on an output. Add one, such as {example}.")
        limits += [Limit(name, *rule.ends) for name, rule in model.card.practice.specs.items()]
    return Query("window", limits=tuple(dict.fromkeys(limits)), at=at, units=units) if limits else None


def _limit(model: Model, spec: str) -> Limit:
    try:
        name, rule = read_spec(spec, [*model.outputs, *(variable for variable in model.inputs if not variable.levels)])
    except IsolineError as error:
        raise type(error)(f"In the spec {spec[:80]!r}: {error}") from None
    return Limit(name, *rule.ends)

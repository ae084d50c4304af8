"""Specifications as engineers type them, made into the query for a window."""

from collections.abc import Sequence

from isoline.data.rules import read_spec
from isoline.data.variables import Point
from isoline.errors import BadValueError, IsolineError
from isoline.estimators.model import Model
from isoline.explainers.query import Limit, Query
from isoline.explainers.validation import is_output

MAX_SPECS = 20


def window_query(model: Model, specs: Sequence[str], at: Point) -> Query | None:
    """Specs limit outputs or inputs. With none on an output, the recipe's are taken."""
    if len(specs) > MAX_SPECS:
        raise BadValueError(f"A report takes {MAX_SPECS} specs; got {len(specs)}. Leave some out.")
    limits = [_limit(model, spec) for spec in specs]
    if not any(is_output(model, limit.name) for limit in limits):
        if not model.card.practice.specs and (limits or at):
            example = f'"{model.outputs[0].label} >= {model.outputs[0].low:.3g}"'
            raise BadValueError(f"Limits and values of inputs need a spec on an output. Add one, such as {example}.")
        limits += [Limit(name, *rule.ends) for name, rule in model.card.practice.specs.items()]
    return Query("window", limits=tuple(dict.fromkeys(limits)), at=at) if limits else None


def _limit(model: Model, spec: str) -> Limit:
    try:
        name, rule = read_spec(spec, [*model.outputs, *(variable for variable in model.inputs if not variable.levels)])
    except IsolineError as error:
        raise type(error)(f"In the spec {spec[:80]!r}: {error}") from None
    return Limit(name, *rule.ends)

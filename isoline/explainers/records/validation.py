"""Refusing a lookup that the records cannot answer, and making its names exact."""

from dataclasses import replace
from datetime import date
from typing import Any, get_args

import numpy as np

from isoline.data.numbers import trimmed, with_unit
from isoline.data.variables import Variable, find_variable, listing
from isoline.errors import BadValueError, UnknownNameError
from isoline.estimators.model import Model
from isoline.explainers import search, validation
from isoline.explainers.lookups import Ask, Condition, Lookup, Period, Selection, Statistic
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.heats import Heats, heats_of

MAX_NAMED_HEATS = 50
# Which asks can take each part of a lookup. None is ignored in silence.
_TAKEN_BY = {
    "against": (("summary", "failures", "contrast"), "a second selection"),
    "by": (("summary", "failures", "list"), "a line for each category"),
    "per": (("summary", "failures"), "a line for each period"),
}


def specification(model: Model, query: Query) -> tuple[Limit, ...]:
    """The query's limits on outputs or, with none, the recipe's for the outputs asked about. It may be empty."""
    specs = model.card.practice.specs.items()
    own = [Limit(name, *rule.ends) for name, rule in specs if name in query.outputs or not query.outputs]
    return tuple(search.specification(model, query) or own)


def lookup_of(query: Query) -> Lookup:
    return query.lookup or Lookup("summary")


def columns(query: Query) -> list[str]:
    """Those to report, a ranking's own first."""
    lookup = lookup_of(query)
    ranked = [lookup.by] if lookup.ask == "list" and lookup.by else []
    return list(dict.fromkeys([*ranked, *query.outputs, *query.inputs]))


def is_about_failures(lookup: Lookup) -> bool:
    return lookup.ask == "failures" or (lookup.ask == "contrast" and lookup.against is None)


def validated(model: Model, query: Query) -> Query:
    """Values and limits that are no specification become conditions of the selection."""
    if not model.card.from_table:
        raise BadValueError(
            f"{model.name} comes with no measured records to look up. Ask what it predicts, or fit a table of your own."
        )
    heats, lookup = heats_of(model), _well_formed(_plainest(heats_of(model), query))
    limits = [replace(limit, name=_variable(heats, limit.name).name) for limit in query.limits]
    is_judged = lookup.ask in ("heat", "cause", "time") or is_about_failures(lookup)
    specs = tuple(limit for limit in limits if is_judged and validation.is_output(model, limit.name))
    outputs = validation.validated(model, Query("predict", query.outputs, limits=specs)).outputs
    shared = [Condition(limit.name, limit.low, limit.high) for limit in limits if limit not in specs]
    shared += [_equal_to(_variable(heats, name), value) for name, value in query.at.items()]
    lookup = replace(
        lookup,
        among=_selection(heats, lookup.among, shared),
        against=lookup.against and _selection(heats, lookup.against, shared),
        by=lookup.by and _variable(heats, lookup.by).name,
    )
    inputs = tuple(dict.fromkeys(_variable(heats, name).name for name in query.inputs))
    if inputs and not (query.outputs or specs) and lookup.ask in ("heat", "summary", "list", "time"):
        outputs = ()
    if lookup.ask == "summary" and lookup.statistic in ("count", "rate"):
        among, against = (one and replace(one, latest_first=bool(one.latest)) for one in (lookup.among, lookup.against))
        lookup = replace(lookup, among=among or lookup.among, against=against)
    if lookup.ask == "cause":
        lookup = replace(lookup, among=_one_heat(heats, lookup.among))
    query = Query("records", outputs, inputs, limits=specs, units=query.units, lookup=lookup)
    if is_about_failures(lookup) and not specification(model, query):
        raise _no_specification(heats, outputs)
    if lookup.ask in ("summary", "list") and lookup.statistic not in ("count", "rate"):
        _require_numbers(heats, columns(query)[: None if lookup.ask == "summary" else bool(lookup.statistic)])
    return query


def _plainest(heats: Heats, query: Query) -> Lookup:
    """The ask that answers it best, where two overlap."""
    lookup = lookup_of(query)
    if lookup.ask == "time" and lookup.per:
        return replace(lookup, ask="summary")
    if lookup.ask != "summary":
        return lookup
    if lookup.statistic == "ppk" or (lookup.statistic == "rate" and (query.limits or not lookup.among.where)):
        return replace(lookup, ask="failures")
    if lookup.by or lookup.per or lookup.against or len(named := (*query.outputs, *query.inputs)) != 1:
        return lookup
    if _variable(heats, named[0]).levels and not any(one.name == named[0] for one in lookup.among.where):
        return replace(lookup, by=named[0], statistic="count")
    return replace(lookup, ask="list") if lookup.statistic in ("lowest", "highest") else lookup


def _one_heat(heats: Heats, selection: Selection) -> Selection:
    if len(selection.heats) == 1:
        return selection
    if selection.heats or heats.count(entries := heats.select(selection).entries) != 1:
        raise BadValueError(f"Name one {heats.noun} to explain.")
    return Selection((heats.name(entries[0]),))


def _require_numbers(heats: Heats, names: list[str]) -> None:
    for name in names:
        if heats.variables[name].levels:
            raise BadValueError(f"{name} is a category, and has no mean or rank. Ask for a figure by {name} instead.")


def _well_formed(lookup: Lookup) -> Lookup:
    choices: list[tuple[str | None, Any]] = [(lookup.ask or "", Ask), (lookup.per, Period)]
    for value, kind in (*choices, (lookup.statistic, Statistic)):
        if value is not None and value not in get_args(kind):
            raise BadValueError(f"A lookup cannot have {value!r}. Choose {listing(get_args(kind), 'or')}.")
    used = [part for part in _TAKEN_BY if getattr(lookup, part)]
    for asks, meaning in map(_TAKEN_BY.__getitem__, used):
        if lookup.ask not in asks:
            raise BadValueError(f"This question cannot take {meaning}. Ask for a mean, a count or the failure rate.")
    if len(used) > 1:
        raise BadValueError("The records can be split in one way at a time. Ask for each in its own question.")
    if lookup.ask == "list" and lookup.by and lookup.statistic not in ("lowest", "highest"):
        raise BadValueError("A list cannot be split by a category. Select one level, or ask for a count by it.")
    _require_count(lookup.most)
    return lookup


def _selection(heats: Heats, selection: Selection, shared: list[Condition]) -> Selection:
    if isinstance(selection.heats, str) or len(selection.heats) > MAX_NAMED_HEATS:
        raise BadValueError(
            f"Name from 1 to {MAX_NAMED_HEATS} heats in a tuple, or select them by a period or a value."
        )
    first, last = selection.first_day, selection.last_day
    if any(type(day) is not date for day in (first, last) if day is not None):
        raise BadValueError("A period's first and last days must be dates, such as datetime.date(2026, 3, 1).")
    if first and last and first > last:
        raise BadValueError(f"The period ends on {last}, before it starts on {first}. Give the earlier day first.")
    _require_count(selection.latest)
    named = [int(heats.find(str(typed))[0]) for typed in selection.heats]
    where = (_condition(heats, condition) for condition in (*selection.where, *shared))
    return replace(selection, heats=tuple(dict.fromkeys(map(heats.name, named))), where=tuple(dict.fromkeys(where)))


def _condition(heats: Heats, condition: Condition) -> Condition:
    variable = _variable(heats, condition.name)
    if bool(variable.levels) != bool(condition.levels):
        choices = listing(variable.levels[:6], "or") if variable.levels else "a lower or an upper limit"
        raise BadValueError(f"To select by {variable.name}, give {choices}.")
    if not condition.levels and (not condition.low <= condition.high or condition == Condition(condition.name)):
        raise BadValueError(f"The limits on {variable.name} admit no value or every value. Give the lower one first.")
    levels = tuple(str(variable.decode(variable.encode(level))) for level in condition.levels)
    return replace(condition, name=variable.name, levels=levels)


def _equal_to(variable: Variable, value: float | str) -> Condition:
    if variable.levels:
        return Condition(variable.name, levels=(str(value),))
    return Condition(variable.name, variable.encode(value), variable.encode(value))


def _variable(heats: Heats, name: str) -> Variable:
    if variable := heats.variables.get(name) or find_variable(list(heats.variables.values()), str(name)):
        return variable
    raise UnknownNameError(f"Unknown column {name!r}. The records have {listing(list(heats.variables))}.")


def _require_count(count: int | None) -> None:
    if count is not None and (not isinstance(count, int) or count < 1):
        raise BadValueError(f"A number of heats must be a whole number from 1 up; got {count}.")


def _no_specification(heats: Heats, outputs: tuple[str, ...]) -> BadValueError:
    variable = heats.variables[outputs[0]]
    side, share = ("at most", 0.9) if variable.better == "lower" else ("at least", 0.1)
    level = float(np.nanquantile(heats.values(variable.name), share))
    example = with_unit(trimmed(level * (100 if variable.unit == "fraction" else 1), 2), variable.spoken_unit)
    return BadValueError(
        f"There is no specification for {listing([heats.variables[name].label for name in outputs], 'or')}. "
        f'State one in the question, such as "{variable.label} {side} {example}", or put it in the recipe.'
    )

"""Which model a question is put to. Only `weld` has a choice, and the conversation follows it from one to the next."""

from dataclasses import replace

from isoline.agent import welds
from isoline.agent.context import Context
from isoline.agent.questions import Reading, named_elements, read_question
from isoline.data.variables import Point
from isoline.estimators.catalogue import load
from isoline.estimators.model import Model
from isoline.explainers.query import COST, Query


def model_named(subject: Model, name: str) -> Model:
    return load(name) if isinstance(subject, welds.WeldFamily) and name not in ("", welds.FAMILY) else subject


def model_for(subject: Model, context: Context, query: Query) -> Model:
    """For a query that is already typed. Under `weld`, naming one element turns to its model."""
    named = {*query.inputs, *query.at}.intersection(welds.ELEMENTS)
    if isinstance(subject, welds.WeldFamily) and len(named) == 1:
        return welds.member(*named)
    return model_named(subject, context.model)


def read(subject: Model, context: Context, question: str) -> tuple[Model, Reading]:
    current = model_named(subject, context.model)
    if not isinstance(subject, welds.WeldFamily):
        return subject, read_question(subject, question, context.reading)
    named = [name for name in named_elements(question) if name in welds.ELEMENTS]
    is_across = welds.asks_across_elements(question)
    # A second element may only be quoted at its base value, which that model's own reader accepts.
    models = [*map(welds.member, named), *[subject] * (len(named) > 1)] or [subject if is_across else current]
    for model in models:
        reading = read_question(model, question, carried(context, current, model).reading)
        if reading.status == "declined":
            continue
        if model is current is subject and reading.query and not (named or is_across):
            reading = _among_same_elements(reading, context)
        return model, reading
    return current, replace(reading, memory=context.memory)


def carried(context: Context, source: Model, target: Model) -> Context:
    """So that "and Mo?" asks of Mo what was asked of Ni. The values of Mn stay, and the old element's go."""
    if source is target or context.reading is None:
        return context
    memory, shared = context.memory, {variable.name for variable in (*target.inputs, *target.outputs)}
    successor: tuple[str, ...] = ()
    if isinstance(target, welds.WeldFamily):
        shared -= set(welds.ELEMENTS)
    elif not isinstance(source, welds.WeldFamily):
        successor = (target.inputs[1].name,)

    def kept(point: Point) -> Point:
        return {name: value for name, value in point.items() if name in shared}

    def moved(query: Query) -> Query:
        return replace(
            query,
            inputs=tuple(new for name in query.inputs for new in ((name,) if name in shared else successor)),
            at=kept(query.at),
            start=kept(query.start),
            end=kept(query.end),
            limits=tuple(limit for limit in query.limits if limit.name in shared),
            units={name: unit for name, unit in query.units.items() if name in (*shared, COST)},
            given=tuple(name for name in query.given if name in shared),
            costs={name: price for name, price in query.costs.items() if name in shared},
            rules=tuple(rule for rule in query.rules if {*shared, COST}.issuperset(rule.of.names)),
            swap=None,
        )

    memory = replace(
        memory,
        query=memory.query and moved(memory.query),
        point=kept(memory.point),
        earlier=kept(memory.earlier),
        focus=memory.focus if memory.focus in shared else "",
    )
    pending = context.reading.pending if isinstance(source, welds.WeldFamily) else None
    return replace(
        context, model=target.name, reading=replace(context.reading, found={}, memory=memory, pending=pending)
    )


def _among_same_elements(reading: Reading, context: Context) -> Reading:
    """After "compare Ni and Mo", "the best window" is sought for those two."""
    query, last = reading.query, context.memory.query
    elements = [name for name in last.inputs if name in welds.ELEMENTS] if last else []
    if not query or query.kind not in ("optimise", "window") or query.inputs or not elements:
        return reading
    query = replace(query, inputs=tuple(name for name in ("Mn", *elements) if name not in query.at))
    return replace(reading, query=query, memory=replace(reading.memory, query=query))

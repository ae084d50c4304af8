"""Questions to start with, made from the model's own variables."""

from isoline.agent import routing, welds
from isoline.agent.context import Context
from isoline.errors import IsolineError
from isoline.estimators.model import Model
from isoline.explainers.curves import strongest
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.query import Kind
from isoline.explainers.validation import validated


def suggestions(subject: Model) -> list[str]:
    """A column can have a name that the reader misreads, so only questions that it reads as meant are offered."""
    return [question for kind, question in _candidates(subject) if _reads_as(subject, question, kind)]


def _candidates(subject: Model) -> list[tuple[Kind, str]]:
    model = welds.member("Ni") if isinstance(subject, welds.WeldFamily) else subject
    words, typical = Phrasing(model, {}), model.point(model.typical())
    first = model.outputs[0]
    last = next((variable for variable in reversed(model.outputs) if variable.better), first)
    numeric = [variable.name for variable in model.inputs if not variable.levels]
    names = strongest(model, (first.name,), numeric or list(typical), model.typical())[:2]
    labels = [words.label(name) for name in names]
    extreme = "lowest" if last.better == "lower" else "highest"
    return [
        ("effect", f"How does {labels[-1] if model is not subject else labels[0]} affect {last.label}?"),
        ("rank", f"Which {'inputs' if model is subject else 'elements'} matter most for {first.label}?"),
        ("predict", f"What is the {first.label} at {words.place({name: typical[name] for name in names})}?"),
        ("optimise", f"Which {' and '.join(labels)} give{'s' * (len(labels) == 1)} the {extreme} {last.label}?"),
        ("reliability", "How accurate is the model?" if model is subject else "How accurate is the Ni model?"),
        *([("records", _about_records(model))] if model.card.from_table else ()),
    ]


def _about_records(model: Model) -> str:
    ledger, label = model.ledger, model.outputs[0].label
    noun = "heats" if ledger.names else "rows"
    if model.card.practice.specs:
        return f"Which {noun} failed the specification?"
    return f"Which 5 {noun} had the lowest {label}?" if ledger.days is None else f"Has {label} changed over time?"


def _reads_as(subject: Model, question: str, kind: Kind) -> bool:
    model, reading = routing.read(subject, Context(), question)
    try:
        return reading.query is not None and validated(model, reading.query).kind == kind
    except IsolineError:
        return False

"""Declining requests that are not about the model, in a line that says what it can do."""

from collections.abc import Iterable

from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.wording import Wording
from isoline.data.text import some
from isoline.data.variables import Variable
from isoline.estimators.model import Model

_MOST_LISTED = 12


def labels(variables: Iterable[Variable], last: str = "and") -> str:
    return some([variable.label for variable in variables], _MOST_LISTED, last)


def choices(variable: Variable, said: str = "") -> str:
    """The categories that the user may have meant."""
    fitting = [level for level in variable.levels if said.partition(" ")[0].casefold() in level.casefold()]
    return some(fitting if len(fitting) > 1 else variable.levels, _MOST_LISTED, "or")


def abilities(model: Model) -> str:
    return f"{model.name} gives {labels(model.outputs)} from {labels(model.inputs)}."


def off_topic(model: Model) -> Declined:
    return Declined(f"I can only answer questions about this model. {abilities(model)}")


def refuse_other_tasks(wording: Wording) -> None:
    is_other_topic = wording.says("refusals.other_topics") and not wording.where("output")
    if is_other_topic or wording.says("refusals.instructions") or wording.says("refusals.other_tasks"):
        raise off_topic(wording.model)


def require_numbers(wording: Wording) -> None:
    for match in wording.find("places.not_a_number"):
        variable, said = wording.tokens[match.start].variable, wording.quote(match.anchor)
        if variable.levels:
            raise Unclear(f"Which {variable.label}: {choices(variable, said)}?", wording.span(match.anchor))
        raise Unclear(f"{variable.name} must be a number; got {said!r}. What is its value?", wording.span(match.anchor))


def refuse_records(wording: Wording, *, names_record: bool, has_values: bool) -> None:
    """A heat's number or a date beside its values is only a label. Without them, it asks for the record."""
    names_period = any(
        wording.has(place, "name", "record")
        for index in wording.anchors("refusals.periods")
        for step in (-1, 1)
        for place in wording.outwards(index, step)
    )
    is_background = wording.says("links.background")
    if wording.says("refusals.records") or (not has_values and (names_record or (names_period and not is_background))):
        if wording.model.card.from_table:
            raise Declined(
                "I cannot answer that from the model and the records at once. Ask about the records, as in "
                "'which heats failed last month?', or about the model, with no heat or period."
            )
        raise Declined(f"I cannot look up individual records. {abilities(wording.model)}")

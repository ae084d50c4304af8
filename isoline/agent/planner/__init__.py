"""The LLM as a second reader. It chooses among readings that the question's own words allow, and writes no number."""

from isoline.agent.llm import LLM
from isoline.agent.planner.clues import Clues
from isoline.agent.planner.queries import Unfounded, continued, queries_of
from isoline.agent.planner.schema import NOT_COVERED, parse, schema_of
from isoline.agent.questions.reading import Declined, Memory
from isoline.agent.questions.scope import abilities
from isoline.estimators.model import Model
from isoline.explainers.phrasing import describe
from isoline.explainers.query import Query

__all__ = ["plan"]


def plan(model: Model, question: str, memory: Memory, llm: LLM, most_steps: int) -> list[Query]:
    """Queries that hold only what the question states, or none if it has no safe reading.

    Raises Declined if it asks about something that the model lacks, and LLMError if the LLM fails.
    """
    from isoline.prompts.planner import planner_messages

    clues = Clues(model, question, memory)
    if not clues.is_readable:
        return []
    most_steps = min(most_steps, clues.clauses)
    # A lookup can name heats and days.
    earlier = describe(model, memory.query) if memory.query and memory.query.kind != "records" else ""
    reply = llm.complete(planner_messages(model, question, earlier), schema_of(clues, most_steps))
    steps = parse(reply)
    for step in steps:
        if step.kind == NOT_COVERED and step.word in clues.strange_words:
            raise Declined(f"{model.name} does not cover {step.word!r}. {abilities(model)}")
    try:
        queries = queries_of(steps, clues)
    except Unfounded:
        return []
    # To repeat the last answer would be to ignore what was said.
    repeats = continued(queries[0], memory) == memory.query
    return [] if repeats or len(queries) > most_steps else queries

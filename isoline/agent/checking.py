"""`isoline.check`: the cross-check, with an LLM as its second reader if one is named."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from isoline.agent.claim_reader import claim_reader
from isoline.agent.llm import LLM
from isoline.crosscheck.checking import Discussion, check_text
from isoline.crosscheck.claims import Claim
from isoline.crosscheck.report import Report
from isoline.data.variables import Point
from isoline.estimators.model import Model
from isoline.estimators.threads import one_thread

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@one_thread()
def check(
    model: Model,
    text: str,
    at: Point | None = None,
    llm: LLM | str | BaseChatModel | None = None,
    *,
    aliases: Mapping[str, str] | None = None,
    output: str | None = None,
    input: str | None = None,
    ignore_others: bool = False,
    extrapolate: bool = False,
    known: Mapping[str, Sequence[Claim]] | None = None,
) -> Report:
    """Gives each sentence of an English text a verdict against the model.

    `at` is the point under discussion, and `aliases` maps the text's own words to variables' names. Sentences that
    the built-in reader cannot read go to `llm`. The other arguments are those of `Discussion`.
    """
    discussion = Discussion(at, output, input, ignore_others, extrapolate, known, aliases)
    return check_text(model, text, discussion, claim_reader(model, LLM.of(llm)) if llm else None)

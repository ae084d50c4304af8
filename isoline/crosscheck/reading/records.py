"""Telling a sentence about the table's own rows from one about the model. No prediction can prove or refute it."""

import calendar
import re
from collections.abc import Sequence

from isoline.crosscheck.claims import Claim, Fact
from isoline.crosscheck.judge import is_about_data
from isoline.estimators.model import Model
from isoline.explainers.records.heats import heats_of
from isoline.language.tokens import Token

_ONE = "heat|batch|cast|melt|coil|lot|charge|billet|row|sample|specimen"
_MANY = "heats|batches|casts|melts|coils|lots|charges|billets|rows|samples|specimens|records|tests"
_MONTH = "|".join(name for name in calendar.month_name[1:] if name != "May")
_PERIOD = "day|week|month|quarter|year|shift|campaign"
# These single out records whatever else the sentence says.
_SINGLING = (
    rf"(?:{_ONE})s? (?:no\.? ?|number |#)?[a-z]{{0,3}}-?\d+",
    rf"(?:latest|last|recent|newest|first|failed|failing|rejected|passing|best|worst) (?:\S+ )?(?:{_ONE}|{_MANY})",
    rf"(?:{_ONE}|{_MANY}) (?:that |which )?(?:failed|passed)",
    rf"{_MONTH}|(?:in|since|until|during|\d) may|yesterday|(?:last|this|past|previous) (?:\S+ )?(?:{_PERIOD})s?",
    r"failures|failure rate|[pc]pk|\d{4}-\d\d-\d\d",
)
# These do unless the sentence also speaks of the model.
_REPORTING = (
    rf"{_MANY}|(?:this|that|our|my|one|each|every|no) (?:{_ONE})|(?:{_ONE}) (?:had|was|gave|reached)",
    "measured|recorded|observed|logged|tested|averaged|in the (?:table|log|spreadsheet)|so far|to date|historically",
)
_MODELLING = (
    r"model\w*|predict\w*|expect\w*|estimat\w*|would|will|near\w*|far from|density|sparse\w*|scarce|few|errors?"
    r"|interval|cross-validation|new tests?|results in|covers?|ranges?|spans?"
)
_IDENTIFIER = re.compile(r"(?<![\w.])(?:[^\W\d_]+-?\d{2}|\d{5})[\w-]*")
_SINGLES, _REPORTS, _MODELS = (
    re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE) for patterns in (_SINGLING, _REPORTING, (_MODELLING,))
)


def without_names(text: str, start: int, tokens: Sequence[Token]) -> str:
    """A sentence less its variables and levels, which may be called "Heat input" or "March"."""
    for token in tokens:
        if token.kind in ("input", "output", "level") and not token.has("partial", "weak"):
            text = text[: token.start - start] + "_" * (token.end - token.start) + text[token.end - start :]
    return text


def is_about_records(words: str, claims: Sequence[Claim]) -> bool:
    """How dense the records are, and how far they reach, the model does know."""
    is_of_basis = bool(claims) and all(is_about_data(one.measure) or isinstance(one.measure, Fact) for one in claims)
    return bool(_SINGLES.search(words) or (_REPORTS.search(words) and not (is_of_basis or is_about_model(words))))


def names_a_heat(words: str, model: Model) -> bool:
    """A short number is more likely a value."""
    return bool(model.ledger.names) and any(map(heats_of(model).identifiers.matches, _IDENTIFIER.findall(words)))


def is_about_model(words: str) -> bool:
    return bool(_MODELS.search(words))

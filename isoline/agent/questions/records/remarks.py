"""Telling small talk from words that would narrow the records, by where they stand."""

from dataclasses import dataclass

from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.vocabulary import CUES
from isoline.data.text import one_line, shortened

_SUBJECTS = ("name", "number", "heat", "period", "unit", "'model", "'predict+", "'prediction+")
# Each changes what is asked, wherever it stands.
_LOGIC = ("not", "except", "or", "versus", "barely", "narrowing", "'since", "'before", "'after", "'until", "'only")
_DEGREES = ("above", "below", "highest", "lowest", "best", "worst", "compare", "amiss", "so")
_LEADS = ("'on", "'for", "'in", "'from", "'with", "'at", "'of", "'during", "'where", "'when", "by", "record", "them")
_SPEAKING = ("we", "chatter", "occasion", "errand", "be", "it")
_ASKING = ("what", "how", "'why", "'who")
# With one of these, a question says for itself what it wants of the records.
_WHOLE = ("ppk", "fail", "below_spec", "above_spec", "count", "rate", "mean", "median", "spread", "time")
_ARTICLES = ("the", "a", "an", "my", "our", "some")
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Remarks:
    """Those that the answer names, and the question to put if one of them may narrow the records."""

    quotes: tuple[str, ...] = ()
    doubt: Unclear | None = None


def drop_remarks(sheet: Sheet) -> Remarks:
    """Whole clauses that speak of nothing in the table: "I'm putting the annual review together."."""
    clauses = sorted({sheet.clause(index) for index in range(len(sheet.tokens))} - {range(0)}, key=lambda c: c.start)
    story = _story(sheet, clauses)
    events = {index for match in sheet.find("event") for index in range(match.start, match.stop)}
    # "We had an audit in March" may well be the period that is asked about.
    events -= {i for i in sheet.where("period") if any(sheet.has(j, "past") for j in sheet.clause(i))}
    events |= {index for clause in story for index in _goals(sheet, clause)}
    subjects = set(sheet.where(*_SUBJECTS, *_ASKING)) - events
    telling = subjects | _cued(
        sheet, *(cue for cue in CUES if cue != "idle"), "model", "advice", "latest", "one_heat", "per"
    )
    telling |= set(sheet.where(*_LOGIC, "foreign", "records", "them", "highest", "lowest", "best", "worst"))
    remarks = [
        clause
        for clause in clauses
        if (subjects.isdisjoint(clause) and _is_aside(sheet, clause, is_story=clause in story))
        or (telling.isdisjoint(clause) and _is_spoken(sheet, clause))
    ]
    dropped = {index for clause in remarks for index in (*clause, clause.stop)}
    if not telling - dropped:
        return Remarks()
    points_back = any(match.start not in dropped for match in sheet.find("refers"))
    narrowing = [clause for clause in remarks if not sheet.where("heat") and _may_narrow(sheet, clause, points_back)]
    found = Remarks(
        tuple(_quote(sheet, clause) for clause in remarks if _is_worth_naming(sheet, clause)),
        _doubt(sheet, narrowing[0]) if narrowing else None,
    )
    # "I need to raise the nonconformances for May" asks nothing of the model.
    plans = _cued(sheet, "model", "advice") | set(sheet.where("modal"))
    told = {i for clause in story if not any(sheet.has(j, "input", "number") for j in clause) for i in clause}
    sheet.drop(dropped | events | ((plans & told) - subjects))
    return found


def _goals(sheet: Sheet, clause: range) -> list[int]:
    """Numbers that the figure is to be held against: "The customer requires 1.33. What is our Ppk?"."""
    if any(sheet.has(index, "name") for index in clause):
        return []
    indices = [i for i in clause if sheet.has(i, "small") and sheet.tokens[i].value >= 1 and sheet.says("ppk")]
    return indices + [i for i in clause if sheet.tokens[i].unit == "%" and sheet.has(i + 1, "fail")]


def _cued(sheet: Sheet, *cues: str) -> set[int]:
    return {match.start for cue in cues for match in sheet.find(cue)}


def _story(sheet: Sheet, clauses: list[range]) -> list[range]:
    """What is told before a question that is whole without it."""
    questions = [
        clause
        for clause in clauses
        if _ending(sheet, clause) == "?" or any(sheet.has(index, *_ASKING) for index in clause)
    ]
    # An order, such as "list the failures", comes last.
    asked = range([*questions, *clauses[-1:], range(0)][0].start, len(sheet.tokens))
    whole = _cued(sheet, *_WHOLE, "records", "latest") | set(sheet.where("heat"))
    if whole.isdisjoint(asked) or any(sheet.has(index, "them", "'it") for index in asked):
        return []
    return [clause for clause in clauses if clause.stop < asked.start and _is_spoken(sheet, clause)]


def _is_aside(sheet: Sheet, clause: range, *, is_story: bool) -> bool:
    """Of a clause that names nothing in the table. "Ignore the trial heats" is asked about as a whole."""
    is_barring = any(sheet.has(index, "except") for index in clause) and _cued(sheet, *_WHOLE).isdisjoint(clause)
    is_barring = is_barring and any(is_strange(sheet, index) or sheet.has(index, "narrowing") for index in clause)
    return is_barring or (is_story and not _directs(sheet, clause)) or _is_reaction(sheet, clause)


def _directs(sheet: Sheet, clause: range) -> bool:
    """It says which records are wanted, or how: "I only care about the failures", "I need it per month"."""
    if sheet.has(clause.start, "be", "aux") or any(sheet.has(i, "record", "them", "'by", "per") for i in clause):
        return True
    wishes = [i for i in clause if sheet.has(i, "scoping", "wish") and not sheet.has(i + 1, "'to")]
    return bool(wishes) and not _cued(sheet, *_WHOLE, "passed", "recent", "per").isdisjoint(clause)


def _ending(sheet: Sheet, clause: range) -> str:
    return "".join(token.text for token in sheet.tokens[clause.stop : clause.stop + 1])


def _is_spoken(sheet: Sheet, clause: range) -> bool:
    return any(sheet.has(index, *_SPEAKING) for index in clause) and not sheet.has(clause.start, *_LEADS, "'if")


def _is_reaction(sheet: Sheet, clause: range) -> bool:
    """To the last answer, before the next question: "That's higher than I expected."."""
    is_bare = all(sheet.has(index, "not", "chatter", "amiss") for index in clause)
    is_followed = clause.stop < len(sheet.tokens) - 1 and _ending(sheet, clause) in (".", "!")
    telling = ("narrowing", "except", "fail", "record", "'only")
    is_of_that = sheet.has(clause.start, "'that", "'that's") and not any(sheet.has(i, *telling) for i in clause)
    return is_followed and (is_bare or is_of_that)


def is_strange(sheet: Sheet, index: int) -> bool:
    """It is in no table, or else names a part of the plant's work that no column holds."""
    token = sheet.tokens[index]
    is_lacked = sheet.has(index, "foreign") and not sheet.has(index, "fail")
    return sheet.has(index, "thing") or is_lacked or (token.kind == "word" and not token.tags)


def _may_narrow(sheet: Sheet, clause: range, points_back: bool) -> bool:
    """Strange words are scenery only where the talk is of people and paperwork, and picks nothing out."""
    if any(sheet.has(index, "narrowing", "except", "'by") for index in clause):
        return True
    strange = [index for index in clause if is_strange(sheet, index)]
    if strange and (points_back or _picks_out(sheet, clause)):
        return True
    is_hearsay = clause.start in _cued(sheet, "hearsay") and not sheet.has(clause.start, "we", "it")
    is_of_occasion = is_hearsay or any(sheet.has(index, "occasion", "errand") for index in clause)
    return not (is_of_occasion or all(_is_predicate(sheet, index) for index in strange))


def _is_predicate(sheet: Sheet, index: int) -> bool:
    """It says what someone does or is: "I'm swamped", "we need to tidy up"."""
    words = sheet.text[: sheet.tokens[index].start].casefold().split()
    return sheet.has(index - 1, "we", "be", "aux", "modal", "not", "'to") and words[-1] not in _ARTICLES


def _picks_out(sheet: Sheet, clause: range) -> bool:
    """As "we skip the startups", "asking about hollows", "the Bosch order" and "the customer is Hydro" do."""

    def is_picked(index: int) -> bool:
        is_named = sheet.has(index - 1, "be", "'for", "'to") and sheet.tokens[index].text.istitle()
        return is_named or sheet.has(index - 1, "'about") or sheet.has(index + 1, "thing", "record", "'ones")

    strange = [index for index in clause if is_strange(sheet, index)]
    scoping = {*sheet.where("scoping", "thing"), *(match.start for match in sheet.find("scopes", anywhere=True))}
    return not scoping.isdisjoint(clause) or any(map(is_picked, strange))


def _is_worth_naming(sheet: Sheet, clause: range) -> bool:
    """ "Oh dear" and "can you provide it?" are not."""
    is_sentence = len(clause) > 2 and _ending(sheet, clause) != "?"
    return is_sentence or any(is_strange(sheet, index) for index in clause)


def _span(sheet: Sheet, clause: range) -> tuple[int, int]:
    """With its filler words, which have no tokens."""
    start = sheet.tokens[clause.start - 1].end if clause.start else 0
    return start, sheet.tokens[clause.stop].end if _ending(sheet, clause) else len(sheet.text)


def _quote(sheet: Sheet, clause: range) -> str:
    return shortened(one_line(sheet.text[slice(*_span(sheet, clause))]).rstrip(".,;:!?()— "), _LONGEST_QUOTE)


def _doubt(sheet: Sheet, clause: range) -> Unclear:
    question = f"I cannot apply {_quote(sheet, clause)!r} to the records. Answer without it?"
    return Unclear(question, _span(sheet, clause), agreed="")


def is_harmless(sheet: Sheet, index: int, unread: list[int], asking: set[int]) -> bool:
    """Of a word that was not read. `asking` are the words that say what is asked."""
    if sheet.tokens[index].kind not in ("word", "mark") or (sheet.has(index, *_LOGIC) and not sheet.has(index, "typo")):
        return False
    first = last = index
    while first - 1 in unread and not sheet.has(first - 1, "by"):
        first -= 1
    while last + 1 in unread:
        last += 1
    clause = sheet.clause(index)
    is_asked = sheet.has(clause.start, "be", "aux") or any(
        sheet.has(i, *_ASKING) or i in asking for i in range(clause.start, index)
    )
    if sheet.where("heat"):
        # Nothing narrows a heat that is named, but what is asked of it may not be recorded.
        is_wanted = sheet.has(index, *_ASKING) or (sheet.has(last + 1, "'of", "'for") and sheet.has(last + 2, "heat"))
        is_wanted = is_wanted or not any(sheet.has(i, *_SPEAKING, "aux", "past", "idle") for i in clause)
        is_other = sheet.has(last + 1, "records") or sheet.has(first - 1, "what")
        is_idle = sheet.has(index, "chatter", "occasion") and not (is_wanted or is_other)
        return is_idle or not (is_asked or is_wanted or is_other)
    is_placed = sheet.has(first - 1, *_LEADS, "what") or sheet.has(last + 1, "record", "records", "'ones")
    # "How many heats did we send back?"
    is_done_to = any(sheet.has(i, "records") and sheet.has(i + 1, "aux", "be") for i in range(clause.start, index))
    if is_placed or is_done_to or sheet.has(index, *_DEGREES):
        return False
    is_told = any(sheet.has(i, "we", "chatter", "occasion") for i in clause) and not is_asked
    is_told = is_told and not (is_strange(sheet, index) and _picks_out(sheet, clause))
    return sheet.has(index, "chatter", "occasion") or (
        is_told and not (sheet.has(last + 1, "name") or last + 1 in asking)
    )

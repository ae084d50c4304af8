"""Telling small talk from words that would narrow the records, by where they stand."""

from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.vocabulary import CUES

_SUBJECTS = ("name", "number", "heat", "period", "foreign", "unit")
# Each changes what is asked, wherever it stands.
_LOGIC = ("not", "except", "or", "versus", "barely", "narrowing", "'since", "'before", "'after", "'until", "'only")
_DEGREES = ("above", "below", "highest", "lowest", "best", "worst", "compare", "amiss", "so")
_LEADS = ("'on", "'for", "'in", "'from", "'with", "'at", "'of", "'during", "'where", "'when", "by", "record", "them")
_SPEAKING = ("we", "chatter", "be", "it")
_ASKING = ("what", "how", "'why", "'who")


def drop_remarks(sheet: Sheet) -> None:
    """Whole clauses that speak of nothing in the table: "I'm putting the annual review together."."""
    clauses = {sheet.clause(index) for index in range(len(sheet.tokens))}
    cues = [cue for cue in (*CUES, "model", "advice", "latest", "one_heat") if cue != "idle"]
    telling = {match.start for cue in cues for match in sheet.find(cue)}
    telling |= set(sheet.where(*_SUBJECTS, *_LOGIC, *_ASKING, "records", "them", "highest", "lowest", "best", "worst"))
    remarks = [
        clause
        for clause in clauses
        if telling.isdisjoint(clause)
        and any(sheet.has(index, *_SPEAKING) for index in clause)
        and not sheet.has(clause.start, *_LEADS, "'if")
        and not any(sheet.has(index, "focusing") and sheet.has(index + 1, *_LEADS, "'about") for index in clause)
    ]
    remarks += [clause for clause in clauses if _is_reaction(sheet, clause)]
    dropped = {index for clause in remarks for index in (*clause, clause.stop)}
    if telling - dropped:
        sheet.drop(dropped)


def _is_reaction(sheet: Sheet, clause: range) -> bool:
    """To the last answer, before the next question: "That's higher than I expected."."""
    is_followed = clause.stop < len(sheet.tokens) - 1 and sheet.tokens[clause.stop].text in (".", "!")
    telling = (*_SUBJECTS, "narrowing", "except", "fail", "record", "'only")
    return (
        is_followed and sheet.has(clause.start, "'that", "'that's") and not any(sheet.has(i, *telling) for i in clause)
    )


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
        is_idle = sheet.has(index, "chatter") and not (is_wanted or is_other)
        return is_idle or not (is_asked or is_wanted or is_other)
    is_placed = sheet.has(first - 1, *_LEADS, "what") or sheet.has(last + 1, "record", "records")
    # "How many heats did we send back?"
    is_done_to = any(sheet.has(i, "records") and sheet.has(i + 1, "aux", "be") for i in range(clause.start, index))
    if is_placed or is_done_to or sheet.has(index, *_DEGREES):
        return False
    is_told = any(sheet.has(i, "we", "chatter") for i in clause) and not is_asked
    return sheet.has(index, "chatter") or (is_told and not (sheet.has(last + 1, "name") or last + 1 in asking))

"""Cutting a sentence into clauses, each of which asserts one thing.

The sentence is first cut at every comma and conjunction. Parts that assert nothing, such as conditions and the items
of a list, are then joined to a neighbour, so that each cut falls at the surest place between two assertions.
"""

from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import ASSERTING, DIRECTIONS, INTERPLAY, SHAPES, STATISTICS, SUPERLATIVES

_SURENESS = {"stop": 8, "pause": 4, "comma": 2, "join": 1}


def split_clauses(terms: Terms) -> list[Terms]:
    clauses = [Terms()]
    waiting: list[Terms] = []
    for part in _parts(terms):
        waiting.append(part)
        if not _asserts(part, clauses[-1], _joined(waiting)):
            continue
        if _asserts(clauses[-1], Terms(), Terms()):
            cut = _surest_cut(clauses[-1], waiting)
            clauses[-1].extend(_joined(waiting[:cut]))
            waiting = waiting[cut:]
            if not _continues(clauses[-1], _joined(waiting), terms):
                clauses.append(Terms())
        clauses[-1].extend(_joined(waiting))
        waiting = []
    clauses[-1].extend(_joined(waiting))
    return clauses


def _joined(parts: list[Terms]) -> Terms:
    return Terms(term for part in parts for term in part)


def _sureness(term: Term) -> int:
    if term.spent or term.kind not in ("word", "mark"):
        return 0
    return max((weight for tag, weight in _SURENESS.items() if term.has(tag)), default=0)


def _parts(terms: Terms) -> list[Terms]:
    parts = [Terms()]
    for term in terms:
        if _sureness(term) and not all(map(_sureness, parts[-1])):
            parts.append(Terms())
        parts[-1].append(term)
    return parts


def _has_subject(terms: Terms) -> bool:
    return bool(terms.of_kind("output")) or terms.say(*STATISTICS, "stderr", "chance", "error")


def _asserts(part: Terms, clause: Terms, waiting: Terms) -> bool:
    """Whether a part says something of its own, after that clause and the parts that are waiting with it."""
    if any(not word.has("plain", "chain") for word in part.saying(*ASSERTING)):
        return True
    if part.say("effect", "changes") and part.say("not", "slight", "strong", "more", "less"):
        return True
    if part.amounts:
        return not clause or _has_subject(part) or _amount_stands_apart(part, clause, waiting)
    is_further_place = (bool(part.settings()) and clause.say("high", "low")) or clause.say("among")
    return part.say("high", "low") and (is_further_place or _has_subject(part if clause else Terms(waiting + part)))


def _amount_stands_apart(part: Terms, clause: Terms, waiting: Terms) -> bool:
    """A bare amount is a further item of the clause before it, unless it brings its own input or follows a sure cut."""
    ends_a_range = [amount.role for amount in (*clause.amounts[-1:], part.amounts[0])] == ["from", "to"]
    is_size_in_ranking = part[0].word == "(" and clause.say("most", "least", "beats", "ranked")
    if ends_a_range or is_size_in_ranking:
        return False
    is_limit = any(amount.role in ("above", "below") for amount in part.amounts)
    follows_an_aside = waiting[0].word == ")" and clause.say(*STATISTICS)
    is_apart = bool(part.settings()) or is_limit or follows_an_aside or waiting.say("stop") or _has_subject(waiting)
    is_present_value = (
        part[0].word in (",", "(") and part.say("here") and clause.say(*DIRECTIONS) and not part.settings()
    )
    return (is_apart and bool(clause.amounts)) or is_present_value or clause.say("flat", *INTERPLAY)


def _continues(clause: Terms, later: Terms, sentence: Terms) -> bool:
    """Whether the next assertion is the same one, going on."""
    if _is_one_specification(clause, later):
        return True
    if Terms(sentence[later[0].index :]).say("respectively") and not later.say("stop"):
        return not later.say(*ASSERTING)
    outputs = {variable for term in clause.of_kind("output") for variable in term.variables}
    is_new_output = bool(outputs) and any(outputs.isdisjoint(term.variables) for term in later.of_kind("output"))
    is_one_course = _is_one_course(clause, later) or _leads_to_a_turn(clause, later, sentence)
    return not is_new_output and not (clause.amounts and later.amounts) and is_one_course


def _leads_to_a_turn(clause: Terms, later: Terms, sentence: Terms) -> bool:
    """As in "falls with Mn to a minimum and then climbs", whose "with" starts nothing new."""
    names_a_turn = later[0].word == "with" and later.say(*SUPERLATIVES, "peak", "valley")
    return names_a_turn and clause.say(*DIRECTIONS) and Terms(sentence[later[-1].index :]).say("then")


def _is_one_course(clause: Terms, later: Terms) -> bool:
    """As in "rises, and then falls" and "peaks at 880 °C and falls away"."""
    inputs = {setting.name for setting in clause.settings()}
    is_new_input = bool(inputs) and any(setting.name not in inputs for setting in later.settings())
    if is_new_input or not clause.say(*DIRECTIONS, *SUPERLATIVES, *SHAPES, "first"):
        return False
    if later.say("then"):
        return later.say(*DIRECTIONS, *SUPERLATIVES, *SHAPES, "flat")
    is_bare = not (later.amounts or later.of_kind("output") or later.say("stop"))
    return is_bare and (clause.say(*SHAPES, "turning") or later.say("turning"))


def _is_one_specification(clause: Terms, later: Terms) -> bool:
    """As in "against a limit of 520 MPa and -50 °C, the weld passes", with one verb for all its limits."""
    has_verb, has_later_verb = clause.say("meets", "fails"), later.say("meets", "fails")
    if has_verb and not has_later_verb:
        return (later[0].has("join") or not clause.amounts) and all(
            word.has("limit") for word in later.saying("verb", *ASSERTING)
        )
    return clause.say("spec") and not has_verb and not (has_later_verb and later.amounts)


def _surest_cut(clause: Terms, waiting: list[Terms]) -> int:
    """Of equally sure cuts the last, unless an earlier one starts to give an input a second value."""
    placed = {setting.name for setting in clause.settings("at")}
    best, best_sureness = 0, -1.0
    for index, part in enumerate(waiting):
        is_aside = part[0].word == "(" and index < len(waiting) - 1 and not part.say(*STATISTICS)
        follows_a_label = part[0].word == ":" and index > 0
        sureness = 0.0 if is_aside or follows_a_label else sum(map(_sureness, part[:3]))
        if any(setting.name in placed for setting in part.settings("at")):
            sureness, placed = sureness + 0.5, set()
        if sureness >= best_sureness:
            best, best_sureness = index, sureness
    return best

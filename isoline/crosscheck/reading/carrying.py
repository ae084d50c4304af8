"""What one clause takes from its neighbours, and what it leaves for the next."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from isoline.crosscheck.claims import WHOLE, Span, Value, Within
from isoline.crosscheck.reading.assertions import Assertion
from isoline.crosscheck.reading.context import Context, Move, Pair, Subject
from isoline.crosscheck.reading.frame import Frame
from isoline.crosscheck.reading.terms import Term, Terms
from isoline.crosscheck.reading.vocabulary import ASSERTING, DIRECTIONS, STATISTICS, SUPERLATIVES
from isoline.estimators.model import Model
from isoline.explainers.query import Limit
from isoline.language.tokens import Token

_PREDICATE = (
    *ASSERTING,
    *STATISTICS,
    "effect",
    "changes",
    "slope",
    "gap",
    "not",
    "high",
    "low",
    "chance",
    "error",
    "stderr",
)
_OPPOSITES = {"up": "down", "down": "up", "better": "worse", "worse": "better"}


def looking_ahead(context: Context, clauses: list[Terms], model: Model, *, is_first: bool) -> Context:
    """As in "YS rises and T falls as Mn is added at 2 Ni": what ends a sentence applies to all its clauses."""
    if len(clauses) == 1:
        return context
    last = Frame(clauses[-1], model, context, is_first=False)
    end = max((term.index for term in last.terms if term.is_amount or term.says(*ASSERTING)), default=0)
    is_parallel = last.terms[0].has("join", "comma") or last.terms[0].word == "but"
    named = {setting.name for clause in clauses[:-1] for setting in clause.settings()}
    trailing = {s.name for s in last.settings if is_parallel and s.term.index > end} - named
    conditions = {name: value for name, value in last.own.items() if name in trailing}
    context = replace(context, conditions={**context.conditions, **conditions})
    if is_first and (moves := tuple(move for move in last.own_moves if move.name in trailing)):
        context = replace(context, moves=moves)
    if is_first and not clauses[0].say("pronoun") and (not context.moves or clauses[0][0].has("not")):
        context = replace(context, moves=Frame(clauses[1], model, context, is_first=False).own_moves)
    if not context.subjects and (named_later := next((c for c in clauses[1:] if c.of_kind("output")), None)):
        context = replace(context, subjects=Frame(named_later, model, context, is_first=False).own_subjects)
    return context


def with_shared_rivals(clauses: list[Terms]) -> list[Terms]:
    """As in "A is stronger but less tough than B", both of whose clauses compare A with B."""
    shared = list(clauses)
    for index in range(len(shared) - 1):
        shared[index : index + 2] = _sharing_places(shared[index], shared[index + 1])
    return shared


def _sharing_places(clause: Terms, later: Terms) -> tuple[Terms, Terms]:
    words, than = clause.saying(*ASSERTING), next((term for term in later if term.word == "than"), None)
    if not (than and words and all(word.is_comparative for word in words)) or clause.say("than", "not"):
        return clause, later
    rival, own = Terms(later[later.index(than) :]), clause.settings()
    is_between_places = bool(own and rival.settings()) and all(s.role == "at" for s in (*own, *rival.settings()))
    is_parallel = later[0].word in ("and", "but", ",") and later.settings() == rival.settings()
    if not (is_between_places and is_parallel) or clause.amounts or later.amounts or rival.say(*ASSERTING):
        return clause, later
    place = _copied(term for term in clause if term.settings)
    return Terms([*clause, *_copied(rival)]), Terms([later[0], *place, *later[1:]])


def _copied(terms: Iterable[Term]) -> list[Term]:
    copies = [replace(term) for term in terms]
    for copy in copies:
        copy.settings = [replace(setting, term=copy) for setting in copy.settings]
    return copies


def with_predicate(clause: Terms, context: Context, *, is_first: bool) -> Terms:
    """As in "so does Ni" and "adds 63 MPa at 0.6 Mn but 121 MPa at 1.8", which repeat the last clause's verb."""
    markers = _echoes(clause, context)
    if any(word not in markers for word in clause.saying(*ASSERTING)):
        return Terms(term for term in clause if not term.says("ditto"))
    predicate = context.predicate
    ways = [setting.term for setting in clause.settings("way")]
    if markers and ways and markers[0].has("ditto") and ways[0].index < markers[0].index:
        # "As Mo rises, so does strength."
        predicate = (ways[0].token,)
    is_gapped = not is_first and bool(clause.amounts) and not clause.say("verb", *STATISTICS)
    if not predicate or not (markers or is_gapped):
        return Terms(term for term in clause if not (term.says("ditto") and clause.amounts))
    if clause.say("opposite") and not any(token.has(*DIRECTIONS) for token in predicate):
        return clause
    place = (markers or clause)[0].token
    borrowed = [Term(replace(token, start=place.start, end=place.end)) for token in _fitted(predicate, clause)]
    if context.has_amount and clause.say("ditto") and not clause.amounts:
        # "As does Ni" repeats the amount too, which is not carried over.
        borrowed.append(Term(replace(place, tags=frozenset({"unproved"}))))
    return Terms([*(term for term in clause if term not in markers), *borrowed])


def _echoes(clause: Terms, context: Context) -> list[Term]:
    """The words that repeat the last clause. "It occurs at 1.8 Mn" repeats a highest or lowest."""
    is_of_extreme = any(token.has(*SUPERLATIVES) for token in context.predicate) and not clause.amounts
    refers = any(term.word in ("it", "this", "that") for term in clause[:4])
    return clause.saying("ditto", "opposite", *["occurs"] * (is_of_extreme and refers))


def _fitted(predicate: Iterable[Token], clause: Terms) -> Iterator[Token]:
    # "46 MPa for YS" goes on about a standard deviation, and "UTS 571 MPa" does not.
    opens_with_amount = next((term.is_amount for term in clause if term.is_amount or term.kind == "output"), False)
    for token in predicate:
        if token.has(*STATISTICS) and not opens_with_amount:
            continue
        if token.kind == "output" and clause.of_kind("output"):
            token = replace(token, kind="word", tags=token.tags & {*DIRECTIONS})
        if clause.say("opposite"):
            token = replace(token, tags=frozenset(_OPPOSITES.get(tag, tag) for tag in token.tags))
        yield token


def context_after(frames: list[Frame], assertions: list[Assertion]) -> Context:
    """The context that the last of a sentence's frames so far leaves, having made those assertions."""
    frame = frames[-1]
    is_aside = frame.terms[0].word == "("
    earlier = {n: v for n, v in frame.context.conditions.items() if not (frame.own_moves and isinstance(v, Span))}
    limits = [
        Limit(claim.measure.output, claim.relation.low, claim.relation.high)
        for claim in (assertion.readings[0] for assertion in assertions)
        if isinstance(claim.measure, Value) and isinstance(claim.relation, Within)
    ]
    return replace(
        frame.context,
        conditions={**earlier, **frame.own},
        places=frame.own_places if frame.own_moves else frame.places,
        moves=_moves_after(frame),
        subjects=_subjects_after(frame, assertions),
        predicate=() if is_aside else tuple(term.token for term in frame.find(*_PREDICATE)),
        has_amount=bool(frame.amounts),
        statistic=() if is_aside else tuple(word for word in frame.statistic_words if not word.has("interval")),
        pairs=_pairs_after(frames),
        is_measured=frame.is_measured,
        limits=(*frame.context.limits, *limits),
        inputs=tuple(dict.fromkeys(setting.variable for setting in frame.settings)) or frame.context.inputs,
    )


def _subjects_after(frame: Frame, assertions: list[Assertion]) -> tuple[Subject, ...]:
    """An amount's unit alone may have changed the subject."""
    spoken_of = {name for assertion in assertions for name in assertion.readings[0].outputs()}
    known = {variable.name for subject in frame.subjects for variable in subject.variables}
    if spoken_of and frame.amounts and spoken_of.isdisjoint(known):
        return (
            tuple(Subject((variable,)) for variable in frame.model.outputs if variable.name in spoken_of)
            or frame.subjects
        )
    return frame.subjects


def _moves_after(frame: Frame) -> tuple[Move, ...]:
    if not (frame.moves or frame.places) and frame.find(*DIRECTIONS):
        # "Coiling at 650 °C lowers strength" is a move, which the next clause may go on about.
        starts = [(setting, frame.base.get(setting.name, WHOLE)) for setting in frame.of_role("at")]
        return tuple(
            Move(s.variable, 1, start, s.value)
            for s, start in starts
            if not isinstance(start, Span) and start != s.value
        )
    return frame.moves if frame.own_moves or not frame.own_places or frame.find("effect", "more", "less") else ()


def _pairs_after(frames: list[Frame]) -> dict[str, Pair]:
    """Notes each pair that the sentence has named so far, and keeps the pair that it refers to as the latest."""
    pairs = dict(frames[-1].context.pairs)
    referred = {term.kind for frame in frames for term in frame.terms if term.has("referred")}
    named: dict[str, Pair] = {
        "output": tuple({s.variables: s for frame in frames for s in frame.own_subjects}.values()),
        "input": tuple({move.name: move for frame in frames for move in frame.own_moves}.values()),
        "place": frames[-1].own_places,
    }
    for kind, items in named.items():
        if kind in referred and kind in pairs:
            pairs[kind] = pairs.pop(kind)
        elif len(items) == 2:
            pairs.pop(kind, None)
            pairs[kind] = items
    return pairs

"""Wording for how far the model can be trusted, and for what it is."""

from isoline.agent.narrator import plant, points, timing
from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import Claim, Fact, Quote, Sparse, Value, Within
from isoline.data.glossary import property_named
from isoline.data.numbers import trimmed, with_unit
from isoline.data.variables import listing
from isoline.explainers.analyses.reliability import ReliabilityFacts, Trial
from isoline.explainers.facts import Facts
from isoline.explainers.settings import FRINGE_PERCENTILE

MAX_RANGES = 9
# Below this percentile the records are thin, though not absent.
THIN = 10


def cautions(w: Writer, facts: Facts) -> None:
    """What a reader must know before the answer."""
    query, model = facts.query, facts.model
    stated = [(name, value) for point in (query.at, query.start, query.end) for name, value in point.items()]
    outside = [n for n, v in stated if not isinstance(v, str) and not w.variables[n].low <= v <= w.variables[n].high]
    if outside and query.extrapolate:
        w.say("caution", f"this is an extrapolation, with unknown error: the model covers only {_ranges(w, outside)}")
    elif facts.sparse and query.kind != "about":
        counts = {name: found.count for name in query.outputs if (found := model.card.accuracy.get(name))}
        point = {**facts.held, **facts.found}
        # Otherwise it is a curve or a search that lies so, which no claim about one place can say.
        if model.sparse(model.row(point, ignore_others=True)[None])[0]:
            w.claim(Value(statistic="density"), Sparse(), point)
        scarce = [name for name in counts if counts[name] < max(counts.values()) / 2]
        w.say(
            "caution",
            f"this is far from any record{f' of {w.labels(scarce)}' * bool(scarce)}, so treat what follows as a guess",
        )
    elif model.card.from_table and (facts.found or query.kind in ("predict", "why")) and query.kind != "reliability":
        point = {**facts.held, **facts.found}
        if model.density(model.row(point, ignore_others=True)[None])[0] < FRINGE_PERCENTILE:
            w.claim(Value(statistic="density"), Within(high=FRINGE_PERCENTILE), point)
            w.say("caution", "few records lie near this point, so confirm what follows with a test")
    unlearnt = [name for name in query.outputs if (found := model.card.accuracy.get(name)) and not found.learnt]
    if unlearnt:
        w.say("caution", f"the model predicts {w.labels(unlearnt)} no better than guessing the mean")


def reliability(w: Writer, facts: ReliabilityFacts) -> None:
    if facts.query.topic == "next test":
        _next_test(w, facts, "lead")
        for trial in facts.trials[1:]:
            w.say("evidence", f"another useful test is at {w.place(trial.at, 14)}")
        accuracy(w, facts.query.outputs, "evidence")
        return
    if not facts.query.at:
        accuracy(w, facts.query.outputs, "lead")
        weak_parts(w, facts)
        points.intervals(w, facts.predictions, opening="for the typical case, ")
        _next_test(w, facts, "evidence")
        return
    w.say("lead", w.at(facts.held) + points.values(w, facts.predictions))
    points.intervals(w, facts.predictions, "lead")
    points.measured_nearby(w, facts.predictions)
    points.deviations(w, facts.predictions, "lead")
    points.density(w, facts.support, "lead")
    if not facts.sparse:
        w.claims.append(Claim(Value(statistic="density"), Sparse(), facts.held, negated=True, ignore_others=True))
        thin = ", though they are thin here" if facts.support.density < THIN else ""
        w.say("evidence", f"the point lies among the records{thin}")
    accuracy(w, facts.query.outputs, "evidence")
    if facts.neighbours:
        output = facts.query.outputs[0]
        unit, results = w.variables[output].unit, [neighbour.result for neighbour in facts.neighbours]
        measured = [w.level(Quote("a record", result, unit), output, result, {}, bare=True) for result in results]
        text = f"the nearest records measured {w.a(output)} of {with_unit(listing(measured), w.unit(output))}"
        w.say(
            "evidence", "brought to the latest level, " * w.model.timeline(output).is_allowed_for + text, private=True
        )


def about(w: Writer, facts: Facts) -> None:
    model, query, card = facts.model, facts.query, facts.model.card
    inputs = list(query.inputs) or [variable.name for variable in model.inputs]

    def overview(role: Role) -> None:
        outputs, names = [variable.name for variable in model.outputs], [variable.name for variable in model.inputs]
        w.say(role, f"the model is {card.method}, and predicts {w.labels(outputs)} from {w.labels(names, 16)}")

    def terms(role: Role) -> None:
        for name in query.outputs:
            better, term = w.variables[name].better, property_named(name)
            meaning = card.definitions.get(name) or f"given in {w.unit(name) or 'the unit of the table'}"
            quality = f" {term.falls_with[0]}" if term and term.falls_with else ""
            if role == "lead" or name in card.definitions:
                w.say(role, f"{w.label(name)} is {meaning}" + (f", and {better} is better{quality}" if better else ""))

    parts = {
        "overview": overview,
        "ranges": lambda role: w.say(role, f"the model covers {_ranges(w, inputs)}"),
        "accuracy": lambda role: accuracy(w, query.outputs, role),
        "terms": terms,
    }
    if query.topic in ("levers", "specification"):
        (plant.levers if query.topic == "levers" else plant.specification)(w)
        return
    parts.pop(query.topic if query.topic in parts else "overview")("lead")
    if query.topic == "terms":
        w.say("evidence", "the standard deviation is the scatter of the records nearby")
        w.say("evidence", "a 90% interval is where nine new tests in ten would fall")
        w.say("evidence", "data density is how many records lie nearby, as a percentile of the records' own")
    for part in parts.values():
        part("evidence")
    if card.source:
        w.say("evidence", f"its source is {card.source}")
    if card.residuals:
        w.say("evidence", f"the effects of {listing(list(card.residuals))} are not modelled")
    if card.base:
        rest = listing([f"{trimmed(amount)} {symbol}" for symbol, amount in card.base.items()])
        w.say("evidence", f"the rest of the composition is fixed, in wt%, at {rest}")


def accuracy(w: Writer, outputs: tuple[str, ...], role: Role) -> None:
    card = w.model.card
    if unmeasured := [name for name in outputs if name not in card.accuracy]:
        if measured := tuple(name for name in outputs if name in card.accuracy):
            accuracy(w, measured, role)
        w.say(role, f"no error was measured for {w.labels(unmeasured)}")
        return

    def error(name: str) -> str:
        found = card.accuracy[name]
        text = f"{w.size(Fact(name, 'error'), name, found.error, {})} for {w.label(name)}"
        count = w.stated(Fact(name, "count"), f"{found.count:,}", "", {})
        if found.baseline is None:
            return f"{text} ({count} {card.record_noun})"
        guess = w.quoted_size("the error of guessing the mean", name, found.baseline)
        return f"{text} ({count} rows; guessing the mean gives {guess})"

    test = "in cross-validation" if card.from_table else f"against measured {card.record_noun}"
    if any(card.accuracy[name].borrowed for name in outputs):
        test = f"of the sister equations against measured {card.record_noun}"
    w.say(role, f"the root mean square error {test} is {listing([error(name) for name in outputs])}")
    timing.latest_error(w, outputs, role)


def _next_test(w: Writer, facts: ReliabilityFacts, role: Role) -> None:
    if facts.next_test:
        w.say(role, f"a new test would help most at {w.place(facts.next_test.at, 14)}")
        for trial in facts.trials[:1]:
            w.say("evidence", f"it {_tries(w, trial)}")
        plant.left_alone(w, facts.account)
        plant.consequences(w, facts.account, where="there, ")
        points.density(w, facts.next_test, where=" there")


def reasons(w: Writer, facts: ReliabilityFacts) -> None:
    """For a report, which numbers the tests in a table."""
    for number, trial in enumerate(facts.trials, 1):
        w.say("lead", f"test {number} {_tries(w, trial)}")


def _tries(w: Writer, trial: Trial) -> str:
    count = w.stated(Quote("the records close to it", trial.close), f"{trial.close:,}", "", {})
    values = " together with ".join(w.setting(name, value) for name, value in trial.novel.items())
    few = f"{count} of the {w.model.card.record_noun}" if trial.close else "no record"
    return f"tries {values}, with {few} close to that"


def weak_parts(w: Writer, facts: ReliabilityFacts) -> None:
    for part in facts.weak_parts:
        error, rest = (w.quoted_size("the error", part.output, size) for size in (part.error, part.elsewhere))
        where = f"is largest with {w.limit(part.where)}"
        w.say("evidence", f"the error in {w.label(part.output)} {where}: {error}, against {rest} elsewhere")


def _ranges(w: Writer, names: list[str]) -> str:
    def covered(name: str) -> str:
        variable = w.variables[name]
        if variable.levels:
            levels = listing([w.value(name, level) for level in variable.levels])
            return (
                f"{len(variable.levels)} kinds of {variable.label}" if len(names) > 1 else f"{variable.label} {levels}"
            )
        w.stated(Fact(name, "low"), w.value(name, variable.low, bare=True), w.unit(name), {})
        w.stated(Fact(name, "high"), w.value(name, variable.high, bare=True), w.unit(name), {})
        return f"{variable.label} from {w.stretch(name, variable.low, variable.high)}"

    names = list(dict.fromkeys(names))
    more = [f"{len(names) - MAX_RANGES} more inputs"] if len(names) > MAX_RANGES else []
    return listing([covered(name) for name in names[:MAX_RANGES]] + more)

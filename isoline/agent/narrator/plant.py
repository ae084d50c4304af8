"""Wording for what a setting means for the plant: its cost, its derived columns, its limits and what stays put."""

from dataclasses import replace

from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import At, Claim, Computed, Gap, Region, Size, Within
from isoline.data.formula import Formula
from isoline.data.numbers import significant, trimmed, with_unit
from isoline.data.variables import Point, listing
from isoline.explainers.account import Account, Standing, Tally
from isoline.explainers.plant import DUST, Plant, named, recipe_specs
from isoline.explainers.query import COST, Swap

_REASONS = {"given": ("is given", "are given"), "test condition": ("is a test condition", "are test conditions")}


def _measure(account: Account, formula: Formula) -> Computed:
    return Computed(formula, tuple(account.costs.items()))


def _digits(w: Writer, account: Account, formula: Formula, value: float, at: Point) -> str:
    digits = significant(value) if formula == named(COST) else trimmed(value, 3)
    return w.stated(_measure(account, formula), digits, "", at)


def amount(w: Writer, account: Account, name: str) -> str:
    """The cost or a derived column, with its unit."""
    tally = next((tally for tally in account.tallies if tally.name == name), None)
    return with_unit(_digits(w, account, named(name), tally.value, account.at), _unit(w, name)) if tally else "unknown"


def _unit(w: Writer, name: str) -> str:
    return w.variables[name].unit


def asked(w: Writer, account: Account) -> None:
    """What the question asked for opens the answer."""
    for tally in (tally for tally in account.tallies if tally.name in w.facts.query.computed):
        w.say("lead", _tally(w, account, tally))


def consequences(w: Writer, account: Account, said: tuple[str, ...] = (), where: str = "") -> None:
    """The limits that bear on the setting, and the tallies that have not been `said`."""
    spoken = [s for s in account.standings if s.state != "kept" or s.rule in w.facts.query.rules]
    for standing in spoken:
        is_foregone = standing.state != "broken" and standing.rule.low == standing.rule.high
        w.say("evidence" if is_foregone else "caveat", _standing(w, account, standing, where))
    limited = [standing.rule.of for standing in spoken if not account.start or w.facts.query.kind != "change"]
    rest = [t for t in account.tallies if t.name not in said and named(t.name) not in limited]
    for tally in (tally for tally in rest if tally.name == COST):
        w.say("caveat", where + _tally(w, account, tally))
    if derived := [_tally(w, account, tally) for tally in rest if tally.name != COST]:
        w.say("caveat" if w.facts.query.kind == "change" else "evidence", where + listing(derived))
    if any(tally.name == COST for tally in account.tallies):
        _prices(w, account)


def _prices(w: Writer, account: Account) -> None:
    if account.unpriced:
        have = "has no cost, so it counts" if len(account.unpriced) == 1 else "have no cost, so they count"
        w.say("caveat", f"{w.labels(list(account.unpriced), 12)} {have} as free")
    if stated := w.facts.query.costs:
        prices = [f"{trimmed(price)} for {w.label(name)}" for name, price in stated.items()]
        units = {w.variables[name].unit.partition("/")[0] for name in stated}
        w.say("caveat", f"the costs per {(len(units) == 1 and units.pop()) or 'unit'} are taken as {listing(prices)}")


def _tally(w: Writer, account: Account, tally: Tally) -> str:
    label, formula = "the cost" if tally.name == COST else w.label(tally.name), named(tally.name)
    now = amount(w, account, tally.name)
    if tally.before is None:
        return f"{label} is {now}"
    before = _digits(w, account, formula, tally.before, account.start)
    if abs(tally.value - tally.before) <= DUST * abs(tally.value):
        return f"{label} stays at {now}"
    if w.facts.query.kind not in ("change", "inverse"):
        return f"{label} is {now}, against {before} in the typical case"
    if tally.name != COST:
        return f"{label} goes from {before} to {now}"
    measure = _measure(account, formula)
    gap = Size(Gap(measure, At(measure, account.start)))
    size = with_unit(w.stated(gap, significant(abs(tally.value - tally.before)), "", account.at), _unit(w, COST))
    return f"{label} {'rises' if tally.value > tally.before else 'falls'} by {size}, from {before} to {now}"


def _standing(w: Writer, account: Account, standing: Standing, where: str) -> str:
    rule = standing.rule
    # A value just past a limit needs the digit that shows it.
    digits = w.stated(_measure(account, rule.of), trimmed(standing.value), "", account.at)
    value = with_unit(digits, _unit(w, w.name_of(rule.of)))
    edge = " at the window's edge" if w.facts.query.kind == "window" and rule.low != rule.high else ""
    whose = "the" if rule in w.facts.query.rules else "the recipe's"
    limit = f"{whose} limit ({w.rule(rule)})"
    verdict = {"kept": f"{limit} is kept", "binds": f"{limit} binds{edge}", "broken": f"that breaks {limit}"}
    return f"{verdict[standing.state]}: {where}it is {value}"


def claim_kept(w: Writer, account: Account, region: Region) -> None:
    for rule in (s.rule for s in account.standings if s.state != "broken" and s.rule.low != s.rule.high):
        low, high = rule.ends
        within = Within(low - DUST * abs(low), high + DUST * abs(high))
        w.claims.append(Claim(_measure(account, rule.of), within, region))


def out_of_reach(w: Writer, account: Account, where: str) -> None:
    rules = listing([w.rule(standing.rule) for standing in account.standings if standing.state != "kept"])
    w.say("lead", f"{w.at(w.facts.held)}no setting{where} has {rules}")


def moved(w: Writer, account: Account, subject: str) -> None:
    """On a table, where the typical case is what the plant does now. The new values have been given already."""
    moves: dict[str, list[str]] = {"raises": [], "lowers": [], "changes": []}
    for name, old in account.start.items():
        if (new := account.at[name]) != old:
            verb = "changes" if isinstance(old, str) else "raises" if float(new) > old else "lowers"
            moves[verb].append(f"{w.label(name)} from {w.value(name, old, bare=True)}")
    if (clauses := [f"{verb} {listing(own)}" for verb, own in moves.items() if own]) and w.model.card.from_table:
        w.say("caveat", f"against the typical case, {subject} {'; it '.join(clauses)}")


def typical_cost(w: Writer, account: Account) -> None:
    for before in (tally.before for tally in account.tallies if tally.name == COST and tally.before is not None):
        digits = _digits(w, account, named(COST), before, account.start)
        w.say("caveat", f"the typical case costs {with_unit(digits, _unit(w, COST))}")


def out_of_spec(w: Writer, account: Account) -> None:
    for limit, mean in account.off_spec:
        value = w.mean(limit.name, mean, account.at)
        w.say("caveat", f"there, {w.label(limit.name)} is {value}, but the recipe specifies {w.limit(limit)}")


def left_alone(w: Writer, account: Account) -> None:
    """A value that was stated opens the answer, and needs no reason."""
    for reason, verbs in _REASONS.items():
        if names := [n for n, why in account.left_alone.items() if why == reason and n not in w.facts.query.at]:
            values = [f"{w.value(name, account.at[name])} (typical)" for name in names]
            stays = "they stay" if len(names) > 1 else "it stays"
            w.say("caveat", f"{w.labels(names, len(names))} {verbs[len(names) > 1]}, so {stays} at {listing(values)}")


def levers(w: Writer) -> None:
    plant = Plant(w.model, replace(w.facts.query, inputs=(), at={}))
    w.say("lead", f"an optimum or a window may change {w.labels(plant.choosable, len(w.model.inputs)) or 'no input'}")
    for reason, verbs in _REASONS.items():
        if names := [name for name, why in plant.left_alone.items() if why == reason]:
            w.say(
                "lead", f"{w.labels(names, len(names))} {verbs[len(names) > 1]}, and left at the value that you state"
            )
    if plant.costs:
        prices = listing([f"{trimmed(price)} for {w.label(name)}" for name, price in plant.costs.items()])
        w.say("evidence", f"the costs per unit{f', in {_unit(w, COST)},' * bool(_unit(w, COST))} are {prices}")
    if plant.rules:
        w.say("evidence", f"a search keeps {listing([w.rule(rule) for rule in plant.rules])}")


def specification(w: Writer) -> None:
    specs = tuple(recipe_specs(w.model).values())
    if specs:
        w.say("lead", f"the recipe's specification is {w.limits(specs)}")
    else:
        w.say("lead", "no specification is on file: state limits in the question, or put them in the recipe")


def start_of(w: Writer, swap: Swap) -> None:
    if swap.is_rebased:
        why = "in the typical case that move leaves the ranges or the records"
        w.say("caveat", f"{why}, so it starts from a blend of {w.model.card.record_noun} that allow it")
    elif unstated := [name for name in (swap.out, swap.into) if name not in swap.stated]:
        w.say("caveat", f"the move starts from the typical {w.labels(unstated)}")

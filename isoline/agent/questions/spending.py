"""What a turn wants of cost: to know it, to keep it within a budget, or to make it least."""

from isoline.agent.questions.money import Money, money_at, require_same_terms
from isoline.agent.questions.prices import MONEY_SPENT, read_prices, unread
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.tying import limited
from isoline.agent.questions.wording import Wording
from isoline.data.formula import Rule
from isoline.data.numbers import trimmed
from isoline.data.variables import find_variable, listing
from isoline.explainers.plant import HOW_TO_GIVE_COSTS, named
from isoline.explainers.query import COST, Query

_BOUNDING = ("above", "below", "than", "not", "between", "up", "down", "highest")


def read_costs(wording: Wording, levers: Levers, last: Query) -> None:
    """A model with a column named cost answers of that instead."""
    model = wording.model
    if find_variable((*model.inputs, *model.outputs), COST):
        return
    costs = {**model.card.practice.costs, **last.costs}
    levers.cost_unit = last.units.get(COST, model.card.practice.cost_unit)
    read_prices(wording, levers, has_costs=bool(costs))
    costs |= levers.costs
    _read_budget(wording, levers, has_costs=bool(costs))
    _read_wishes(wording, levers, costs)
    motives = wording.find("levers.cost.motive") if levers.aims else []
    wording.take_out(index for match in motives for index in range(match.start, match.stop))
    for index in wording.where("cost") if costs and not (levers.aims or levers.asked or levers.steady) else ():
        if wording.near(index, 1, "above", "below", "than", reach=3) and not wording.says("levers.cost.in_kind"):
            raise unread(wording, index, max(wording.outwards(index, 1, "pause", reach=5)))
    if not costs and (levers.aims or levers.asked or levers.rules):
        example = next((v for v in model.inputs if not v.levels), model.inputs[0]).label
        question = f"{model.name} has no costs. What do the inputs cost? {HOW_TO_GIVE_COSTS.format(example)}"
        raise Unclear(question, lead=". Costs:")


def _read_budget(wording: Wording, levers: Levers, *, has_costs: bool) -> None:
    spent: list[int] = []
    for index in wording.where("number"):
        if index in spent or not (money := money_at(wording, index)):
            continue
        is_cued = has_costs and index in wording.anchors("levers.cost.budget")
        if not (clause := _budget_clause(wording, money, is_cued=is_cued)):
            continue
        span = wording.span(clause[0], clause[-1])
        # Written again without its currency, which would stand between the number and its cue.
        plain = Wording(wording.model, f"{wording.text[span[0] : wording.tokens[money.first].start]} {money.value:f}")
        rule, _ = limited(plain, named(COST), MONEY_SPENT, plain.where("number")[-1:])
        is_range = wording.has(money.last + 1, "to", "dash") and wording.has(money.last + 2, "number")
        is_step = wording.has(money.last + 1, "up", "down", "'extra") or wording.has(money.first - 1, "'extra")
        if rule is None or is_range or is_step or plain.where("between"):
            raise unread(wording, clause[0], clause[-1])
        require_same_terms(f"{money.currency}/{money.bulk}", levers.cost_unit, span)
        question = "I keep a budget in an optimum or a window. What do you want the most of, or what must be met?"
        levers.rules[rule if rule.high is None else Rule(rule.of, high=rule.high)] = Unclear(question, span)
        spent += clause
    wording.take_out(spent)


def _budget_clause(wording: Wording, money: Money, *, is_cued: bool) -> range:
    """Empty unless a currency, a word such as "spend" or a divisor such as "per m3" makes the number a sum to spend."""
    has = wording.has
    before = list(wording.outwards(money.first, -1, "name", "number", "',", "and", "move", "from", reach=6))
    words = [index for index in (*before, money.last + 1) if has(index, "cost", "spending")]
    opening = money.first - len(before) - 1
    follows_name = has(opening, "input") and not has(opening - 1, "number")
    after = money.last + 1 + has(money.last + 1, "glue_after")
    precedes_name = has(after, "name") and not wording.near(after, 1, "number", reach=3)
    if not money.currency and (precedes_name or not (words or is_cued or (money.bulk and not follows_name))):
        return range(0)
    bounding = [index for index in before if has(index, *_BOUNDING)]
    return range(min([money.first, *words, *bounding]), max([money.last, *words]) + 1)


def _read_wishes(wording: Wording, levers: Levers, costs: dict[str, float]) -> None:
    if costs or wording.where("output"):
        for match in wording.find("levers.cost.per_money"):
            question = "I cannot divide by cost. What is the most to spend, or the limit to meet?"
            raise Unclear(question, wording.span(match.stop - 2, match.stop - 1), ",")
    prices = listing([f"{trimmed(price)} for {wording.model.input(name).label}" for name, price in costs.items()])
    which = Unclear(
        f"The costs per unit are {prices}. Which setting or change shall I cost?", (0, len(wording.text)), "cost of"
    )
    if costs and wording.says("levers.cost.listed"):
        raise which

    def is_live(index: int) -> bool:
        """With no costs to work with, a remark before the question is only its motive."""
        return bool(costs) or wording.has(index, "'cheapest") or not _is_in_remark(wording, index)

    def cued(name: str) -> list[int]:
        remarks = set(wording.anchors("levers.cost.remark"))
        runs = [range(match.start, match.stop) for match in wording.find(f"levers.cost.{name}")]
        live = [index for run in runs if remarks.isdisjoint(run) and is_live(run[-1]) for index in run]
        return [index for index in live if not wording.has(index, "name", "recipe", "material")]

    asked = [] if wording.says("levers.cost.in_kind") else list(filter(is_live, wording.anchors("levers.cost.asked")))
    is_choice = bool(wording.where("or")) and any(wording.has(index, "'cheapest") for index in asked)
    least, traded = [] if is_choice else cued("least"), wording.anchors("levers.cost.traded")
    steady = cued("steady") if costs else []
    lower = cued("lower") if costs and not steady else []
    if least or traded or lower:
        levers.aims[COST], levers.is_trade, levers.is_motive = "min", bool(traded), not (least or traded)
    levers.steady += [named(COST)] * bool(steady)
    if asked and not (least or traded or steady):
        levers.asked[COST] = which
    wording.take_out([*least, *lower, *steady, *traded, *asked])


def _is_in_remark(wording: Wording, index: int) -> bool:
    end = max([index, *wording.outwards(index, 1, reach=len(wording.tokens))]) + 1
    return end < len(wording.tokens) - 1 and wording.tokens[end].text != "?"

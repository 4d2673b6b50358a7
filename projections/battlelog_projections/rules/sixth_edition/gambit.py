"""Before the first turn: deployment zones, the bid, and stratagems."""

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, dice, words
from battlelog_projections.rules.sixth_edition.actions import SET_UP, action, count_of, names_in
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, granted, keep
from battlelog_projections.rules.sixth_edition.units.stratagems import (
    FOR_CHOSEN_UNITS,
    PRICES,
    TRAININGS,
    UNITS_PER_THOUSAND,
)
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

DEPLOYMENT, SEIZE = words.purpose("deployment"), words.purpose("seize")
STAKE, FOR = words.fact("stake", "number"), words.fact("for", "models")
ARMY_SIZE = words.fact("army size", "number")
_BY_A_SIDE = Verb(actor="side")
_TWO_SIDES = "Bidding among other than two sides"


@action(DEPLOYMENT, Verb(actor="nobody"), book.BID, SET_UP, once=True)
def rolls_off(table: Battle, _: Declared) -> None:
    """Those tied for the lead roll again and add."""
    scores = dict.fromkeys(table.state.sides, 0)
    leading = list(scores)
    while len(leading) > 1 and scores[leading[0]] < 60:
        for side in leading:
            scores[side] += dice.number(table, DEPLOYMENT, book.BID, side)
        leading = [side for side in leading if scores[side] == max(scores.values())]
    keep(table, "bids first", *leading[:1])


def _check_turn(table: Battle, side: str) -> None:
    memory, rule = table.memory, book.BID
    if len(table.state.sides) != 2:
        table.unsupported(_TWO_SIDES)
    if memory.game("bid over"):
        table.fault(rule, "The bidding is already over.")
    elif memory.bids and memory.bids[-1][0] == side:
        table.fault(rule, f"The last bid was {side}'s own.")
    elif not memory.bids and any(memory.game("bids first", s) for s in table.state.sides if s != side):
        table.fault(rule, f"{side} lost the roll-off, and does not open the bidding.")


@action("bids", Verb(actor="side", facts=(STAKE,)), book.BID, SET_UP)
def bids(table: Battle, declared: Declared) -> None:
    side, memory = declared.actor or "", table.memory
    least = memory.bids[-1][1] + 1 if memory.bids else 0
    stake = count_of(declared, STAKE)
    _check_turn(table, side)
    if stake is None:
        table.unchecked(book.BID, "a bid has no stake")
        keep(table, "stake unknown")
    elif stake < least:
        table.fault(book.BID, f"A raise must be higher than the last bid of {least - 1}.")
    memory.bids += ((side, least if stake is None else stake),)


@action("bails out", _BY_A_SIDE, book.BID, SET_UP)
def bails_out(table: Battle, declared: Declared) -> None:
    side, memory = declared.actor or "", table.memory
    _check_turn(table, side)
    keep(table, "bid over")
    keep(table, "bid over", side)
    if table.setting(words.LOSERS_POINTS) == "winning bid":
        points = max((stake for bidder, stake in memory.bids if bidder != side), default=0)
    else:
        points = -(-max((stake for bidder, stake in memory.bids if bidder == side), default=0) // 4)
    add(table, slots.counter(side, words.STRATEGY_POINT, "side"), points, book.BID)


@action("goes first", _BY_A_SIDE, book.BID, SET_UP)
def goes_first(table: Battle, declared: Declared) -> None:
    """The winner of the bid decides, and may choose either side."""
    others = [side for side in table.state.sides if side != declared.actor]
    table.memory.order = (declared.actor or "", *others) if len(others) == 1 else ()


@action("tries to seize", _BY_A_SIDE, book.SEIZING, SET_UP, once=True)
def tries_to_seize(table: Battle, declared: Declared) -> None:
    table.unchecked(book.SEIZING, book.CORE[book.SEIZING][1])
    if table.memory.dry or dice.number(table, SEIZE, book.SEIZING, declared.actor or "") == 6:
        table.memory.order = ()


@action(
    "buys",
    Verb(actor="side", facts=(*map(words.fact, PRICES), FOR, ARMY_SIZE, *map(words.fact, TRAININGS))),
    book.STRATAGEMS,
    SET_UP,
)
def buys(table: Battle, declared: Declared) -> None:
    side, rule = declared.actor or "", book.STRATAGEMS
    chosen = [Squad(table, name).name for name in names_in(declared, FOR)]
    trainings = tuple(fact.name for fact in declared.facts if fact.name in TRAININGS)
    bought = [fact.name for fact in declared.facts if fact.name in PRICES]
    if not bought:
        table.unchecked(rule, "no stratagem is named")
    for name in bought:
        _check_chosen(table, name, len(set(chosen)), declared.number(ARMY_SIZE))
        _pay(table, side, name, max(len(chosen), 1) if name == "Special Training" else 1, rule)
        gains = trainings[:1] if name == "Special Training" else (name,)
        for owner in chosen if name in FOR_CHOSEN_UNITS else [side]:
            rules = table.memory.granted
            table.memory.granted = rules | {owner: (*rules.get(owner, ()), *gains)}
    keep(table, dice.FATE, side, by=bought.count(dice.FATE) * granted(table, side, Can.TEMPT_FATE))


def _check_chosen(table: Battle, name: str, chosen: int, army_size: float | None) -> None:
    """The draft is silent on armies under 1,000 points, so they count as 1,000."""
    if name not in UNITS_PER_THOUSAND or army_size is None:
        return
    most = UNITS_PER_THOUSAND[name] * max(int(army_size) // 1000, 1)
    if chosen > most:
        table.fault(book.STRATAGEMS, f"At {army_size:g} points {name} is for {most} at most, not {chosen}.")


def _pay(table: Battle, side: str, name: str, times: int, rule: Rule) -> None:
    game, price = table.memory.game, PRICES[name] * times
    purse = table.state.sides[side].counters.get(words.STRATEGY_POINT, 0)
    if PRICES[name] > 1 and any(game("bought", anyone, name) for anyone in table.state.sides):
        table.fault(rule, f"{name} can be chosen only once.")
    if not game("bid over") or game("stake unknown"):
        table.unchecked(rule, "the bid was not logged in full")
    elif price > purse:
        table.fault(rule, f"{name} costs {price} SP, and {side} has {purse}.")
    add(table, slots.counter(side, words.STRATEGY_POINT, "side"), -min(price, purse), rule)
    keep(table, "bought", side, name)

"""The set-up of a game: deployment zones, the Tactical Gambit bid, and buying stratagems."""

from math import ceil

from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, dice, notes, vocabulary
from .abilities.stratagems import FOR_CHOSEN_UNITS, NAMES, PRICES, TRAININGS, UNITS_PER_THOUSAND
from .actions import SET_UP, Declarations, count_of, leave_unchecked, names_in
from .capabilities import Can
from .state import Context
from .units import Unit, add, granted

declare = Declarations()

DEPLOYMENT, SEIZE = declare.roll("deployment"), declare.roll("seize")
STAKE, FOR = declare.fact("stake", "number"), declare.fact("for", "models")
ARMY_SIZE = declare.fact("army size", "number")
_BY_A_SIDE = Verb(actor="side")
_PURCHASE = Verb(actor="side", facts=(*NAMES, FOR, ARMY_SIZE, *map(declare.fact, TRAININGS)))


@declare.action(DEPLOYMENT, Verb(actor="nobody"), citations.BID, SET_UP, once=True)
def rolls_off(ctx: Context, _: Declared) -> None:
    """Those tied for the lead roll again and add."""
    scores = dict.fromkeys(ctx.state.sides, 0)
    leading = list(scores)
    # The cap ends a tie between dice that the log lacks, which are guessed alike.
    while len(leading) > 1 and scores[leading[0]] < 60:
        for side in leading:
            scores[side] += dice.number(ctx, DEPLOYMENT, citations.BID, side)
        leading = [side for side in leading if scores[side] == max(scores.values())]
    notes.BIDS_FIRST.mark(ctx, *leading[:1])


def _check_turn(ctx: Context, side: str) -> None:
    rules_state, rule = ctx.rules_state, citations.BID
    if len(ctx.state.sides) != 2:
        ctx.unsupported("Bidding among other than two sides")
    if notes.BID_OVER.get(ctx):
        ctx.fault(rule, "The bidding is already over.")
    elif rules_state.bids and rules_state.bids[-1][0] == side:
        ctx.fault(rule, f"The last bid was {side}'s own.")
    elif not rules_state.bids and any(notes.BIDS_FIRST.get(ctx, s) for s in ctx.state.sides if s != side):
        ctx.fault(rule, f"{side} lost the roll-off, and does not open the bidding.")


@declare.action("bids", Verb(actor="side", facts=(STAKE,)), citations.BID, SET_UP)
def bids(ctx: Context, declared: Declared) -> None:
    side, rules_state = declared.actor or "", ctx.rules_state
    least = rules_state.bids[-1][1] + 1 if rules_state.bids else 0
    stake = count_of(declared, STAKE)
    _check_turn(ctx, side)
    if stake is None:
        ctx.unchecked(citations.BID, "a bid has no stake")
        notes.STAKE_UNKNOWN.mark(ctx)
    elif stake < least:
        ctx.fault(citations.BID, f"A raise must be higher than the last bid of {least - 1}.")
    rules_state.bids += ((side, least if stake is None else stake),)


@declare.action("bails out", _BY_A_SIDE, citations.BID, SET_UP)
def bails_out(ctx: Context, declared: Declared) -> None:
    side, rules_state = declared.actor or "", ctx.rules_state
    _check_turn(ctx, side)
    notes.BID_OVER.mark(ctx)

    if ctx.setting(vocabulary.LOSERS_POINTS) == "winning bid":
        points = max((stake for bidder, stake in rules_state.bids if bidder != side), default=0)
    else:
        points = ceil(max((stake for bidder, stake in rules_state.bids if bidder == side), default=0) / 4)
    add(ctx, side, vocabulary.STRATEGY_POINT, points, citations.BID)


@declare.action("goes first", _BY_A_SIDE, citations.BID, SET_UP)
def goes_first(ctx: Context, declared: Declared) -> None:
    """The winner of the bid decides, and may choose either side."""
    others = [side for side in ctx.state.sides if side != declared.actor]
    ctx.rules_state.order = (declared.actor or "", *others) if len(others) == 1 else ()


@declare.action("tries to seize", _BY_A_SIDE, citations.SEIZING, SET_UP, once=True)
def tries_to_seize(ctx: Context, declared: Declared) -> None:
    leave_unchecked(ctx, citations.SEIZING)
    if ctx.rules_state.without_dice or dice.number(ctx, SEIZE, citations.SEIZING, declared.actor or "") == 6:
        ctx.rules_state.order = ()


@declare.action("buys", _PURCHASE, citations.STRATAGEMS, SET_UP)
def buys(ctx: Context, declared: Declared) -> None:
    side, rule = declared.actor or "", citations.STRATAGEMS
    chosen = [Unit(ctx, name).name for name in names_in(declared, FOR)]
    trainings = tuple(fact.name for fact in declared.facts if fact.name in TRAININGS)
    bought = [fact.name for fact in declared.facts if fact.name in ctx.ruleset[PRICES]]
    if not bought:
        ctx.unchecked(rule, "no stratagem is named")
    for name in bought:
        _check_chosen(ctx, name, len(set(chosen)), declared.number(ARMY_SIZE))
        _pay(ctx, side, name, max(len(chosen), 1) if name == "Special Training" else 1)
        gains = trainings[:1] if name == "Special Training" else (name,)
        for owner in chosen if name in FOR_CHOSEN_UNITS else [side]:
            rules = ctx.rules_state.granted
            ctx.rules_state.granted = rules | {owner: (*rules.get(owner, ()), *gains)}
    notes.FATE_REROLLS.add(ctx, side, by=bought.count(dice.FATE) * granted(ctx, side, Can.BATTLE_FATE))


def _check_chosen(ctx: Context, name: str, chosen: int, army_size: float | None) -> None:
    """The draft is silent on armies under 1,000 points, so they count as 1,000."""
    if name not in UNITS_PER_THOUSAND or army_size is None:
        return
    most = UNITS_PER_THOUSAND[name] * max(int(army_size) // 1000, 1)
    if chosen > most:
        ctx.fault(
            citations.STRATAGEMS, f"At {army_size:g} points {name} is for {most} at most, not {chosen}."
        )


def _pay(ctx: Context, side: str, name: str, times: int) -> None:
    each, rule = ctx.ruleset[PRICES][name], citations.STRATAGEMS
    price = each * times
    purse = ctx.state.sides[side].counters.get(vocabulary.STRATEGY_POINT, 0)
    if each > 1 and any(notes.BOUGHT.get(ctx, anyone, name) for anyone in ctx.state.sides):
        ctx.fault(rule, f"{name} can be chosen only once.")
    if not notes.BID_OVER.get(ctx) or notes.STAKE_UNKNOWN.get(ctx):
        ctx.unchecked(rule, "the bid was not logged in full")
    elif price > purse:
        ctx.fault(rule, f"{name} costs {price} SP, and {side} has {purse}.")
    add(ctx, side, vocabulary.STRATEGY_POINT, -min(price, purse), rule)
    notes.BOUGHT.add(ctx, side, name)

"""Inquisitor's hit locations, damage, injuries and recovery."""

import math
import re

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Rule
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.forces import Stat
from battlelog_schemas.vocabulary import Verb
from . import characters, charts, citations, notes, vocabulary
from .actions import Declarations
from .characters import Context, is_gone, nearest, stat

declare = Declarations()

_DICE = re.compile(r"([1-6]?)D(3|6|10)([-+]\d{1,3})?", re.I)
_NOT_NOTED = "not noted"


class Blow(Struct, frozen=True):
    """One hit. `bonus` is added to the damage `dice`, and `shift` to the location roll.

    `cover` is the armour value of the target's cover, and `to_come` counts the action's later hits.
    """

    attacker: str
    target: str
    dice: Stat
    bonus: int = 0
    shift: int = 0
    melee: bool = False
    critical: bool = False
    placed: bool = False
    cover: int = 0
    to_come: int = 0


def over_fifty(value: int) -> int:
    """The bonus for a high characteristic: a point for each full ten above 50."""
    return max(value - 50, 0) // 10


def book_lacks(ctx: Context, rule: Rule, missing: str = "figures") -> None:
    """Reports a rule as unchecked, because the book lacks what it needs."""
    ctx.unchecked(rule, f"the book lacks the {missing}, so the gamesmaster's call is taken as given")


def strike(ctx: Context, blow: Blow) -> None:
    target = blow.target
    ctx.checkpoint(lambda: (blow.critical, blow.to_come))
    ctx.tally("hits", target)
    location = _location(ctx, blow)
    ctx.checkpoint(lambda: (blow.critical, blow.to_come, location))
    damage = (_damage_roll(ctx, blow) + blow.bonus) * (2 if blow.critical else 1)
    ctx.tally("wounds", target)
    damage -= _armour(ctx, blow, location)
    if blow.cover and ctx.choose(f"the {location} is behind cover", (True, False)):
        damage -= blow.cover
    if damage <= 0:
        return
    ctx.tally("unsaved", target)
    toughness = stat(ctx, target, "T")
    characters.add(ctx, target, vocabulary.TOTAL, damage, citations.DAMAGE)
    before = ctx.count(target, location)
    level = before + math.ceil(damage / max(nearest(toughness / 10), 1))
    ctx.set(state_paths.counter(target, location), level, citations.LEVELS)
    notes.WORST_LEVEL.set(ctx, target, location, to=max(level, notes.WORST_LEVEL.get(ctx, target, location)))
    check_injury_total(ctx, target)
    _effects(ctx, target, location, range(before + 1, level + 1))
    # Once a character is out, system shock has nothing left to decide.
    due = not is_gone(ctx.state, target) or ctx.optional_roll("shock", target, advisable=False)
    severe = damage >= nearest(toughness / 5)
    if severe and due and not characters.check(ctx, target, "T", "shock", citations.SHOCK).passed:
        take_out(ctx, target, vocabulary.OUT_OF_ACTION, citations.SHOCK)


def _location(ctx: Context, blow: Blow) -> str:
    chart = charts.hit_locations(ctx.setting(charts.HIT_LOCATIONS))
    if not chart:
        # With no chart to read it on, the roll itself may go unnoted.
        if ctx.optional_roll("location", blow.target, advisable=False):
            ctx.number("location", citations.LOCATION, blow.attacker, blow.target)
        book_lacks(ctx, citations.LOCATION, "table")
        called = ctx.choose("location", (_NOT_NOTED, *charts.LOCATIONS))
        if called != _NOT_NOTED:
            return called
        return ctx.unknown(citations.LOCATION, "it was not noted", charts.LOCATIONS)
    roll = ctx.number("location", citations.LOCATION, blow.attacker, blow.target) + blow.shift
    adjustments = sorted(range(-20, 21), key=abs) if blow.placed else [0]
    reachable = dict.fromkeys(chart[min(max(roll + by, 1), 100)] for by in adjustments)
    return ctx.choose("location", list(reachable))


def _damage_roll(ctx: Context, blow: Blow) -> int:
    if isinstance(blow.dice, int):
        return blow.dice
    dice = _DICE.fullmatch(str(blow.dice))
    if dice is None:
        ctx.unsupported(f'Damage "{blow.dice}"' if blow.dice else "A weapon with no damage")
        raise CannotFollow
    purpose = vocabulary.DAMAGE_DICE[int(dice[2])]
    rolled = ctx.number(purpose, citations.DAMAGE, blow.attacker, blow.target, int(dice[1] or 1))
    return rolled + int(dice[3] or 0)


def _armour(ctx: Context, blow: Blow, location: str) -> int:
    """Adds up the armour on a location. Gear gives a value for it, for "arms" or "legs", or as `armour`."""
    total = 0
    for item in ctx.state.profiles[blow.target].gear:
        keys = (location, f"{location.split()[-1]}s", "armour")
        layers = [next((item.stats[key] for key in keys if key in item.stats), 0)]
        for layer in layers if blow.melee else [*layers, item.stats.get("field", 0)]:
            if isinstance(layer, int):
                total += layer
            else:
                ctx.unsupported(item.name)
    return total


def _effects(ctx: Context, name: str, location: str, levels: range) -> None:
    if chart := charts.injury_effects(ctx.setting(charts.INJURY_EFFECTS)):
        for effect in chart:
            if effect.location == location and effect.level in levels:
                _suffer(ctx, name, effect)
        return
    book_lacks(ctx, citations.EFFECTS)
    accept_written_effects(ctx, name, citations.EFFECTS)


def accept_written(ctx: Context, rule: Rule, *paths: state_paths.StatePath) -> None:
    """Accepts the values that the log gives these paths, where the book has no figure."""
    for path in paths:
        if (called := ctx.written_value(path)) not in (None, state_paths.read(ctx.state, path)):
            book_lacks(ctx, rule)
            ctx.set(path, called, rule)


def accept_written_effects(ctx: Context, name: str, rule: Rule) -> None:
    counters = (vocabulary.STUNNED, vocabulary.BLEEDING, vocabulary.BURNING)
    paths = (state_paths.counter(name, counter) for counter in counters)
    accept_written(ctx, rule, *paths, state_paths.condition(name, vocabulary.PRONE))
    if (status := ctx.written_value(state_paths.status(name))) in vocabulary.GONE:
        book_lacks(ctx, rule)
        take_out(ctx, name, str(status), rule)


def _suffer(ctx: Context, name: str, effect: charts.Effect) -> None:
    if effect.name in vocabulary.GONE:
        take_out(ctx, name, effect.name, citations.EFFECTS)
    elif effect.name == vocabulary.PRONE:
        ctx.set_condition(name, vocabulary.PRONE, citations.EFFECTS)
    else:
        characters.add(ctx, name, effect.name, effect.amount, citations.EFFECTS)


def check_injury_total(ctx: Context, name: str) -> None:
    total, toughness = ctx.count(name, vocabulary.TOTAL), stat(ctx, name, "T")
    if total > toughness:
        take_out(ctx, name, vocabulary.DEAD, citations.DEATH)
    elif total >= nearest(toughness / 2) + (ctx.setting(vocabulary.UNCONSCIOUS_AT) != "half"):
        take_out(ctx, name, vocabulary.OUT_OF_ACTION, citations.CONSCIOUSNESS)


def take_out(ctx: Context, name: str, status: str, rule: Rule) -> None:
    if ctx.state.models[name].status != vocabulary.DEAD:
        ctx.set(state_paths.status(name), status, rule)
    end_combat(ctx, name)


def end_combat(ctx: Context, name: str) -> None:
    opponents = ctx.state.models[name].contacts
    for other in opponents:
        ctx.set(state_paths.contact(name, other), False, citations.ENDING)
    for freed in (name, *opponents) if opponents else ():
        if not ctx.state.models[freed].contacts:
            ctx.set_condition(freed, vocabulary.ARMS_LENGTH, citations.ENDING, on=False)
            if ctx.rules_state.turn and ctx.rules_state.turn.character == freed:
                ctx.rules_state.turn = replace(ctx.rules_state.turn, must_pause=True, plan=None)


def heal(ctx: Context, name: str, rule: Rule) -> bool:
    if not characters.check(ctx, name, "T", "toughness", rule).passed:
        return False
    points = ctx.number("healing", rule, name) + over_fifty(stat(ctx, name, "T"))
    characters.add(ctx, name, vocabulary.TOTAL, -points, rule)
    return True


@declare.action("recovers", form=Verb(facts=("location",), roll="toughness"))
def recover(ctx: Context, action: Declared) -> None:
    name, fact = action.actor or "", action.fact("location")
    location = fact.names[0].lower() if fact and fact.names else None
    if location is not None and location not in charts.LOCATIONS:
        ctx.unsupported(f'The location "{location}"')
    if heal(ctx, name, citations.RECOVERY) and location in charts.LOCATIONS:
        level = ctx.count(name, location)
        if level > notes.WORST_LEVEL.get(ctx, name, location) - 2:
            characters.add(ctx, name, location, -1, citations.RECOVERY)


@declare.action("helps", form=Verb(target="required"))
def assist(ctx: Context, action: Declared) -> None:
    ctx.unchecked(citations.HELPING, "the book gives no bonus")
    if ctx.dice_left("toughness") or ctx.dice_left("healing"):
        ctx.unsupported("A recovery with help")

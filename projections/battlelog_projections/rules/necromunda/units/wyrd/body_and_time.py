"""Biomancy and Chronomancy (p. 100)."""

from msgspec.structs import replace

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need, Tested
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, book, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Hit, Injury, Moment, Nearby
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.terrain import features, fixtures
from battlelog_projections.rules.necromunda.units.wyrd import casting, powers, shapes
from battlelog_projections.rules.necromunda.units.wyrd.casting import power
from battlelog_schemas.catalogue.names import key

IRON_ARM = words.purpose("iron arm")
SUPPRESSING, FLICKER = words.fact("suppressing", "word"), words.fact("flicker")

_ARACHNOSIS = power("Arachnosis", 100, "basic", lasts="maintained")
patterns.mark(_ARACHNOSIS.word, _ARACHNOSIS.rule).grants(Can.CLAMBER, Can.CATFALL).grants(Can.LEAP, amount=2)
_CHAMELEON = power("Chameleon", 100, "basic", lasts="maintained")
_CAUSE_PAIN = power("Cause Pain", 100, "basic", "Then `injury`", target="enemy", inches=18, sight=True)
_STOP_BLEEDING = power("Stop Bleeding", 100, "basic", target="friend", inches=18, sight=True)
_QUICKENING = shapes.adjusts(power("Quickening", 100, "basic", lasts="maintained"), M=3, WS=1, BS=1, I=1)
_IRON_ARM = power("Iron Arm", 100, "basic", "`iron arm 5` after a failed save", lasts="maintained")
_FAST_HEALING = shapes.discipline(
    "Fast Healing", 100, "One more `injury` die in `recovers`",
    _ARACHNOSIS, _CHAMELEON, _CAUSE_PAIN, _STOP_BLEEDING, _QUICKENING, _IRON_ARM,
)  # fmt: skip

_FREEZE_TIME = power("Freeze Time", 100, "double", "Needs positions", lasts="round", inches=12)
_SUPPRESS = power(
    "Suppress Power", 100, "basic", "Add `suppressing terrify`", target="enemy", inches=18, sight=True
)
_ZEN = power("Zen Shootist", 100, "basic", lasts="maintained")
_WALK = power("Walk Through Walls", 100, "double", "Needs positions", inches=8)
_MIRROR = power("Mirror Image", 100, "basic", "Taken to last for the round", lasts="round")
_LUCKY = power("Lucky Aura", 100, "basic", "The enemy's `hit 5>2`", lasts="maintained")
_FLICKER = shapes.discipline(
    "Flicker", 100, "`flicker` on any line of the activation that has three actions",
    _FREEZE_TIME, _SUPPRESS, _ZEN, _WALK, _MIRROR, _LUCKY,
).needs(FLICKER)  # fmt: skip
common.claimed_by(_FLICKER, FLICKER)


@_CHAMELEON.during(when.ATTACKED)
def blend_in(attack: Attack, held: Held) -> None:
    if not attack.melee:
        attack.modifiers.append((held.name, -2))


@_CHAMELEON.during(when.ACTED)
def break_cover(deed: Deed, _: Held) -> None:
    if deed.action.verb in common.MOVING_VERBS:
        _CHAMELEON.end(deed.table, deed.fighter)


def _require_hurt(deed: Deed, target: Fighter) -> None:
    table, name = deed.table, target.name
    table.consult(slots.wounds(name))
    hurt = table.state.models[name].wounds < target.base("W") or battle.flesh_wounds(table, name)
    if not hurt and name == deed.action.target:
        table.fault(table.governing, f"{name} had lost no Wound and had no Flesh Wound.")


_CAUSE_PAIN.checks = _STOP_BLEEDING.checks = _require_hurt


@_CAUSE_PAIN.does
def cause_pain(deed: Deed, target: Fighter) -> None:
    patterns.roll_injury(deed.table, target)


@_STOP_BLEEDING.does
def stop_bleeding(deed: Deed, target: Fighter) -> None:
    for _ in range(battle.flesh_wounds(deed.table, target.name)):
        common.shed_flesh_wound(deed.table, target, _STOP_BLEEDING.rule)


@_IRON_ARM.during(when.SAVE_FAILED)
def turn_the_blow(hit: Hit, held: Held) -> None:
    table, name = hit.table, hit.target.name
    need = Need(5, f"{held.name} 5+", (("AP", hit.ap),), words=("saved", "not saved"))
    allowed = hit.attack.melee and not hit.no_save and not patterns.has_trait(hit, "Hexagrammatic", "Phase")
    if allowed and need.target <= 6 and table.offered(IRON_ARM, name):
        hit.negated = table.test(IRON_ARM, held.rule, need, name).passed


@_FAST_HEALING.at(when.RECOVERING)
def heal_fast(injury: Injury, held: Held) -> None:
    left = injury.table.dice_left(words.INJURY)
    injury.dice += shapes.is_adept(injury.table, injury.fighter, held) and (
        left is None or left > injury.dice
    )


@_FREEZE_TIME.during(when.witnessed(when.ACTIVATED))
def freeze(nearby: Nearby[Moment], _: Held) -> None:
    table = nearby.of.table
    if table.memory.activation and _FREEZE_TIME.reaches(table, nearby.bearer, nearby.of.fighter):
        table.memory.activation = replace(table.memory.activation, left=1)


@_SUPPRESS.does
def suppress(deed: Deed, target: Fighter) -> None:
    if fact := deed.action.fact(SUPPRESSING):
        deed.table.memory.note("round", casting.SUPPRESSED, target.name, key(fact.names[0]))


def _require_psyker(deed: Deed, target: Fighter) -> None:
    if not target.effects.has(powers.PSYKER.name):
        battle.take_part(deed.table, target)
        deed.table.fault(_SUPPRESS.rule, f"{target.name} is not a psyker.")


_SUPPRESS.checks = _require_psyker
_SUPPRESS.unit.needs(SUPPRESSING)


@_ZEN.during(when.TO_HIT)
def shoot_calmly(attack: Attack, held: Held) -> None:
    if not attack.melee and not attack.arms.can(Arm.EXTRA_HITS) and not attack.arms.can(Arm.BLAST):
        attack.modifiers = common.without(attack.modifiers, words.PARTIAL_COVER, words.FULL_COVER)
        attack.modifiers.append((held.name, (attack.fighter.base("BS") or 7) - 2))


@_WALK.does
def walk_through_walls(deed: Deed, _: Fighter) -> None:
    table, name = deed.table, deed.fighter.name
    start = table.state.models[name].position
    fixtures.reappear(table, name, _WALK.rule)
    end = table.state.models[name].position
    if not start or not end:
        table.unchecked(_WALK.rule, book.NEEDS_POSITIONS)
    elif geometry.distance(start, end) > _WALK.inches + geometry.TOLERANCE:
        table.fault(_WALK.rule, f'{name} ended more than {_WALK.inches}" away.')


@_MIRROR.during(when.ATTACKED)
def confuse(attack: Attack, held: Held) -> None:
    attack.modifiers.append((held.name, -1))


@_MIRROR.during(when.witnessed(when.CHECKING))
def slip_off(nearby: Nearby[Check], _: Held) -> None:
    if nearby.of.rule == book.RETREAT and features.is_actor(nearby.of.table, nearby.bearer):
        nearby.of.result = Tested(False, 0)


@_LUCKY.during(when.ATTACKED)
def be_lucky(attack: Attack, held: Held) -> None:
    if not attack.table.memory.noted(held.name, attack.target or ""):
        attack.reroll = "either" if attack.reroll else "passed"


@_LUCKY.during(when.witnessed(when.HIT_ROLLED))
def spend_luck(nearby: Nearby[Attack], held: Held) -> None:
    attack, name = nearby.of, nearby.bearer.name
    parried = attack.melee and nearby.bearer.carries(Arm.PARRIES)
    if attack.target == name and attack.result and attack.result.replaced and not parried:
        attack.table.memory.note("round", held.name, name)


@_FLICKER.at(when.DECLARING)
def flicker(deed: Deed, held: Held) -> None:
    table, who, activation = deed.table, deed.fighter, deed.table.memory.activation
    if deed.action.fact(FLICKER) and activation and common.use_up(table, "activation", held, "now"):
        if not shapes.is_adept(table, who, held) or not common.use_up(table, "game", held, who.name):
            table.fault(held.rule, f"{held.name} is for a Chronomancer, once in a battle.")
        table.memory.activation = replace(activation, left=activation.left + 1)

"""Telepathy (p. 103), and the powers that only the cults have (pp. 407 and 454)."""

from collections.abc import Callable

from battlelog_projections.rules.necromunda import (
    battle,
    casualties,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.effects import (
    Held,
)
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Hit,
    Nearby,
)
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.wyrd import powers, shapes
from battlelog_projections.rules.necromunda.units.wyrd.casting import power

_MIND_CONTROL = power(
    "Mind Control", 103, "basic", "Holt's free `shoots` is the next line, and may be at his own gang",
    target="enemy", inches=9,
)  # fmt: skip
_TERRIFY = power("Terrify", 103, "double", "Then `nerve Holt 3+3`", target="enemy", inches=18)
_INVISIBILITY = power("Invisibility", 103, "double", lasts="maintained")
_ASSAULT = power(
    "Mental Assault", 103, "basic", "Then a second `willpower`, and `willpower Holt 3+3`",
    target="enemy", inches=12, sight=True,
)  # fmt: skip
_HALLUCINATIONS = power("Hallucinations", 103, "basic", target="enemy", inches=12)
_UNBREAKABLE = power("Unbreakable Will", 103, "basic", lasts="maintained", inches=9)
_FEARFUL_AURA = shapes.discipline(
    "Fearful Aura", 103, "The charger's `willpower 4+4`; a failure ends the line",
    _MIND_CONTROL, _TERRIFY, _INVISIBILITY, _ASSAULT, _HALLUCINATIONS, _UNBREAKABLE,
)  # fmt: skip

_WARP_STRENGTH = power("Warp Strength", 407, "simple", lasts="maintained")
shapes.shields_friends(power("Dark Shield", 407, "simple", lasts="round", inches=6))
_MADDENING = power(
    "Maddening Visions",
    407,
    "basic",
    "`willpower` on the last line of an enemy who ends near",
    lasts="round",
    inches=3,
)
_HYPNOSIS = power("Hypnosis", 454, "basic", "`-> Holt hypnotised`", target="enemy", inches=9, sight=True)
_HYPNOTISED = patterns.mark("hypnotised", _HYPNOSIS.rule, for_the_round=True)
_HYPNOTISED.at(when.DECLARING)(patterns.move_is_basic)
_ZEALOT = power(
    "Zealot", 454, "double", "A friend's `hit 1>4`, in one fight a round", lasts="maintained", inches=9
)


def require_ready(deed: Deed, target: Fighter) -> None:
    memory = deed.table.memory
    if memory.ordered and target.name not in memory.ready:
        deed.table.fault(deed.table.governing, f"{target.name} was not Ready.")


_HYPNOSIS.checks = require_ready


def compels(power: powers.Power, verb: str) -> Callable[[Battle, Fighter], None]:
    """The power's victim takes one free action, on the next line. Returns what sets that up."""

    @power.unit.at(when.witnessed(when.INTERRUPTING))
    def obey(nearby: Nearby[Deed], held: Held) -> None:
        deed, name = nearby.of, nearby.of.fighter.name
        if deed.action.verb == verb and deed.table.memory.noted(held.name, name):
            deed.table.memory.note("activation", held.name, name, value=0)
            common.make_free(deed)
            deed.any_side = deed.any_target = deed.when_broken = True

    return lambda table, victim: table.memory.note("activation", power.unit.name, victim.name)


_take_over = compels(_MIND_CONTROL, "shoots")
_MIND_CONTROL.does(lambda deed, target: _take_over(deed.table, target))
_HALLUCINATIONS.does(lambda deed, target: conditions.madden(deed.table, target, _HALLUCINATIONS.rule))
_HYPNOSIS.does(lambda deed, target: patterns.confer(deed.table, target.name, _HYPNOTISED))


@_TERRIFY.does
def terrify(deed: Deed, target: Fighter) -> None:
    danger = deed.table.state.models[deed.fighter.name].position
    casualties.check_nerve(deed.table, target, danger, (_TERRIFY.unit.name, -3), even_prone=True)


@_INVISIBILITY.during(when.TARGETED)
def vanish(deed: Deed, held: Held) -> None:
    aimed = not all(arms.can(Arm.TEMPLATE) or arms.can(Arm.BLAST) for arms in deed.arms)
    if deed.action.verb == "shoots" and aimed:
        deed.table.fault(held.rule, f"{deed.action.target} is invisible, and cannot be shot at.")


@_INVISIBILITY.during(when.DECLARING)
def reappear(deed: Deed, _: Held) -> None:
    if deed.action.verb not in ("moves", "maintains control", "passes"):
        _INVISIBILITY.end(deed.table, deed.fighter)


@_ASSAULT.does
def assault(deed: Deed, target: Fighter) -> None:
    table, rule = deed.table, _ASSAULT.rule
    mine, theirs = (table.number(words.WILLPOWER, rule, who.name, dice=2) for who in (deed.fighter, target))
    if mine >= theirs:
        table.memory.ready -= {target.name}
        features.pin(table, target.name, rule)


@_UNBREAKABLE.during(when.FRIEND_CHECKING)
def lend_will(nearby: Nearby[Check], held: Held) -> None:
    if nearby.of.key == "Wil" or nearby.of.purpose == words.NERVE:
        patterns.lend(nearby, held, _UNBREAKABLE.inches)


@_FEARFUL_AURA.at(when.TARGETED)
def daunt(deed: Deed, held: Held) -> None:
    table = deed.table
    if deed.action.verb == "charges" and shapes.is_adept(
        table, battle.fighter(table, deed.action.target), held
    ):
        deed.stopped |= not battle.check(table, deed.fighter, "Wil", held.rule).passed


@_WARP_STRENGTH.during(when.HIT)
def hit_harder(hit: Hit, _: Held) -> None:
    if hit.attack.melee and hit.strength is not None:
        hit.strength += 2
        hit.add_damage(1)


@_MADDENING.during(when.witnessed(when.ACTED))
def madden(nearby: Nearby[Deed], held: Held) -> None:
    deed = nearby.of
    exposed = features.ends_activation(deed) and shapes.affects_enemy(_MADDENING, nearby.bearer, deed)
    if exposed and not battle.check(deed.table, deed.fighter, "Wil", held.rule).passed:
        conditions.madden(deed.table, deed.fighter, held.rule)


@_ZEALOT.during(when.FRIEND_TO_HIT)
def inflame(nearby: Nearby[Attack], held: Held) -> None:
    attack, table = nearby.of, nearby.of.table
    unused = table.memory.noted(held.name, nearby.bearer.name) in (0, table.seq)
    fighting = attack.melee and not attack.reaction and not attack.reroll
    if (
        fighting
        and unused
        and common.may_be_near(table, nearby.bearer, attack.fighter, _ZEALOT.inches, held.rule)
    ):
        attack.reroll = "ones"


@_ZEALOT.during(when.witnessed(when.HIT_ROLLED))
def spend_zeal(nearby: Nearby[Attack], held: Held) -> None:
    attack = nearby.of
    if attack.reroll == "ones" and attack.result and attack.result.replaced is False:
        attack.table.memory.note("round", held.name, nearby.bearer.name, value=attack.table.seq)

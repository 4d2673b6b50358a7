"""House Delaque's Psychoteric Whispers (pp. 319-320)."""

from battlelog_projections.kernel.needs import Tested
from battlelog_projections.rules.necromunda import (
    areas,
    battle,
    board,
    book,
    casualties,
    end_phase,
    hits,
    targeting,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held
from battlelog_projections.rules.necromunda.fighters import Fighter, unarmed
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Moment, Nearby
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.terrain import features, fixtures
from battlelog_projections.rules.necromunda.units.wyrd import casting, minds, powers, shapes
from battlelog_projections.rules.necromunda.units.wyrd.casting import power
from battlelog_schemas.events import Declared

_RESISTED = "Then `intelligence Holt 3+3`"

_BARRAGE = power(
    "Existential Barrage",
    319,
    "simple",
    f"{_RESISTED}, and `nerve` for his friends",
    target="enemy",
    inches=1,
)
_TRUTHS = power("Terrible Truths", 319, "basic", _RESISTED, target="enemy", inches=3)
_LURE = power(
    "Psychoteric Lure", 319, "basic", "Holt must be the next of his gang to act", target="enemy", inches=3
)
_GAZE = power("Cyclopean Gaze", 319, "double", target="enemy", inches=1)
_HOWL = power("Craven Howl", 319, "basic", "Needs positions", lasts="maintained", inches=5)
_UTTERANCE = power("Unrememberable Utterance", 319, "simple", "Needs positions", lasts="maintained", inches=3)
_LURE.checks = _GAZE.checks = minds.require_ready

_PSYCHOSIS = power("Spatial Psychosis", 320, "simple", target="enemy", inches=12)
_UNSEEN = power(
    "Seen Unseen", 320, "basic", "Holt is `friendless`: he may attack his gang, and its units do not"
    " help him",
    lasts="maintained", target="enemy", inches=3,
)  # fmt: skip
_UNSEEN.trace = patterns.mark("friendless", _UNSEEN.rule).grants(
    Can.ATTACK_FRIENDS, Can.ACT_ALONE, Can.SHUN_FRIENDS
)
_GHOST = power(
    "Ghost and Shadow", 320, "basic", "Facing is declared by `from behind`", target="enemy", inches=10
)
_DECEIT = power(
    "Deceitful Thoughts",
    320,
    "double",
    f"{_RESISTED}. His free `moves` is the next line",
    target="enemy",
    inches=5,
)
_EMBRACE = power("Suicidal Embrace", 320, "basic", f"{_RESISTED}, `wound`, `save`", target="enemy", inches=3)
_CURSE = power("Opprobrious Curse", 320, "simple", "Then `toughness Holt 5`", target="enemy", inches=3)

_CACOPHONY = power(
    "Cacophony of Silence", 320, "double", "A near enemy's `hit 5>3`", lasts="maintained", inches=5
)
_PENUMBRAL = power(
    "Penumbral Mirror", 320, "basic", "`catching Lyra` names the friend moved", target="enemy", inches=5
)
_VOID = power("A Perfect Void", 320, "basic", lasts="maintained", inches=10)
_SLUMBER = power("Eternal Slumber", 320, "double", "`catching Holt` names those near", inches=3)
_CLOAK = power("Cloak of Whispers", 320, "basic", lasts="maintained", inches=3)
_CLOAK.unit.recorded_only("its casting is checked, but tactics cards are taken as given")
_BLIGHT = power(
    "Sight Blight",
    320,
    "simple",
    "Needs positions, or the psyker as the target",
    lasts="maintained",
    inches=5,
)


def _succumbs(deed: Deed, target: Fighter) -> bool:
    table = deed.table
    choir = (casting.CHOIR, -table.memory.noted(casting.CHOIR, deed.fighter.name))
    return not battle.check(table, target, "Int", table.governing, choir).passed


@_BARRAGE.does
def barrage(deed: Deed, target: Fighter) -> None:
    table = deed.table
    if _succumbs(deed, target):
        casualties.break_and_run(table, target, table.state.models[deed.fighter.name].position)
        others = [name for name in battle.enemies(table, deed.fighter) if name != target.name]
        patterns.unnerve(table, target, patterns.around(table, target.name, 5, _BARRAGE.rule, others))


@_TRUTHS.does
def tell_truths(deed: Deed, target: Fighter) -> None:
    if _succumbs(deed, target):
        conditions.madden(deed.table, target, _TRUTHS.rule)


@_LURE.does
def lure(deed: Deed, target: Fighter) -> None:
    deed.table.memory.note("round", _LURE.word, target.name)
    patterns.confer(deed.table, target.name, patterns.ALOOF)


@_LURE.unit.at(when.witnessed(when.ACTIVATED))
def come_first(nearby: Nearby[Moment], held: Held) -> None:
    table, who = nearby.of.table, nearby.of.fighter
    table.memory.note("round", _LURE.word, who.name, value=0)
    for name in battle.friends(table, who):
        if table.memory.noted(_LURE.word, name) and name in table.memory.ready and table.memory.ordered:
            table.memory.note("round", _LURE.word, name, value=0)
            table.fault(held.rule, f"{name} had been lured, and had to activate before {who.name}.")


@_GAZE.does
def gaze(deed: Deed, target: Fighter) -> None:
    deed.table.memory.ready -= {target.name}


@_HOWL.during(when.witnessed(when.CHECKING))
def howl(nearby: Nearby[Check], held: Held) -> None:
    check = nearby.of
    if check.rule == book.RALLY and shapes.affects_enemy(_HOWL, nearby.bearer, check):
        if check.table.offered(check.purpose, check.fighter.name, wise=False):
            check.table.fault(held.rule, f"{check.fighter.name} was too near {nearby.bearer.name} to Rally.")
        else:
            check.result = Tested(False, 0)


@_HOWL.during(when.END_PHASE)
def excuse_the_rally(moment: Moment, _: Held) -> None:
    """A test that may be forbidden is not overdue."""
    table, name = moment.table, moment.fighter.name
    for enemy in battle.enemies(table, moment.fighter):
        if (
            board.within(table.state, name, enemy, _HOWL.inches + table.memory.noted(casting.CHOIR, name))
            is not False
        ):
            table.memory.note("round", end_phase.EXCUSED, end_phase.RALLY, enemy)


@_UTTERANCE.during(when.witnessed(when.DECLARING))
def bewilder(nearby: Nearby[Deed], held: Held) -> None:
    deed, memory = nearby.of, nearby.of.table.memory
    if (
        not deed.interrupts
        and not common.taken(deed)
        and shapes.affects_enemy(_UTTERANCE, nearby.bearer, deed)
    ):
        memory.note("activation", held.name, deed.fighter.name)
    if deed.cost != "free" and memory.noted(held.name, deed.fighter.name):
        deed.cost = "double"


def _require_active(deed: Deed, target: Fighter) -> None:
    if not common.is_active(deed.table, target):
        deed.table.fault(_PSYCHOSIS.rule, f"{target.name} was not Standing and Active.")


_PSYCHOSIS.checks = _require_active
_PSYCHOSIS.does(lambda deed, target: features.pin(deed.table, target.name, _PSYCHOSIS.rule))
_mislead = minds.compels(_DECEIT, "moves")


@_DECEIT.does
def deceive(deed: Deed, target: Fighter) -> None:
    if _succumbs(deed, target):
        _mislead(deed.table, target)


@_EMBRACE.does
def embrace(deed: Deed, target: Fighter) -> None:
    if _succumbs(deed, target):
        blades = {arms.name: arms for arms in target.every_arms() if common.is_blade(arms)} or {
            "fists": unarmed()
        }
        arms = blades[deed.table.choose("the weapon drawn at random", list(blades))]
        attack = Attack(deed.table, target, arms, target.name, melee=True, hazard=True)
        hits.resolve(deed.table, hits.hits_on(attack, target.name))


@_CURSE.does
def curse(deed: Deed, target: Fighter) -> None:
    if not battle.check(deed.table, target, "T", _CURSE.rule).passed:
        casualties.flesh_wound(deed.table, target, _CURSE.rule)


def _is_near(power: powers.Power, psyker: Fighter, moment: Moment) -> bool:
    """For an attacker, whose line gives its distance from the psyker if that is the target."""
    table, marker = moment.table, moment.table.marker
    if isinstance(marker, Declared) and marker.target == psyker.name and marker.distance is not None:
        reach = power.inches + table.memory.noted(casting.CHOIR, psyker.name)
        return moment.fighter.side != psyker.side and marker.distance <= reach
    return shapes.affects_enemy(power, psyker, moment)


@_CACOPHONY.during(when.witnessed(when.TO_HIT))
def deafen(nearby: Nearby[Attack], _: Held) -> None:
    attack = nearby.of
    if not attack.melee and _is_near(_CACOPHONY, nearby.bearer, attack):
        attack.reroll = "either" if attack.reroll else "passed"
        attack.must_reroll = True


@_CACOPHONY.during(when.witnessed(when.HIT_ROLLED))
def insist(nearby: Nearby[Attack], held: Held) -> None:
    attack, rolled = nearby.of, nearby.of.result
    if attack.must_reroll and rolled and rolled.faces and rolled.passed and rolled.replaced is None:
        attack.table.fault(held.rule, f"{attack.fighter.name}'s hit had to be rolled again.")


@_PENUMBRAL.does
def mirror(deed: Deed, target: Fighter) -> None:
    table, fact = deed.table, deed.action.fact(areas.CATCHING)
    for name in fact.names[:1] if fact else ():
        friend = battle.fighter(table, name)
        if friend.side != deed.fighter.side or not common.may_be_near(
            table, deed.fighter, friend, 5, _PENUMBRAL.rule
        ):
            table.fault(_PENUMBRAL.rule, f'{name} was not a friend within 5".')
        fixtures.reappear(table, name, _PENUMBRAL.rule)
        if not common.may_be_near(table, target, friend, 5, _PENUMBRAL.rule):
            table.fault(_PENUMBRAL.rule, f'{name} was put more than 5" from {target.name}.')
        if table.choose("Engaged by the move", (False, True)):
            casualties.engage(table, name, target.name, _PENUMBRAL.rule)


@_VOID.during(when.ATTACKED)
def hide_in_the_void(attack: Attack, held: Held) -> None:
    psyker = battle.fighter(attack.table, attack.target)
    if not attack.melee and attack.cover < 2 and _is_near(_VOID, psyker, attack):
        attack.modifiers.append((held.name, attack.cover - 2))


@_SLUMBER.does
def slumber(deed: Deed, _: Fighter) -> None:
    table = deed.table
    down = [
        n for n in battle.enemies(table, deed.fighter) if battle.status(table, n) == words.SERIOUSLY_INJURED
    ]
    for name in shapes.nearby(deed, _SLUMBER, down):
        features.take_out(table, battle.fighter(table, name), _SLUMBER.rule)


@_BLIGHT.during(when.witnessed(when.BEGINNING))
def blight(nearby: Nearby[Deed], held: Held) -> None:
    deed, table = nearby.of, nearby.of.table
    if deed.action.verb not in ("shoots", "charges") or battle.can(table, deed.fighter, Can.IGNORE_DARKNESS):
        return
    sight = 12 if battle.can(table, deed.fighter, Can.SEE_IN_THE_DARK) else 3
    if (targeting.distance_to_target(deed, held.rule) or 0) > sight and _is_near(
        _BLIGHT, nearby.bearer, deed
    ):
        table.fault(held.rule, f'{deed.fighter.name} could see only {sight}".')

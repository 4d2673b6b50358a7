"""Wargear used on other fighters, such as cult icons, bomb rats and magnacles."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, CannotFollow, Flag, Note, TargetNumber, geometry
from battlelog_schemas.vocabulary import D3, Verb
from ... import blasts, citations, core, hits, timings as when, vocabulary, weapons
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import WieldedWeapon
from ...timings import ActionContext, Ammo, Attack, Fight, Hit, HookContext, Movement, Observed
from .. import common, hooks, visibility
from ..traits import markers
from . import accessories

declare = Declarations()

_SYNTHESISED = Flag("round")
_RAGE_INCHES = Note("round", 0)
_PREACHED = Flag("round")
_WRATHFUL = Flag("activation")
_RATS_PRIMED = Note("game", 0)
_AMMO_REROLL_SPENT = Flag("game")

ENRAGE, BOMB_RAT = declare.roll("enrage", D3), declare.roll("bomb rat")
BONDS = declare.roll("bonds", dice=(2,))
_EXPLOSION = Verb(weapon="direct", facts=(blasts.CATCHING,), role="aftermath")
_ASSISTED = Verb(facts=(vocabulary.ASSISTS,))

_SYNTH = declare.gear("chem-synth", 179).written("`intelligence 4+4` on the activation's first line")
_ICON = declare.gear("cult icon", 295).grants(Can.GROUP_ACTIVATION, amount=1)
_ICON.written("The Corpse Grinders' (p. 435) is `Gore enrages: enrage 2` (a D3) `-> Tim enraged`")
_ENRAGED = hooks.declare_marker(declare, "enraged", _ICON.rule, for_the_round=True)
hooks.adjusts_by_note(_ENRAGED, _RAGE_INCHES, "M")
_BOOK = declare.gear("book of the redemption", 294)
_BOOK.written("`Tim preaches`; then a friend's `charge 1>3` or `hit 1>4`")
_RATS = declare.gear("bomb delivery rats", 294).needs(blasts.CATCHING)
_RATS.written(
    "`Tim primes frag grenade: ammo 4, intelligence 4+4`; `Tim steers rat: intelligence 4+4`;"
    " `Tim sets off frag grenade, catching Holt: bomb rat 3, wound Holt 4`. The rat's place is not followed"
)
TRAP = declare.roll("booby trap")
_TRAPS = declare.cited("terrain", "Booby Traps", None).needs(blasts.CATCHING)
_TRAPS.written(
    "`Vex sets off frag trap, catching Holt: booby trap 5, wound Holt 4`, under the fighter who carries it."
    " The `booby trap` die may be left out"
)
_MAGNACLES = declare.gear("magnacles", None).written(
    "`Vex shackles Holt: initiative Holt 2 -> Holt shackled`; `Holt breaks bonds, assists 1: bonds 1+2`"
)
_SHACKLED = hooks.declare_marker(declare, "shackled", _MAGNACLES.rule)
_GOLD = declare.gear("gold-plated gun", None)
_GOLD.written("`ammo 1>5`, once a battle. Its Leadership is in the statline")
_SKY_MANTLE = declare.gear("sky mantle", None).written("`Vex lies low -> Vex hidden`")
declare.gear("sensor skull", None).at(when.TO_HIT)(accessories.aim_better)


@_SYNTH.at(when.BEGINNING)
def synthesise(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    armed = any(weapon.abilities.has(kind) for weapon in act.weapons for kind in hooks.POISONS)
    if common.starts_activation(act) and ctx.optional_roll(
        vocabulary.INTELLIGENCE, who.name, advisable=armed
    ):
        _SYNTHESISED.set(ctx, who.name, to=core.check(ctx, who, "Int", ability.rule).passed)


@_SYNTH.at(when.HIT)
def poison_better(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, *hooks.POISONS):
        hit.toughness_bonus -= _SYNTHESISED.get(hit.attack.ctx, hit.attack.fighter.name)


@declare.gear("pyromantic mantle", 295).written("`blaze 4` for each of the wearer's hits").at(when.ARMING)
def pyromantic_mantle(attack: Attack, _: AbilityInstance) -> None:
    if attack.melee and not attack.reaction and common.is_blade(attack.weapon):
        hooks.give_trait(attack, "Blaze")


@hooks.ability_action(declare, _ICON, "enrages", "simple")
def enrage(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    inches = ctx.number(ENRAGE, _ICON.rule, who.name)
    ready = [name for name in core.friends(ctx, who) if name in ctx.rules_state.ready]
    able = [name for name in ready if ctx.status(name) == vocabulary.ACTIVE]
    for name in (who.name, *hooks.around(ctx, who.name, 6, _ICON.rule, able)):
        hooks.set_marker(ctx, name, _ENRAGED)
        _RAGE_INCHES.set(ctx, name, to=inches)


@hooks.ability_action(declare, _BOOK, "preaches", "basic")
def preach(act: ActionContext) -> None:
    _PREACHED.mark(act.ctx, act.fighter.name)


@_BOOK.at(when.witnessed(when.ACTIVATED))
def hear_the_words(nearby: Observed[HookContext], ability: AbilityInstance) -> None:
    ctx, who, reader = nearby.of.ctx, nearby.of.fighter, nearby.bearer
    read = _PREACHED.get(ctx, reader.name) and who.side == reader.side
    if read and common.may_be_near(ctx, reader, who, 6, ability.rule):
        _WRATHFUL.mark(ctx, who.name)


@_BOOK.at(when.witnessed(when.MOVING))
def charge_in_wrath(nearby: Observed[Movement], _: AbilityInstance) -> None:
    if _WRATHFUL.get(nearby.of.ctx, nearby.of.fighter.name):
        nearby.of.reroll = "either"


@_BOOK.at(when.FRIEND_TO_HIT)
def strike_in_wrath(nearby: Observed[Attack], _: AbilityInstance) -> None:
    if _WRATHFUL.get(nearby.of.ctx, nearby.of.fighter.name):
        nearby.of.reroll = nearby.of.reroll or "ones"


@_BOOK.at(when.witnessed(when.HIT_ROLLED))
def spend_the_wrath(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack = nearby.of
    if attack.reroll == "ones" and attack.result and attack.result.replaced is False:
        _WRATHFUL.set(attack.ctx, attack.fighter.name, to=False)


def _grenade(act: ActionContext) -> WieldedWeapon:
    ctx, who = act.ctx, act.fighter
    named = weapons.named(
        ctx, who, act.action.weapons, lambda weapon: bool(weapon.can(WeaponCan.THROWN)), _RATS.rule
    )
    if not named or not named[0].can(WeaponCan.THROWN):
        ctx.fault(_RATS.rule, "A bomb rat carries one of its owner's grenades, which the line must name.")
        raise CannotFollow
    return named[0]


@hooks.ability_action(declare, _RATS, "primes", "basic", Verb(weapon="direct"))
def prime(act: ActionContext) -> None:
    ctx, who, grenade = act.ctx, act.fighter, _grenade(act)
    weapons.require_loaded(ctx, who, grenade)
    weapons.roll_firepower(Attack(ctx, who, grenade))
    _RATS_PRIMED.add(ctx, who.name)
    core.check(ctx, who, "Int", _RATS.rule)


def _require_a_rat(act: ActionContext) -> int:
    rats = _RATS_PRIMED.get(act.ctx, act.fighter.name)
    if not rats and act.ctx.rules_state.ordered:
        act.ctx.fault(_RATS.rule, f"{act.fighter.name} had no bomb rat on the table.")
    return rats


@hooks.free_action(declare, _RATS, "steers rat", Verb(), (vocabulary.ACTIVE,))
def steer(act: ActionContext) -> None:
    _require_a_rat(act)
    core.check(act.ctx, act.fighter, "Int", _RATS.rule)


@declare.action(
    "sets off", _EXPLOSION, _RATS.rule, "free", vocabulary.STATUSES,
    prepare=common.make_free, when_broken=True, prompted=False,
)  # fmt: skip
def set_off(act: ActionContext) -> None:
    if any("trap" in use.weapon.split() for use in act.action.weapons):
        _spring_trap(act)
    else:
        _explode_rat(act)


def _spring_trap(act: ActionContext) -> None:
    """The die for coming near it may be left out, since a shot can set a trap off too."""
    ctx, who, rule = act.ctx, act.fighter, _TRAPS.rule
    ctx.default_rule = rule
    act.weapons = weapons.named(ctx, who, act.action.weapons[:1], lambda _: True, rule)
    weapons.require_loaded(ctx, who, act.weapons[0])
    ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    to_go_off = TargetNumber(4, "to go off", words=("going off", "not going off"))
    rolled = ctx.test(TRAP, rule, to_go_off, who.name) if ctx.optional_roll(TRAP, who.name) else None
    if rolled is None or rolled.passed or rolled.natural == 1:
        ctx.set(weapons.spent_path(who, act.weapons[0]), True, rule)
    if rolled is None or rolled.passed:
        markers.explode(act)


def _explode_rat(act: ActionContext) -> None:
    ctx, who, caught = act.ctx, act.fighter, act.action.fact(blasts.CATCHING)
    if not who.abilities.has(_RATS.name):
        ctx.fault(_RATS.rule, f"{who.name} has no bomb rats, and the line names no trap.")
    _RATS_PRIMED.set(ctx, who.name, to=max(_require_a_rat(act) - 1, 0))
    attack = Attack(ctx, who, _grenade(act))
    if ctx.test(BOMB_RAT, _RATS.rule, TargetNumber(2, "to go off"), who.name).passed and caught:
        hits.resolve(ctx, [hit for name in dict.fromkeys(caught.names) for hit in hits.hits_on(attack, name)])


@hooks.ability_action(
    declare, _MAGNACLES, "shackles", "basic", Verb(target="required"), (vocabulary.ENGAGED,)
)
def shackle(act: ActionContext) -> None:
    ctx, enemy = act.ctx, common.engaged_target(act, _MAGNACLES.rule)
    if not core.check(ctx, enemy, "I", _MAGNACLES.rule).passed:
        hooks.set_marker(ctx, enemy.name, _SHACKLED)


@_SHACKLED.at(when.DECLARING)
def stay_put(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb in (*common.MOVING_VERBS, "shoots"):
        act.ctx.fault(ability.rule, f"{act.fighter.name} is shackled, and can neither move nor shoot.")


@_SHACKLED.at(when.FIGHTING)
def fight_in_chains(fight: Fight, ability: AbilityInstance) -> None:
    fight.modifiers.append((ability.name, -2))


@hooks.ability_action(declare, _SHACKLED, "breaks bonds", "double", _ASSISTED, vocabulary.IN_PLAY)
def break_bonds(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    helped = [("friends in contact", 2 * (core.declared_count(ctx, vocabulary.ASSISTS) or 0))]
    target_number = replace(core.target_number(ctx, who, "S", helped), dice=2)
    if ctx.test(BONDS, _MAGNACLES.rule, target_number, who.name).passed:
        hooks.set_marker(ctx, who.name, _SHACKLED, on=False)


@_GOLD.at(when.CHECKING_AMMO, late=True)
def offer_ammo_reroll(ammo: Ammo, _: AbilityInstance) -> None:
    if not ammo.reroll and not _AMMO_REROLL_SPENT.get(ammo.ctx, ammo.fighter.name):
        ammo.reroll = "failed"


@_GOLD.at(when.AMMO_CHECKED)
def spend_ammo_reroll(ammo: Ammo, _: AbilityInstance) -> None:
    if ammo.result and ammo.result.replaced is False:
        _AMMO_REROLL_SPENT.mark(ammo.ctx, ammo.fighter.name)


@hooks.ability_action(declare, _SKY_MANTLE, "lies low", "double")
def lie_low(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if hooks.around(ctx, who.name, 12 - geometry.TOLERANCE, _SKY_MANTLE.rule, core.enemies(ctx, who)):
        ctx.fault(_SKY_MANTLE.rule, f'{who.name} was within 12" of an enemy.')
    common.set_condition(ctx, who.name, visibility.HIDDEN, _SKY_MANTLE.rule)


@_SKY_MANTLE.at(when.ACTED)
def break_cover(act: ActionContext, ability: AbilityInstance) -> None:
    if common.is_move(act):
        common.set_condition(act.ctx, act.fighter.name, visibility.HIDDEN, ability.rule, on=False)

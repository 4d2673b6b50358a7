"""The Savant (p. 91), Shooting (p. 91) and Tech (p. 95) skills."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Flag, Note
from battlelog_schemas.catalogue.names import key
from ... import board, citations, core, general_actions, targeting, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Ammo, Attack, Check, Hit, Injury, Observed
from .. import common, hooks

declare = Declarations()

_CALCULATED = Flag("round")
_FITTED_GADGET = Note("game", 0)

_LAS_WEAPONS = frozenset(
    map(key, ("laspistol", "lasgun", "long las", "las carbine", "las sub-carbine", "suppression laser"))
)
_GADGETS = ("Knockback", "Pulverise", "Rending", "Shock", "Rapid Fire")

MUNITIONEER = declare.skill("Munitioneer", 91).written("`ammo 2>5`")
GUNFIGHTER = declare.skill("Gunfighter", 91).written(
    "`second target Dace` aims the second Sidearm elsewhere, and its dice are `hit Dace 4` and so on"
)
HIP_SHOOTING = declare.skill("Hip Shooting", 91).needs("run and gun")
HIP_SHOOTING.written('`Vex shoots Holt with lasgun at 8", run and gun 9"`, where 9" is the move')
GADGETEER = declare.skill("Gadgeteer", 95).needs("gadget")
GADGETEER.written(
    "`gadget Shock` or `gadget Rapid Fire` on the weapon's first shot. It then lasts the battle"
)
declare.skill("Mental Mastery", 95).grants(Can.KEEP_SANE, Can.DISRUPT_WHEN_TARGETED).written(
    "`disrupt Vex 5+5` on the line of a power cast on her"
)
PHOTONIC_ENGINEER = declare.skill("Photonic Engineer", 95).needs("overcharged")
PHOTONIC_ENGINEER.written("`overcharged` on each such shot; otherwise `ammo 1>4`")
declare.skill("Rad-Phaged", 95).grants(Can.GLOW).written(
    "`toxin 5 2` or `gas 5 2`; `rad-phage 4 -> Holt flesh wound -1`"
)
_COLD = declare.skill("Cold and Calculating", 95).written(
    "`intelligence 4+4` in place of the check. Keep the word `nerve` for a Nerve check, and `cool` in a shot"
)
SECOND_TARGET = common.claimed_by(declare, GUNFIGHTER, "second target", "models")
RUN_AND_GUN = common.claimed_by(declare, HIP_SHOOTING, common.RUN_AND_GUN, "number")
GADGET = common.claimed_by(declare, GADGETEER, "gadget", "word")
OVERCHARGED = common.claimed_by(declare, PHOTONIC_ENGINEER, "overcharged")
_MEDICAE = declare.skill("Medicae", 91).needs(vocabulary.ASSISTS)
_MEDICAE.written("`Holt recovers, assists 1: injury out>flesh serious`")


@declare.skill("Ballistics Expert", 91).written("`Vex aims: intelligence 4+4`").at(when.ACTED)
def ballistics_expert(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, activation = act.ctx, act.fighter, act.ctx.rules_state.activation
    tries = act.action.verb == "aims" and ctx.optional_roll(vocabulary.INTELLIGENCE, who.name)
    if tries and core.check(ctx, who, "Int", ability.rule).passed and activation:
        ctx.rules_state.activation = replace(activation, aim=activation.aim + 1)


@_MEDICAE.at(when.FRIEND_RECOVERING)
def medicae(nearby: Observed[Injury], ability: AbilityInstance) -> None:
    injury, bearer, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    assisted = core.declared_count(ctx, vocabulary.ASSISTS) and common.is_active(ctx, bearer)
    if assisted and common.may_be_near(ctx, bearer, injury.fighter, 1, ability.rule):
        injury.reroll = (*injury.reroll, "out")


@MUNITIONEER.at(when.CHECKING_AMMO)
def reroll_failed_ammo(ammo: Ammo, _: AbilityInstance) -> None:
    ammo.reroll = "failed"


@MUNITIONEER.at(when.FRIEND_CHECKING_AMMO)
def keep_friends_firing(nearby: Observed[Ammo], ability: AbilityInstance) -> None:
    if common.may_be_near(nearby.of.ctx, nearby.bearer, nearby.of.fighter, 6, ability.rule):
        nearby.of.reroll = "failed"


@declare.skill("Fast Shot", 91).at(when.DECLARING)
def fast_shot(act: ActionContext, _: AbilityInstance) -> None:
    unwieldy = any(weapon.can(WeaponCan.TWO_HANDED) for weapon in act.weapons)
    if act.action.verb == "shoots" and act.cost == "basic" and not unwieldy:
        act.cost = "simple"


@GUNFIGHTER.at(when.TO_HIT)
def fire_both_steadily(attack: Attack, _: AbilityInstance) -> None:
    attack.modifiers = common.without(attack.modifiers, "twin guns")


@GUNFIGHTER.at(when.AIMING)
def split_fire(attack: Attack, ability: AbilityInstance) -> None:
    ctx, fact = attack.ctx, attack.ctx.fact(SECOND_TARGET)
    second = fact.names[0] if fact and fact.names else None
    if second and attack.twin and not common.USED_THIS_ACTIVATION.use(ctx, ability.name, str(ctx.seq)):
        attack.target = second
        start, end = (ctx.state.models[name].position for name in (attack.fighter.name, second))
        if start and end:
            attack.cover = board.cover(ctx.state, start, end)
        else:
            attack.cover = ctx.unknown(ability.rule, citations.NEEDS_POSITIONS, (0, 1, 2), presume=True)


@HIP_SHOOTING.at(when.DECLARING, late=True)
def run_and_gun(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, fact = act.ctx, act.fighter, act.action.fact(RUN_AND_GUN)
    if not fact:
        return
    act.cost, act.statuses = "double", (vocabulary.ACTIVE,)
    most = 2 * general_actions.allowance(ctx, who, RUN_AND_GUN).inches
    if any(weapon.can(WeaponCan.TWO_HANDED) for weapon in act.weapons):
        ctx.fault(ability.rule, "An Unwieldy weapon cannot be fired on the run.")
    if fact.numbers[0] > most:
        ctx.fault(ability.rule, f'{who.name} ran {fact.numbers[0]:g}", and could run at most {most:g}".')
    ctx.move(who.name, most, ability.rule)


def _is_perfect_shot(hit: Hit) -> bool:
    return hit.natural == 6 and not hit.attack.melee and not hit.attack.area


@declare.skill("Marksman", 91).grants(Can.IGNORE_TARGET_PRIORITY).at(when.HIT)
def marksman(hit: Hit, _: AbilityInstance) -> None:
    if _is_perfect_shot(hit) and hit.first and hit.target.name == hit.attack.target:
        hit.add_damage(hit.damage or 0)


@declare.skill("Precision Shot", 91).at(when.HIT)
def precision_shot(hit: Hit, _: AbilityInstance) -> None:
    if _is_perfect_shot(hit):
        hit.no_save = "a Precision Shot hit on a natural 6"


@declare.skill("Trick Shot", 91).at(when.TO_HIT)
def trick_shot(attack: Attack, ability: AbilityInstance) -> None:
    if not attack.melee and targeting.aims_at_a_model(attack):
        attack.modifiers = common.without(attack.modifiers, "target engaged")
        hooks.worsen_cover(attack, ability)


@_COLD.at(when.CHECKING)
def cold_and_calculating(check: Check, _: AbilityInstance) -> None:
    ctx, who = check.ctx, check.fighter
    if check.key not in ("Cl", "Wil") or _CALCULATED.get(ctx, who.name):
        return
    better = 0 < who.base("Int") < who.base(check.key)
    if ctx.optional_roll(vocabulary.INTELLIGENCE, who.name, advisable=better):
        check.purpose = vocabulary.INTELLIGENCE
    elif not ctx.choose("check Intelligence instead", (False, True)):
        return
    check.key = "Int"
    _CALCULATED.mark(ctx, who.name)


@GADGETEER.at(when.ARMING)
def gadgeteer(attack: Attack, ability: AbilityInstance) -> None:
    weapon = attack.weapon
    _fit_a_gadget(attack, ability)
    if fitted := _FITTED_GADGET.get(attack.ctx, attack.fighter.name, weapon.use.weapon):
        if (gadget := _GADGETS[fitted - 1]) != "Rapid Fire":
            attack.weapon = weapon.changed(add=(gadget,), remove=(gadget, "Plentiful"))
        elif dice := weapon.can(WeaponCan.EXTRA_HITS):
            attack.weapon = weapon.changed(add=(f"{gadget} ({dice + 1})",), remove=(gadget,))


def _fit_a_gadget(attack: Attack, ability: AbilityInstance) -> None:
    """Fits the declared gadget to the first weapon that the line names."""
    ctx, name, weapon = attack.ctx, attack.fighter.name, attack.weapon.use.weapon
    fact = ctx.fact(GADGET)
    if not fact or not common.USED_THIS_ROUND.use(ctx, ability.name, name, str(ctx.seq)):
        return
    wanted = next((n for n, gadget in enumerate(_GADGETS, 1) if key(gadget) in map(key, fact.names)), 0)
    traded = "Rapid Fire" if wanted == len(_GADGETS) else "Plentiful"
    if not wanted or not attack.weapon.abilities.has(traded):
        ctx.fault(ability.rule, f'The {weapon} cannot be given "{"".join(fact.names)}".')
    elif common.USED_THIS_GAME.use(ctx, ability.name, name):
        _FITTED_GADGET.set(ctx, name, weapon, to=wanted)
    elif _FITTED_GADGET.get(ctx, name, weapon) != wanted:
        ctx.fault(ability.rule, f"{name} had already made a different change for this battle.")


@PHOTONIC_ENGINEER.at(when.ARMING)
def overcharge(attack: Attack, _: AbilityInstance) -> None:
    weapon = attack.weapon
    if attack.ctx.fact(OVERCHARGED) and key(weapon.name) in _LAS_WEAPONS:
        strength = (weapon.number("strength") or 0) + 1
        attack.weapon = weapon.changed(add=("Unstable",), remove=("Unstable",), strength=strength)


@PHOTONIC_ENGINEER.at(when.CHECKING_AMMO)
def spare_the_cell(ammo: Ammo, _: AbilityInstance) -> None:
    if key(ammo.weapon.name) in _LAS_WEAPONS and not ammo.weapon.abilities.has("Unstable"):
        ammo.reroll = "failed"


@declare.skill("Weaponsmith", 95).at(when.ARMING)
def weaponsmith(attack: Attack, _: AbilityInstance) -> None:
    gained = () if attack.weapon.abilities.has("Scarce") else ("Plentiful",)
    attack.weapon = attack.weapon.changed(add=gained, remove=("Scarce", "Plentiful"))

"""The Brawn skills (pp. 87-88)."""

from battlelog_projections.kernel import AbilityInstance, Note, TargetNumber
from battlelog_schemas.vocabulary import D3, Verb
from ... import blasts, core, hits, melee, shooting, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import WieldedWeapon
from ...state import Context
from ...timings import ActionContext, Attack, Fight, Hit, Injury, StatLookup
from .. import common, hooks
from ..traits.knockback_drag_impale import INTO_TERRAIN

declare = Declarations()

_NOMINATED_DIE = Note("activation", 0)

HEADBUTT_ROLL, HURL_ROLL = declare.roll("headbutt"), declare.roll("hurl", D3)
IRON_JAW_ROLL = declare.roll("iron jaw")
STRONGER_BICEPS = declare.setting(
    "alternative bulging biceps",
    "Alternative wording, p. 87: also +1 Strength, and an Unwieldy gun fires as a Basic action at -1 to hit.",
)
OTHER_JAW = declare.setting(
    "alternative iron jaw",
    "Alternative wording, p. 88: instead, D6 + Toughness of 7+ turns a Serious Injury in close combat to a"
    " Flesh Wound.",
)

BULGING_BICEPS = declare.skill("Bulging Biceps", 87).grants(Can.DUAL_WIELD_ANYTHING)
CRUSHING_BLOW = declare.skill("Crushing Blow", 87).written(
    "Any one die is accepted, unless the rolls include `choosing crushing blow = 2` for the second"
)
HEADBUTT = declare.skill("Headbutt", 87).grants(Can.HEADBUTT)
HEADBUTT.written("`Vex headbutts Holt: headbutt 4 2, wound 3`")
HURL = declare.skill("Hurl", 88).grants(Can.HURL)
HURL.written(
    "`Vex hurls Holt: initiative Holt 2, hurl 3 -> Holt pinned`; `knocked into terrain`, or `catching Dace`"
)
IRON_JAW = declare.skill("Iron Jaw", 88)
IRON_JAW.written("With the alternative wording, `iron jaw 4` after `injury serious`")


@declare.skill("Bull Charge", 87).at(when.ARMING)
def bull_charge(attack: Attack, _: AbilityInstance) -> None:
    if attack.charging and common.is_blade(attack.weapon):
        hooks.give_trait(attack, "Knockback")
        attack.strength_bonus += 1


@BULGING_BICEPS.at(when.STAT_LOOKUP)
def stronger(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key == "S" and reading.ctx.setting(STRONGER_BICEPS) == "on":
        reading.modifiers.append((ability.name, 1))


def _fires_as_basic(ctx: Context, weapon: WieldedWeapon) -> bool:
    return weapon.shoots and bool(weapon.can(WeaponCan.TWO_HANDED)) and ctx.setting(STRONGER_BICEPS) == "on"


@BULGING_BICEPS.at(when.DECLARING)
def fire_one_handed(act: ActionContext, _: AbilityInstance) -> None:
    standing_shot = act.action.verb == "shoots" and not act.action.fact(shooting.BLIND_FIRE)
    if standing_shot and any(_fires_as_basic(act.ctx, weapon) for weapon in act.weapons):
        act.cost = "basic"


@BULGING_BICEPS.at(when.TO_HIT)
def penalise_heavy_shot(attack: Attack, ability: AbilityInstance) -> None:
    if _fires_as_basic(attack.ctx, attack.weapon):
        attack.modifiers.append((ability.name, -1))


@CRUSHING_BLOW.at(when.FIGHTING, late=True)
def nominate_a_die(fight: Fight, _: AbilityInstance) -> None:
    dice = [] if fight.reaction else melee.attack_dice(fight)
    eligible = [number for number, weapon in enumerate(dice, 1) if not weapon.can(WeaponCan.SIDEARM)]
    chosen = fight.ctx.choose("crushing blow", (*eligible, 0))
    _NOMINATED_DIE.set(fight.ctx, fight.fighter.name, to=chosen)


@CRUSHING_BLOW.at(when.HIT)
def crush(hit: Hit, _: AbilityInstance) -> None:
    attack = hit.attack
    if attack.melee and attack.result and attack.die + 1 == _NOMINATED_DIE.get(hit.ctx, hit.attacker.name):
        hit.strength = hit.strength and hit.strength + 1
        hit.add_damage(1)


_BLOW = Verb(target="required", role="attack")


@declare.action("headbutts", _BLOW, HEADBUTT.rule, "basic", (vocabulary.ENGAGED,), needs=Can.HEADBUTT)
def headbutt(act: ActionContext) -> None:
    ctx, who, target = act.ctx, act.fighter, common.engaged_target(act, HEADBUTT.rule)
    toughness = core.toughness(ctx, target)
    target_number = TargetNumber(toughness, f"Toughness {toughness}")
    rolls = [ctx.test(HEADBUTT_ROLL, HEADBUTT.rule, target_number, who.name, target.name) for _ in range(2)]
    if any(roll.passed for roll in rolls):
        blow = Attack(ctx, who, common.improvised(ctx, "headbutt", "S+2", 0, 2), target.name, melee=True)
        hits.resolve(ctx, hits.hits_on(blow, target.name))
    else:
        hits.hazard_hit(ctx, who, "headbutt", core.value(ctx, who, "S"), ap=0, damage=1)


_HURLING = Verb(target="required", distance="at", facts=(INTO_TERRAIN, blasts.CATCHING), role="attack")


@declare.action("hurls", _HURLING, HURL.rule, "basic", vocabulary.STANDING, needs=Can.HURL)
def hurl(act: ActionContext) -> None:
    ctx, name, rule = act.ctx, act.fighter.name, HURL.rule
    helpless = ctx.status(act.action.target or "") == vocabulary.SERIOUSLY_INJURED
    target = (
        common.chosen_target(act, rule, 1, friendly=False) if helpless else common.engaged_target(act, rule)
    )
    if core.check(ctx, target, "I", rule).passed or core.can(ctx, target, Can.STAND_FIRM):
        return
    if ctx.state.models[target.name].position or ctx.optional_roll(HURL_ROLL, target.name):
        inches = ctx.number(HURL_ROLL, rule, name, target.name)
        common.push(ctx, target.name, ctx.state.models[name].position, inches, rule)
    into = common.named_by(ctx, blasts.CATCHING)
    for victim in dict.fromkeys([target.name, *into]):
        common.pin(ctx, victim, rule)
        if into or act.action.fact(INTO_TERRAIN):
            hits.hazard_hit(ctx, core.fighter(ctx, victim), "hurl", strength=3, ap=0, damage=1)


@IRON_JAW.at(when.STRUCK)
def shrug_off_fists(hit: Hit, _: AbilityInstance) -> None:
    if hit.attack.weapon.name == "unarmed" and hit.ctx.setting(OTHER_JAW) != "on":
        hit.toughness_bonus += 2


@IRON_JAW.at(when.INJURY_TAKEN, late=True)
def stay_standing(injury: Injury, ability: AbilityInstance) -> None:
    ctx, who = injury.ctx, injury.fighter
    applies = injury.hit and injury.hit.attack.melee and ctx.setting(OTHER_JAW) == "on"
    for index, result in enumerate(injury.results if applies else ()):
        if result == "serious" and ctx.optional_roll(IRON_JAW_ROLL, who.name):
            target_number = TargetNumber(7, ability.name, (("Toughness", core.toughness(ctx, who)),))
            if ctx.test(IRON_JAW_ROLL, ability.rule, target_number, who.name).passed:
                injury.results[index] = "flesh"

"""Defensive and medical wargear, such as respirators, cloaks, stimm-slugs and medicae kits."""

from battlelog_projections.kernel import AbilityInstance, Flag, Note
from ... import casualties, close_combat, core, end_phase, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Check, Fight, Hit, Injury, Observed
from .. import common, conditions, hooks
from ..skills.agility import dodge

declare = Declarations()

_KEEPS_ONE_DIE = Flag("activation")
_SLUG_BONUS = Note("round", 0)
_KEPT_STILL = Flag("game")
_UNMASKED = Flag("game")
_DECOYED = Flag("round")

STIMM_SLUG = declare.roll("stimm-slug", also=("stimm slug",))
_SLUG = declare.gear("stimm-slug stash", 143).needs(STIMM_SLUG)
_SLUG.written("`stimm-slug` as a fact on the first line. End phase: `Brak tests stimm-slug: stimm-slug 3`")
hooks.adjusts_by_note(_SLUG, _SLUG_BONUS, "M", "S", "T")
common.claimed_by(declare, _SLUG, STIMM_SLUG)
_BOOSTER = declare.gear("bio-booster", 216)
_BOOSTER.written("One `injury` die fewer the first time, or `injury out flesh` for one")
_CLOAK = declare.gear("cameleoline cloak", 329).written("It works after an activation without a move")
_FALSEHOOD = declare.gear("falsehood", None).written("An attack on its wearer is a mistake while it lasts")
GOGGLES = declare.gear("photo-goggles", 180).grants(Can.SEE_IN_THE_DARK)
GOGGLES.written("Against Flash, the book's -1 and the usual +1 are both accepted")
declare.gear("photo-lumens", 364).grants(Can.SEE_IN_THE_DARK, Can.GLOW)
_SOLVENT = declare.gear("web solvent", None).written("One more `injury` die in a Webbed fighter's `recovers`")
_HARRIERS = declare.gear("harrier-skulls", None).written("An attacking beast's `intelligence 4+4`")
_MEDICAE_KIT = declare.gear("medicae kit", 180).needs(vocabulary.ASSISTS)
_MEDICAE_KIT.written("`Holt recovers, assists 1` with three `injury` dice")
hooks.extra_recovery_die(declare.gear("medi-skull", None))
_BLIND_SNAKE_POUCH = declare.gear("blind snake pouch", None)
_BLIND_SNAKE_POUCH.written("`dodge 6`, as for the skill, which it makes a 5+")


@declare.gear("filter plugs", 180).at(when.STRUCK)
def filter_plugs(hit: Hit, ability: AbilityInstance) -> None:
    if hooks.has_trait(hit, "Gas") and common.USED_THIS_GAME.use(hit.ctx, ability.name, hit.target.name):
        hit.toughness_bonus += 1


@declare.gear("respirator", 180).at(when.STRUCK)
@declare.gear("industrial respirator", None).written("Declare its air supply as an effect").at(when.STRUCK)
def respirator(hit: Hit, ability: AbilityInstance) -> None:
    if hooks.has_trait(hit, "Gas"):
        bonus = 2 if ability.name == "respirator" else 3
        hit.toughness_bonus += bonus + hit.target.abilities.has("hazard suit")


@GOGGLES.at(when.CHECKING)
def squint(check: Check, ability: AbilityInstance) -> None:
    if check.rule.name == "Flash":
        check.modifiers.append((ability.name, check.ctx.choose("photo-goggles against Flash", (-1, 1))))


@_BOOSTER.at(when.FACING_INJURY)
def boost(injury: Injury, ability: AbilityInstance) -> None:
    ctx, name = injury.ctx, injury.fighter.name
    if injury.fatal or not injury.dice or not common.USED_THIS_GAME.use(ctx, ability.name, name):
        return
    if injury.dice > 1:
        injury.dice -= 1
    elif ctx.dice_left(vocabulary.INJURY) != 1:
        injury.dice, injury.discards = 2, True
        _KEEPS_ONE_DIE.mark(ctx, name)


@_BOOSTER.at(when.INJURY_TAKEN)
def keep_one_die(injury: Injury, _: AbilityInstance) -> None:
    ctx, name = injury.ctx, injury.fighter.name
    if _KEEPS_ONE_DIE.get(ctx, name) and injury.results:
        _KEEPS_ONE_DIE.set(ctx, name, to=False)
        mildest_first = sorted(dict.fromkeys(injury.results), key=casualties.SEVERITY.__getitem__)
        injury.results = [ctx.choose("the Injury die to keep", mildest_first)]


@_MEDICAE_KIT.at(when.FRIEND_RECOVERING)
def assist(nearby: Observed[Injury], ability: AbilityInstance) -> None:
    injury, ctx = nearby.of, nearby.of.ctx
    claimed = end_phase.recovery_helpers(ctx) and hooks.has_spare_die(injury)
    if claimed and common.is_active(ctx, nearby.bearer):
        injury.dice += common.may_be_near(ctx, nearby.bearer, injury.fighter, 1, ability.rule)


@_SOLVENT.at(when.RECOVERING)
def dissolve_own_web(injury: Injury, _: AbilityInstance) -> None:
    if injury.ctx.has(injury.fighter.name, conditions.WEBBED):
        injury.dice += hooks.has_spare_die(injury)


@_SOLVENT.at(when.FRIEND_RECOVERING)
def dissolve_a_web(nearby: Observed[Injury], ability: AbilityInstance) -> None:
    if nearby.of.ctx.has(nearby.of.fighter.name, conditions.WEBBED):
        assist(nearby, ability)


@_SLUG.at(when.DECLARING)
def take_a_slug(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not act.action.fact(STIMM_SLUG):
        return
    if common.taken(act) or not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
        ctx.fault(ability.rule, "A stimm-slug is taken once a battle, before the activation's actions.")
    common.shed_flesh_wound(ctx, who, ability.rule)
    _SLUG_BONUS.set(ctx, who.name, to=2)
    hooks.owe_roll(act, ability)


@hooks.end_phase_roll(declare, _SLUG, "tests stimm-slug")
def come_down(act: ActionContext) -> None:
    if act.ctx.number(STIMM_SLUG, _SLUG.rule, act.fighter.name) == 1:
        hooks.roll_injury(act.ctx, act.fighter)


@_CLOAK.at(when.DECLARING)
def keep_still(act: ActionContext, _: AbilityInstance) -> None:
    if not act.interrupts:
        so_far = not common.taken(act) or _KEPT_STILL.get(act.ctx, act.fighter.name)
        _KEPT_STILL.set(act.ctx, act.fighter.name, to=bool(so_far) and not common.is_move(act))


@_CLOAK.at(when.ATTACKED)
def blend_in(attack: Attack, ability: AbilityInstance) -> None:
    ctx = attack.ctx
    if attack.melee:
        return
    still = bool(_KEPT_STILL.get(ctx, attack.target or ""))
    if not ctx.rules_state.ordered:
        why = "the target's last activation may not be logged"
        still = ctx.unknown(ability.rule, why, (still, not still), presume=True)
    attack.modifiers.append((ability.name, -2 * still))


@declare.gear("lho-sticks", 217).at(when.FRIEND_CHECKING)
def lho_sticks(nearby: Observed[Check], ability: AbilityInstance) -> None:
    if nearby.of.key == "Cl" and nearby.of.fighter.base("Int") >= 8:
        hooks.lend_stat(nearby, ability, 6)


@_BLIND_SNAKE_POUCH.at(when.WOUND_TAKEN)
def blind_snake_pouch(hit: Hit, ability: AbilityInstance) -> None:
    if not hit.target.abilities.has("Dodge"):
        dodge(hit, ability)


@_FALSEHOOD.at(when.DECLARING)
def drop_the_disguise(act: ActionContext, _: AbilityInstance) -> None:
    if common.is_attack(act):
        _UNMASKED.mark(act.ctx, act.fighter.name)


@_FALSEHOOD.at(when.TARGETED)
def pass_unnoticed(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.action.target or ""
    disguised = ctx.rules_state.ordered and ctx.state.round <= 2 and not _UNMASKED.get(ctx, name)
    if disguised and common.is_attack(act):
        ctx.fault(ability.rule, f"{name} was disguised by a Falsehood and could not be targeted.")


@_HARRIERS.at(when.TARGETED)
def decoy(act: ActionContext, ability: AbilityInstance) -> None:
    """Makes an attacking beast check Intelligence. A charger may put the check off until it arrives."""
    ctx, beast = act.ctx, act.fighter
    if not common.is_attack(act) or not core.can(ctx, beast, Can.FOLLOW_OWNER):
        return
    if act.action.verb == "charges" and ctx.optional_roll(close_combat.CHARGE, beast.name):
        _DECOYED.mark(ctx, beast.name, act.action.target or "")
    else:
        act.stopped |= not core.check(ctx, beast, "Int", ability.rule).passed


@_HARRIERS.at(when.witnessed(when.FIGHTING))
def decoy_on_arrival(nearby: Observed[Fight], ability: AbilityInstance) -> None:
    fight, ctx = nearby.of, nearby.of.ctx
    pair = fight.fighter.name, nearby.bearer.name
    if fight.charging and _DECOYED.get(ctx, *pair):
        _DECOYED.set(ctx, *pair, to=False)
        fight.stopped |= not core.check(ctx, fight.fighter, "Int", ability.rule).passed

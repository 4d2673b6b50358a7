"""The Driving skills (p. 89), vehicle upgrades and the traits of vehicle weapons (pp. 43-44)."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Flag, Note, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import D3
from ... import core, timings as when
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Check, Hit
from .. import common, hooks
from . import damage, driving

declare = Declarations()

_JINKED = Flag("round")
_INJECTED_INCHES = Note("activation", 0)

JINK, HEAVY_FOOT = declare.roll("jink"), declare.roll("heavy foot", D3)
_DIRECTIONS = {declare.fact(f"firing {side}"): side for side in ("front", "left", "right", "rear")}

_GLYS = declare.gear("glys injector", None).needs("glys injector")
_GLYS.written("`glys injector` on an activation's first line")
common.claimed_by(declare, _GLYS, _GLYS.name)
hooks.adjusts(declare.gear("all-wheel steering", None), Hnd=1)
hooks.adjusts(declare.gear("tyre claws", None), Hnd=1)
hooks.adjusts(declare.gear("nitro burner", None), M=1)
declare.gear("redundant drive system", None).grants(Can.SPARE_DRIVE).written(
    "The first worse `damage` to the `drive` is glancing"
)
declare.gear("headlights", None).recorded_only(
    "what they light up needs a facing: write `-> Holt revealed` as an effect"
)
declare.gear("smoke launchers", None).recorded_only(
    "their markers are not placed; declare `through smoke` on a shot"
)
_UNPRINTED = "the book does not print its rules"
for _name in (
    "ablative armour", "antigrav generators", "archaeotech automantic reactor", "boarding ramp",
    "body spikes", "booby-trapped fuel tanks", "caltrop launcher", "crash cage", "emergency brake",
    "engine shell", "escape hatches", "explosive ram", "extra armour", "fire points", "flare launchers",
    "gas promethium engine", "ironhead container", "kill switch", "minelayer", "plasma coil engine",
    "pneumatic radials", "powered steering", "ram", "reinforced armour", "rockgrinder ram", "smoke vents",
    "speed fins", "turtle back", "weapons stash", "wheel scythes",
):  # fmt: skip
    declare.gear(_name, None).recorded_only(_UNPRINTED, may_change_anything=True)
for _name in ("transport bed", "transport cage"):
    declare.gear(_name, None).recorded_only("who is aboard is not kept")
declare.gear("weapon hardpoint", 111).recorded_only("it only makes room for a weapon")
declare.special_rule("Transport Bed", None).recorded_only("who is aboard is not kept")
declare.special_rule("Ironhead Claw", None).recorded_only(_UNPRINTED, may_change_anything=True)
declare.skill("Slalom", 89).grants(Can.TURN_ONCE).needs(driving.TURNS).written(
    "`turns 2` on a move; their angles are not checked"
)
_JINK = declare.skill("Jink", 89).written("`jink 6` after a hit, once a round, in place of the `save`")
_HEAVY_FOOT = declare.skill("Heavy Foot", 89)
_HEAVY_FOOT.written("`heavy foot 2` (a D3) on `moves` or `rams`. A 1 adds a `location`")
_RUNNING_REPAIRS = declare.skill("Running Repairs", 89)
_RUNNING_REPAIRS.written("A 6 on either die of a restart's `handling` regains a Hull Point")
_ARC = declare.trait("Arc", 43).needs("where the target is")
_ARC.written("`firing front`, `firing left`, `firing right` or `firing rear` on the shot")
_CREW_OPERATED = declare.trait("Crew Operated", 44)
_CREW_OPERATED.written("Only a vehicle fires it, and it is never Unwieldy")


@_JINK.at(when.STRUCK)
def jink(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    able = core.can(ctx, hit.target, Can.DRIVE) and not hit.attack.hazard
    if able and not _JINKED.get(ctx, name) and ctx.optional_roll(JINK, name, advisable=False):
        _JINKED.mark(ctx, name)
        hit.negated = ctx.test(JINK, ability.rule, TargetNumber(6, ability.name), name).passed
        hit.no_save = "a model takes one save, and it jinked"


@declare.skill("Expert Driver", 89).written("+1 to `handling` in a Loss of Control test").at(when.CHECKING)
def expert_driver(check: Check, ability: AbilityInstance) -> None:
    if check.rule == damage.LOSS_OF_CONTROL.rule:
        check.modifiers.append((ability.name, 1))


@_HEAVY_FOOT.at(when.BEGINNING)
def heavy_foot(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    able = act.action.verb in ("moves", "rams") and core.can(ctx, who, Can.DRIVE)
    tries = able and ctx.optional_roll(HEAVY_FOOT, who.name, advisable=False)
    if tries and common.USED_THIS_ROUND.use(ctx, ability.name, who.name):
        extra = ctx.number(HEAVY_FOOT, ability.rule, who.name)
        driving.EXTRA_INCHES.set(ctx, who.name, str(ctx.seq), to=extra)
        if extra == 1:
            rolled = ctx.face(damage.LOCATION, ability.rule, who.name)
            damage.inflict(ctx, who, next(each for each in damage.LOCATIONS if each == rolled), "glancing")


@_RUNNING_REPAIRS.at(when.CHECKED)
def running_repairs(check: Check, ability: AbilityInstance) -> None:
    ctx, who, rolled = check.ctx, check.fighter, check.result
    if check.rule == driving.RESTART and rolled and 6 in rolled.faces:
        check.result = replace(rolled, passed=True)
        hull = min(ctx.state.models[who.name].wounds + 1, who.base("HP"))
        ctx.set(state_paths.wounds(who.name), hull, ability.rule)


@declare.gear("easy turnover", None).written("+1 to a restart's `handling`").at(when.CHECKING)
def easy_turnover(check: Check, ability: AbilityInstance) -> None:
    if check.rule == driving.RESTART:
        check.modifiers.append((ability.name, 1))


@_GLYS.at(when.DECLARING)
def inject(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    if act.action.fact(ability.name) and not _INJECTED_INCHES.get(act.ctx, act.fighter.name):
        if not common.USED_THIS_GAME.use(ctx, ability.name, name):
            ctx.fault(ability.rule, f"{name}'s {ability.name} works once in a battle.")
        _INJECTED_INCHES.set(ctx, name, to=4)


hooks.adjusts_by_note(_GLYS, _INJECTED_INCHES, "M")


@_ARC.at(when.DECLARING)
def arc(act: ActionContext, ability: AbilityInstance) -> None:
    traits = (name for weapon in act.weapons for name in weapon.traits)
    arcs = " ".join(name for name in traits if name.startswith(ability.name)).lower()
    for fact, side in _DIRECTIONS.items():
        if act.action.fact(fact) and side not in arcs and "all round" not in arcs:
            message = f"The weapon's arc is {ability.argument}, and it was fired to the {side}."
            act.ctx.fault(ability.rule, message)


@_CREW_OPERATED.at(when.DECLARING, late=True)
def crew_operated(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "shoots" and not core.can(act.ctx, act.fighter, Can.DRIVE):
        act.ctx.fault(ability.rule, f"The weapon is fitted to a vehicle, and {act.fighter.name} is not one.")

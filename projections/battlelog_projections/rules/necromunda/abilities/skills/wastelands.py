"""The Wastelands and Wisdom of the Ancients skills (p. 96)."""

from battlelog_projections.kernel import AbilityInstance, Flag, Note, TestResult, geometry
from battlelog_schemas.vocabulary import Verb
from ... import board, citations, core, melee, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Check, Fight, HookContext
from .. import common, hooks, visibility
from ..terrain import crossing
from .shooting import reroll_failed_ammo

declare = Declarations()

_HID = Flag("game")
_STORM_INCHES = Note("activation", 0)
_FELL = Flag("game")
_FALLING = Flag("activation")

ON_THE_SURFACE, ON_THE_LOWEST_LEVEL = declare.fact("on the surface"), declare.fact("on the lowest level")
MARKED = declare.condition("marked")
STORMWALKER_INDOORS = declare.setting(
    "stormwalker indoors",
    "House rule, p. 96: with no Battlefield Surface, Stormwalker works on the lowest level.",
)

BORN_TO_THE_WASTES = declare.skill("Born to the Wastes", 96).grants(Can.HIDE)
BORN_TO_THE_WASTES.written('`Vex hides at 14"`, the distance to the nearest enemy. She is then `hidden`')
STORMWALKER = declare.skill("Stormwalker", 96).needs(ON_THE_SURFACE)
STORMWALKER.written(
    "`on the surface` on a line of the activation; with the house rule, `on the lowest level`"
)
declare.skill("Eyes of the Wasteland", 96).grants(Can.SEE_FURTHER).written("With `setting: pitch black = on`")
BRING_IT_DOWN = declare.skill("Bring it Down", 96).grants(Can.MARK).written("`Vex marks Holt`")
_KIN = declare.skill("Nobody Pushes Kin Around", 96).grants(Can.STAND_FIRM)
_KIN.written("`tests footing` needs no roll")
declare.skill("Chemical Bonds Never Break", 96).grants(Can.REUSE_CHEMS).written("Each chem gives two doses")
DEPENDABLE = declare.skill("Dependable Like Kin", 96).written("`ammo 2>5`")
STUBBORN = declare.skill("Stubborn to the Last", 96).written(
    "One `shoots` or `fights` line by the fighter, straight after the line that took it Out of Action"
)
_MARKED = declare.cited("condition", "Marked", 96)
_MARKED.written("Follows `Vex marks Holt`: her gang's shots may be `hit 2>5`")
common.ends_with_the_round(_MARKED, MARKED)
hooks.adjusts_by_note(STORMWALKER, _STORM_INCHES, "M")
_BEAST_HANDLER = declare.skill("Beast Handler", 96)
_BEAST_HANDLER.written("A Mounted fighter's last `hit` die is the mount's")


@declare.action("hides", Verb(distance="at"), BORN_TO_THE_WASTES.rule, "double", needs=Can.HIDE)
def hide(act: ActionContext) -> None:
    ctx, name, rule = act.ctx, act.fighter.name, BORN_TO_THE_WASTES.rule
    gaps = [board.gap(ctx.state, name, other) for other in core.enemies(ctx, act.fighter)]
    nearest = min((gap for gap in (act.action.distance, *gaps) if gap is not None), default=None)
    if nearest is None:
        ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    elif nearest < 12 - geometry.TOLERANCE:
        ctx.fault(rule, f'{name} was {nearest:.3g}" from an enemy, and can hide only at 12" or more.')
    common.set_condition(ctx, name, visibility.REVEALED, rule, on=False)
    common.set_condition(ctx, name, visibility.HIDDEN, rule)
    _HID.mark(ctx, name)


@BORN_TO_THE_WASTES.at(when.DECLARING)
def break_cover(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    hiding = _HID.get(ctx, name) and ctx.has(name, visibility.HIDDEN)
    if hiding and common.is_move(act):
        visibility.reveal(ctx, name, ability.rule)


@STORMWALKER.at(when.DECLARING)
def find_the_ground(act: ActionContext, _: AbilityInstance) -> None:
    indoors = act.action.fact(ON_THE_LOWEST_LEVEL) and act.ctx.setting(STORMWALKER_INDOORS) == "on"
    if indoors or act.action.fact(ON_THE_SURFACE):
        _STORM_INCHES.set(act.ctx, act.fighter.name, to=2)


@_BEAST_HANDLER.at(when.FIGHTING)
def beast_handler(fight: Fight, _: AbilityInstance) -> None:
    if not fight.only and common.is_mounted(fight.ctx, fight.fighter):
        fight.extras.append(common.improvised(fight.ctx, "mount", 3, -1, 1).changed(add=("Melee",)))


@declare.skill("Ever Vigilant", 96).at(when.FIGHTING)
def ever_vigilant(fight: Fight, ability: AbilityInstance) -> None:
    if fight.reaction:
        fight.bonuses[ability.name] = 1
        fight.modifiers = common.without(fight.modifiers, melee.TURNING)


@declare.action("marks", Verb(target="required"), BRING_IT_DOWN.rule, "basic", needs=Can.MARK)
def mark(act: ActionContext) -> None:
    ctx, rule = act.ctx, BRING_IT_DOWN.rule
    enemy = common.chosen_target(act, rule, None, friendly=False)
    if not common.in_sight(ctx, act.fighter.name, enemy.name):
        ctx.fault(rule, f"By the logged positions, {act.fighter.name} could not see {enemy.name}.")
    common.set_condition(ctx, enemy.name, MARKED, rule)


@_MARKED.at(when.TARGETED)
def draw_fire(act: ActionContext, _: AbilityInstance) -> None:
    act.any_target = True


@_MARKED.at(when.ATTACKED)
def be_hard_to_miss(attack: Attack, _: AbilityInstance) -> None:
    if not attack.melee:
        attack.reroll, attack.free_reroll = "failed", True


@_KIN.at(when.CHECKING)
def keep_footing(check: Check, ability: AbilityInstance) -> None:
    if check.rule == crossing.EDGES.rule:
        if check.ctx.optional_roll(check.purpose, check.fighter.name, advisable=False):
            check.ctx.number(check.purpose, ability.rule, check.fighter.name)
        check.result = TestResult(True, 0)


@DEPENDABLE.at(when.ARMING, late=True)
def never_overheat(attack: Attack, _: AbilityInstance) -> None:
    attack.weapon = attack.weapon.changed(remove=("Unstable",))


DEPENDABLE.at(when.CHECKING_AMMO)(reroll_failed_ammo)


@STUBBORN.at(when.TAKEN_OUT)
def fall_fighting(trigger: HookContext, _: AbilityInstance) -> None:
    _FELL.mark(trigger.ctx, trigger.fighter.name)
    _FALLING.mark(trigger.ctx, trigger.fighter.name)


@STUBBORN.at(when.INTERRUPTING)
def strike_a_last_blow(act: ActionContext, ability: AbilityInstance) -> None:
    """Allows one last attack by a fighter just taken Out of Action, or taken out in unlogged play."""
    ctx, name = act.ctx, act.fighter.name
    out = ctx.state.models[name].status == vocabulary.OUT_OF_ACTION
    in_time = _FALLING.get(ctx, name) or not _FELL.get(ctx, name)
    attacks = act.action.verb in ("shoots", "fights")
    if out and in_time and attacks and common.USED_THIS_GAME.use(ctx, ability.name, name):
        common.make_free(act)
        act.statuses, act.touching, act.when_broken = (vocabulary.OUT_OF_ACTION,), True, True

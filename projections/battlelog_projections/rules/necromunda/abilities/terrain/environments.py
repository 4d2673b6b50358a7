"""Badzone environments and events (pp. 65-78), and the Ash Wastes (pp. 78-82).

A log puts one in play by declaring an effect with its name and no modifier.
"""

from battlelog_projections.kernel import Ability, AbilityInstance, Note, TargetNumber, TestResult
from ... import casualties, core, targeting, timings as when, vocabulary
from ...actions import end_activation
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Check, Hit, Save
from .. import blaze, common, conditions, hooks
from ..skills.shooting import reroll_failed_ammo
from . import features
from .features import feature

declare = Declarations()

_DISPERSED = Note[bool | None]("activation", None)

HORRORS, WIND, THUNDER = (declare.roll("horrors"), declare.roll("wind"), declare.roll("thunder"))
SHELTERED = declare.fact("sheltered")


def weather(declare: Declarations, name: str, page: int, hint: str = "") -> Ability:
    found = declare.cited("terrain", name, page).needs("its effect")
    return found.written(f'`effect "{name}", for the round: actions +0`. {hint}'.strip().rstrip("."))


def _hinders_shots(owner: Ability, short: int, long: int) -> Ability:
    @owner.at(when.TO_HIT)
    def hinder(attack: Attack, ability: AbilityInstance) -> None:
        if not attack.melee:
            attack.modifiers.append((ability.name, -(short if attack.band == "short" else long)))

    return owner


def _limits_sight(owner: Ability, inches: int) -> Ability:
    """Gives an environment the Visibility (X") rule (p. 78)."""

    @owner.at(when.BEGINNING)
    def too_far(act: ActionContext, ability: AbilityInstance) -> None:
        ctx, who = act.ctx, act.fighter
        aids = (Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS, Can.SEE_FURTHER)
        gap = targeting.distance_to_target(act, ability.rule) if common.is_attack(act) else 0
        if gap is None or (gap > inches and any(core.can(ctx, who, aid) for aid in aids)):
            ctx.unchecked(ability.rule, "the log does not show whether the target could be seen")
        elif gap > inches:
            ctx.fault(ability.rule, f'{act.action.target} was {gap:.3g}" away, and Visibility is {inches}".')

    @owner.at(when.TO_HIT)
    def use_long_accuracy(attack: Attack, _: AbilityInstance) -> None:
        if not attack.melee and attack.band == "short":
            attack.modifiers = common.without(attack.modifiers, "short range", "poor visibility")
            attack.modifiers.append(("poor visibility", attack.weapon.number("acc_long") or 0))

    return owner


def _always_scatters(owner: Ability) -> None:
    @owner.at(when.TO_HIT)
    def scatter(attack: Attack, ability: AbilityInstance) -> None:
        ctx, name = attack.ctx, attack.fighter.name
        if attack.area:
            if ctx.optional_roll(vocabulary.HIT, attack.target or name, advisable=False):
                ctx.number(vocabulary.HIT, ability.rule, name, attack.target)
            attack.result = TestResult(False, 0)


_hinders_shots(weather(declare, "Dome Jungle", 66, "Only its -1 at Long range is enforced"), 0, 1)
_WARP = weather(declare, "Warp-Tainted", 66)
_WINDS = _hinders_shots(
    weather(declare, "Howling Winds", 69, "A Blast always scatters, and a Gas attack rolls `wind 4`"), 0, 1
)
_always_scatters(_WINDS)
_always_scatters(_hinders_shots(weather(declare, "Choking Clouds", 69, "A Blast always scatters"), 1, 2))
_CHEM_RAIN, _COOLANT = weather(declare, "Chem Rain", 70), weather(declare, "Irradiated Coolant", 70)
_BAD_AIR = weather(declare, "Bad Air", 72)
_THINGS = weather(declare, "Things in the Dark", 74, "A lone fighter's first line is `alone`")
_ALONE = feature(
    declare, "Horrors in the Dark", 74, "`alone` on an activation's first line: `horrors 4`", "alone"
)
_OLD_CACHE = weather(declare, "Old Cache", 75, "Only its `ammo 1>4` is enforced")
_STATIC = weather(
    declare, "Static Storm", 76, "Only that las, plasma and melta weapons are Unstable is enforced"
)
_BAD_FEELING = weather(declare, "I've Got a Bad Feeling About This", 76)
_BURNING_WASTES = weather(declare, "Burning Wastes", 80, "Each shot rolls `blaze`")
_ACID = weather(
    declare, "Acid Plains", 80, "`wound 4` on each activation's last line, unless it is `sheltered`"
)
_THUNDER = _limits_sight(
    weather(declare, "Thermal Thunder", 81, "`thunder 3` on each activation's first line"), 18
)
_BOILING = _limits_sight(
    weather(declare, "Boiling Wind", 81, "`wound 5` on the last line of one with poor armour"), 24
)
_RUST = _limits_sight(
    weather(declare, "Rust Storm", 82, "`initiative` on the last line, unless it is `sheltered`"), 18
)
_RAYS = weather(declare, "Blinding Rays", 82, "`initiative` on the last line, unless it is `sheltered`")
_CAUSTIC = _limits_sight(weather(declare, "Caustic Downpour", 82), 12)
_limits_sight(weather(declare, "Ash Clouds", 82), 18)
for _inches in (6, 9, 12, 18, 24):
    _limits_sight(weather(declare, f"Visibility {_inches}", 78), _inches)
for _stifling in (
    _BAD_AIR,
    _limits_sight(weather(declare, "Soaring Temperatures", 81), 24),
    _limits_sight(weather(declare, "Choking Gloom", 82), 12),
):
    _stifling.at(when.DECLARING)(features.short_of_breath)


@_WARP.at(when.CHECKED)
def madden_on_failure(check: Check, ability: AbilityInstance) -> None:
    if check.key in ("Wil", "Cl") and check.result and not check.result.passed:
        conditions.madden(check.ctx, check.fighter, ability.rule)


@_WINDS.at(when.HIT)
def disperse(hit: Hit, ability: AbilityInstance) -> None:
    ctx, line = hit.ctx, str(hit.ctx.seq)
    if hooks.has_trait(hit, "Gas"):
        if _DISPERSED.get(ctx, line) is None:
            cancelled = ctx.test(WIND, ability.rule, TargetNumber(4, ability.name), hit.attacker.name).passed
            _DISPERSED.set(ctx, line, to=cancelled)
        hit.negated |= bool(_DISPERSED.get(ctx, line))


@_CHEM_RAIN.at(when.SAVING)
@_CAUSTIC.at(when.SAVING)
def eat_armour(save: Save, ability: AbilityInstance) -> None:
    save.modifiers.append((ability.name, -1))


@_COOLANT.at(when.STRUCK)
def irradiate(hit: Hit, _: AbilityInstance) -> None:
    hit.toughness_bonus -= 1


@_BAD_AIR.at(when.STRUCK)
def starve_the_flames(hit: Hit, _: AbilityInstance) -> None:
    hit.quenched = True
    if hit.strength and hooks.has_trait(hit, "Blaze"):
        hit.strength = max(hit.strength - 1, 1)


@_THINGS.at(when.TO_HIT)
def thicken_the_shadows(attack: Attack, ability: AbilityInstance) -> None:
    aided = core.can(attack.ctx, attack.fighter, Can.SEE_IN_THE_DARK)
    if not attack.melee and attack.band == "long" and not aided:
        attack.modifiers.append((ability.name, -1))


@_ALONE.at(when.BEGINNING)
def roll_for_horrors(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    rolled = ctx.number(HORRORS, ability.rule, who.name)
    if rolled == 1:
        features.strike(ctx, who, "horrors", (6, -1, 2))
        if ctx.status(who.name) == vocabulary.SERIOUSLY_INJURED:
            casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, ability.rule)
        act.stopped |= not core.in_play(ctx, who.name)
    elif rolled <= 3:
        act.stopped = True
        end_activation(ctx)
    elif rolled <= 5:
        common.add_actions(ctx, -1)
        if act.cost == "double":
            ctx.fault(ability.rule, f"{who.name} hesitated, and had only one action.")


_OLD_CACHE.at(when.CHECKING_AMMO)(reroll_failed_ammo)


@_STATIC.at(when.ARMING)
def make_unstable(attack: Attack, _: AbilityInstance) -> None:
    if attack.weapon.abilities.has("Unstable"):
        attack.ctx.unsupported("An Unstable weapon in a Static Storm")
    elif attack.weapon.shoots and common.is_energy_weapon(attack.weapon):
        hooks.give_trait(attack, "Unstable")


@_BAD_FEELING.at(when.CHECKING)
def penalise_nerve(check: Check, ability: AbilityInstance) -> None:
    if check.purpose == vocabulary.NERVE:
        check.modifiers.append((ability.name, -2))


@_BURNING_WASTES.at(when.ACTED)
def ignite_target(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, target = act.ctx, act.action.target
    if act.action.verb != "shoots" or not target:
        return
    if ctx.test(blaze.BLAZE, ability.rule, TargetNumber(6, ability.name), act.fighter.name, target).passed:
        common.set_condition(ctx, target, blaze.BLAZE, ability.rule)


@_THUNDER.at(when.BEGINNING)
def strike_lightning(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if common.starts_activation(act) and ctx.number(THUNDER, ability.rule, who.name) == 1:
        features.strike(ctx, who, "lightning", (5, 0, 1))
        act.stopped |= ctx.status(who.name) in (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE)


def _exposed(act: ActionContext) -> bool:
    return not act.action.fact(SHELTERED) and not core.can(act.ctx, act.fighter, Can.DRIVE)


@features.on_the_last_line(_ACID)
def dissolve(act: ActionContext, _: AbilityInstance) -> None:
    if _exposed(act) and not core.can(act.ctx, act.fighter, Can.RIDE):
        features.strike(act.ctx, act.fighter, "acid", (4, 0, 1))


@features.on_the_last_line(_BOILING)
def scald(act: ActionContext, _: AbilityInstance) -> None:
    saves = (item.stats.get("save") for item in act.fighter.model.listed_gear)
    if _exposed(act) and not any(isinstance(save, int) and save < 6 for save in saves):
        features.strike(act.ctx, act.fighter, "boiling wind", (2, 0, 1))


@features.on_the_last_line(_RUST)
def pin_the_exposed(act: ActionContext, ability: AbilityInstance) -> None:
    if _exposed(act) and not core.check(act.ctx, act.fighter, "I", ability.rule).passed:
        common.pin(act.ctx, act.fighter.name, ability.rule)


@features.on_the_last_line(_RAYS)
def dazzle(act: ActionContext, ability: AbilityInstance) -> None:
    if _exposed(act) and not core.check(act.ctx, act.fighter, "I", ability.rule).passed:
        conditions.blind(act.ctx, act.fighter.name, ability.rule)

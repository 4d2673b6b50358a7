"""Manifesting, maintaining and disrupting a power, and the Perils of the Warp (pp. 98-99)."""

from typing import Any, Literal

from msgspec.structs import replace

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, TargetNumber, TestResult, geometry
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import data_files
from battlelog_schemas.vocabulary import Verb
from ... import board, casualties, citations, core, hits, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Check, Cost, HookContext, Injury, StatLookup
from .. import common, conditions, hooks
from ..terrain import features
from . import powers
from .powers import POWERS, Lasts, Power

declare = Declarations()

SUPPRESSED = Flag("round")
_SURGE = Flag("activation")
CONCENTRATED = Flag("activation")
_REROLL_OFFERED = Flag("game")
_REROLL_SPENT = Flag("game")

DISRUPT, PERILS = declare.roll("disrupt", dice=(2,)), declare.roll("perils", dice=(2,))
CHOIR = declare.fact("choir", "number")
_DOUBLES = (2, 12)
_WHISPERS_PAGES = ("319", "320")

PSYKER = declare.special_rule("Psyker", 98).grants(Can.DISRUPT)
PSYKER.written(
    "Anyone with a power among their `skills`. `Vex concentrates: willpower 4+4`; `Vex maintains control:"
    " willpower 3+2` as the first action"
)
_DISRUPTING = declare.special_rule("Disruption", 99).written("`disrupt Holt 5+5` on the caster's line").rule
_PERILS_HINT = (
    "`perils 3+4` (`perils Holt 3+4` for a disrupter), then its `wound` and `injury`, or"
    " `willpower Dace 3+3`. A Warp Surge's free casting goes on the next line"
)
_PERILS = declare.special_rule("Perils of the Warp", 99).written(_PERILS_HINT).rule
_SANCTIONED = declare.special_rule("Sanctioned Psyker", 98).brings(PSYKER)
_SANCTIONED.written("`willpower 1+3>4+4`, once")
declare.special_rule("Unsanctioned Psyker", 98, "Non-sanctioned Psyker").brings(PSYKER).written(
    "A psyker. Its bounty is paid after the battle"
)
declare.special_rule("Psychoteric Mastery", 311).brings(PSYKER).written(
    "A psyker; list its powers under `skills`"
)
_CHOIR = declare.special_rule("Psychoteric Choir", 306).needs(CHOIR)
_CHOIR.written('`choir 2` on a Whisper: the Active friends within 3", each worth 1" and -1 Intelligence')
_POSSESSED = hooks.adjusts(hooks.declare_marker(declare, "possessed", _PERILS), M=3, S=3, T=3, A=3)


def power(
    declare: Declarations,
    name: str,
    page: int,
    cost: Cost,
    hint: str = "",
    *,
    lasts: Lasts = "no time",
    target: Literal["enemy", "friend", "anyone", None] = None,
    inches: int = 0,
    sight: bool = False,
    names_weapon: bool = False,
) -> Power:
    """Declares a power and the action that manifests it."""
    found, word = declare.cited("power", name, page).brings(PSYKER), name.lower()
    mark = None
    if lasts != "no time":
        mark = hooks.declare_marker(declare, word, found.rule, for_the_round=lasts == "round")
    made = declare.add(POWERS, word, Power(found, cost, lasts, target, inches, sight, mark))
    verb = f"casts {word}{' on' if target else ''}"
    form = Verb(target="required", distance="at") if target else Verb()
    form = replace(form, weapon="with") if names_weapon else form
    hooks.ability_action(declare, found, verb, cost, form)(lambda act: _cast(act, made))
    declare.synonyms(verb, verb.replace("casts", "manifests"))
    whom = f' {"Holt" if target == "enemy" else "Lyra"} at {min(inches, 3)}"' if target else ""
    outcome = f" -> Vex {word}" if mark else ""
    found.written(f"`Vex {verb}{whom}: willpower 4+5{outcome}`. {hint}".strip().rstrip("."))
    return made


def listed_power(declare: Declarations, name: str, *bonuses: Ability) -> Power:
    """Declares a power from its figures in the catalogue. It brings its discipline's `bonuses`."""
    figures: dict[str, Any] = dict(data_files.section("wyrd-powers", "powers")[name])
    made = power(declare, name, **figures)
    made.ability.brings(*bonuses)
    return made


def _cast(act: ActionContext, power: Power) -> None:
    ctx, who = act.ctx, act.fighter
    if SUPPRESSED.get(ctx, who.name, key(power.word)):
        rule = ctx.ruleset[POWERS]["suppress power"].rule
        ctx.fault(rule, f"{who.name}'s {power.ability.name} is suppressed this round.")
    powers.CHOIR_VOICES.set(ctx, who.name, to=_choir(act, power))
    target = _target(act, power)
    power.checks(act, target)
    rolled = core.check(ctx, who, "Wil", power.rule)
    works = rolled.passed and not _disrupted(act, rolled, 0)
    if rolled.natural in _DOUBLES and _perils(ctx, who, power):
        target, works = who, True
    # The book does not say whether a power outlives the psyker that its Perils felled.
    if works and (core.in_play(ctx, who.name) or ctx.choose("the power still works", (False, True))):
        power.effect(act, target)
        if ctx.status(who.name) != vocabulary.SERIOUSLY_INJURED:
            power.begin(ctx, who, target)


def _choir(act: ActionContext, power: Power) -> int:
    ctx, who, voices = act.ctx, act.fighter, core.declared_count(act.ctx, CHOIR) or 0
    active = [name for name in core.friends(ctx, who) if ctx.status(name) == vocabulary.ACTIVE]
    reach = 3 + geometry.TOLERANCE
    able = sum(board.within(ctx.state, who.name, name, reach) is not False for name in active)
    if voices and not power.rule.where.endswith(_WHISPERS_PAGES):
        ctx.fault(_CHOIR.rule, f"{power.ability.name} is not a Psychoteric Whisper.")
    elif voices > able:
        ctx.fault(_CHOIR.rule, f'{who.name} had at most {able} Active friends within 3", not {voices}.')
    return min(voices, 3)


def _target(act: ActionContext, power: Power) -> Fighter:
    ctx, who = act.ctx, act.fighter
    if power.target is None or (power.target != "enemy" and act.action.target == who.name):
        return who
    ally = core.fighter(ctx, act.action.target).side == who.side
    reach = power.inches + powers.CHOIR_VOICES.get(ctx, who.name)
    friendly = ally if power.target == "anyone" else power.target == "friend"
    target = common.chosen_target(act, power.rule, reach, friendly=friendly)
    if power.sight and not common.in_sight(ctx, who.name, target.name):
        ctx.fault(power.rule, f"By the logged positions, {who.name} could not see {target.name}.")
    return target


def _why_not_disrupt(act: ActionContext, enemy: Fighter) -> str:
    ctx = act.ctx
    targeted = act.action.target == enemy.name and core.can(ctx, enemy, Can.DISRUPT_WHEN_TARGETED)
    if not targeted and not core.can(ctx, enemy, Can.DISRUPT):
        return "is not a psyker"
    if (status := ctx.status(enemy.name)) not in (vocabulary.ACTIVE, vocabulary.PINNED):
        return f"is {status}"
    near = board.within(ctx.state, act.fighter.name, enemy.name, 18 + geometry.TOLERANCE)
    far = near is False or (act.action.target == enemy.name and (act.action.distance or 0) > 18)
    return 'was not within 18"' if far else ""


def _disrupted(act: ActionContext, rolled: TestResult, bonus: int) -> bool:
    ctx = act.ctx
    for name in core.enemies(ctx, act.fighter):
        enemy = core.fighter(ctx, name)
        why = "faced a double 6" if rolled.natural == 12 else _why_not_disrupt(act, enemy)
        if not ctx.optional_roll(DISRUPT, name, advisable=not why):
            continue
        core.flag_unknown(ctx, enemy)
        if why:
            ctx.fault(_DISRUPTING, f"{name} {why}, and could not disrupt.")
        elif board.gap(ctx.state, act.fighter.name, name) is None and act.action.target != name:
            ctx.unchecked(_DISRUPTING, citations.NEEDS_POSITIONS)
        # The book does not say whether the check's result is taken before its modifier or after.
        result = rolled.natural + ctx.choose("the modifier counts", list(dict.fromkeys((0, bonus))))
        words = ("a disruption", "no disruption")
        target_number = TargetNumber(result + 1, f"to beat {result}", dice=2, words=words)
        reroll: Literal["failed", None] = "failed" if core.can(ctx, enemy, Can.REROLL_POWERS) else None
        against = ctx.test(DISRUPT, _DISRUPTING, target_number, name, reroll=reroll)
        if against.natural in _DOUBLES:
            _perils(ctx, enemy, None)
        return against.passed
    return False


def _perils(ctx: Context, who: Fighter, power: Power | None) -> bool:
    """Resolves Perils of the Warp, and returns whether the psyker becomes its own power's target."""
    rolled = ctx.number(PERILS, _PERILS, who.name, dice=2)
    if rolled <= 3:
        _tear_reality(ctx, who)
    elif rolled <= 5 and power and power.target == "enemy":
        return True
    elif rolled <= 5:
        _backlash(ctx, who, 6, 2)
    elif rolled <= 8:
        conditions.madden(ctx, who, _PERILS)
    elif rolled <= 10:
        _SURGE.mark(ctx, who.name, power.word if power else "any")
        _backlash(ctx, who, 4, 1)
    elif ctx.has(who.name, _POSSESSED.name):
        features.take_out(ctx, who, _PERILS)
    else:
        hooks.set_marker(ctx, who.name, _POSSESSED)
    return False


def _tear_reality(ctx: Context, who: Fighter) -> None:
    for name in hooks.around(ctx, who.name, 2, _PERILS, hooks.bystanders(ctx, who)):
        victim = core.fighter(ctx, name)
        if core.in_play(ctx, name) and not core.check(ctx, victim, "Wil", _PERILS).passed:
            features.wound_outright(ctx, victim, 1)
    features.take_out(ctx, who, _PERILS)


def _backlash(ctx: Context, who: Fighter, strength: int, damage: int) -> None:
    common.pin(ctx, who.name, _PERILS)
    weapon = common.improvised(ctx, "the Warp", strength, 0, damage)
    struck = hits.hits_on(Attack(ctx, who, weapon, who.name, hazard=True), who.name)
    struck[0].no_save = "Perils of the Warp ignore armour"
    hits.resolve(ctx, struck)


@_POSSESSED.at(when.STAT_LOOKUP)
def fight_like_a_daemon(reading: StatLookup, _: AbilityInstance) -> None:
    if reading.key == "WS":
        reading.base = 2


@_POSSESSED.at(when.ARMING)
def grow_claws(attack: Attack, _: AbilityInstance) -> None:
    if attack.weapon.name == "unarmed":
        attack.weapon = attack.weapon.changed(ap=-1, damage=2)


@_POSSESSED.at(when.END_PHASE)
def burn_out(trigger: HookContext, ability: AbilityInstance) -> None:
    casualties.set_status(trigger.ctx, trigger.fighter.name, vocabulary.OUT_OF_ACTION, ability.rule)


@PSYKER.at(when.INTERRUPTING)
def surge(act: ActionContext, _: AbilityInstance) -> None:
    name, verb = act.fighter.name, act.action.verb
    if not verb.startswith("casts "):
        return
    for allowed in (verb.removeprefix("casts ").removesuffix(" on"), "any"):
        if _SURGE.get(act.ctx, name, allowed):
            _SURGE.set(act.ctx, name, allowed, to=False)
            common.make_free(act)
            # In the book it comes before the hit that the last line has already resolved.
            act.statuses = vocabulary.STATUSES


@hooks.ability_action(declare, PSYKER, "concentrates", "basic")
def concentrate(act: ActionContext) -> None:
    if core.check(act.ctx, act.fighter, "Wil", PSYKER.rule).passed:
        CONCENTRATED.mark(act.ctx, act.fighter.name)


@hooks.ability_action(
    declare, PSYKER, "maintains control", "simple", statuses=(*vocabulary.STANDING, vocabulary.PINNED)
)
def maintain_control(act: ActionContext) -> None:
    ctx = act.ctx
    in_play = ctx.state.detail != "every roll" or powers.maintained(ctx, act.fighter)
    if in_play and len(common.taken(act)) > 1:
        ctx.fault(PSYKER.rule, "Maintain Control must be an activation's first action.")
    test_control(act, 3)


def test_control(act: ActionContext, bonus: int) -> None:
    ctx, who, rule = act.ctx, act.fighter, act.ctx.default_rule
    if ctx.state.detail == "every roll" and not powers.maintained(ctx, who):
        ctx.fault(rule, f"{who.name} had no Continuous Effect in play to maintain.")
    rolled = core.check(ctx, who, "Wil", rule, ("maintaining", bonus))
    if not rolled.passed or _disrupted(act, rolled, bonus):
        powers.drop(ctx, who)


@PSYKER.at(when.DECLARING)
def drop_if_not_maintained(act: ActionContext, _: AbilityInstance) -> None:
    if not act.interrupts and not common.taken(act) and act.action.verb != "maintains control":
        powers.drop(act.ctx, act.fighter)


@PSYKER.at(when.INJURY_TAKEN, late=True)
def drop_when_injured(injury: Injury, _: AbilityInstance) -> None:
    if any(result != "flesh" for result in injury.results):
        powers.drop(injury.ctx, injury.fighter)


@PSYKER.at(when.TAKEN_OUT)
def drop_when_taken_out(trigger: HookContext, _: AbilityInstance) -> None:
    powers.drop(trigger.ctx, trigger.fighter)


@PSYKER.at(when.CHECKING)
def focus(check: Check, _: AbilityInstance) -> None:
    ctx, who = check.ctx, check.fighter
    if check.key != "Wil":
        return
    if CONCENTRATED.get(ctx, who.name):
        CONCENTRATED.set(ctx, who.name, to=False)
        check.modifiers.append(("concentrating", 1))
    casting = common.is_actor(ctx, who) and check.rule.name.lower() in ctx.ruleset[POWERS]
    if casting and core.can(ctx, who, Can.REROLL_POWERS):
        check.reroll = "failed"


@_SANCTIONED.at(when.CHECKING, late=True)
def offer_the_reroll(check: Check, _: AbilityInstance) -> None:
    if check.key == "Wil" and not check.reroll and not _REROLL_SPENT.get(check.ctx, check.fighter.name):
        check.reroll = "failed"
        _REROLL_OFFERED.mark(check.ctx, check.fighter.name)


@_SANCTIONED.at(when.CHECKED)
def spend_the_reroll(check: Check, _: AbilityInstance) -> None:
    if _REROLL_OFFERED.get(check.ctx, check.fighter.name):
        used = check.result is not None and check.result.replaced is not None
        _REROLL_OFFERED.clear(check.ctx, check.fighter.name)
        _REROLL_SPENT.set(check.ctx, check.fighter.name, to=used)

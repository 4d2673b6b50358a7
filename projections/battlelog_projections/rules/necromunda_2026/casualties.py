"""Injury dice, Nerve checks, Recovery tests and the actions of or on the Seriously Injured."""

from collections.abc import Iterable

from msgspec.structs import replace

from battlelog_projections.kernel import Flag, Rule
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, Face
from . import citations, fighters, post_battle, turns, vocabulary as words
from .abilities import Gear, Skill, Special
from .fighters import can
from .state import Actions, Context

declare = Actions()

_MILDEST_FIRST = ("injured", "serious", "out")
_DOWN = (words.SERIOUSLY_INJURED,)
_BOOSTED = Flag("game")


def _keep_one(ctx: Context, rolled: Iterable[Face], *, worst: bool) -> Face:
    return ctx.choose("the Injury die to keep", sorted(set(rolled), key=_MILDEST_FIRST.index, reverse=worst))


def damage(ctx: Context, name: str, wounds: int, lethality: int, by: str) -> None:
    """Takes Wounds from a fighter, and rolls Injury dice if none are left (p. 20)."""
    before, rule = ctx.wounds(name), citations.INJURY
    ctx.set(state_paths.wounds(name), max(before - wounds, 0), rule)
    if before > wounds:
        return
    ctx.set_condition(name, words.INJURED, citations.INJURED)
    boosted = bool(before and can(ctx, name, Gear.BIO_BOOSTER) and _BOOSTED.use(ctx, name))
    own_choice = boosted and lethality == 1
    dice = 2 if own_choice else lethality - boosted
    ctx.explain_roll_count(words.INJURY, rule, lambda: f"This wound rolls {dice} (Lethality {lethality}).")
    rolled = [ctx.face(words.INJURY, rule, by, name) for _ in range(dice)]
    result = _keep_one(ctx, rolled or ["injured"], worst=not own_choice)
    if result == "serious":
        fighters.set_status(ctx, name, words.SERIOUSLY_INJURED, rule)
    elif result == "out":
        take_out(ctx, name, rule)


def take_out(ctx: Context, name: str, rule: Rule) -> None:
    """Takes a fighter Out of Action, with the Nerve checks and the Lasting Injury that the log shows."""
    fighters.set_status(ctx, name, words.OUT_OF_ACTION, rule)
    if ctx.dice_left(words.LASTING) and ctx.optional_roll(words.LASTING, name):
        post_battle.roll_lasting_injury(ctx, name)
    shaken = [friend for friend in fighters.crew(ctx, name) if _unnerved_by(ctx, friend, name)]
    for purpose in (words.NERVE, words.COOL) if ctx.dice_left(words.COOL) else (words.NERVE,):
        for friend in ctx.who_rolls(purpose, shaken):
            _check_nerve(ctx, friend, purpose)


def _unnerved_by(ctx: Context, name: str, fallen: str) -> bool:
    overlooked = can(ctx, fallen, Special.PROSPECT) and not can(ctx, name, Special.PROSPECT)
    return not (overlooked or can(ctx, fallen, Special.PET) or can(ctx, name, Special.DAUNTLESS))


def _check_nerve(ctx: Context, name: str, purpose: str) -> None:
    """A Leader or Champion may lend their Cool (p. 6). Unless the line names one, any may be in reach."""
    rule, crew = citations.NERVE, fighters.crew(ctx, name)
    leaders = [each for each in crew if can(ctx, each, Special.LEADER) or can(ctx, each, Special.CHAMPION)]
    stated = fighters.named(ctx, words.LED_BY)
    for other in stated:
        if other not in leaders:
            ctx.fault(rule, f"{other} is not a friendly Leader or Champion on the battlefield.")
    coolest = max([name, *stated], key=lambda each: fighters.stat(ctx, each, "Cl"))
    roll = ctx.test(purpose, rule, replace(fighters.needed(ctx, coolest, "Cl"), coarse=False), name)
    if roll.passed:
        return
    if not stated and any(roll.natural <= fighters.stat(ctx, each, "Cl") for each in leaders if each != name):
        why = "the log does not say whether a Leader or Champion was in reach"
        if ctx.unknown(rule, why, ("on their own", "with a leader's Cool")) != "on their own":
            return
    fighters.suppress(ctx, name, rule)


@declare.action(words.TESTS_NERVE, citations.NERVE, None)
def test_nerve(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    fighters.require(ctx, name, words.IN_PLAY, citations.NERVE, "and so makes no check")
    if can(ctx, name, Special.DAUNTLESS):
        ctx.fault(Special.DAUNTLESS.rule, f"{name} makes no Nerve checks.")
    purpose = words.COOL if ctx.dice_left(words.COOL) else words.NERVE
    if not fighters.has_recorded(ctx, name, "Cult of Personality") or ctx.optional_roll(purpose, name):
        _check_nerve(ctx, name, purpose)


def _test_recovery(ctx: Context, name: str, helpers: list[str], spare_dice: int = 0) -> None:
    """Makes a Recovery test. The log may show up to `spare_dice` more dice than are due."""
    rule = citations.RECOVERY
    if ctx.fact(words.ENEMY_NEAR):
        take_out(ctx, name, rule)
        return
    if len(helpers) > 1:
        ctx.fault(rule, f"Only one friend may assist, not {len(helpers)}.")
    for helper in helpers:
        fighters.require(ctx, helper, words.UNENGAGED, rule, "and so cannot assist")
        if helper == name or fighters.are_enemies(ctx, name, helper) or can(ctx, helper, Special.BEAST):
            ctx.fault(rule, f"{helper} cannot assist {name}: that takes a friend who is not a Beast.")
    dice = 1 + sum(1 + can(ctx, helper, Gear.MEDICAE_KIT) for helper in helpers)
    dice += words.TENDS in fighters.own_activation(ctx, name).done
    ctx.explain_roll_count(words.INJURY, rule, lambda: f"This test rolls {dice}.")
    rolled = [ctx.face(words.INJURY, rule, name) for _ in range(dice)]
    for _ in range(spare_dice):
        if ctx.optional_roll(words.INJURY, name):
            rolled.append(ctx.face(words.INJURY, rule, name))
    result = _keep_one(ctx, rolled, worst=False)
    if result == "injured":
        fighters.set_status(ctx, name, words.ACTIVE, rule)
    elif result == "out":
        take_out(ctx, name, rule)


@declare.action(words.RECOVERS, citations.RECOVERY, 0, _DOWN)
def recover(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    if fighters.own_activation(ctx, name).owes != words.RECOVERS:
        ctx.fault(
            citations.RECOVERY, f"No test was due: {name} makes one, after activating Seriously Injured."
        )
    turns.update(ctx, owes=None, left=0, over=True)
    # Where only attacks are logged, Tend Wounds may have added a die.
    _test_recovery(ctx, name, fighters.named(ctx, words.HELPED_BY), int(ctx.state.detail != "every roll"))


@declare.action(words.TENDS, citations.RECOVERY, 2, _DOWN)
def recover_if_logged(ctx: Context, action: Declared) -> None:
    """Makes the Recovery test if it is on the same line as the action before it."""
    due = fighters.own_activation(ctx, action.actor).owes == words.RECOVERS
    if due and (ctx.dice_left(words.INJURY) or ctx.fact(words.ENEMY_NEAR)):
        recover(ctx, action)


@declare.action(words.PASSES, citations.ACTIVATION, 0, words.IN_PLAY)
def do_nothing(ctx: Context, action: Declared) -> None:
    turns.update(ctx, left=0, over=True)
    recover_if_logged(ctx, action)


def _friend(ctx: Context, action: Declared, statuses: tuple[str, ...], otherwise: str) -> str:
    """An action's target, who must be a friend with one of these statuses."""
    name, friend = action.actor or "", action.target or ""
    if fighters.are_enemies(ctx, name, friend):
        ctx.fault(ctx.default_rule, f"{friend} is not of {name}'s gang.")
    fighters.require(ctx, friend, statuses, ctx.default_rule, otherwise)
    return friend


@declare.action(words.TREATS, citations.RECOVERY, 1)
def treat(ctx: Context, action: Declared) -> None:
    name, helpers = action.actor or "", fighters.named(ctx, words.HELPED_BY)
    if can(ctx, name, Special.BEAST):
        ctx.fault(Special.BEAST.rule, f"{name} is a Beast, and cannot treat an ally.")
    friend = _friend(ctx, action, _DOWN, "not Seriously Injured")
    _test_recovery(ctx, friend, helpers, 0 if helpers else 1 + can(ctx, name, Gear.MEDICAE_KIT))


@declare.action(words.HEALS, Skill.MEDICATE.rule, 1, needs=Skill.MEDICATE)
def heal(ctx: Context, action: Declared) -> None:
    fighters.regain_wound(ctx, _friend(ctx, action, words.STANDING, "and cannot be healed"), ctx.default_rule)


@declare.action(words.ESCAPES, citations.ESCAPE, 2, _DOWN)
def escape(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    if ctx.test(words.ESCAPE, citations.ESCAPE, post_battle.ESCAPES_UNHURT, name).passed:
        post_battle.SETTLED.mark(ctx, name)
    take_out(ctx, name, citations.ESCAPE)


def _coup_cost(ctx: Context, action: Declared) -> int:
    last = fighters.own_activation(ctx, action.actor).done[-1:]
    combat = ctx.rules_state.combat
    return 0 if last in ((words.CHARGES,), (words.ENGAGES,)) and combat and not combat.struck else 1


@declare.action(words.FINISHES, citations.COUP, _coup_cost)
def coup_de_grace(ctx: Context, action: Declared) -> None:
    name, target, rule = action.actor or "", action.target or "", citations.COUP
    ctx.rules_state.combat = None
    if not fighters.are_enemies(ctx, name, target):
        ctx.fault(rule, f"{target} is not an enemy.")
    fighters.require(ctx, target, _DOWN, rule, "not Seriously Injured")
    again = can(ctx, name, Skill.CUT_THROAT)
    # Bots and the odds re-roll only a die below the average.
    faces = range(1, 7 if ctx.dice_left(words.COUP) else 4) if again else ()
    own = int(ctx.face(words.COUP, rule, name, reroll=faces)) + can(ctx, name, Special.CULT_UPRISING)
    theirs = ctx.number(words.COUP, rule, target) + fighters.stat(ctx, target, "S")
    if own + fighters.stat(ctx, name, "S") >= theirs:
        take_out(ctx, target, rule)

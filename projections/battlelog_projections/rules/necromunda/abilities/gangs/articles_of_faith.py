"""House Cawdor's 24 Articles of Faith (pp. 279-283), each named by a word or two from its title."""

from msgspec.structs import replace

from battlelog_projections.kernel import Ability, AbilityInstance, CannotFollow
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import Verb
from ... import (
    blasts,
    board,
    casualties,
    citations,
    core,
    end_phase,
    hits,
    targeting,
    timings as when,
    vocabulary,
)
from ...actions import end_activation
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter, WieldedWeapon
from ...timings import ActionContext, Attack, Check, Hit, HookContext, Injury, Movement, StatLookup
from .. import blaze, common, hooks
from ..skills.ferocity import roll_every_die
from .cawdor import DOOMED, FAITHFUL, FANATIC, REDEEMER, Effect, article

declare = Declarations()

_RULE = citations.cite("Articles of Faith", 279)
_DOUBTING = hooks.adjusts(hooks.declare_marker(declare, "doubting", _RULE), Wil=-1)
_CLUMSY = hooks.declare_marker(declare, "clumsy", _RULE)
_HUMBLED = hooks.declare_marker(declare, "humbled", _RULE)
_AGONISED = hooks.declare_marker(declare, "agonised", _RULE, for_the_round=True)
_JUDGED = hooks.declare_marker(declare, "judged", _RULE)
_DESPISING = hooks.declare_marker(declare, "despising", _RULE, for_the_round=True)


def _becomes(condition: Ability) -> Effect:
    return lambda act: hooks.set_marker(act.ctx, act.fighter.name, condition)


def _flesh_wound(trigger: HookContext) -> None:
    casualties.flesh_wound(trigger.ctx, trigger.fighter, _RULE)


def _go_out_of_action(trigger: HookContext) -> None:
    casualties.set_status(trigger.ctx, trigger.fighter.name, vocabulary.OUT_OF_ACTION, _RULE)


def _enemies_near(act: ActionContext, inches: float) -> list[str]:
    return hooks.around(act.ctx, act.fighter.name, inches, _RULE, core.enemies(act.ctx, act.fighter))


def _target(act: ActionContext, inches: float) -> Fighter:
    if not act.action.target:
        act.ctx.unsupported("An Article whose target is not named")
        raise CannotFollow
    return common.chosen_target(act, _RULE, inches, friendly=False)


def _remove_ready(act: ActionContext) -> None:
    enemy = _target(act, 12)
    if not core.check(act.ctx, enemy, "Int", _RULE).passed:
        casualties.lose_ready(act.ctx, enemy.name, _RULE)


def _rouse(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    near = [n for n in core.friends(ctx, who) if board.within(ctx.state, who.name, n, 6) is not False]
    for name in (who.name, *near):
        hooks.set_marker(ctx, name, _DESPISING)


def _dread(act: ActionContext) -> None:
    ctx, side = act.ctx, act.fighter.side
    fallen = sum(ctx.status(name) == vocabulary.OUT_OF_ACTION for name in ctx.rules_state.crews[side])
    for enemy in ctx.rules_state.crews:
        if enemy != side:
            end_phase.DREAD.set(ctx, enemy, to=fallen, scope="round")


def _agonise(act: ActionContext) -> None:
    for name in _enemies_near(act, 6):
        if act.ctx.count(name, vocabulary.FLESH_WOUND):
            hooks.set_marker(act.ctx, name, _AGONISED)


def _judge(act: ActionContext) -> None:
    enemy = _target(act, 9)
    end_activation(act.ctx)
    if not core.check(act.ctx, enemy, "Wil", _RULE).passed:
        hooks.set_marker(act.ctx, enemy.name, _JUDGED)


def _end_activation(act: ActionContext) -> None:
    end_activation(act.ctx)


def _cause_perils(act: ActionContext) -> None:
    act.ctx.unsupported("The Perils that an Article causes")


def _slow(act: ActionContext) -> None:
    lose_an_action(act, AbilityInstance(_AGONISED))


def _ignite(act: ActionContext) -> None:
    common.set_condition(act.ctx, act.fighter.name, blaze.BLAZE, _RULE)


article(declare, FAITHFUL, "Contempt", 279, 4, failed=_becomes(_DOUBTING)).recorded_only(
    "its test and its price are checked; that wyrd powers cannot touch those near is not"
)
_GAZE = article(declare, FAITHFUL, "Illuminate", 279, 3).grants(Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS)
article(
    declare, FAITHFUL, "Word Fell", 279, 5, "Then `nerve Holt 2+3` for each enemy near",
    passed=lambda act: hooks.unnerve(act.ctx, act.fighter, _enemies_near(act, 9)),
    failed=lambda act: hooks.unnerve(act.ctx, act.fighter, [act.fighter.name]),
)  # fmt: skip
_THEIR_WORKS = article(declare, FAITHFUL, "Their Works", 279, 5, passed=_cause_perils)
_THEIR_WORKS.recorded_only("its test is checked; the psyker's check and Perils are taken as written")
article(
    declare, FAITHFUL, "Cowed", 280, 8,
    "`invokes Holt`, with `intelligence Holt 2+3`", passed=_remove_ready, failed=_end_activation,
)  # fmt: skip
article(
    declare, FAITHFUL, "Despised", 280, 7, "A friend's `hit 2>5` is `against monster`", passed=_rouse
).needs("against monster")
AGAINST_MONSTER = declare.fact("against monster")

_WINGS = article(declare, FANATIC, "Wings", 280, 5, "The move rolls `wings 2+3+4`")
WINGS = declare.roll("wings", dice=(3,))
hooks.adjusts(article(declare, FANATIC, "Our Pain", 280, 3, failed=_flesh_wound, expires=_flesh_wound), T=3)
_SMOTE = article(declare, FANATIC, "Smote", 280, 6, "The charge is the next line", failed=_becomes(_CLUMSY))
_NEXT_MOVE = "The move is the next line"
_FRAY = article(declare, FANATIC, "The Fray", 280, 2, _NEXT_MOVE, passed=_flesh_wound, failed=_flesh_wound)
_DEFIANT = hooks.never_pinned(article(declare, FANATIC, "Defiant", 281, 5))
_MERCY = article(
    declare, FANATIC, "Mercy", 281, 5, "It comes in place of the coup de grace; then `Tim fights Holt`"
)

article(declare, DOOMED, "Multitudes", 281, 8, passed=_end_activation).recorded_only(
    "its test and lost actions are checked; list the newcomers with the crew"
)
_MARTYR = article(
    declare, DOOMED, "His Death", 281, 5, "Then a free move, and `Tim explodes, catching Holt: wound Holt 4`"
)
_DEFIED = article(declare, DOOMED, "Death Defied", 281, 8, expires=_go_out_of_action)
_BLINDING = article(
    declare, DOOMED, "Struck Blind", 281, 5, "It is checked for the fighter, not for those near"
)
article(declare, DOOMED, "River of Blood", 282, 11, "Those Out of Action are counted at once", passed=_dread)
_FORTRESS = article(declare, DOOMED, "Fortress of Bone", 282, 6, failed=_becomes(_HUMBLED))

_BARBS = article(declare, REDEEMER, "Each Blow", 282, 5, "An attacker then rolls `willpower 4+4`")
article(declare, REDEEMER, "Flame", 282, 3, failed=_ignite).at(when.ARMING)(
    lambda attack, _: hooks.give_trait(attack, "Blaze") if common.is_blade(attack.weapon) else None
)
_TEETH = article(declare, REDEEMER, "Iron Teeth", 282, 5, "`wound 1>5`")
article(declare, REDEEMER, "Agony", 282, 7, "`-> Holt agonised`", passed=_agonise, failed=_slow)
article(
    declare, REDEEMER, "Found Wanting", 282, 9,
    "`invokes Holt`, with `willpower Holt 2+3 -> Holt judged`", passed=_judge,
)  # fmt: skip
_WRATH = article(
    declare, REDEEMER, "Righteous Wrath", 283, 7, 'Once Out of Action, `Tim smites Holt at 5": wound 4`'
)


@_SMOTE.at(when.DECLARING, late=True)
@_FRAY.at(when.DECLARING, late=True)
@_MARTYR.at(when.DECLARING, late=True)
def make_the_move_or_charge_free(act: ActionContext, ability: AbilityInstance) -> None:
    verb = "charges" if ability.definition is _SMOTE else "moves"
    if act.action.verb == verb and common.USED_THIS_ACTIVATION.use(act.ctx, ability.name, act.fighter.name):
        act.cost = "free"


@_GAZE.at(when.CHECKING)
def stare_into_the_light(check: Check, ability: AbilityInstance) -> None:
    check.modifiers.append((ability.name, check.rule.name == "Flash"))


@_DESPISING.at(when.TO_HIT)
def despise(attack: Attack, _: AbilityInstance) -> None:
    if attack.ctx.fact(AGAINST_MONSTER):
        attack.reroll, attack.free_reroll = "failed", True


@_WINGS.at(when.MOVING)
def add_wings_roll(movement: Movement, ability: AbilityInstance) -> None:
    ctx, name = movement.ctx, movement.fighter.name
    if ctx.optional_roll(WINGS, name, advisable=False):
        movement.inches += ctx.number(WINGS, ability.rule, name, dice=3)
        movement.notes.append(ability.name)


@_SMOTE.at(when.TO_HIT)
@_CLUMSY.at(when.TO_HIT)
def swing_wildly(attack: Attack, ability: AbilityInstance) -> None:
    attack.modifiers.append((ability.name, -2))


common.ends_with_the_round(_SMOTE, "smote")


@_DEFIANT.at(when.ATTACKED)
def scorn_cover(attack: Attack, ability: AbilityInstance) -> None:
    if attack.cover == 1:
        hooks.worsen_cover(attack, ability)


@_MERCY.at(when.INTERRUPTING)
def strike_first(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "fights":
        common.make_free(act)
        act.statuses, act.touching = vocabulary.IN_PLAY, True
        hooks.set_marker(act.ctx, act.fighter.name, _MERCY, on=False)


def _strike(act: ActionContext, weapon: WieldedWeapon, names: list[str]) -> None:
    attack = Attack(act.ctx, act.fighter, weapon, hazard=True)
    hits.resolve(act.ctx, [hit for name in names for hit in hits.hits_on(attack, name)])


_EXPLOSION = Verb(facts=(blasts.CATCHING,), role="attack")
_SMITING = Verb(target="required", distance="at", role="attack")


@hooks.ability_action(declare, _MARTYR, "explodes", "free", _EXPLOSION, vocabulary.IN_PLAY)
def explode(act: ActionContext) -> None:
    ctx, who, caught = act.ctx, act.fighter, act.action.fact(blasts.CATCHING)
    names = caught.names if caught else hooks.around(ctx, who.name, 2, _RULE, hooks.bystanders(ctx, who))
    _strike(act, common.improvised(ctx, _MARTYR.name, 3, 0, 1), list(names))
    _go_out_of_action(act)


@hooks.free_action(declare, _WRATH, "smites", _SMITING, (vocabulary.OUT_OF_ACTION,))
def smite(act: ActionContext) -> None:
    _strike(act, common.improvised(act.ctx, _WRATH.name, 5, -1, 2), [_target(act, 6).name])
    act.ctx.set(state_paths.condition(act.fighter.name, _WRATH.name.lower()), False, _WRATH.rule)


_DEFIED.at(when.FACING_INJURY)(roll_every_die)


@_DEFIED.at(when.INJURY_TAKEN)
def defy_death(injury: Injury, _: AbilityInstance) -> None:
    injury.results = [result for result in injury.results if result == "flesh"]


@_BLINDING.at(when.BEGINNING)
@_BLINDING.at(when.TARGETED)
def blind_with_light(act: ActionContext, ability: AbilityInstance) -> None:
    gap = targeting.distance_to_target(act, ability.rule) if act.action.verb == "shoots" else None
    if gap is not None and gap > 3:
        act.ctx.fault(ability.rule, 'No shot may be made into or out of the light from more than 3".')


@_FORTRESS.at(when.STAT_LOOKUP)
def add_fallen_gangers(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key in ("S", "T"):
        ctx, crew = reading.ctx, reading.ctx.rules_state.crews[reading.fighter.side]
        gangers = [name for name in crew if hooks.is_rank(core.fighter(ctx, name), "Ganger")]
        fallen = sum(ctx.status(name) == vocabulary.OUT_OF_ACTION for name in gangers)
        reading.modifiers.append((ability.name, min(fallen, 3)))


@_HUMBLED.at(when.STAT_LOOKUP)
def reduce_to_one(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key in ("S", "T"):
        reading.modifiers.append((ability.name, 1 - reading.base))


@_BARBS.at(when.TARGETED)
def test_attacker(act: ActionContext, ability: AbilityInstance) -> None:
    attacked = act.action.verb in ("charges", "fights", common.REACTS)
    if attacked and not core.check(act.ctx, act.fighter, "Wil", ability.rule).passed:
        _flesh_wound(act)


@_TEETH.at(when.HIT)
def reroll_chain_wounds(hit: Hit, _: AbilityInstance) -> None:
    if any(kind in hit.attack.weapon.name for kind in ("chain", "eviscerator")):
        hit.wound_reroll = "either"


@_AGONISED.at(when.ACTIVATED)
@_JUDGED.at(when.ACTIVATED)
def lose_an_action(trigger: HookContext, ability: AbilityInstance) -> None:
    rules_state = trigger.ctx.rules_state
    if rules_state.activation:
        rules_state.activation = replace(rules_state.activation, left=int(ability.definition is _AGONISED))
    hooks.set_marker(trigger.ctx, trigger.fighter.name, ability.definition, on=False)

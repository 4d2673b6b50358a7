"""The Leadership (p. 90), Bravado (p. 92) and Piety (p. 94) skills."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Flag, Note, geometry
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import D3, Verb
from ... import board, core, general_actions, hits, timings as when, turns, vocabulary
from ...actions import end_activation, refund
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import unarmed
from ...timings import ActionContext, Attack, Check, Fight, Hit, HookContext, Observed, StatLookup
from .. import common, hooks
from ..traits.damage import SCATTERSHOT

declare = Declarations()

_CHALLENGED_BY = Flag("round")
_FRENZIED = Flag("activation")
_FRENZY_BONUS = Note("game", 0)

DEVOTION_ROLL, FLOCK_ROLL = declare.roll("devotional frenzy", D3), declare.roll("flock", D3)
CHALLENGED = declare.condition("challenged")
BONUS_XP = declare.counter("bonus xp")
_DEVOTED = ("WS", "Cl", "Ld", "Wil")
_AT_SOMEONE = Verb(target="required", distance="at")

declare.skill("Commanding Presence", 90).grants(Can.GROUP_ACTIVATION, amount=1)
MENTOR = declare.skill("Mentor", 90).grants(Can.MENTOR)
MENTOR.written(
    'When a friend gains XP: `Vex mentors Lyra at 5": leadership 4+4 -> Lyra bonus xp`. It is free'
)
OVERSEER = declare.skill("Overseer", 90).grants(Can.ORDER)
OVERSEER.written("`Vex orders Lyra at 5\"`, then Lyra's two actions")
REGROUP = declare.skill("Regroup", 90)
REGROUP.written("`leadership 4+4` on the activation's last line, `-> Lyra rallied`")
BRING_IT_ON = declare.skill("Bring it On!", 92).grants(Can.CHALLENGE).written('`Vex challenges Holt at 10"`')
KING_HIT = declare.skill("King Hit", 92).needs("king hit")
KING_HIT.written("`Vex fights Holt, king hit: hit 4`, with one die")
SHOTGUN_SAVANT = declare.skill("Shotgun Savant", 92).written("`scattershot 2 5`")
declare.skill("Blazing Faith", 94).grants(Can.ACT_WHILE_BURNING, Can.KEEP_SANE).written(
    "`Vex burns: wound 2`, with no `extinguish`, and then two actions"
)
DEVOTIONAL_FRENZY = declare.skill("Devotional Frenzy", 94).written(
    "`devotional frenzy 2 1 3 1` (D3s for WS, Cl, Ld and Wil) on the activation's first line,"
    " lasting until the"
    " next. The Wound is lost, and any `injury` rolled, on its last line, which may be `Vex passes`"
)
CONVICTION = declare.skill("Unshakeable Conviction", 94).grants(Can.SURVIVE_COUP, Can.FLOCK)
CONVICTION.written('`Vex flocks 6": flock 2` (a D3), and `Vex reacts against Holt` while Seriously Injured')
_CHALLENGED = declare.cited("condition", "Challenged", 92).written(
    "Follows `Vex challenges Holt`: an attack on anyone else needs `willpower 4+4`, and a"
    " failure ends the line"
)
common.ends_with_the_round(_CHALLENGED, CHALLENGED)
_KING_HIT = common.claimed_by(declare, KING_HIT, "king hit")
_INSPIRATIONAL = declare.skill("Inspirational", 90)
_INSPIRATIONAL.written("`leadership Vex 4+4` in the line of the failed check")
_STEADY_HANDS = declare.skill("Steady Hands", 92).written("`reloads` as the activation's first line is free")
_LORD_OF_RATS = declare.skill("Lord of Rats", 94).written("Juves and Prospects are known by their type")


@_INSPIRATIONAL.at(when.FRIEND_CHECKED)
def inspirational(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check, bearer, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    if check.key != "Cl" or not check.result or check.result.passed:
        return
    possible = board.within(ctx.state, bearer.name, check.fighter.name, 6 + geometry.TOLERANCE) is not False
    tries = possible and ctx.optional_roll(vocabulary.LEADERSHIP, bearer.name)
    if tries and common.may_be_near(ctx, bearer, check.fighter, 6, ability.rule):
        check.result = replace(check.result, passed=core.check(ctx, bearer, "Ld", ability.rule).passed)


@declare.skill("Iron Will", 90).at(when.BOTTLING)
def iron_will(nearby: Observed[when.Bottling], ability: AbilityInstance) -> None:
    if nearby.of.ctx.status(nearby.bearer.name) != vocabulary.SERIOUSLY_INJURED:
        nearby.of.modifiers.append((ability.name, 1))


@declare.action(
    "mentors",
    _AT_SOMEONE,
    MENTOR.rule,
    "free",
    vocabulary.IN_PLAY,
    prepare=common.make_free,
    needs=Can.MENTOR,
)
def mentor(act: ActionContext) -> None:
    friend = common.chosen_target(act, MENTOR.rule, 6, friendly=True)
    if core.check(act.ctx, act.fighter, "Ld", MENTOR.rule).passed:
        act.ctx.apply(CounterChanged(friend.name, BONUS_XP, 1), MENTOR.rule)


@declare.action("orders", _AT_SOMEONE, OVERSEER.rule, "double", needs=Can.ORDER)
def order(act: ActionContext) -> None:
    turns.grant_activation(act.ctx, common.chosen_target(act, OVERSEER.rule, 6, friendly=True).name)


@REGROUP.at(when.ACTED)
def regroup(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if act.interrupts or not common.is_active(ctx, who):
        return
    models = ctx.state.models
    broken = [name for name in core.friends(ctx, who) if vocabulary.BROKEN in models[name].conditions]
    if not ctx.optional_roll(vocabulary.LEADERSHIP, who.name, advisable=bool(broken) and common.is_last(act)):
        return
    end_activation(ctx)
    for name in broken if core.check(ctx, who, "Ld", ability.rule).passed else ():
        if common.is_near(ctx, who, core.fighter(ctx, name), 6, ability.rule):
            common.set_condition(ctx, name, vocabulary.BROKEN, ability.rule, on=False)


@declare.skill("Big Brother", 92).at(when.FRIEND_CHECKING)
def big_brother(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check = nearby.of
    if check.purpose == vocabulary.NERVE and common.is_active(check.ctx, nearby.bearer):
        hooks.lend_stat(nearby, ability, 9)


@declare.action(
    "challenges", _AT_SOMEONE, BRING_IT_ON.rule, "basic", vocabulary.STANDING, needs=Can.CHALLENGE
)
def challenge(act: ActionContext) -> None:
    enemy = common.chosen_target(act, BRING_IT_ON.rule, 12, friendly=False)
    common.set_condition(act.ctx, enemy.name, CHALLENGED, BRING_IT_ON.rule)
    _CHALLENGED_BY.mark(act.ctx, enemy.name, act.fighter.name)


@_CHALLENGED.at(when.BEGINNING)
def answer_the_challenge(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, target = act.ctx, act.fighter, act.action.target
    if not target or not common.is_attack(act) or act.action.verb == common.REACTS:
        return
    if _CHALLENGED_BY.get(ctx, who.name, target):
        act.any_target = True
    elif not core.check(ctx, who, "Wil", ability.rule).passed:
        act.stopped = True
        refund(act)


@_CHALLENGED.at(when.TARGETED)
def be_distracted(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.target and common.is_attack(act):
        common.set_condition(act.ctx, act.action.target, CHALLENGED, ability.rule, on=False)


@KING_HIT.at(when.FIGHTING)
def strike_one_punch(fight: Fight, _: AbilityInstance) -> None:
    if fight.ctx.fact(_KING_HIT):
        fist = unarmed(fight.ruleset.abilities).changed(add=("Knockback", "Shock", "Pulverise", "Concussion"))
        fight.only, fight.weapons, fight.extras = 1, [fist], []


def _is_shotgun(attack: Attack) -> bool:
    return not attack.melee and "shotgun" in key(attack.weapon.name)


@SHOTGUN_SAVANT.at(when.TO_HIT)
def as_at_short_range(attack: Attack, ability: AbilityInstance) -> None:
    if _is_shotgun(attack) and attack.band == "long":
        hooks.use_short_accuracy(attack, ability)


@SHOTGUN_SAVANT.at(when.HIT)
def better_spread(hit: Hit, ability: AbilityInstance) -> None:
    ctx, target = hit.ctx, hit.target.name
    scatters = _is_shotgun(hit.attack) and hit.attack.weapon.abilities.has("Scattershot")
    if scatters and ctx.optional_roll(SCATTERSHOT, target):
        second = ctx.number(SCATTERSHOT, ability.rule, hit.attacker.name, target)
        hit.wound_rolls = max(hit.wound_rolls, second)


@_STEADY_HANDS.at(when.DECLARING)
def steady_hands(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "reloads" and not common.taken(act):
        act.cost = "free"


@DEVOTIONAL_FRENZY.at(when.ACTIVATED)
def work_up_a_frenzy(trigger: HookContext, ability: AbilityInstance) -> None:
    ctx, name = trigger.ctx, trigger.fighter.name
    frenzied = ctx.optional_roll(DEVOTION_ROLL, name, advisable=False)
    _FRENZIED.set(ctx, name, to=frenzied)
    for characteristic in _DEVOTED:
        bonus = ctx.number(DEVOTION_ROLL, ability.rule, name) if frenzied else 0
        _FRENZY_BONUS.set(ctx, name, characteristic, to=bonus)


@DEVOTIONAL_FRENZY.at(when.STAT_LOOKUP)
def be_inspired(reading: StatLookup, ability: AbilityInstance) -> None:
    bonus = _FRENZY_BONUS.get(reading.ctx, reading.fighter.name, reading.key)
    reading.modifiers.append((ability.name, bonus))


def pay_for_the_frenzy(trigger: HookContext, ability: AbilityInstance) -> None:
    ctx, who = trigger.ctx, trigger.fighter
    if not _FRENZIED.get(ctx, who.name) or not core.in_play(ctx, who.name):
        return
    dice = hits.lose_wounds(ctx, who, 1)
    if dice and isinstance(trigger, ActionContext):
        hooks.roll_injury(ctx, who, dice)
    elif dice:
        why = "the activation's last line was not logged, and so nor was its Injury die"
        ctx.unchecked(ability.rule, why)


common.once_an_activation_ends(DEVOTIONAL_FRENZY, pay_for_the_frenzy)


@_LORD_OF_RATS.at(when.FRIEND_CHECKING)
def lord_of_rats(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check, bearer, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    ranks = key(" ".join((*check.fighter.model.rules, check.fighter.model.type)))
    if check.key not in ("Cl", "Wil") or not ("juve" in ranks or "prospect" in ranks):
        return
    seen = common.in_sight(ctx, bearer.name, check.fighter.name)
    if seen and common.is_near(ctx, bearer, check.fighter, 12, ability.rule):
        check.modifiers = [*common.without(check.modifiers, ability.name), (ability.name, 2)]


@CONVICTION.at(when.DECLARING)
def react_from_the_ground(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == common.REACTS and act.ctx.status(act.fighter.name) == vocabulary.SERIOUSLY_INJURED:
        act.statuses, act.touching = (vocabulary.SERIOUSLY_INJURED,), True


@declare.action(
    "flocks", Verb(distance="direct"), CONVICTION.rule, "double", (vocabulary.SERIOUSLY_INJURED,),
    also=("flocks together",), needs=Can.FLOCK,
)  # fmt: skip
def flock(act: ActionContext) -> None:
    movement = general_actions.allowance(act.ctx, act.fighter, act.action.verb)
    extra = act.ctx.number(FLOCK_ROLL, CONVICTION.rule, act.fighter.name)
    movement.inches += extra
    movement.notes.append(f"a roll of {extra}")
    general_actions.travel(act, movement, CONVICTION.rule)

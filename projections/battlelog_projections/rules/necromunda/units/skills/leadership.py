"""Leadership (p. 90), Bravado (p. 92) and Piety (p. 94)."""

from msgspec.structs import replace

from battlelog_projections.kernel import geometry
from battlelog_projections.rules.necromunda import (
    battle,
    board,
    casualties,
    hits,
    manoeuvres,
    turns,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation, refund
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, skill, unit
from battlelog_projections.rules.necromunda.fighters import unarmed
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Fight,
    Hit,
    Injury,
    Moment,
    Nearby,
    Reading,
)
from battlelog_projections.rules.necromunda.units import common
from battlelog_projections.rules.necromunda.units.traits.damage import SCATTERSHOT
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import D3, Verb

DEVOTION_ROLL, FLOCK_ROLL = words.purpose("devotional frenzy", D3), words.purpose("flock", D3)
CHALLENGED = words.condition("challenged")
BONUS_XP = "bonus xp"
words.VOCABULARY.counters[BONUS_XP] = "model"
_DEVOTED = ("WS", "Cl", "Ld", "Wil")
_AT_SOMEONE = Verb(target="required", distance="at")

skill("Commanding Presence", 90).grants(Can.GROUP_ACTIVATION, amount=1)
MENTOR = (
    skill("Mentor", 90)
    .grants(Can.MENTOR)
    .written('When a friend gains XP: `Vex mentors Lyra at 5": leadership 4+4 -> Lyra bonus xp`. It is free')
)
OVERSEER = (
    skill("Overseer", 90).grants(Can.ORDER).written("`Vex orders Lyra at 5\"`, then Lyra's two actions")
)
REGROUP = skill("Regroup", 90).written("`leadership 4+4` on the activation's last line, `-> Lyra rallied`")
BRING_IT_ON = skill("Bring it On!", 92).grants(Can.CHALLENGE).written('`Vex challenges Holt at 10"`')
KING_HIT = skill("King Hit", 92).needs("king hit").written("`Vex fights Holt, king hit: hit 4`, with one die")
SHOTGUN_SAVANT = skill("Shotgun Savant", 92).written("`scattershot 2 5`")
skill("Blazing Faith", 94).grants(Can.ACT_WHILE_BURNING, Can.KEEP_SANE).written(
    "`Vex burns: wound 2`, with no `extinguish`, and then two actions"
)
DEVOTIONAL_FRENZY = skill("Devotional Frenzy", 94).written(
    "`devotional frenzy 2 1 3 1` (D3s for WS, Cl, Ld and Wil) on the activation's first line,"
    " lasting until the"
    " next. The Wound is lost, and any `injury` rolled, on its last line, which may be `Vex passes`"
)
CONVICTION = skill("Unshakeable Conviction", 94).grants(Can.SURVIVE_COUP, Can.FLOCK)
CONVICTION.written('`Vex flocks 6": flock 2` (a D3), and `Vex reacts against Holt` while Seriously Injured')
_CHALLENGED = unit("condition", "Challenged", 92).written(
    "Follows `Vex challenges Holt`: an attack on anyone else needs `willpower 4+4`, and a"
    " failure ends the line"
)
common.ends_with_the_round(_CHALLENGED, CHALLENGED)
_KING_HIT = common.claimed_by(KING_HIT, "king hit")


@(
    skill("Inspirational", 90)
    .written("`leadership Vex 4+4` in the line of the failed check")
    .at(when.FRIEND_CHECKED)
)
def inspirational(nearby: Nearby[Check], held: Held) -> None:
    check, bearer, table = nearby.of, nearby.bearer, nearby.of.table
    if check.key != "Cl" or not check.result or check.result.passed:
        return
    possible = board.within(table.state, bearer.name, check.fighter.name, 6 + geometry.TOLERANCE) is not False
    tries = possible and table.offered(words.LEADERSHIP, bearer.name)
    if tries and common.may_be_near(table, bearer, check.fighter, 6, held.rule):
        check.result = replace(check.result, passed=battle.check(table, bearer, "Ld", held.rule).passed)


@skill("Iron Will", 90).at(when.BOTTLING)
def iron_will(nearby: Nearby[when.Bottling], held: Held) -> None:
    if battle.status(nearby.of.table, nearby.bearer.name) != words.SERIOUSLY_INJURED:
        nearby.of.modifiers.append((held.name, 1))


@action(
    "mentors",
    _AT_SOMEONE,
    MENTOR.rule,
    "free",
    words.ON_THE_TABLE,
    prepare=common.make_free,
    needs=Can.MENTOR,
)
def mentor(deed: Deed) -> None:
    friend = common.chosen_target(deed, MENTOR.rule, 6, friendly=True)
    if battle.check(deed.table, deed.fighter, "Ld", MENTOR.rule).passed:
        deed.table.apply(CounterChanged(friend.name, BONUS_XP, 1), MENTOR.rule)


@action("orders", _AT_SOMEONE, OVERSEER.rule, "double", needs=Can.ORDER)
def order(deed: Deed) -> None:
    turns.grant_activation(deed.table, common.chosen_target(deed, OVERSEER.rule, 6, friendly=True).name)


@REGROUP.at(when.ACTED)
def regroup(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if deed.interrupts or not common.is_active(table, who):
        return
    broken = [
        name for name in battle.friends(table, who) if words.BROKEN in table.state.models[name].conditions
    ]
    if not table.offered(words.LEADERSHIP, who.name, wise=bool(broken) and common.is_last(deed)):
        return
    end_activation(table)
    for name in broken if battle.check(table, who, "Ld", held.rule).passed else ():
        if common.is_near(table, who, battle.fighter(table, name), 6, held.rule):
            common.set_condition(table, name, words.BROKEN, held.rule, on=False)


@skill("Big Brother", 92).at(when.FRIEND_CHECKING)
def big_brother(nearby: Nearby[Check], held: Held) -> None:
    check, bearer, table = nearby.of, nearby.bearer, nearby.of.table
    steadier = 0 < bearer.base("Cl") < battle.fighter(table, check.stand_in or check.fighter.name).base("Cl")
    if check.purpose != words.NERVE or not steadier or not common.is_active(table, bearer):
        return
    if common.is_near(table, bearer, check.fighter, 9, held.rule) and table.choose(held.name, (True, False)):
        check.stand_in = bearer.name


@action("challenges", _AT_SOMEONE, BRING_IT_ON.rule, "basic", words.STANDING, needs=Can.CHALLENGE)
def challenge(deed: Deed) -> None:
    enemy = common.chosen_target(deed, BRING_IT_ON.rule, 12, friendly=False)
    common.set_condition(deed.table, enemy.name, CHALLENGED, BRING_IT_ON.rule)
    deed.table.memory.note("round", CHALLENGED, enemy.name, deed.fighter.name)


@_CHALLENGED.at(when.BEGINNING)
def answer_the_challenge(deed: Deed, held: Held) -> None:
    table, who, target = deed.table, deed.fighter, deed.action.target
    if not target or not common.is_attack(deed) or deed.action.verb == common.REACTS:
        return
    if table.memory.noted(CHALLENGED, who.name, target):
        deed.any_target = True
    elif not battle.check(table, who, "Wil", held.rule).passed:
        deed.stopped = True
        refund(deed)


@_CHALLENGED.at(when.TARGETED)
def be_distracted(deed: Deed, held: Held) -> None:
    if deed.action.target and common.is_attack(deed):
        common.set_condition(deed.table, deed.action.target, CHALLENGED, held.rule, on=False)


@KING_HIT.at(when.FIGHTING)
def throw_one_punch(fight: Fight, _: Held) -> None:
    if battle.declared_fact(fight.table, _KING_HIT):
        fist = unarmed().changed(add=("Knockback", "Shock", "Pulverise", "Concussion"))
        fight.only, fight.arms, fight.extras = 1, [fist], []


def _is_shotgun(attack: Attack) -> bool:
    return not attack.melee and "shotgun" in key(attack.arms.name)


@SHOTGUN_SAVANT.at(when.TO_HIT)
def as_at_short_range(attack: Attack, held: Held) -> None:
    if _is_shotgun(attack) and attack.band == "long":
        accuracy = (held.name, attack.arms.number("acc_short") or 0)
        attack.modifiers = [*common.without(attack.modifiers, "long range"), accuracy]


@SHOTGUN_SAVANT.at(when.HIT)
def better_spread(hit: Hit, held: Held) -> None:
    table, target = hit.table, hit.target.name
    if (
        _is_shotgun(hit.attack)
        and hit.attack.arms.effects.has("Scattershot")
        and table.offered(SCATTERSHOT, target)
    ):
        hit.wound_rolls = max(
            hit.wound_rolls, table.number(SCATTERSHOT, held.rule, hit.attacker.name, target)
        )


@skill("Steady Hands", 92).written("`reloads` as the activation's first line is free").at(when.DECLARING)
def steady_hands(deed: Deed, _: Held) -> None:
    if deed.action.verb == "reloads" and not common.taken(deed):
        deed.cost = "free"


@DEVOTIONAL_FRENZY.at(when.ACTIVATED)
def work_up_a_frenzy(moment: Moment, held: Held) -> None:
    table, name = moment.table, moment.fighter.name
    frenzied = table.offered(DEVOTION_ROLL, name, wise=False)
    table.memory.note("activation", held.name, name, value=frenzied)
    for characteristic in _DEVOTED:
        bonus = table.number(DEVOTION_ROLL, held.rule, name) if frenzied else 0
        table.memory.note("game", held.name, name, characteristic, value=bonus)


@DEVOTIONAL_FRENZY.at(when.READING)
def be_inspired(reading: Reading, held: Held) -> None:
    reading.modifiers.append(
        (held.name, reading.table.memory.noted(held.name, reading.fighter.name, reading.key))
    )


def pay_for_the_frenzy(moment: Moment, held: Held) -> None:
    table, who = moment.table, moment.fighter
    if not table.memory.noted(held.name, who.name) or not battle.on_table(table, who.name):
        return
    dice = hits.lose_wounds(table, who, 1)
    if dice and isinstance(moment, Deed):
        casualties.injure(Injury(table, who, dice), who.name)
        if battle.status(table, who.name) in (words.SERIOUSLY_INJURED, words.OUT_OF_ACTION):
            casualties.shake(table, who)
    elif dice:
        table.unchecked(held.rule, "the activation's last line was not logged, and so nor was its Injury die")


common.once_an_activation_ends(DEVOTIONAL_FRENZY, pay_for_the_frenzy)


@skill("Lord of Rats", 94).written("Juves and Prospects are known by their type").at(when.FRIEND_CHECKING)
def lord_of_rats(nearby: Nearby[Check], held: Held) -> None:
    check, bearer, table = nearby.of, nearby.bearer, nearby.of.table
    ranks = key(" ".join((*check.fighter.model.rules, check.fighter.model.type)))
    if check.key not in ("Cl", "Wil") or not ("juve" in ranks or "prospect" in ranks):
        return
    seen = common.in_sight(table, bearer.name, check.fighter.name)
    if seen and common.is_near(table, bearer, check.fighter, 12, held.rule):
        check.modifiers = [*common.without(check.modifiers, held.name), (held.name, 2)]


@CONVICTION.at(when.DECLARING)
def react_from_the_ground(deed: Deed, _: Held) -> None:
    if (
        deed.action.verb == common.REACTS
        and battle.status(deed.table, deed.fighter.name) == words.SERIOUSLY_INJURED
    ):
        deed.statuses, deed.touching = (words.SERIOUSLY_INJURED,), True


@action(
    "flocks", Verb(distance="direct"), CONVICTION.rule, "double", (words.SERIOUSLY_INJURED,),
    also=("flocks together",), needs=Can.FLOCK,
)  # fmt: skip
def flock(deed: Deed) -> None:
    movement = manoeuvres.allowance(deed.table, deed.fighter, deed.action.verb)
    extra = deed.table.number(FLOCK_ROLL, CONVICTION.rule, deed.fighter.name)
    movement.inches += extra
    movement.notes.append(f"a roll of {extra}")
    manoeuvres.travel(deed, movement, CONVICTION.rule)

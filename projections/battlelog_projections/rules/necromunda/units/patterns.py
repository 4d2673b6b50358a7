"""Shapes that recur among gear and gang rules. Each adds hooks to the unit that it is given."""

from collections.abc import Callable
from enum import Enum

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import (
    battle,
    board,
    book,
    casualties,
    hits,
    melee,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation, refund
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, unit
from battlelog_projections.rules.necromunda.fighters import Fighter, arms_of
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Fight,
    Hit,
    Injury,
    Moment,
    Movement,
    Nearby,
    Pinning,
    Reading,
    Save,
)
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb

OUTSIDE_BATTLE = "it does not act during a battle"
IN_THE_STATLINE = "it changes characteristics for good, so the fighter's statline must already show it"
SENTRIES = "it acts only for Sentries, a scenario rule that is written as a declared effect"
POISONS = ("Gas", "Toxin")


def adjusts(owner: Unit, **by: int) -> Unit:
    """Characteristics change while the unit is held. A positive number improves one."""

    @owner.at(when.READING)
    def adjust(reading: Reading, held: Held) -> None:
        if reading.key in by:
            reading.modifiers.append((held.name, by[reading.key]))

    return owner


def adjusts_once_noted(owner: Unit, *keys: str) -> None:
    """By whatever number the memory holds under the names of the unit and the fighter."""

    @owner.at(when.READING)
    def adjust(reading: Reading, held: Held) -> None:
        if reading.key in keys and (by := noted(reading, held)):
            reading.modifiers.append((held.name, by))


def noted(moment: Moment, held: Held) -> int:
    return moment.table.memory.noted(held.name, moment.fighter.name)


def rerolls_checks(owner: Unit, *keys: str) -> Unit:
    @owner.at(when.CHECKING)
    def reroll(check: Check, _: Held) -> None:
        if check.key in keys:
            check.reroll = "failed"

    return owner


def never_pinned(owner: Unit, *, may_take_cover: bool = False) -> Unit:
    @owner.at(when.PINNING)
    def stay_up(pinning: Pinning, _: Held) -> None:
        pinning.pinned = False

    @owner.at(when.DECLARING)
    def never_duck(deed: Deed, held: Held) -> None:
        if deed.action.verb == "takes cover" and not may_take_cover:
            deed.table.fault(held.rule, f"{deed.fighter.name} cannot Take Cover.")

    return owner


def terrifies(owner: Unit, *, ends_activation: bool) -> Unit:
    @owner.at(when.TARGETED)
    def terrify(deed: Deed, held: Held) -> None:
        attacked = deed.action.verb in ("shoots", "fights") and not deed.stopped
        if attacked and not battle.check(deed.table, deed.fighter, "Wil", held.rule).passed:
            deed.stopped = True
            if ends_activation and not deed.interrupts:
                end_activation(deed.table)
            elif not ends_activation:
                refund(deed)

    return owner


def fixed_save(owner: Unit, base: int, applies: Callable[[Hit], bool] = lambda _: True) -> Unit:
    """A save that AP never worsens, taken when it is better than the fighter's armour."""

    @owner.at(when.SAVING, late=True)
    def save_instead(save: Save, held: Held) -> None:
        if (
            save_needed(save) > base
            and applies(save.hit)
            and not save.hit.attack.arms.can(Arm.IGNORES_ARMOUR)
        ):
            save.base, save.armour = base, held.name
            save.modifiers = [("which ignores AP", -save.hit.ap)]

    return owner


def save_needed(save: Save) -> int:
    return save.base - sum(by for _, by in save.modifiers) - save.hit.ap


def lessens_damage(owner: Unit, least: int) -> Unit:
    @owner.at(when.WOUND_TAKEN, late=True)
    def lessen(hit: Hit, _: Held) -> None:
        if hit.damage:
            hit.damage = max(hit.damage - 1, least)

    return owner


def extra_recovery_die(owner: Unit) -> Unit:
    @owner.at(when.RECOVERING)
    def one_more(injury: Injury, _: Held) -> None:
        left = injury.table.dice_left(words.INJURY)
        injury.dice += left is None or left > injury.dice

    return owner.written("One more `injury` die in `recovers`")


def charges_a_d6(owner: Unit) -> Unit:
    die = words.purpose(owner.name.lower())

    @owner.at(when.MOVING)
    def roll_a_d6(movement: Movement, _: Held) -> None:
        movement.die = die

    return owner.written(f"`{die} 5` in place of `charge`")


def give_trait(attack: Attack, name: str) -> None:
    attack.arms = attack.arms.changed(add=(name,), remove=(name,))


def has_trait(hit: Hit, *names: str) -> bool:
    return any(map(hit.attack.arms.effects.has, names))


def starts_activation(deed: Deed) -> bool:
    """From BEGINNING on."""
    return len(common.taken(deed)) == 1


def is_rank(who: Fighter, rank: str) -> bool:
    return any(found.name == "Gang Fighter" and found.argument == rank for found in who.effects.units)


def lend(nearby: Nearby[Check], held: Held, inches: float) -> None:
    """A friend may use the bearer's characteristic, if it is the better."""
    check, bearer, table = nearby.of, nearby.bearer, nearby.of.table
    own = battle.fighter(table, check.stand_in or check.fighter.name).base(check.key)
    near = 0 < bearer.base(check.key) < own and common.is_near(
        table, bearer, check.fighter, inches, held.rule
    )
    if near and table.choose(held.name, (True, False)):
        check.stand_in = bearer.name


def roll_injury(table: Battle, who: Fighter, dice: int = 1) -> None:
    """Injury dice that come from no attack."""
    before = battle.status(table, who.name)
    casualties.injure(Injury(table, who, dice), who.name)
    now = battle.status(table, who.name)
    if now != before and now in (words.SERIOUSLY_INJURED, words.OUT_OF_ACTION):
        casualties.shake(table, who)


def poison(table: Battle, source: Fighter, victim: str, kind: str) -> None:
    """A hit from a nameless weapon with the Gas or Toxin trait."""
    arms = arms_of(kind.lower(), kind.lower(), WeaponProfile("", {}, (kind,)))
    hits.resolve(table, hits.hits_on(Attack(table, source, arms, victim, hazard=True), victim))


def _privilege(owner: Unit) -> Enum:
    """A capability that no other unit grants."""

    class Own(Enum):
        ACTION = owner.name

    owner.grants(Own.ACTION)
    return Own.ACTION


def unit_action(
    owner: Unit,
    verb: str,
    cost: when.Cost,
    form: Verb | None = None,
    statuses: tuple[str, ...] = (words.ACTIVE,),
) -> Callable[[Callable[[Deed], None]], Callable[[Deed], None]]:
    """An action that only the unit's bearer has."""
    return action(verb, form or Verb(), owner.rule, cost, statuses, needs=_privilege(owner))


def free_action(
    owner: Unit, verb: str, form: Verb, statuses: tuple[str, ...] = words.VOCABULARY.statuses
) -> Callable[[Callable[[Deed], None]], Callable[[Deed], None]]:
    """A line for the unit's bearer that costs nothing and starts no activation."""
    needs = _privilege(owner)
    return action(
        verb, form, owner.rule, "free", statuses, prepare=common.make_free, needs=needs, when_broken=True
    )


def end_phase_roll(owner: Unit, verb: str) -> Callable[[Callable[[Deed], None]], Callable[[Deed], None]]:
    """A line of its own in the End phase, once a round. It is due if the fighter `owes` it."""

    @owner.at(when.ROUND_STARTED)
    def collect(moment: Moment, _: Held) -> None:
        memory, name = moment.table.memory, moment.fighter.name
        if memory.noted("owes", owner.name, name) and memory.ordered:
            moment.table.overdue(
                owner.rule, f'"{name} {verb}" was due in the End phase and is not in the log.'
            )
        memory.note("game", "owes", owner.name, name, value=0)

    def prepare(deed: Deed) -> None:
        common.make_free(deed)
        memory, name = deed.table.memory, deed.fighter.name
        if memory.ordered and (memory.stage != "end" or memory.noted(verb, name)):
            deed.table.fault(owner.rule, f'"{verb}" belongs in the End phase, once a round.')
        memory.note("round", verb, name)
        memory.note("game", "owes", owner.name, name, value=0)

    return action(
        verb, Verb(), owner.rule, "free", words.ON_THE_TABLE,
        prepare=prepare, needs=_privilege(owner), when_broken=True,
    )  # fmt: skip


def owes(moment: Moment, held: Held) -> None:
    memory = moment.table.memory
    memory.note("game", "owes", held.name, moment.fighter.name, value=memory.ordered)


def mark(name: str, rule: Rule, *, for_the_round: bool = False) -> Unit:
    """A condition that an item or a rule leaves on a fighter. Its findings cite the page of `rule`."""
    found = unit("dose", words.condition(name), None)
    found.rule = rule
    if for_the_round:
        common.ends_with_the_round(found, name)
    return found


def confer(table: Battle, name: str, condition: Unit, *, on: bool = True) -> None:
    common.set_condition(table, name, condition.name.lower(), condition.rule, on=on)


ALOOF = mark("aloof", book.GROUP_ACTIVATION, for_the_round=True).grants(Can.ACT_ALONE)


def decided(table: Battle, topic: str, *, likely: bool) -> bool:
    """A player's choice, asked only once in a step."""
    asked = (topic, str(table.seq))
    if not table.memory.noted(*asked):
        table.memory.note("activation", *asked, value=1 + table.choose(topic, (likely, not likely)))
    return table.memory.noted(*asked) == 2


def around(table: Battle, centre: str, inches: float, rule: Rule, among: list[str]) -> list[str]:
    """Those within some inches of a fighter. Without positions, it may be any whom the log names."""
    near = {name: board.within(table.state, centre, name, inches) for name in among}
    if None in near.values():
        table.unchecked(rule, book.NEEDS_POSITIONS)
    named = table.named_in_log()
    return [
        name
        for name, known in near.items()
        if known or (known is None and name in named and table.choose(f"{name} is near", (True, False)))
    ]


def bystanders(table: Battle, who: Fighter) -> list[str]:
    return battle.friends(table, who) + battle.enemies(table, who)


def unnerve(table: Battle, source: Fighter, names: list[str]) -> None:
    for name in names:
        if battle.status(table, name) in words.STANDING or table.offered(words.NERVE, name, wise=False):
            casualties.check_nerve(
                table, battle.fighter(table, name), table.state.models[source.name].position
            )


def move_is_basic(deed: Deed, _: Held) -> None:
    if deed.action.verb == "moves" and deed.cost == "simple":
        deed.cost = "basic"


def turn_freely(fight: Fight, _: Held) -> None:
    fight.modifiers = common.without(fight.modifiers, melee.TURNING)


def hinder_shot(attack: Attack, held: Held) -> None:
    if not attack.melee:
        attack.modifiers.append((held.name, -1))


def worsen_cover(attack: Attack, held: Held) -> None:
    if attack.cover and not attack.melee and not attack.area:
        attack.modifiers.append((held.name, 1))


def shrug_off(hit: Hit) -> None:
    """The book does not say whether a hit that is disregarded still pins."""
    table, name = hit.table, hit.target.name
    hit.negated = True
    pinned = hit.stood and hit.first and table.state.models[name].status == words.PINNED
    if pinned and table.choose("not Pinned by a disregarded hit", (False, True)):
        casualties.set_status(table, name, words.ACTIVE, book.PINNING)

"""Ready-made hooks and actions for the effects that several abilities have in common."""

from collections.abc import Callable
from enum import Enum

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Note, Rule
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb
from .. import board, casualties, citations, core, hits, melee, targeting, timings as when, vocabulary
from ..actions import end_activation, refund
from ..capabilities import Can, WeaponCan
from ..declarations import Declarations, Handler
from ..fighters import Fighter, wielded
from ..state import Context
from ..timings import ActionContext, Attack, Hit, HookContext
from . import common

declare = Declarations()

_ROLL_OWED = Flag("game")
_ROLLED_THIS_ROUND = Flag("round")
_DECISION = Note[bool | None]("activation", None)

IN_THE_STATLINE = "it changes characteristics for good, so the fighter's statline must already show it"
SENTRIES = "it acts only for Sentries, a scenario rule that is written as a declared effect"
POISONS = ("Gas", "Toxin")


def adjusts(owner: Ability, **by: int) -> Ability:
    """Makes an ability modify characteristics. A positive number improves one."""

    @owner.at(when.STAT_LOOKUP)
    def adjust(reading: when.StatLookup, ability: AbilityInstance) -> None:
        if reading.key in by:
            reading.modifiers.append((ability.name, by[reading.key]))

    return owner


def adjusts_by_note(owner: Ability, note: Note[int], *keys: str) -> None:
    """Makes an ability modify characteristics by the number that `note` holds for the fighter."""

    @owner.at(when.STAT_LOOKUP)
    def adjust(reading: when.StatLookup, ability: AbilityInstance) -> None:
        if reading.key in keys and (by := note.get(reading.ctx, reading.fighter.name)):
            reading.modifiers.append((ability.name, by))


def rerolls_checks(owner: Ability, *keys: str) -> Ability:
    @owner.at(when.CHECKING)
    def reroll(check: when.Check, _: AbilityInstance) -> None:
        if check.key in keys:
            check.reroll = "failed"

    return owner


def never_pinned(owner: Ability) -> Ability:
    """Makes an ability's bearer immune to Pinning by a hit, and unable to Take Cover."""
    owner.at(when.PINNING)(stay_up)

    @owner.at(when.DECLARING)
    def never_duck(act: ActionContext, ability: AbilityInstance) -> None:
        if act.action.verb == "takes cover":
            act.ctx.fault(ability.rule, f"{act.fighter.name} cannot Take Cover.")

    return owner


def terrifies(owner: Ability, *, ends_activation: bool) -> Ability:
    """Makes an attacker check Willpower. A failure stops the attack, and ends the activation or is free."""

    @owner.at(when.ACTED_AGAINST)
    def terrify(act: ActionContext, ability: AbilityInstance) -> None:
        attacked = act.action.verb in ("shoots", "fights") and not act.stopped
        if attacked and not core.check(act.ctx, act.fighter, "Wil", ability.rule).passed:
            act.stopped = True
            if ends_activation and not act.interrupts:
                end_activation(act.ctx)
            elif not ends_activation and act.cost != "free":
                refund(act)

    return owner


def fixed_save(owner: Ability, base: int, applies: Callable[[Hit], bool] = lambda _: True) -> Ability:
    """A save that AP never worsens, taken when it is better than the fighter's armour."""

    @owner.at(when.SAVING, late=True)
    def save_instead(save: when.Save, ability: AbilityInstance) -> None:
        better = save_needed(save) > base
        if better and applies(save.hit) and not save.hit.attack.weapon.can(WeaponCan.IGNORES_ARMOUR):
            save.base, save.armour = base, ability.name
            save.modifiers = [("which ignores AP", -save.hit.ap)]

    return owner


def save_needed(save: when.Save) -> int:
    return save.base - sum(by for _, by in save.modifiers) - save.hit.ap


def lessens_damage(owner: Ability, least: int) -> Ability:
    @owner.at(when.WOUND_TAKEN, late=True)
    def lessen(hit: Hit, _: AbilityInstance) -> None:
        if hit.damage:
            hit.damage = max(hit.damage - 1, least)

    return owner


def has_spare_die(injury: when.Injury) -> bool:
    """Whether an optional extra Injury die was rolled, or can be if the dice are not yet in the log."""
    left = injury.ctx.dice_left(vocabulary.INJURY)
    return left is None or left > injury.dice


def extra_recovery_die(owner: Ability) -> Ability:
    @owner.at(when.RECOVERING)
    def one_more(injury: when.Injury, _: AbilityInstance) -> None:
        injury.dice += has_spare_die(injury)

    return owner.written("One more `injury` die in `recovers`")


def charges_a_d6(declare: Declarations, owner: Ability) -> Ability:
    die = declare.roll(owner.name.lower())

    @owner.at(when.MOVING)
    def roll_a_d6(movement: when.Movement, _: AbilityInstance) -> None:
        movement.die = die

    return owner.written(f"`{die} 5` in place of `charge`")


def give_trait(attack: Attack, *names: str) -> None:
    """Gives the attack's weapon these traits, in place of any of the same name."""
    attack.weapon = attack.weapon.changed(add=names, remove=names)


def has_trait(hit: Hit, *names: str) -> bool:
    return any(map(hit.attack.weapon.abilities.has, names))


def is_rank(who: Fighter, rank: str) -> bool:
    return any(found.name == "Gang Fighter" and found.argument == rank for found in who.abilities.instances)


def lend_stat(nearby: when.Observed[when.Check], ability: AbilityInstance, inches: float) -> None:
    """Lets a friend in range make a check with the bearer's characteristic, if it is better."""
    check, bearer, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    own = core.fighter(ctx, check.stand_in or check.fighter.name).base(check.key)
    better = 0 < bearer.base(check.key) < own
    near = better and common.is_near(ctx, bearer, check.fighter, inches, ability.rule)
    if near and ctx.choose(ability.name, (True, False)):
        check.stand_in = bearer.name


def roll_injury(ctx: Context, who: Fighter, dice: int = 1) -> None:
    """Injury dice that come from no attack."""
    before = ctx.status(who.name)
    casualties.injure(when.Injury(ctx, who, dice), who.name)
    now = ctx.status(who.name)
    if now != before and now in vocabulary.DOWN_OR_OUT:
        casualties.nerve_checks(ctx, who)


def poison(ctx: Context, source: Fighter, victim: str, kind: str) -> None:
    """A hit from a nameless weapon with the Gas or Toxin trait."""
    weapon = wielded(ctx.ruleset.abilities, kind.lower(), kind.lower(), WeaponProfile("", {}, (kind,)))
    hits.resolve(ctx, hits.hits_on(Attack(ctx, source, weapon, victim, hazard=True), victim))


def _own_capability(owner: Ability) -> Enum:
    """Grants the ability a new capability that no other has."""

    class Own(Enum):
        ACTION = owner.name

    owner.grants(Own.ACTION)
    return Own.ACTION


def ability_action(
    declare: Declarations,
    owner: Ability,
    verb: str,
    cost: when.Cost,
    form: Verb | None = None,
    statuses: tuple[str, ...] = (vocabulary.ACTIVE,),
) -> Callable[[Handler], Handler]:
    """Declares an action that only the ability's bearer has."""
    return declare.action(verb, form or Verb(), owner.rule, cost, statuses, needs=_own_capability(owner))


def free_action(
    declare: Declarations,
    owner: Ability,
    verb: str,
    form: Verb,
    statuses: tuple[str, ...] = vocabulary.STATUSES,
    prepare: Handler = common.make_free,
) -> Callable[[Handler], Handler]:
    """Declares an action for the ability's bearer that costs nothing and starts no activation."""
    needs = _own_capability(owner)
    return declare.action(
        verb, form, owner.rule, "free", statuses, prepare=prepare, needs=needs, when_broken=True
    )


def once_in_the_end_phase(act: ActionContext) -> None:
    """Makes an action free, and faults it outside the End phase or a second time in a round."""
    common.make_free(act)
    rules_state, name, verb = act.ctx.rules_state, act.fighter.name, act.action.verb
    repeated = not _ROLLED_THIS_ROUND.use(act.ctx, verb, name)
    if rules_state.ordered and (rules_state.stage != "end" or repeated):
        act.ctx.fault(act.ctx.default_rule, f'"{verb}" belongs in the End phase, once a round.')


def end_phase_roll(declare: Declarations, owner: Ability, verb: str) -> Callable[[Handler], Handler]:
    """Declares a roll made once a round, on its own line in the End phase. It is optional unless owed."""

    @owner.at(when.ROUND_STARTED)
    def collect(event: HookContext, _: AbilityInstance) -> None:
        ctx, name = event.ctx, event.fighter.name
        if _ROLL_OWED.get(ctx, owner.name, name) and ctx.rules_state.ordered:
            ctx.late_fault(owner.rule, f'"{name} {verb}" was due in the End phase and is not in the log.')
        _ROLL_OWED.set(ctx, owner.name, name, to=False)

    def prepare(act: ActionContext) -> None:
        once_in_the_end_phase(act)
        _ROLL_OWED.set(act.ctx, owner.name, act.fighter.name, to=False)

    return free_action(declare, owner, verb, Verb(), vocabulary.IN_PLAY, prepare)


def owe_roll(event: HookContext, ability: AbilityInstance) -> None:
    """Makes the ability's End phase roll due in this round."""
    _ROLL_OWED.set(event.ctx, ability.name, event.fighter.name, to=event.ctx.rules_state.ordered)


def declare_marker(declare: Declarations, name: str, rule: Rule, *, for_the_round: bool = False) -> Ability:
    """Declares a condition that an item or a rule leaves on a fighter. Its findings cite `rule`."""
    found = declare.cited("dose", declare.condition(name), None)
    found.rule = rule
    if for_the_round:
        common.ends_with_the_round(found, name)
    return found


def set_marker(ctx: Context, name: str, condition: Ability, *, on: bool = True) -> None:
    common.set_condition(ctx, name, condition.name.lower(), condition.rule, on=on)


ALOOF = declare_marker(declare, "aloof", citations.GROUP_ACTIVATION, for_the_round=True).grants(Can.ACT_ALONE)


def choose_once(ctx: Context, topic: str, *, likely: bool) -> bool:
    """Asks for a player's yes-or-no choice, only once in a step."""
    if (choice := _DECISION.get(ctx, topic, str(ctx.seq))) is None:
        choice = ctx.choose(topic, (likely, not likely))
        _DECISION.set(ctx, topic, str(ctx.seq), to=choice)
    return choice


def around(ctx: Context, centre: str, inches: float, rule: Rule, among: list[str]) -> list[str]:
    """Those within some inches of a fighter. Without positions, it may be any whom the log names."""
    near = {name: board.within(ctx.state, centre, name, inches) for name in among}
    if None in near.values():
        ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    named = ctx.named_in_log()
    return [
        name
        for name, known in near.items()
        if known or (known is None and name in named and ctx.choose(f"{name} is near", (True, False)))
    ]


def bystanders(ctx: Context, who: Fighter) -> list[str]:
    return core.friends(ctx, who) + core.enemies(ctx, who)


def unnerve(ctx: Context, source: Fighter, names: list[str]) -> None:
    """Makes each of these fighters check Nerve. One who cannot be Broken need not roll."""
    for name in names:
        breakable = ctx.status(name) in casualties.statuses_that_break(ctx)
        if breakable or ctx.optional_roll(vocabulary.NERVE, name, advisable=False):
            casualties.check_nerve(ctx, core.fighter(ctx, name), ctx.state.models[source.name].position)


def stay_up(pinning: when.Pinning, _: AbilityInstance) -> None:
    pinning.pinned = False


def retreat_quickly(check: when.Check, ability: AbilityInstance) -> None:
    if check.rule == citations.RETREAT and common.is_actor(check.ctx, check.fighter):
        check.modifiers.append((ability.name, 2))


def use_short_accuracy(attack: Attack, ability: AbilityInstance) -> None:
    """Gives a shot at Long range the weapon's Short range accuracy."""
    accuracy = (ability.name, attack.weapon.number("acc_short") or 0)
    attack.modifiers = [*common.without(attack.modifiers, "long range"), accuracy]


def move_is_basic(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "moves" and act.cost == "simple":
        act.cost = "basic"


def turn_freely(fight: when.Fight, _: AbilityInstance) -> None:
    fight.modifiers = common.without(fight.modifiers, melee.TURNING)


def gain_reckless(attack: Attack, _: AbilityInstance) -> None:
    give_trait(attack, "Reckless")


def hinder_shot(attack: Attack, ability: AbilityInstance) -> None:
    if not attack.melee:
        attack.modifiers.append((ability.name, -1))


def worsen_cover(attack: Attack, ability: AbilityInstance) -> None:
    """Makes full cover partial, and partial cover none. Several abilities never make it less than none."""
    if attack.cover > attack.cover_ignored and not attack.melee and targeting.aims_at_a_model(attack):
        attack.cover_ignored += 1
        attack.modifiers.append((ability.name, 1))


def shrug_off(hit: Hit) -> None:
    """Negates a hit. The book does not say whether it still pins, so either is allowed."""
    ctx, name = hit.ctx, hit.target.name
    hit.negated = True
    pinned = hit.stood and hit.first and ctx.state.models[name].status == vocabulary.PINNED
    if pinned and ctx.choose("not Pinned by a disregarded hit", (False, True)):
        casualties.set_status(ctx, name, vocabulary.ACTIVE, citations.PINNING)

"""Effects that several wyrd powers share: discipline bonuses, modifiers, psychic hits and re-rolls."""

from collections.abc import Callable

from msgspec.structs import replace

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Note, Rule
from ... import blasts, casualties, citations, core, hits, timings as when, vocabulary, weapons
from ...declarations import Declarations
from ...fighters import Fighter, WieldedWeapon
from ...state import Context
from ...timings import ActionContext, Attack, Hit, HookContext, Injury, Observed, Save, StatLookup
from .. import blaze, common, hooks
from ..terrain import features
from .powers import CHOIR_VOICES, Power

_CHOSEN_WEAPON = Note[str | None]("game", None)
_SOLE_REROLL = Flag("round")
_REROLL_SPENT = Flag("round")


def discipline(declare: Declarations, name: str, page: int, hint: str) -> Ability:
    """Declares the bonus for a psyker whose powers all bring it. Its hooks must call `is_adept`."""
    found = declare.special_rule(name, page)
    return found.written(f"For a psyker with powers of this discipline alone. {hint}".strip())


def is_adept(ctx: Context, who: Fighter, ability: AbilityInstance) -> bool:
    """Whether all of a psyker's powers are of this bonus's discipline. A cult's psyker has no bonus."""
    known = [found.definition for found in who.abilities.instances if found.definition.kind == "power"]
    return all(ability.definition.key in each.brought for each in known) and not features.is_cultist(ctx, who)


def adjusts(power: Power, **by: int) -> Power:
    """Modifies characteristics while the power lasts. WS, BS and Initiative improve to 2+ at best."""

    @power.during(when.STAT_LOOKUP)
    def adjust(reading: StatLookup, ability: AbilityInstance) -> None:
        if reading.key in by:
            room = reading.base - 2 if reading.key in ("WS", "BS", "I") else by[reading.key]
            reading.modifiers.append((ability.name, min(by[reading.key], max(room, 0))))

    return power


def improve_save(save: Save, ability: AbilityInstance, by: int) -> None:
    save.modifiers.append((ability.name, min(by, max(save.base - 2, 0))))


def shields_friends(power: Power) -> None:
    power.during(when.SAVING)(lambda save, ability: improve_save(save, ability, 1))

    @power.during(when.witnessed(when.SAVING))
    def shield(nearby: Observed[Save], ability: AbilityInstance) -> None:
        save, psyker = nearby.of, nearby.bearer
        if save.fighter.side == psyker.side and power.reaches(save.ctx, psyker, save.fighter):
            improve_save(save, ability, 1)


def affects_enemy(power: Power, psyker: Fighter, trigger: HookContext) -> bool:
    return trigger.fighter.side != psyker.side and power.reaches(trigger.ctx, psyker, trigger.fighter)


def hits_with_bs(act: ActionContext, target: Fighter, rule: Rule) -> bool:
    ctx, who = act.ctx, act.fighter
    needed = core.target_number(ctx, who, "BS", [])
    target_number = replace(needed, always_fails=(1,), words=("a hit", "a miss"))
    return ctx.test(vocabulary.HIT, rule, target_number, who.name, target.name).passed


def smite(act: ActionContext, target: Fighter, weapon: WieldedWeapon) -> None:
    """Resolves a power's hit. The book does not say whether it pins, so either is accepted."""
    ctx = act.ctx
    if ctx.status(target.name) == vocabulary.ACTIVE and ctx.choose("Pinned by a power", (False, True)):
        common.pin(ctx, target.name, citations.PINNING)
    hits.resolve(ctx, hits.hits_on(Attack(ctx, act.fighter, weapon, target.name, hazard=True), target.name))


def set_alight(ctx: Context, by: Fighter, name: str, ability: AbilityInstance) -> None:
    """Rolls for a fighter to catch fire, as the Blaze trait does, but without a hit."""
    attack = Attack(ctx, by, common.improvised(ctx, ability.name, 0, 0, 0), name, hazard=True)
    hit = core.fire(ctx, core.fighter(ctx, name), when.STRUCK, hits.hits_on(attack, name)[0])
    hit.quenched |= hit.negated
    blaze.ignite(hit, ability)


def nearby(act: ActionContext, power: Power, among: list[str]) -> list[str]:
    """Returns those of `among` in the power's range, by the `catching` fact or else by position."""
    ctx, name = act.ctx, act.fighter.name
    if fact := act.action.fact(blasts.CATCHING):
        return [other for other in fact.names if other in among]
    return hooks.around(ctx, name, power.inches + CHOIR_VOICES.get(ctx, name), power.rule, among)


def is_chosen(attack: Attack, ability: AbilityInstance) -> bool:
    """Whether this is the weapon named when the power was cast. If none was, it may be any."""
    ctx, name = attack.ctx, attack.fighter.name
    if chosen := _CHOSEN_WEAPON.get(ctx, ability.name, name):
        return chosen == attack.weapon.use.weapon
    return hooks.choose_once(ctx, f"{ability.name} is on the {attack.weapon.use.weapon}", likely=True)


def chooses_weapon(power: Power, suits: Callable[[WieldedWeapon], bool], what: str) -> None:
    @power.does
    def choose(act: ActionContext, _: Fighter) -> None:
        ctx, who = act.ctx, act.fighter
        named = weapons.named(ctx, who, act.action.weapons[:1], suits, power.rule)
        if named and not suits(named[0]):
            ctx.fault(power.rule, f"The {named[0].name} is not {what}.")
        chosen = named[0].use.weapon if named else None
        _CHOSEN_WEAPON.set(ctx, power.ability.name, who.name, to=chosen)


def _rerolls_attacks(owner: Ability, once: bool) -> None:
    @owner.at(when.FIRING)
    def of_firepower(attack: Attack, _: AbilityInstance) -> None:
        attack.firepower_reroll = attack.ruleset.vocabulary.purposes[vocabulary.FIREPOWER].die.faces

    @owner.at(when.TO_HIT, late=True)
    def of_an_attack(attack: Attack, _: AbilityInstance) -> None:
        # A parry, or another rule's re-roll, could explain the second die instead.
        if once and not attack.reroll and not attack.melee:
            _SOLE_REROLL.mark(attack.ctx, owner.name, str(attack.ctx.seq))
        attack.reroll, attack.free_reroll = "either", True

    @owner.at(when.HIT_ROLLED)
    def spend(attack: Attack, _: AbilityInstance) -> None:
        line, rerolled = str(attack.ctx.seq), attack.result and attack.result.replaced is not None
        if rerolled and _SOLE_REROLL.get(attack.ctx, owner.name, line):
            _REROLL_SPENT.mark(attack.ctx, owner.name, line)


def allows_rerolls(owner: Ability, *, once: bool = False) -> None:
    """Allows any roll on the line to be re-rolled. With `once`, a re-rolled hit roll uses this up."""
    _rerolls_attacks(owner, once)

    def unspent(ctx: Context) -> bool:
        return not _REROLL_SPENT.get(ctx, owner.name, str(ctx.seq))

    @owner.at(when.HIT)
    def of_a_wound(hit: Hit, _: AbilityInstance) -> None:
        if unspent(hit.ctx):
            hit.wound_reroll = "either"

    @owner.at(when.FACING_INJURY)
    def of_an_injury(injury: Injury, _: AbilityInstance) -> None:
        if unspent(injury.ctx):
            injury.reroll = tuple(casualties.SEVERITY)

    def of_a_test(test: when.Check | Save | when.Ammo | when.Movement, _: AbilityInstance) -> None:
        if unspent(test.ctx):
            test.reroll = "either"

    owner.at(when.CHECKING, late=True)(of_a_test)
    owner.at(when.SAVING, late=True)(of_a_test)
    owner.at(when.CHECKING_AMMO, late=True)(of_a_test)
    owner.at(when.MOVING, late=True)(of_a_test)

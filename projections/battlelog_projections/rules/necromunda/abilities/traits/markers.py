"""Weapon traits that leave a marker: Smoke, Flare, Graviton Pulse, Burrowing and Demolitions."""

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Procedure, Rule, TargetNumber
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import Verb
from ... import blasts, core, hits, timings as when, vocabulary, weapons
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import WieldedWeapon
from ...state import Context
from ...timings import ActionContext, Attack, Hit
from .. import common, visibility

declare = Declarations()

_SHELL_BURROWED = Flag("round")

THROUGH_SMOKE, THROUGH_GRAVITON = declare.fact("through smoke"), declare.fact("through graviton", "number")
INDIRECT = declare.fact("indirect")
GRAVITON = declare.roll("graviton pulse", role="wound", also=("graviton",))
BURROWING, DEMOLITIONS = declare.roll("burrowing", dice=(2,)), declare.roll("demolitions")

_SMOKE = declare.trait("Smoke", 48).grants(WeaponCan.NO_PINNING, WeaponCan.LEAVES_SMOKE).needs(THROUGH_SMOKE)
_SMOKE.written(
    "The shot needs no target, and leaves `Vex smoke cloud`. An attack `through smoke` is a mistake."
    " End phase: `Vex tests smoke: smoke 4 -> Vex smoke cloud -1`"
)
_FLARE = declare.trait("Flare", 45).grants(WeaponCan.LEAVES_FLARE).needs(visibility.IN_FLARE_LIGHT)
_FLARE.written(
    "In Pitch Black, `-> Holt revealed`. A Blast leaves `Vex flare marker`, and a target on it is"
    " `in flare light`. End phase: `Vex tests flare: flare 4 -> Vex flare marker -1`"
)
_GRAVITON = declare.trait("Graviton Pulse", 45).needs(THROUGH_GRAVITON)
_GRAVITON.written(
    "`graviton 5` in place of `wound`, with no `save`; a 6 always costs the Wound."
    ' A move gives the inches spent under the marker: `Holt moves 3", through graviton 2"`'
)
_BURROWING = declare.trait("Burrowing", 43).grants(WeaponCan.BURROWS).needs(f"{INDIRECT}, {blasts.CATCHING}")
_BURROWING.written(
    "`Vex shoots with mole launcher, indirect: scatter arrow, burrowing 3+4, firepower 1`."
    " End phase: `Vex detonates mole launcher, catching Holt: wound Holt 4`"
)
_DEMOLITIONS = declare.trait("Demolitions", 44).grants(WeaponCan.DEMOLISHES)
_DEMOLITIONS.written(
    '`Vex plants demo charge 3": demolitions 4, ammo 5`, where 3" is how far Vex then runs; `catching Holt`'
)


@Procedure
def roll_to_remove(ctx: Context, counter: str) -> TargetNumber:
    return TargetNumber(4, f"to remove the {counter}")


def _declare_marker(owner: Ability, counter: str, capability: WeaponCan) -> None:
    """Declares a marker, kept as a counter on the shooter, that a roll in an End phase may remove."""
    roll = declare.roll(owner.name.lower())
    declare.counter(counter)

    @owner.at(when.DECLARING)
    def leave(act: ActionContext, ability: AbilityInstance) -> None:
        if act.action.verb == "shoots" and any(weapon.can(WeaponCan.BLAST) for weapon in act.weapons):
            act.ctx.apply(CounterChanged(act.fighter.name, counter, 1), ability.rule)

    @declare.action(
        f"tests {roll}", Verb(), owner.rule, "free", vocabulary.STATUSES,
        prepare=common.make_free, needs=capability, when_broken=True,
    )  # fmt: skip
    def test(act: ActionContext) -> None:
        ctx, name = act.ctx, act.fighter.name
        _require_end_phase(ctx, owner.rule)
        if ctx.state.models[name].counters.get(counter, 0) < 1 and not ctx.rules_state.after_gap:
            ctx.fault(owner.rule, f"{name} had no {counter} on the table.")
        if ctx.test(roll, owner.rule, roll_to_remove(ctx, counter), name).passed:
            ctx.apply(CounterChanged(name, counter, -1), owner.rule)


def _require_end_phase(ctx: Context, rule: Rule) -> None:
    if ctx.rules_state.ordered and ctx.rules_state.stage != "end":
        ctx.fault(rule, 'This belongs in the End phase, which "end phase" opens.')


_declare_marker(_SMOKE, "smoke cloud", WeaponCan.LEAVES_SMOKE)
_declare_marker(_FLARE, "flare marker", WeaponCan.LEAVES_FLARE)


@_SMOKE.at(when.ARMING)
def use_large_blast(attack: Attack, _: AbilityInstance) -> None:
    attack.weapon = attack.weapon.changed(add=('Blast (5")',), remove=("Blast",))


@_SMOKE.at(when.HIT)
def do_no_harm(hit: Hit, _: AbilityInstance) -> None:
    hit.negated = True


@declare.when_declared(THROUGH_SMOKE)
def block_sight(act: ActionContext) -> None:
    if act.action.verb == "shoots" and not core.can(act.ctx, act.fighter, Can.SEE_IN_THE_DARK):
        visibility.shoot_unseen(act, _SMOKE.rule, "No attack can be made into, out of or through smoke.")


@_FLARE.at(when.AFTER_HIT)
def light_up(hit: Hit, ability: AbilityInstance) -> None:
    if visibility.is_dark(hit.ctx):
        visibility.reveal(hit.ctx, hit.target.name, ability.rule)


@_GRAVITON.at(when.HIT)
def crush(hit: Hit, ability: AbilityInstance) -> None:
    def overcomes(hit: Hit) -> bool:
        strength = core.value(hit.ctx, hit.target, "S")
        target_number = TargetNumber(min(strength + 1, 6), f"higher than Strength {strength}, or a natural 6")
        return hit.ctx.test(GRAVITON, ability.rule, target_number, hit.attacker.name, hit.target.name).passed

    hit.wounding, hit.damage, hit.no_save = overcomes, 1, "a Graviton Pulse takes the Wound outright"


@declare.when_declared(THROUGH_GRAVITON)
def weigh_down(act: ActionContext) -> None:
    act.extra_inches += core.declared_count(act.ctx, THROUGH_GRAVITON) or 0


@_BURROWING.at(when.DECLARING)
def note_the_shell(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.fact(INDIRECT):
        _SHELL_BURROWED.mark(act.ctx, act.fighter.name)


@_BURROWING.at(when.BEGINNING)
def fire_underground(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, weapon = act.ctx, act.fighter, act.weapons[0]
    if act.action.verb == "shoots" and act.action.fact(INDIRECT):
        act.stopped = True
        weapons.require_loaded(ctx, who, weapon)
        if ctx.face(blasts.SCATTER, ability.rule, who.name) != "hit":
            ctx.number(BURROWING, ability.rule, who.name, dice=2)
        weapons.roll_firepower(Attack(ctx, who, weapon))


@declare.when_declared(INDIRECT)
def require_burrowing(act: ActionContext) -> None:
    if not any(weapon.can(WeaponCan.BURROWS) for weapon in act.weapons):
        act.ctx.fault(_BURROWING.rule, "Only a Burrowing weapon can make an indirect attack.")


def _pick(act: ActionContext, capability: WeaponCan, rule: Rule) -> None:
    def suits(weapon: WieldedWeapon) -> bool:
        return bool(weapon.can(capability))

    named = weapons.named(act.ctx, act.fighter, act.action.weapons, suits, rule)
    act.weapons = (named or list(filter(suits, act.fighter.all_weapons())))[:1]
    if not all(map(suits, act.weapons)):
        act.ctx.fault(rule, f"The {act.weapons[0].name} does not have the {rule.name} trait.")


def explode(act: ActionContext) -> None:
    """Hits everyone whom the line says is caught, with the action's weapons."""
    ctx, caught = act.ctx, common.named_by(act.ctx, blasts.CATCHING)
    present = [name for name in dict.fromkeys(caught) if core.in_play(ctx, name)]
    attacks = [Attack(ctx, act.fighter, weapon) for weapon in act.weapons]
    scored = [hit for attack in attacks for name in present for hit in hits.hits_on(attack, name)]
    hits.resolve(ctx, scored, ends_action=True)


def _pick_the_shell(act: ActionContext) -> None:
    common.make_free(act)
    _pick(act, WeaponCan.BURROWS, _BURROWING.rule)


@declare.action(
    "detonates", Verb(weapon="direct", facts=(blasts.CATCHING,), role="aftermath"), _BURROWING.rule, "free",
    vocabulary.STATUSES, prepare=_pick_the_shell, needs=WeaponCan.BURROWS, when_broken=True,
)  # fmt: skip
def detonate(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    _require_end_phase(ctx, _BURROWING.rule)
    if not _SHELL_BURROWED.get(ctx, name) and not ctx.rules_state.after_gap:
        ctx.fault(_BURROWING.rule, f"{name} had no indirect attack to resolve in this round.")
    _SHELL_BURROWED.set(ctx, name, to=False)
    explode(act)


def _pick_the_charge(act: ActionContext) -> None:
    _pick(act, WeaponCan.DEMOLISHES, _DEMOLITIONS.rule)


_PLANTING = Verb(weapon="direct", distance="direct", facts=(blasts.CATCHING,), role="attack")


@declare.action(
    "plants", _PLANTING, _DEMOLITIONS.rule, "basic", prepare=_pick_the_charge, needs=WeaponCan.DEMOLISHES
)
def plant(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, _DEMOLITIONS.rule
    inches = ctx.number(DEMOLITIONS, rule, who.name)
    common.move_up_to(act, inches, "the Demolitions roll", rule)
    set_off(act)


def set_off(act: ActionContext) -> None:
    """Uses up a planted charge, and hits those whom it catches."""
    for weapon in act.weapons:
        weapons.require_loaded(act.ctx, act.fighter, weapon)
        weapons.roll_firepower(Attack(act.ctx, act.fighter, weapon))
    explode(act)

"""House Escher's Gas and Toxic Ammo (pp. 168-170). Each may be loaded in any weapon that it fits."""

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Note, Section
from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_schemas.events import Face
from ... import blasts, board, casualties, core, timings as when
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...state import Context
from ...timings import ActionContext, Attack, Check, Hit, HookContext, Injury, Save
from .. import common, conditions, hooks
from ..traits.inflicted_conditions import cursed
from . import accessories

declare = Declarations()

_MARKERS = Note("game", 0)
_FIRED_LEADEN = Flag("round")

PATHOGENIC = declare.roll("pathogenic")
THROUGH_GAS = declare.fact("through leaden gas", "models")
AMMO_TRAITS = Section[str, str]("trait needed by the ammo")


def _ammo(kind: str, name: str, page: int, hint: str = "") -> Ability:
    declare.add(AMMO_TRAITS, name, kind)
    return declare.gear(name, page).written(hint)


def _loaded(attack: Attack, ability: AbilityInstance) -> bool:
    trait = attack.ruleset[AMMO_TRAITS][ability.name]
    return accessories.is_fitted(attack, attack.weapon, ability, lambda weapon: weapon.abilities.has(trait))


def _results(injury: Injury, ability: AbilityInstance) -> list[Face]:
    """The Injury dice, if this ammo caused them."""
    return injury.results if injury.hit and _loaded(injury.hit.attack, ability) else []


def _injured(hit: Hit, ability: AbilityInstance) -> bool:
    """Whether this ammo has injured a fighter who is still on the battlefield."""
    harmed = hit.first and hit.target.name in hit.attack.harmed
    return harmed and core.in_play(hit.ctx, hit.target.name) and _loaded(hit.attack, ability)


def _marks(item: Ability, word: str, *, for_the_round: bool = False) -> Ability:
    """Declares the condition that this ammo causes. Each injury adds one marker of it."""
    condition = hooks.declare_marker(declare, word, item.rule, for_the_round=for_the_round)

    @item.written(f"`-> Holt {word}` after an injury").at(when.AFTER_HIT)
    def add_a_marker(hit: Hit, ability: AbilityInstance) -> None:
        if _injured(hit, ability):
            _add_marker(hit.ctx, hit.target.name, condition)

    return condition


def _add_marker(ctx: Context, name: str, condition: Ability, by: int = 1) -> None:
    count = _MARKERS.get(ctx, condition.name, name) + by
    _MARKERS.set(ctx, condition.name, name, to=max(count, 0))
    hooks.set_marker(ctx, name, condition, on=count > 0)


_ACIDIC, _BLACKOUT = _ammo("Gas", "acidic", 168), _ammo("Gas", "blackout", 168)
_EXPANSIVE = _ammo("Gas", "expansive", 169, "`catching` names those under both markers")
_EXPANSIVE.needs(blasts.CATCHING)
_LIFTIN = _ammo("Gas", "liftin'", 169, 'The target may be `at 14"`').needs(blasts.CATCHING)
_LEADEN = _ammo("Gas", "leaden", 169, '`Holt moves 5", through leaden gas Vex: gas Holt 5`')
_LEADEN.needs(THROUGH_GAS)
_PATHOGENIC = _ammo("Gas", "pathogenic", 169)
_PATHOGENIC.written("`-> Holt infected`; `pathogenic 2, gas 5` on Holt's next first line")
_INFECTED = hooks.declare_marker(declare, "infected", _PATHOGENIC.rule)
_BLEEDING = _marks(_ammo("Toxin", "bleeding", 170), "bleeding")
_DEBILITATED = _marks(_ammo("Toxin", "debilitating", 170), "debilitated")
_DECAYING = _marks(_ammo("Toxin", "decaying", 170), "decaying")
_marks(_ammo("Toxin", "maddening", 170), "maddened").at(when.ARMING)(hooks.gain_reckless)
_marks(_ammo("Toxin", "silencing", 170), "silenced", for_the_round=True).grants(Can.ACT_ALONE)


@_ACIDIC.at(when.HIT)
def ignore_toughness_bonus(hit: Hit, ability: AbilityInstance) -> None:
    if hit.toughness_bonus > 0 and _loaded(hit.attack, ability):
        hit.toughness_bonus = 0


@_ACIDIC.at(when.INJURED)
@_BLACKOUT.at(when.INJURED)
def change_the_injury(injury: Injury, ability: AbilityInstance) -> None:
    rolled, counted = ("out", "serious") if ability.definition is _ACIDIC else ("serious", "out")
    if rolled in _results(injury, ability):
        injury.results = [counted if result == rolled else result for result in injury.results]


@_ammo("Gas", "bane", 168).at(when.HIT)
def bane(hit: Hit, ability: AbilityInstance) -> None:
    if _loaded(hit.attack, ability):
        hit.toughness_bonus += 3 - core.toughness(hit.ctx, hit.target)


@_ammo("Gas", "blinding", 168, "`-> Holt blind` with a Flesh Wound").at(when.INJURED)
def blinding(injury: Injury, ability: AbilityInstance) -> None:
    if "flesh" in _results(injury, ability):
        conditions.blind(injury.ctx, injury.fighter.name, ability.rule)


@_EXPANSIVE.at(when.AIMING)
@_LIFTIN.at(when.AIMING)
def spread(attack: Attack, ability: AbilityInstance) -> None:
    if attack.area and _loaded(attack, ability):
        attack.template_lead += 6 * (ability.definition is _LIFTIN)
        if not attack.ctx.fact(blasts.CATCHING) and board.places(attack.ctx.state):
            attack.ctx.unsupported(f"Where the {ability.name} gas was placed")


@_EXPANSIVE.at(when.HIT)
def stay_under_two_markers(hit: Hit, ability: AbilityInstance) -> None:
    first, name = hit.attack.struck[0], hit.target.name
    span, gap = 2 * hit.attack.weapon.can(WeaponCan.BLAST), board.gap(hit.ctx.state, first, name)
    if span and gap and gap > span + TOLERANCE and _loaded(hit.attack, ability):
        apart = f'{first} and {name} were {gap:.1f}" apart'
        hit.ctx.fault(ability.rule, f'{apart}, and two touching markers span {span}".')


@_ammo("Gas", "hallucinogen", 169, "`willpower Holt 2+3 -> Holt insane`").at(when.AFTER_HIT)
def hallucinogen(hit: Hit, ability: AbilityInstance) -> None:
    if _loaded(hit.attack, ability):
        cursed(hit, ability)


@_LEADEN.at(when.AIMING)
def note_leaden_shot(attack: Attack, ability: AbilityInstance) -> None:
    if _loaded(attack, ability):
        _FIRED_LEADEN.mark(attack.ctx, attack.fighter.name)


@declare.when_declared(THROUGH_GAS)
def wade_through(act: ActionContext) -> None:
    ctx = act.ctx
    for name in common.named_by(ctx, THROUGH_GAS):
        if ctx.rules_state.ordered and not _FIRED_LEADEN.get(ctx, name):
            ctx.fault(_LEADEN.rule, f"{name} had fired no Leaden gas in this round.")
        hooks.poison(ctx, core.fighter(ctx, name), act.fighter.name, "Gas")


@_PATHOGENIC.at(when.AFTER_HIT)
def infect(hit: Hit, ability: AbilityInstance) -> None:
    if _loaded(hit.attack, ability):
        hooks.set_marker(hit.ctx, hit.target.name, _INFECTED)


@_INFECTED.at(when.BEGINNING)
def sicken(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not common.starts_activation(act):
        return
    hooks.set_marker(ctx, who.name, _INFECTED, on=False)
    due = ctx.rules_state.ordered or ctx.optional_roll(PATHOGENIC, who.name)
    if due and ctx.number(PATHOGENIC, ability.rule, who.name) <= 2:
        hooks.poison(ctx, who, who.name, "Gas")
        act.stopped |= ctx.status(who.name) not in act.statuses


@_ammo("Gas", "pyrophoric", 169, "`blaze 4` for each hit").at(when.ARMING)
def pyrophoric(attack: Attack, ability: AbilityInstance) -> None:
    if _loaded(attack, ability):
        hooks.give_trait(attack, "Blaze")


@_BLEEDING.at(when.END_PHASE)
def bleed(trigger: HookContext, ability: AbilityInstance) -> None:
    _add_marker(trigger.ctx, trigger.fighter.name, _BLEEDING, -1)
    casualties.flesh_wound(trigger.ctx, trigger.fighter, ability.rule)


@_ammo("Toxin", "concentrated", 170).at(when.HIT)
def concentrated(hit: Hit, ability: AbilityInstance) -> None:
    if _loaded(hit.attack, ability) and common.USED_THIS_GAME.use(hit.ctx, ability.name, hit.attacker.name):
        hit.poison_bonus += 2


def weaken(roll: Check | Save, ability: AbilityInstance) -> None:
    roll.modifiers.append((ability.name, -max(_MARKERS.get(roll.ctx, ability.name, roll.fighter.name), 1)))


_DEBILITATED.at(when.CHECKING)(weaken)
_DECAYING.at(when.SAVING)(weaken)


@_ammo("Toxin", "exploding", 170, "`gas Dace 5` for each fighter near the victim").at(when.AFTER_HIT)
def exploding(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    if hit.first and not core.in_play(ctx, who.name) and _loaded(hit.attack, ability):
        for name in hooks.around(ctx, who.name, 1, ability.rule, hooks.bystanders(ctx, who)):
            hooks.poison(ctx, hit.attacker, name, "Gas")


@_ammo("Toxin", "panicking", 170, "`-> Holt broken` after an injury").at(when.AFTER_HIT)
def panicking(hit: Hit, ability: AbilityInstance) -> None:
    if _injured(hit, ability):
        casualties.break_and_run(hit.ctx, hit.target, hit.ctx.state.models[hit.attacker.name].position)


@_ammo("Toxin", "paralysing", 170, "`strength Holt 5 -> Holt webbed` after an injury").at(when.AFTER_HIT)
def paralysing(hit: Hit, ability: AbilityInstance) -> None:
    if _injured(hit, ability) and not core.check(hit.ctx, hit.target, "S", ability.rule).passed:
        conditions.web(hit.ctx, hit.target.name, ability.rule)

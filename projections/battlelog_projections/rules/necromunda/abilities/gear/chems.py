"""Use Chem (p. 31), Chem Delivery (p. 44), Escher's stimms (pp. 167-168) and the Trading Post's chems.

A dosed fighter has a condition named after the chem. A carried chem may have been taken before the battle.
"""

from battlelog_projections.kernel import CannotFollow, Note, Rule, Section, TargetNumber
from battlelog_projections.kernel.abilities import Ability, AbilityInstance, C, Hook
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import Verb
from ... import casualties, citations, core, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Hit, HookContext, Injury, StatLookup
from .. import common, hooks
from ..skills import ferocity

declare = Declarations()

_TAKEN_IN_ROUND = Note("game", 0)
_DOSES_USED = Note("game", 0)

CHEM_DELIVERY, KALMA = declare.roll("chem delivery"), declare.roll("kalma", dice=(2,))
MIXING, SPUR = declare.roll("mixing"), declare.roll("spur", dice=(2,))
CHEMS = Section[str, tuple[Ability, Ability]]("chem")
"""Each chem's wargear item and the condition that it causes, by the chem's name."""

_DELIVERY = declare.trait("Chem Delivery", 44).needs("the chem")
_DELIVERY.written("`Vex fights Holt with desire's needle, kalma: hit 4, chem delivery 4 -> Holt kalma`")
_USE_CHEM = citations.cite("Use Chem", 31)


def _chem(name: str, page: int | None, hint: str = "") -> Ability:
    item, word = declare.gear(name, page), declare.fact(name.strip("'"))
    verb = "administers dose" if page else "uses chem"
    item.written(f"`Vex {verb}, {word}`, or `Vex starts dosed, {word}`. {hint}".strip())
    effect = hooks.declare_marker(declare, word, item.rule).grants(Can.GIVE_NO_ORDERS)
    declare.add(CHEMS, word, (item, effect))
    return effect


_BAD_BLOOD = _chem("bad blood", 167, "Those Engaged roll `initiative Holt 2`, then `toxin Holt 5`")
_BLOOD_RUSH = _chem("blood rush", 167, "A friend's dose is `Vex administers dose Lyra, blood rush`")
_chem("dreamland", 168).grants(Can.KEEP_SANE)
_HYPER = hooks.charges_a_d6(declare, hooks.adjusts(_chem("hyper", 168, "`hyper 5` replaces `charge`"), M=2))
hooks.adjusts(_chem("ice cold", 168), Cl=2)
_JOLT, _PUKE = _chem("jolt", 168), _chem("puke", 168)
_chem("wide-eye", 168).grants(Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS)
_chem("night night", 168)
declare.sections[CHEMS]["night night"][0].recorded_only("it changes Lasting Injuries, after a battle")
_chem("brain lock", 167, "Its user may roll `disrupt`").grants(Can.DISRUPT)
_SLAUGHT = hooks.adjusts(_chem("'slaught", None), A=1)
_SPUR = hooks.adjusts(_chem("spur", None, "End phase: `Vex tests spur: spur 3+4`"), M=2)
_KALMA = _chem("kalma", None, "Each action then rolls `kalma 4+4`, and a failure ends the line")
_FRENZON = _chem("frenzon", None, "Where its user must move is not checked")
_FRENZON.at(when.ARMING)(hooks.gain_reckless)
_COLLAR = declare.gear("frenzon collar", None).written("As frenzon, with nothing to declare")
_UNFOLLOWED = [_chem(name, None) for name in ("ghast", "icrotic slime", "obscura")]
_TRADED = (_SLAUGHT, _SPUR, _KALMA, _FRENZON, *_UNFOLLOWED)


def _named(act: ActionContext, rule: Rule) -> list[tuple[Ability, Ability]]:
    chems = act.ruleset[CHEMS]
    named = [chems[fact.name] for fact in act.action.facts if fact.name in chems]
    for item, _ in named:
        if not act.fighter.abilities.has(item.name):
            act.ctx.fault(rule, f"{act.fighter.name} does not carry {item.name}.")
    return named


def _take_effect(ctx: Context, who: Fighter, dose: Ability) -> None:
    hooks.set_marker(ctx, who.name, dose)
    _TAKEN_IN_ROUND.set(ctx, dose.name, who.name, to=max(ctx.state.round, 1))
    if dose is _BLOOD_RUSH and ctx.status(who.name) == vocabulary.SERIOUSLY_INJURED:
        casualties.set_status(ctx, who.name, vocabulary.PINNED, dose.rule)
    elif dose is _BLOOD_RUSH:
        common.shed_flesh_wound(ctx, who, dose.rule)


def _risk_mixing(ctx: Context, who: Fighter) -> None:
    """Rolls for a fighter who is under several of the Trading Post's chems. Escher's stimms are safe."""
    chems = ctx.ruleset[CHEMS]
    taken = [chems[word][1] for word in ctx.state.models[who.name].conditions if word in chems]
    count = sum(dose in _TRADED for dose in taken)
    target_number = TargetNumber(count + 1, f"more than {count} chems")
    if count > 1 and not ctx.test(MIXING, _USE_CHEM, target_number, who.name).passed:
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, _USE_CHEM)


_DOSING = Verb(target="optional")


@declare.action("uses chem", _DOSING, _USE_CHEM, "simple", also=("administers dose",), needs=Can.CARRY_CHEMS)
@declare.action(
    "starts dosed",
    Verb(),
    _USE_CHEM,
    "free",
    vocabulary.IN_PLAY,
    prepare=common.make_free,
    needs=Can.CARRY_CHEMS,
)
def use_chem(act: ActionContext) -> None:
    ctx, who, named = act.ctx, act.fighter, _named(act, _USE_CHEM)
    if act.action.target not in (None, who.name):
        who = common.chosen_target(act, _USE_CHEM, 0, friendly=True)
    if not named:
        ctx.unsupported("A chem that the line does not name")
        raise CannotFollow
    for item, dose in named:
        used = _DOSES_USED.get(ctx, dose.name, act.fighter.name)
        carried = sum(key(each.name) == key(item.name) for each in act.fighter.model.gear)
        if carried and used >= carried * (1 + core.can(ctx, act.fighter, Can.REUSE_CHEMS)):
            ctx.fault(item.rule, f"{act.fighter.name} had no dose of {item.name} left.")
        _DOSES_USED.set(ctx, dose.name, act.fighter.name, to=used + 1)
        _take_effect(ctx, who, dose)
    _risk_mixing(ctx, who)


@_DELIVERY.at(when.DECLARING)
def load_the_chem(act: ActionContext, ability: AbilityInstance) -> None:
    _named(act, ability.rule)


@_DELIVERY.at(when.AFTER_HIT)
def deliver(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    doses = [dose for word, (_, dose) in ctx.ruleset[CHEMS].items() if ctx.fact(word)]
    if not doses or not core.in_play(ctx, who.name):
        return
    toughness = core.toughness(ctx, who)
    target_number = TargetNumber(min(toughness, 6), f"at least Toughness {toughness}")
    if ctx.test(CHEM_DELIVERY, ability.rule, target_number, hit.attacker.name, who.name).passed:
        _take_effect(ctx, who, doses[0])


def _spatter(ctx: Context, who: Fighter, name: str, rule: Rule) -> None:
    if not core.check(ctx, core.fighter(ctx, name), "I", rule).passed:
        hooks.poison(ctx, who, name, "Toxin")


@_BAD_BLOOD.at(when.WOUNDS_LOST)
def spatter_on_a_wound(trigger: HookContext, ability: AbilityInstance) -> None:
    for name in trigger.ctx.state.models[trigger.fighter.name].contacts:
        _spatter(trigger.ctx, trigger.fighter, name, ability.rule)


@_BAD_BLOOD.at(when.INJURY_TAKEN, late=True)
def spatter_on_a_flesh_wound(injury: Injury, ability: AbilityInstance) -> None:
    """The check is optional, because the book does not say whether one blow can cause two."""
    ctx, who = injury.ctx, injury.fighter
    for name in ctx.state.models[who.name].contacts if "flesh" in injury.results else ():
        if ctx.optional_roll(vocabulary.INITIATIVE, name, advisable=False):
            _spatter(ctx, who, name, ability.rule)


@_HYPER.at(when.TO_HIT)
def penalise_hit_roll(attack: Attack, ability: AbilityInstance) -> None:
    attack.modifiers.append((ability.name, -1))


@_JOLT.at(when.INJURY_TAKEN)
def feel_no_pain(injury: Injury, ability: AbilityInstance) -> None:
    ctx = injury.ctx
    if ctx.state.round <= (_TAKEN_IN_ROUND.get(ctx, ability.name, injury.fighter.name) or 1):
        injury.results = ["flesh" if result == "serious" else result for result in injury.results]


@_PUKE.at(when.STRUCK)
def resist_poison(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, *hooks.POISONS):
        hit.poison_bonus -= core.toughness(hit.ctx, hit.target)


@_SLAUGHT.at(when.STAT_LOOKUP)
@_SPUR.at(when.STAT_LOOKUP)
def quicken(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key == "I" or (reading.key == "WS" and ability.definition is _SLAUGHT):
        reading.modifiers.append((ability.name, max(reading.base - 2, 0)))


def _wears_off(act: ActionContext, dose: Ability, purpose: str, needed: int) -> bool:
    ctx, who = act.ctx, act.fighter
    toughness = ("Toughness", core.toughness(ctx, who))
    target_number = TargetNumber(needed, f"to shake off {dose.name}", (toughness,), dice=2)
    gone = ctx.test(purpose, dose.rule, target_number, who.name).passed
    hooks.set_marker(ctx, who.name, dose, on=not gone)
    return gone


@_KALMA.at(when.BEGINNING)
def test_kalma(act: ActionContext, _: AbilityInstance) -> None:
    if not act.interrupts and act.cost != "free":
        act.stopped |= not _wears_off(act, _KALMA, KALMA, 12)


def report_unsupported(reading: StatLookup, ability: AbilityInstance) -> None:
    reading.ctx.unsupported(ability.name)


def _if_taken_beforehand(dose: Ability, hook: Hook[C]) -> Hook[C]:
    """Wraps a dose's hook for a fighter who carries the chem, and may have taken it before the log began."""

    def guarded(context: C, _: AbilityInstance) -> None:
        assert isinstance(context, Hit | HookContext)
        ctx = context.ctx
        name = (context.target if isinstance(context, Hit) else context.fighter).name
        logged = _DOSES_USED.get(ctx, dose.name, name) or dose.name in ctx.state.models[name].conditions
        if not logged and hooks.choose_once(ctx, f"{name} took {dose.name} before the battle", likely=False):
            hook(context, AbilityInstance(dose))

    return guarded


for gained in (ferocity.NERVES_OF_STEEL, ferocity.TRUE_GRIT, ferocity.UNSTOPPABLE, ferocity.BERSERKER):
    _FRENZON.hooks += gained.hooks
_COLLAR.hooks += _FRENZON.hooks
for item, effect in declare.sections[CHEMS].values():
    item.grants(Can.CARRY_CHEMS)
    item.hooks += tuple(
        (timing, _if_taken_beforehand(effect, hook), late) for timing, hook, late in effect.hooks
    )
    if effect in _UNFOLLOWED:
        item.recorded_only("the book does not print its rules", may_change_anything=True)
        effect.at(when.STAT_LOOKUP)(report_unsupported)


@hooks.end_phase_roll(declare, _SPUR, "tests spur")
def test_spur(act: ActionContext) -> None:
    _wears_off(act, _SPUR, SPUR, 10)

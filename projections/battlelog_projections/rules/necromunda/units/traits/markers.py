"""Traits whose marker stays on the table, or strikes later."""

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.rules.necromunda import areas, battle, hits, manoeuvres, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, when_declared
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, trait
from battlelog_projections.rules.necromunda.fighters import Arms
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Hit, Movement
from battlelog_projections.rules.necromunda.units import common, conditions_sight
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import Verb

THROUGH_SMOKE, THROUGH_GRAVITON = words.fact("through smoke"), words.fact("through graviton", "number")
INDIRECT = words.fact("indirect")
GRAVITON = words.purpose("graviton pulse", role="wound", also=("graviton",))
BURROWING, DEMOLITIONS = words.purpose("burrowing", dice=(2,)), words.purpose("demolitions")
_ANY_STATUS = words.VOCABULARY.statuses

_SMOKE = trait("Smoke", 48).grants(Arm.NO_PINNING, Arm.LEAVES_SMOKE).needs(THROUGH_SMOKE)
_SMOKE.written(
    "The shot needs no target, and leaves `Vex smoke cloud`. An attack `through smoke` is a mistake."
    " End phase: `Vex tests smoke: smoke 4 -> Vex smoke cloud -1`"
)
_FLARE = trait("Flare", 45).grants(Arm.LEAVES_FLARE).needs(conditions_sight.IN_FLARE_LIGHT)
_FLARE.written(
    "In Pitch Black, `-> Holt revealed`. A Blast leaves `Vex flare marker`, and a target on it is"
    " `in flare light`. End phase: `Vex tests flare: flare 4 -> Vex flare marker -1`"
)
_GRAVITON = trait("Graviton Pulse", 45).needs(THROUGH_GRAVITON)
_GRAVITON.written(
    "`graviton 5` in place of `wound`, with no `save`; a 6 always costs the Wound."
    ' A move gives the inches spent under the marker: `Holt moves 3", through graviton 2"`'
)
_BURROWING = trait("Burrowing", 43).grants(Arm.BURROWS).needs(f"{INDIRECT}, {areas.CATCHING}")
_BURROWING.written(
    "`Vex shoots with mole launcher, indirect: scatter arrow, burrowing 3+4, firepower 1`."
    " End phase: `Vex detonates mole launcher, catching Holt: wound Holt 4`"
)
_DEMOLITIONS = (
    trait("Demolitions", 44)
    .grants(Arm.DEMOLISHES)
    .written(
        '`Vex plants demo charge 3": demolitions 4, ammo 5`, where 3" is how far Vex then runs;'
        " `catching Holt`"
    )
)


def _lingering(owner: Unit, counter: str, capability: Arm) -> None:
    """A marker counted against whoever fired it, which goes on a 4+ in each End phase."""
    roll = words.purpose(owner.name.lower())
    words.VOCABULARY.counters[counter] = "model"

    @owner.at(when.DECLARING)
    def leave(deed: Deed, held: Held) -> None:
        if deed.action.verb == "shoots" and any(arms.can(Arm.BLAST) for arms in deed.arms):
            deed.table.apply(CounterChanged(deed.fighter.name, counter, 1), held.rule)

    @action(
        f"tests {roll}", Verb(), owner.rule, "free", _ANY_STATUS,
        prepare=common.make_free, needs=capability, when_broken=True,
    )  # fmt: skip
    def test(deed: Deed) -> None:
        table, name = deed.table, deed.fighter.name
        _require_end_phase(table, owner.rule)
        if table.state.models[name].counters.get(counter, 0) < 1 and not table.memory.after_gap:
            table.fault(owner.rule, f"{name} had no {counter} on the table.")
        if table.test(roll, owner.rule, Need(4, f"to remove the {counter}"), name).passed:
            table.apply(CounterChanged(name, counter, -1), owner.rule)


def _require_end_phase(table: Battle, rule: Rule) -> None:
    if table.memory.ordered and table.memory.stage != "end":
        table.fault(rule, 'This belongs in the End phase, which "end phase" opens.')


_lingering(_SMOKE, "smoke cloud", Arm.LEAVES_SMOKE)
_lingering(_FLARE, "flare marker", Arm.LEAVES_FLARE)


@_SMOKE.at(when.ARMING)
def billow(attack: Attack, _: Held) -> None:
    attack.arms = attack.arms.changed(add=('Blast (5")',), remove=("Blast",))


@_SMOKE.at(when.HIT)
def do_no_harm(hit: Hit, _: Held) -> None:
    hit.negated = True


@when_declared(THROUGH_SMOKE)
def block_sight(deed: Deed) -> None:
    if deed.action.verb == "shoots" and not battle.can(deed.table, deed.fighter, Can.SEE_IN_THE_DARK):
        conditions_sight.shoot_unseen(
            deed, _SMOKE.rule, "No attack can be made into, out of or through smoke."
        )


@_FLARE.at(when.AFTER_HIT)
def light_up(hit: Hit, held: Held) -> None:
    if conditions_sight.is_dark(hit.table):
        conditions_sight.reveal(hit.table, hit.target.name, held.rule)


@_GRAVITON.at(when.HIT)
def crush(hit: Hit, held: Held) -> None:
    def overcomes(hit: Hit) -> bool:
        strength = battle.value(hit.table, hit.target, "S")
        need = Need(min(strength + 1, 6), f"higher than Strength {strength}, or a natural 6")
        return hit.table.test(GRAVITON, held.rule, need, hit.attacker.name, hit.target.name).passed

    hit.wounding, hit.damage, hit.no_save = overcomes, 1, "a Graviton Pulse takes the Wound outright"


@when_declared(THROUGH_GRAVITON)
def weigh_down(deed: Deed) -> None:
    deed.extra_inches += battle.declared_count(deed.table, THROUGH_GRAVITON) or 0


@_BURROWING.at(when.DECLARING)
def note_the_shell(deed: Deed, held: Held) -> None:
    if deed.action.fact(INDIRECT):
        deed.table.memory.note("round", held.name, deed.fighter.name)


@_BURROWING.at(when.BEGINNING)
def fire_underground(deed: Deed, held: Held) -> None:
    table, who, arms = deed.table, deed.fighter, deed.arms[0]
    if deed.action.verb == "shoots" and deed.action.fact(INDIRECT):
        deed.stopped = True
        weapons.require_loaded(table, who, arms)
        if table.face(areas.SCATTER, held.rule, who.name) != "hit":
            table.number(BURROWING, held.rule, who.name, dice=2)
        weapons.expend(Attack(table, who, arms))


@when_declared(INDIRECT)
def require_burrowing(deed: Deed) -> None:
    if not any(arms.can(Arm.BURROWS) for arms in deed.arms):
        deed.table.fault(_BURROWING.rule, "Only a Burrowing weapon can make an indirect attack.")


def _pick(deed: Deed, capability: Arm, rule: Rule) -> None:
    def suits(arms: Arms) -> bool:
        return bool(arms.can(capability))

    named = weapons.named(deed.table, deed.fighter, deed.action.weapons, suits, rule)
    deed.arms = (named or list(filter(suits, deed.fighter.every_arms())))[:1]
    if not all(map(suits, deed.arms)):
        deed.table.fault(rule, f"The {deed.arms[0].name} does not have the {rule.name} trait.")


def _explode(deed: Deed) -> None:
    table, caught = deed.table, deed.action.fact(areas.CATCHING)
    present = [name for name in dict.fromkeys(caught.names if caught else ()) if battle.on_table(table, name)]
    attacks = [Attack(table, deed.fighter, arms) for arms in deed.arms]
    hits.resolve(table, [hit for attack in attacks for name in present for hit in hits.hits_on(attack, name)])


def _pick_the_shell(deed: Deed) -> None:
    common.make_free(deed)
    _pick(deed, Arm.BURROWS, _BURROWING.rule)


@action(
    "detonates", Verb(weapon="direct", facts=(areas.CATCHING,), role="aftermath"), _BURROWING.rule, "free",
    _ANY_STATUS, prepare=_pick_the_shell, needs=Arm.BURROWS, when_broken=True,
)  # fmt: skip
def detonate(deed: Deed) -> None:
    table, name = deed.table, deed.fighter.name
    _require_end_phase(table, _BURROWING.rule)
    if not table.memory.noted(_BURROWING.name, name) and not table.memory.after_gap:
        table.fault(_BURROWING.rule, f"{name} had no indirect attack to resolve in this round.")
    table.memory.note("round", _BURROWING.name, name, value=0)
    _explode(deed)


def _pick_the_charge(deed: Deed) -> None:
    _pick(deed, Arm.DEMOLISHES, _DEMOLITIONS.rule)


_PLANTING = Verb(weapon="direct", distance="direct", facts=(areas.CATCHING,), role="attack")


@action("plants", _PLANTING, _DEMOLITIONS.rule, "basic", prepare=_pick_the_charge, needs=Arm.DEMOLISHES)
def plant(deed: Deed) -> None:
    table, who, rule = deed.table, deed.fighter, _DEMOLITIONS.rule
    inches = table.number(DEMOLITIONS, rule, who.name)
    manoeuvres.travel(deed, Movement(table, who, deed.action.verb, inches, ["the Demolitions roll"]), rule)
    for arms in deed.arms:
        weapons.require_loaded(table, who, arms)
        weapons.expend(Attack(table, who, arms))
    _explode(deed)

"""Use Chem (p. 31), Chem Delivery (p. 44), Escher's stimms (pp. 167-168) and the Trading Post's chems.

A chem at work is a condition of its own name. One that is carried may have been taken before the battle.
"""

from battlelog_projections.kernel.effects import C, Hook
from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.necromunda import battle, book, casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, gear, skill, trait
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Hit, Injury, Moment, Reading
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.skills import ferocity
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import Verb

CHEM_DELIVERY, KALMA = words.purpose("chem delivery"), words.purpose("kalma", dice=(2,))
MIXING, SPUR = words.purpose("mixing"), words.purpose("spur", dice=(2,))
_CHEMS: dict[str, tuple[Unit, Unit]] = {}
"""By the word for each: the item, and its effect."""

_DELIVERY = trait("Chem Delivery", 44).needs("the chem")
_DELIVERY.written("`Vex fights Holt with desire's needle, kalma: hit 4, chem delivery 4 -> Holt kalma`")
_USE_CHEM = book.cite("Use Chem", 31)


def _chem(name: str, page: int | None, hint: str = "") -> Unit:
    item, word = gear(name, page), words.fact(name.strip("'"))
    verb = "administers dose" if page else "uses chem"
    item.written(f"`Vex {verb}, {word}`, or `Vex starts dosed, {word}`. {hint}".strip())
    _CHEMS[word] = item, patterns.mark(word, item.rule).grants(Can.GIVE_NO_ORDERS)
    return _CHEMS[word][1]


_BAD_BLOOD = _chem("bad blood", 167, "Those Engaged roll `initiative Holt 2`, then `toxin Holt 5`")
_BLOOD_RUSH = _chem("blood rush", 167, "A friend's dose is `Vex administers dose Lyra, blood rush`")
_chem("dreamland", 168).grants(Can.KEEP_SANE)
_HYPER = patterns.charges_a_d6(patterns.adjusts(_chem("hyper", 168, "`hyper 5` replaces `charge`"), M=2))
patterns.adjusts(_chem("ice cold", 168), Cl=2)
_JOLT, _PUKE = _chem("jolt", 168), _chem("puke", 168)
_chem("wide-eye", 168).grants(Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS)
_chem("night night", 168)
gear("night night", 168).recorded_only("it changes Lasting Injuries, after a battle")
_chem("brain lock", 167, "Its user may roll `disrupt`").grants(Can.DISRUPT)
_SLAUGHT = patterns.adjusts(_chem("'slaught", None), A=1)
_SPUR = patterns.adjusts(_chem("spur", None, "End phase: `Vex tests spur: spur 3+4`"), M=2)
_KALMA = _chem("kalma", None, "Each action then rolls `kalma 4+4`, and a failure ends the line")
_FRENZON = _chem("frenzon", None, "Where its user must move is not checked")
_COLLAR = gear("frenzon collar", None).written("As frenzon, with nothing to declare")
_UNFOLLOWED = [_chem(name, None) for name in ("ghast", "icrotic slime", "obscura")]


def _named(deed: Deed, rule: Rule) -> list[tuple[Unit, Unit]]:
    named = [_CHEMS[fact.name] for fact in deed.action.facts if fact.name in _CHEMS]
    for item, _ in named:
        if not deed.fighter.effects.has(item.name):
            deed.table.fault(rule, f"{deed.fighter.name} does not carry {item.name}.")
    return named


def _take_effect(table: Battle, who: Fighter, dose: Unit) -> None:
    patterns.confer(table, who.name, dose)
    table.memory.note("game", dose.name, who.name, "in round", value=max(table.state.round, 1))
    if dose is _BLOOD_RUSH and battle.status(table, who.name) == words.SERIOUSLY_INJURED:
        casualties.set_status(table, who.name, words.PINNED, dose.rule)
    elif dose is _BLOOD_RUSH:
        common.shed_flesh_wound(table, who, dose.rule)


def _risk_mixing(table: Battle, who: Fighter) -> None:
    taken = [word for word in table.state.models[who.name].conditions if word in _CHEMS]
    count = sum(_CHEMS[word][0].rule.where == _COLLAR.rule.where for word in taken)
    need = Need(count + 1, f"more than {count} chems")
    if count > 1 and not table.test(MIXING, _USE_CHEM, need, who.name).passed:
        casualties.set_status(table, who.name, words.OUT_OF_ACTION, _USE_CHEM)


_DOSING = Verb(target="optional")


@action("uses chem", _DOSING, _USE_CHEM, "simple", also=("administers dose",), needs=Can.CARRY_CHEMS)
@action(
    "starts dosed",
    Verb(),
    _USE_CHEM,
    "free",
    words.ON_THE_TABLE,
    prepare=common.make_free,
    needs=Can.CARRY_CHEMS,
)
def use_chem(deed: Deed) -> None:
    table, who, named = deed.table, deed.fighter, _named(deed, _USE_CHEM)
    if deed.action.target not in (None, who.name):
        who = common.chosen_target(deed, _USE_CHEM, 0, friendly=True)
    if not named:
        table.unsupported("A chem that the line does not name")
        raise CannotFollow
    for item, dose in named:
        used = table.memory.noted(dose.name, deed.fighter.name, "used")
        if used >= sum(key(each.name) == key(item.name) for each in deed.fighter.model.gear) > 0:
            table.fault(item.rule, f"{deed.fighter.name} had no dose of {item.name} left.")
        table.memory.note("game", dose.name, deed.fighter.name, "used", value=used + 1)
        _take_effect(table, who, dose)
    _risk_mixing(table, who)


@_DELIVERY.at(when.DECLARING)
def load_the_chem(deed: Deed, held: Held) -> None:
    _named(deed, held.rule)


@_DELIVERY.at(when.AFTER_HIT)
def deliver(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    doses = [dose for word, (_, dose) in _CHEMS.items() if battle.declared_fact(table, word)]
    if not doses or not battle.on_table(table, who.name):
        return
    toughness = battle.toughness(table, who)
    need = Need(min(toughness, 6), f"at least Toughness {toughness}")
    if table.test(CHEM_DELIVERY, held.rule, need, hit.attacker.name, who.name).passed:
        _take_effect(table, who, doses[0])


@_BAD_BLOOD.at(when.WOUNDS_LOST)
def spatter(moment: Moment, held: Held) -> None:
    table, who = moment.table, moment.fighter
    for name in table.state.models[who.name].contacts:
        if not battle.check(table, battle.fighter(table, name), "I", held.rule).passed:
            patterns.poison(table, who, name, "Toxin")


@_HYPER.at(when.TO_HIT)
def twitch(attack: Attack, held: Held) -> None:
    attack.modifiers.append((held.name, -1))


@_JOLT.at(when.INJURY_TAKEN)
def feel_no_pain(injury: Injury, held: Held) -> None:
    table = injury.table
    if table.state.round <= (table.memory.noted(held.name, injury.fighter.name, "in round") or 1):
        injury.results = ["flesh" if result == "serious" else result for result in injury.results]


@_PUKE.at(when.STRUCK)
def purge(hit: Hit, _: Held) -> None:
    if patterns.has_trait(hit, *patterns.POISONS):
        hit.poison_bonus -= battle.toughness(hit.table, hit.target)


@_SLAUGHT.at(when.READING)
@_SPUR.at(when.READING)
def quicken(reading: Reading, held: Held) -> None:
    if reading.key == "I" or (reading.key == "WS" and held.unit is _SLAUGHT):
        reading.modifiers.append((held.name, max(reading.base - 2, 0)))


def _wears_off(deed: Deed, dose: Unit, purpose: str, needed: int) -> bool:
    table, who = deed.table, deed.fighter
    need = Need(needed, f"to shake off {dose.name}", (("Toughness", battle.toughness(table, who)),), dice=2)
    gone = table.test(purpose, dose.rule, need, who.name).passed
    patterns.confer(table, who.name, dose, on=not gone)
    return gone


@_KALMA.at(when.BEGINNING)
def drowse(deed: Deed, _: Held) -> None:
    if not deed.interrupts and deed.cost != "free":
        deed.stopped |= not _wears_off(deed, _KALMA, KALMA, 12)


@_FRENZON.at(when.ARMING)
def rage(attack: Attack, _: Held) -> None:
    patterns.give_trait(attack, "Reckless")


def lose_track(reading: Reading, held: Held) -> None:
    reading.table.unsupported(held.name)


def _if_taken_beforehand(dose: Unit, hook: Hook[C]) -> Hook[C]:
    def guarded(context: C, _: Held) -> None:
        assert isinstance(context, Hit | Moment)
        table = context.table
        name = (context.target if isinstance(context, Hit) else context.fighter).name
        logged = (
            table.memory.noted(dose.name, name, "used") or dose.name in table.state.models[name].conditions
        )
        if not logged and patterns.decided(table, f"{name} took {dose.name} before the battle", likely=False):
            hook(context, Held(dose, ""))

    return guarded


for gained in (
    skill("Nerves of Steel", 90),
    ferocity.TRUE_GRIT,
    skill("Unstoppable", 90),
    skill("Berserker", 90),
):
    _FRENZON.hooks += gained.hooks
_COLLAR.hooks += _FRENZON.hooks
for item, effect in _CHEMS.values():
    item.grants(Can.CARRY_CHEMS)
    item.hooks += [(timing, _if_taken_beforehand(effect, hook), late) for timing, hook, late in effect.hooks]
    if effect in _UNFOLLOWED:
        item.recorded_only("the book does not print its rules", unsettles=True)
        effect.at(when.READING)(lose_track)


@patterns.end_phase_roll(_SPUR, "tests spur")
def slow_down(deed: Deed) -> None:
    _wears_off(deed, _SPUR, SPUR, 10)

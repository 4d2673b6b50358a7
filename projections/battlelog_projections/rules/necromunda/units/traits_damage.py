"""Weapon traits that change how a hit wounds and what it does (pp. 43-49)."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, hits, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.effects import Held, trait
from battlelog_projections.rules.necromunda.timings import Hit, Injury

BEATING_TOUGHNESS = words.setting(
    "toxin roll",
    "Toxin, Gas and Pulverise need a die higher than Toughness in this book, and equal or higher in others.",
    ("higher", "equal or higher"),
)
TOXIN, GAS, PULVERISE = (
    words.purpose("toxin", role="wound"),
    words.purpose("gas", role="wound"),
    words.purpose("pulverise"),
)
SCATTERSHOT = words.purpose("scattershot")


def beats_toughness(hit: Hit, purpose: str, held: Held) -> bool:
    toughness = hits.toughness_against(hit)
    higher = hit.table.setting(BEATING_TOUGHNESS) == "higher"
    label = f"{'higher than' if higher else 'at least'} Toughness {toughness}, or a natural 6"
    need = Need(min(toughness + higher, 6), label, always_passes=(6,))
    return hit.table.test(purpose, held.rule, need, hit.attacker.name, hit.target.name).passed


@trait("Backstab", 43).needs("from behind").at(when.HIT)
def backstab(hit: Hit, _: Held) -> None:
    if hit.strength is not None and battle.declared_fact(hit.table, words.FROM_BEHIND):
        hit.strength += 1


@trait("Gas", 45).grants(Arm.NO_PINNING).at(when.HIT)
def gas(hit: Hit, held: Held) -> None:
    hit.wounding = lambda hit: beats_toughness(hit, GAS, held)
    hit.damage, hit.no_save = None, "Gas allows none"


@trait("Toxin", 49).at(when.HIT)
def toxin(hit: Hit, held: Held) -> None:
    hit.wounding = lambda hit: beats_toughness(hit, TOXIN, held)
    hit.damage = None


@trait("Melta", 46).at(when.INJURING)
def melta(injury: Injury, held: Held) -> None:
    if injury.hit and injury.hit.attack.band == "short":
        injury.fatal = held.rule


@trait("Power", 47).grants(Arm.BEATS_PARRY).at(when.HIT)
def power(hit: Hit, _: Held) -> None:
    if hit.natural == 6:
        hit.add_damage(1)
        hit.no_save = "a Power weapon hit on a natural 6"


@trait("Pulverise", 47).at(when.INJURED)
def pulverise(injury: Injury, held: Held) -> None:
    # With no Flesh Wound to change the die decides nothing, so it may be left unrolled.
    matters = "flesh" in injury.results and "out" not in injury.results
    rolled = matters or injury.table.offered(PULVERISE, injury.fighter.name, wise=False)
    if rolled and injury.hit and beats_toughness(injury.hit, PULVERISE, held) and "flesh" in injury.results:
        injury.results[injury.results.index("flesh")] = "serious"


@trait("Rending", 48).at(when.WOUNDED)
def rending(hit: Hit, _: Held) -> None:
    if hit.wound_roll == 6:
        hit.add_damage(1)


@trait("Scattershot", 48).at(when.HIT)
def scattershot(hit: Hit, held: Held) -> None:
    hit.wound_rolls = hit.table.number(SCATTERSHOT, held.rule, hit.attacker.name, hit.target.name)


@trait("Sever", 48).at(when.INJURING)
def sever(injury: Injury, held: Held) -> None:
    injury.fatal = held.rule


@trait("Shock", 48).at(when.HIT)
def shock(hit: Hit, _: Held) -> None:
    if hit.natural == 6:
        hit.wounding = lambda _: True

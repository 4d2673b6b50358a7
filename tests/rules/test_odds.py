"""Necromunda's exact odds, against icepool models written from the rulebook (pp. 36-49) alone."""

from dataclasses import dataclass, replace
from fractions import Fraction

import pytest
from icepool import Die, Vector, d3, d6

import battlelog

# A harm is (Wounds lost, Injury dice that cost no Wound); an injury is (Out of Action, Serious, Flesh).
HARMLESS, UNHURT = Vector((0, 0)), Vector((0, 0, 0))
OUT, SERIOUS, FLESH = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))
INJURY = Die({OUT: 1, SERIOUS: 3, FLESH: 2})
FIREPOWER = Die([1, 1, 1, 2, 2, 3])


@dataclass(frozen=True)
class Strike:
    """One attack die. It `needs` a number to hit after modifiers, or none under a template."""

    needs: int | None
    strength: int = 0
    ap: int = 0
    damage: int = 1
    trait: str = ""
    rapid_fire: int = 0


@dataclass(frozen=True)
class Target:
    written: str = "Gunner"
    toughness: int = 3
    wounds: int = 1
    save: int = 7


def needed_to_wound(strength, toughness):
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 3 if strength > toughness else 4 if strength == toughness else 5


def unless_saved(harm, needs):
    return d6.map(lambda face: HARMLESS if face > 1 and face >= needs else harm)


def harm_of_hit(strike, target, hit_face):
    def after(face):
        save = target.save - strike.ap * (2 if strike.trait == "Shred" and face == 6 else 1)
        if strike.trait in ("Toxin", "Gas"):
            if face <= target.toughness and face < 6:
                return HARMLESS
            return unless_saved(Vector((0, 1)), 7 if strike.trait == "Gas" else save)
        shocked = strike.trait == "Shock" and hit_face == 6
        if face < needed_to_wound(strike.strength, target.toughness) and not shocked:
            return HARMLESS
        powered = strike.trait == "Power" and hit_face == 6
        rent = strike.trait == "Rending" and face == 6
        return unless_saved(Vector((strike.damage + powered + rent, 0)), 7 if powered else save)

    return d6.map(after)


def harm_of_strike(strike, target):
    def landed(face):
        hits = strike.rapid_fire @ FIREPOWER if strike.rapid_fire else 1
        return (d6 if strike.trait == "Scattershot" else hits) @ harm_of_hit(strike, target, face)

    def rolled(needs):
        return d6.map(lambda face: landed(face) if face > 1 and face >= needs else HARMLESS)

    if strike.needs is None:
        return landed(None)
    if strike.needs > 6:
        # An improbable shot: a 6, and then a Gunner's unmodified 4+.
        return d6.map(lambda face: rolled(4) if face == 6 else HARMLESS)
    return rolled(strike.needs)


def fate(strikes, target):
    def status(injury):
        out, serious, flesh = injury
        return "out of action" if out or flesh >= target.toughness else "seriously injured" if serious else ""

    def after(harm):
        lost, direct = harm
        if lost >= target.wounds and strikes[0].trait in ("Sever", "Melta"):
            return "out of action"
        dice = direct + max(0, lost - target.wounds + 1)
        return (dice @ INJURY).map(status, star=False) if dice else ""

    harms = [harm_of_strike(strike, target) for strike in strikes]
    return sum(harms[1:], harms[0]).map(after, star=False)


def exact(chances, outcome):
    return sum(Fraction(chance.exact) for chance in chances.outcomes if chance.outcome == outcome)


BARE = Target()
FLAK = Target("Gunner: flak armour", save=6)
MESH = Target("Gunner: mesh armour", save=5)
CHAMPION = Target("Gunner, T 4, W 2: light carapace armour", toughness=4, wounds=2, save=4)
BRUTE = Target("Gunner, T 6, W 3", toughness=6, wounds=3)
FRAIL = Target("Gunner, T 2", toughness=2)
EVADER = Target("Gunner; skills: Evade")

BOLT = Strike(4, 4, ap=-1, damage=2, rapid_fire=1)
MELTA = Strike(4, 8, ap=-4, damage=3)
CHAINSWORD = Strike(3, 3, ap=-1, trait="Rending")
AXE = Strike(4, 4)
CHARGE = {"charging": True}

# Weapons, inches, what else is asked, the target, and the book's figures for each die. A Gunner attacks.
ATTACKS = [
    ("lasgun", 18, {}, BARE, [Strike(3, 3)]),
    ("lasgun", 18.5, {}, FLAK, [Strike(4, 3)]),
    ("lasgun", 20, {"facts": ["partial cover"]}, MESH, [Strike(5, 3)]),
    ("lasgun", 20, {"facts": ["full cover"], "aimed": True}, BARE, [Strike(5, 3)]),
    ("lasgun", 20, {}, EVADER, [Strike(6, 3)]),
    ("stub gun", 6, {"aimed": True}, BARE, [Strike(1, 3)]),
    ("autogun", 8, {}, FRAIL, [Strike(3, 3, rapid_fire=1)]),
    ("boltgun", 12, {}, MESH, [replace(BOLT, needs=3)]),
    ("boltgun", 24, {}, CHAMPION, [BOLT]),
    ("boltgun", 24, {}, BRUTE, [BOLT]),
    ("heavy stubber", 20, {}, FLAK, [Strike(4, 4, ap=-1, rapid_fire=2)]),
    ("heavy stubber", 30, {"facts": ["full cover"]}, BARE, [Strike(7, 4, ap=-1, rapid_fire=2)]),
    ("plasma gun (low)", 12, {}, CHAMPION, [Strike(2, 5, ap=-1, damage=2, rapid_fire=1)]),
    ("plasma gun (maximal)", 20, {}, BRUTE, [Strike(4, 7, ap=-2, damage=3)]),
    ("shotgun (scatter)", 4, {}, MESH, [Strike(2, 2, trait="Scattershot")]),
    ("shotgun (solid)", 16, {}, CHAMPION, [Strike(4, 4, damage=2)]),
    ("needle rifle", 9, {}, CHAMPION, [Strike(2, ap=-2, trait="Toxin")]),
    ("needle rifle", 18, {}, BRUTE, [Strike(4, ap=-2, trait="Toxin")]),
    ("meltagun", 6, {}, CHAMPION, [replace(MELTA, needs=3, trait="Melta")]),
    ("meltagun", 6.5, {}, CHAMPION, [MELTA]),
    ("nightshade chem-thrower", 5, {}, MESH, [Strike(None, trait="Gas")]),
    ("flamer", 5, {}, MESH, [Strike(None, 4, ap=-1)]),
    ("laspistol + stub gun", 6, {}, FLAK, [Strike(4, 3), Strike(3, 3)]),
    ("axe", None, {"facts": ["assists 1"]}, BARE, [replace(AXE, needs=3)]),
    ("maul", None, {}, MESH, [Strike(4, 3, ap=1, damage=2)]),
    ("fighting knife", None, {"facts": ["from behind"]}, MESH, [Strike(4, 4, ap=-1)]),
    ("butcher's chain cleaver", None, {}, CHAMPION, [Strike(4, 4, ap=-2, damage=2, trait="Shred")]),
    ("chainsword", 5, CHARGE, CHAMPION, 2 * [CHAINSWORD]),
    ("power knife", 5, CHARGE, CHAMPION, 2 * [Strike(4, 4, ap=-2, trait="Power")]),
    ("shock baton", 5, CHARGE, MESH, 2 * [Strike(4, 3, trait="Shock")]),
    ("heavy chain cleaver", 5, CHARGE, BRUTE, 2 * [Strike(3, 5, ap=-2, damage=2, trait="Sever")]),
    ("stiletto knife", 5, CHARGE, FLAK, 2 * [Strike(4, trait="Toxin")]),
    ("axe", 7, CHARGE, BARE, 2 * [AXE]),
    ("axe + chainsword", 5, CHARGE, MESH, [AXE, CHAINSWORD, AXE]),
    ("axe + stub gun", 8, CHARGE, FLAK, [AXE, Strike(4, 3), AXE]),
]


@pytest.mark.parametrize(
    ("weapons", "inches", "asked", "target", "strikes"),
    [pytest.param(*attack, id=f"{attack[0]} at {attack[1]} on {attack[3].written}") for attack in ATTACKS],
)
def test_an_attack_agrees_with_the_book(weapons, inches, asked, target, strikes, tmp_path):
    found = battlelog.odds(
        attacker="Gunner",
        target=target.written,
        weapons=weapons.split(" + "),
        inches=inches,
        data=tmp_path,
        **asked,
    )
    arrives = (5 + d3).probability(">=", inches) if asked.get("charging") else 1
    expected = fate(strikes, target)
    for status in ("out of action", "seriously injured"):
        assert exact(found, f"Target {status}") == arrives * expected.probability(status)


DOWNED = """\
rules: necromunda
setting: injury die = {die}
side Ash
  Vex (Gunner): lasgun
side Iron
  Holt (Gunner)
  Dace (Gunner)
round 1
priority: Ash 5, Iron 2
Vex shoots Holt with lasgun at 20": hit 4, firepower 1, wound 4, injury serious
end phase
Iron tests bottle: bottle 1
"""


@pytest.mark.parametrize(("die", "recovers"), [("physical", Fraction(2, 3)), ("book", Fraction(3, 4))])
def test_unaided_recovery_ends_in_a_flesh_wound_two_times_in_three(die, recovers, tmp_path):
    """Goonhammer's published figure, which the book's count of the faces would make three in four."""
    game = tmp_path / "downed.battle"
    game.write_text(DOWNED.format(die=die), encoding="utf-8")
    found = battlelog.odds("Holt recovers", game=game, data=tmp_path)
    flesh, out = exact(found, "Holt flesh wound +1"), exact(found, "Holt out of action")
    # A Serious Injury only puts the same roll off for a round.
    assert flesh / (flesh + out) == recovers


@pytest.mark.parametrize(("weapon", "ammo"), [("lasgun", 2), ("autogun", 4), ("boltgun", 6)])
def test_a_shot_empties_a_weapon_on_a_sixth_of_its_failed_ammo_checks(weapon, ammo, tmp_path):
    """Goonhammer's published figure."""
    found = battlelog.odds(attacker="Gunner", target="Gunner", weapons=[weapon], inches=10, data=tmp_path)
    assert exact(found, f"Attacker's {weapon} out of ammo") == Fraction(1, 6) * d6.probability("<", ammo)

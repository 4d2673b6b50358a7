"""The 2026 edition's odds, against models of each attack that icepool works out with no code of ours."""

from fractions import Fraction

import pytest
from icepool import Die, d6

from battlelog_projections.odds.duel import Duel
from battlelog_projections.rulesets import ruleset_named

INJURY = Die([0, 0, 1, 1, 1, 2])
BULLETS = Die([1, 1, 1, 2, 2, 3])


def one_hit(wound, save, lethality=1, damage=1, shred=7, breaching=7, rending=7, field=7, dodge=False):
    """Returns a function from (Wounds, worst injury) and a Wound roll to what they become."""

    def after(state, roll):
        wounds, worst = state
        if roll < wound:
            return state
        armour = 7 if roll >= breaching else save + (roll >= rending)
        left = max(wounds - damage, 0)
        dice = INJURY.highest(lethality + (roll >= shred)) if not left else Die([0])
        hurt = dice.map(lambda face: (left, max(worst, face)))
        hurt = (d6 >= max(min(armour, field), 3)).if_else(Die([state]), hurt)
        return (d6 == 6).if_else(Die([state]), hurt) if dodge else hurt

    return after


def rolled(states, hit, blaze=7):
    def once(state, roll):
        first = Die([hit(state, roll)])
        return rolled(first, hit) if roll >= blaze else first

    return states.map(lambda state: d6.map(lambda roll: once(state, roll)), star=False)


def shot(needs, hit, wounds=1, bullets=None, blaze=7):
    def volley(count):
        states = Die([(wounds, 0)])
        for _ in range(count):
            states = rolled(states, hit, blaze)
        return states

    return ((d6 >= needs).if_else(1 if bullets is None else bullets, 0)).map(volley)


def blows(attacks, wounds=1):
    """Each attack is the roll that it needs, its hit, and the roll at which it Shocks."""
    states = Die([(wounds, 0)])
    for needs, hit, shock in attacks:

        def attack(state, roll, needs=needs, hit=hit, shock=shock):
            return state if roll < needs else hit(state, 6) if roll >= shock else rolled(Die([state]), hit)

        states = states.map(lambda state, f=attack: d6.map(lambda roll: f(state, roll)), star=False)
    return states


SISTER, GUNNER, BRUISER, QUEEN, CAPTAIN = "Gang Sister", "Gunner", "Bruiser", "Gang Queen", "Road Captain"
COVER = ("cover",)
ATTACKS = {
    "lasgun in the open": (Duel(SISTER, GUNNER, ("lasgun",), 10), shot(4, one_hit(4, 6))),
    "cover at short range": (Duel(SISTER, GUNNER, ("lasgun",), 16, COVER), shot(4, one_hit(4, 5))),
    "aimed, with cover at long range": (
        Duel(SISTER, BRUISER, ("lasgun",), 17, COVER, aimed=True),
        shot(3, one_hit(5, 4)),
    ),
    "a save of 1 or 2 fails": (
        Duel(SISTER, f"{GUNNER}, Sv 3+", ("lasgun",), 20, COVER),
        shot(4, one_hit(4, 3)),
    ),
    "Las Experts": (Duel("Tek", f"{GUNNER}, Sv 5+", ("long las",), 9), shot(4, one_hit(3, 6))),
    "boltgun at a leader": (
        Duel(CAPTAIN, QUEEN, ("boltgun",), 20),
        shot(3, one_hit(3, 6, 2), 3, BULLETS),
    ),
    "heavy stubber": (
        Duel(GUNNER, "Forge Boss", ("heavy stubber",), 30, COVER),
        shot(4, one_hit(4, 4), 2, 2 @ BULLETS),
    ),
    "meltagun against a field": (
        Duel(SISTER, f"{CAPTAIN}: refractor field", ("meltagun",), 5),
        shot(4, one_hit(2, 9, 3, 3, field=5), 3),
    ),
    "Toxin": (Duel(SISTER, "Stevedore Ogryn, W 1", ("needle rifle",), 9), shot(4, one_hit(3, 7))),
    "Template with Blaze": (Duel(SISTER, GUNNER, ("flamer",), 5), shot(1, one_hit(3, 7), blaze=5)),
    "Marksman against Dodge": (
        Duel(f"{SISTER}; skills: Marksman", f"{GUNNER}; skills: Dodge", ("long rifle",), 30),
        shot(3, one_hit(3, 7, dodge=True)),
    ),
    "Shred in a charge": (
        Duel(SISTER, GUNNER, ("chainsword",), charging=True),
        blows([(4, one_hit(4, 6, shred=5), 7)] * 2),
    ),
    "Breaching, and a pistol beside it": (
        Duel(QUEEN, f"{CAPTAIN}, Sv 3+", ("power sword", "laspistol")),
        blows([(3, one_hit(4, 5, breaching=6), 7)] * 3 + [(3, one_hit(4, 3), 7)], 3),
    ),
    "Shock against mesh and Parry": (
        Duel("Road Sergeant", f"{BRUISER}: mesh armour, chainsword", ("shock stave",)),
        blows([(3, one_hit(4, 4), 5)] * 2),
    ),
    "Paired, with Furious Charge": (
        Duel(BRUISER, "Road Sergeant", ("paired Pulverizers",), charging=True),
        blows([(4, one_hit(3, 7, 2), 7)] * 4, 2),
    ),
    "Rending": (
        Duel("Watcher", f"{GUNNER}, Sv 4+", ("bone talons",)),
        blows([(3, one_hit(4, 5, rending=6), 7)] * 2),
    ),
}


@pytest.mark.parametrize("name", ATTACKS)
def test_the_odds_agree_with_an_independent_model(name):
    duel, model = ATTACKS[name]
    chances = ruleset_named("necromunda-2026").duel_odds(duel)
    found = {each.outcome: Fraction(each.exact) for each in chances.outcomes}
    worst = model.map(lambda _, injury: injury)
    assert chances.notes == []
    assert found["Target out of action"] == worst.probability(2) > 0
    assert found["Target seriously injured"] == worst.probability(1)

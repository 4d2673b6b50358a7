"""Mutations. Those that change a profile do so once, when the model is built for a game."""

import re
from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import Ability, AbilityInstance, Declarations, Timing
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat, Weapon, WeaponProfile
from ..citations import cite
from ..models import Can, number

declare = Declarations()


class Body(Struct):
    """The parts of a model that a mutation may change."""

    profile: dict[str, Stat]
    weapons: list[Weapon]

    def change(self, name: str, how: Callable[[float], float]) -> None:
        """Nothing but Move falls below 1, and only Move keeps a fraction."""
        if (old := number(self.profile.get(name))) is not None:
            new = max(how(old), 0 if name == "M" else min(old, 1))
            self.profile[name] = new if name == "M" and new % 1 else int(new)

    def add(self, **amounts: float) -> None:
        for name, amount in amounts.items():
            self.change(name, float(amount).__add__)

    def scale(self, **factors: float) -> None:
        for name, factor in factors.items():
            self.change(name, float(factor).__mul__)


MUTATING = Timing[Body]()


def mutation(name: str) -> Ability:
    return declare.ability("mutation", cite(name, "Mutants"))


def _adding(name: str, **amounts: int) -> Ability:
    """Declares a mutation that adds to characteristics."""
    ability = mutation(name)
    ability.at(MUTATING)(lambda body, _: body.add(**amounts))
    return ability.written(", ".join(f"{key} {by:+}" for key, by in amounts.items()))


def _attacking(name: str, **stats: Stat) -> None:
    """Declares a mutation that gives a natural weapon."""
    natural = Weapon(name.lower(), (WeaponProfile("", stats, ("Natural",)),))
    ability = mutation(name).written(f"the weapon `{natural.name}`")
    ability.at(MUTATING)(lambda body, _: body.weapons.append(natural))


def _rolled(ability: AbilityInstance, options: range) -> int:
    """The number at the end of a mutation's argument, as in `Growth (3)`."""
    found = re.search(r"\d\d?$", ability.argument)
    if not found or int(found[0]) not in options:
        least, most = options[0], options[-1]
        raise BadInput(f'write what was rolled, from {least} to {most}: "{ability.name} ({most})".')
    return int(found[0])


_adding("Extremely Thin", S=-1)
_adding("Huge Head", Int=1)
_adding("Metal Body", T=1)
_adding("Pin Head", Int=-1)
_adding("Pointed Head", Int=-1)
_adding("Rotting Flesh", I=-1, S=-1, T=-1)
_adding("Very Agile", A=2).grants(Can.SAVE)
_attacking("Beaked", strength="S")
_attacking("Mace Tail", strength="S")
_attacking("Snake Tail", strength="S")
_attacking("Scorpion Tail", strength="S+1")
_attacking("Spits Acid", strength="S+2", save=-2)


@mutation("Breathes Fire").written("the weapon `fire breath`").at(MUTATING)
def breathes_fire(body: Body, _: AbilityInstance) -> None:
    body.weapons.append(Weapon("fire breath", (WeaponProfile("", {"long": 8, "strength": "S"}, ("Close",)),)))


@mutation("Crystalline Body").grants(Can.SAVE, amount=-1).at(MUTATING, late=True)
def crystalline_body(body: Body, _: AbilityInstance) -> None:
    body.add(T=1)
    body.profile["W"] = 1


@mutation("Growth").written("`Growth (3)`: 2 to 4 times the size").at(MUTATING)
def growth(body: Body, ability: AbilityInstance) -> None:
    size = _rolled(ability, range(2, 5))
    body.scale(M=(size + 1) / 2, W=(size + 1) / 2)
    body.add(WS=2 - size, S=size, T=size - 1, I=3 - 2 * size)


@mutation("Massive Intellect").at(MUTATING, late=True)
def massive_intellect(body: Body, _: AbilityInstance) -> None:
    body.profile["Int"] = 10


@mutation("Mindless").grants(Can.IGNORES_PSYCHOLOGY).at(MUTATING, late=True)
def mindless(body: Body, _: AbilityInstance) -> None:
    body.profile["Int"] = 0


@mutation("Scaly Skin").written("`Scaly Skin (5)`: its D6").at(MUTATING)
def scaly_skin(body: Body, ability: AbilityInstance) -> None:
    body.add(T=_rolled(ability, range(1, 7)) >= 4)


@(
    mutation("Shrink")
    .written("`Shrink (3)`: a third")
    .needs("for 2 and 4, whose rows are broken, the profile")
    .at(MUTATING)
)
def shrink(body: Body, ability: AbilityInstance) -> None:
    if _rolled(ability, range(2, 5)) == 3:
        body.add(M=-1, S=-1, T=-1, W=-1, I=2)


@mutation("Very Fast").written("M and A times 4").at(MUTATING, late=True)
def very_fast(body: Body, _: AbilityInstance) -> None:
    body.scale(M=4, A=4)


@mutation("Very Strong").written("`Very Strong (3)`: its D4").at(MUTATING)
def very_strong(body: Body, ability: AbilityInstance) -> None:
    gain = _rolled(ability, range(1, 5))
    body.add(S=gain, T=gain >= 3)


# The changes at 2, 3 and 4 times the size. "pace" multiplies Move, and the rest are added.
_OVERGROWN: dict[str, tuple[dict[str, float], ...]] = {
    "arm": ({}, {"S": 1}, {"S": 2, "I": -1}),
    "arms": ({"S": 1}, {"S": 1, "A": 1}, {"S": 2, "A": 1, "I": -1}),
    "leg": ({"pace": 0.5}, {"WS": -1, "pace": 0.5}, {"WS": -2, "pace": 0.5}),
    "legs": ({"pace": 1.5}, {"pace": 2}, {"pace": 2.5}),
    "head": ({}, {"I": -2}, {"I": -4}),
    "hand": ({}, {}, {"S": 1, "I": -2}),
    "hands": ({}, {"S": 1, "I": -1}, {"S": 1, "I": -2}),
    "foot": ({"M": -0.5, "I": -1}, {"M": -1, "I": -2}, {"M": -2, "I": -3}),
    "feet": ({"I": -1}, {"M": 1, "I": -2}, {"M": 1.5, "I": -3}),
    "torso": ({"S": 1}, {"S": 1, "T": 1, "M": -1}, {"S": 1, "T": 1, "W": 1, "pace": 0.5}),
}


@mutation("Overgrown Body Part").written("`Overgrown Body Part (arms 3)`: 2 to 4 times the size").at(MUTATING)
def overgrown(body: Body, ability: AbilityInstance) -> None:
    sizes = _OVERGROWN.get(ability.argument.partition(" ")[0].casefold())
    if sizes is None:
        raise BadInput(f'name the part, one of {", ".join(_OVERGROWN)}: "{ability.name} (arms 3)".')
    changes = dict(sizes[_rolled(ability, range(2, 5)) - 2])
    body.scale(M=changes.pop("pace", 1))
    body.add(**changes)


@mutation("Atrophied Limbs").written("`Atrophied Limbs (arm leg)`: each part").at(MUTATING)
def atrophied(body: Body, ability: AbilityInstance) -> None:
    arms, legs = (ability.argument.casefold().split().count(part) for part in ("arm", "leg"))
    body.scale(M=max(1 - legs / 2, 0))
    body.add(I=-arms - legs, T=-((arms + legs) // 2))


mutation("Acid Excretion").grants(Can.ACID)
mutation("Iron Hard Skin").grants(Can.SAVE, amount=2)
mutation("Cloud of Flies").grants(Can.HARD_TO_HIT)
mutation("Long Spines").grants(Can.HARD_TO_HIT)
mutation("Cowardice").grants(Can.COWARDICE)
mutation("Hideous Appearance").grants(Can.CAUSES_FEAR, amount=5)
mutation("Irrational Fear").grants(Can.FEARS).written("`Irrational Fear (Orks)`, as `Fears`")
mutation("Irrational Hatred").grants(Can.HATES).needs("tests hatred")
mutation("Long Legs").grants(Can.LONG_LEGS)
mutation("Short Legs").grants(Can.SHORT_LEGS)
mutation("One Eye").grants(Can.ONE_EYE)
mutation("Rapid Regeneration").grants(Can.REGENERATION)
mutation("Wings").grants(Can.FLYING).needs("Air and AirAcc in the profile")
for _name in ("Beweaponed Extremities", "Great Fangs", "Great Horns", "Razor Sharp Claws"):
    mutation(_name).grants(Can.NATURAL_WEAPONS)
for _name in ("Multiple Arms", "Prehensile Tail"):
    mutation(_name).grants(Can.EXTRA_HANDS)

_COSMETIC = """Bestial Face, Bird Feet, Brightly Patterned Skin, Cloven Feet, Crest,
Enormous Leonine Mane of Hair, Extra Joints, Feathered Hide, Furry, Headless, Hunchback, Limb Transference,
Long Neck, Long Nose, Rearranged Face, Silly Voice, Silly Walk, Skull Face, Tail, Tentacles, Three Eyes,
Transparent Skin, Very Warty Skin, Vividly Colored Skin, Walking Head"""
_UNSEEN = """Albino, Big Ears, Black Skin, Bulging Eyes, Enormously Fat, Eyestalks, Hopper,
Illusion of Normality, Invisibility"""
_UNFOLLOWED = """Arms Elongate at Will, Burning Body, Emits Cloud of Poisonous Gas, Evil Eye, Limb Loss,
Enormous Involuntary Noise, Featureless Face, Horrible Stench, Hypnotic Gaze, Levitation, Moronic,
Multiplication, Powerful Legs, Quadrupedal/Bipedal, Regeneration, Subject to Fits, Suckers, Timeline Slip"""
for _names, _why in (
    (_COSMETIC, "it changes nothing in a battle"),
    (_UNSEEN, "it bears on sight, scenery or lost equipment"),
    (_UNFOLLOWED, "it is not enforced, and its bearer's steps are unchecked"),
):
    for _name in re.split(r",\s", _names):
        mutation(_name).recorded_only(_why, may_change_anything=_names is _UNFOLLOWED)

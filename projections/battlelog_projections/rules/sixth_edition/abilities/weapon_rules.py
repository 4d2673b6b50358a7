"""Weapon rules. One that is listed on a model applies to all of its attacks."""

from functools import partial

from battlelog_projections.kernel import Declarations
from ..capabilities import WEAPON_RULE, Can, declare_rule

declare = Declarations()

_rule = partial(declare_rule, declare, WEAPON_RULE, "Wargear")


_rule("Always Strike First").grants(Can.ALWAYS_STRIKE_FIRST)
_rule("Always Strike Last").grants(Can.ALWAYS_STRIKE_LAST)
_rule("Anti-Aircraft").grants(Can.ANTI_AIRCRAFT)
_rule("Barrage", "Blast", "Pinning", "Indirect").grants(Can.BARRAGE)
_rule("Blast", also=("Large Blast", "Massive Blast")).grants(Can.BLAST).needs("`covering`")
_rule("Channel").grants(Can.CHANNEL).written("`casts with` the weapon, for Instant Death (2)")
_rule("Cleave").grants(Can.CLEAVE).written("`penetration 3+5`")
_rule("Co-axial").grants(Can.CO_AXIAL).written("name it before the main weapon")
_rule("Coarse", also=("Coarse weapon",)).grants(Can.COARSE)
_rule("Deep Cuts").grants(Can.DEEP_CUTS)
_rule("Destroyer", "Instant Death").grants(Can.DESTROYER).written("`strength D`")
_rule("Entangling").grants(Can.ENTANGLING)
_rule("Gauss").grants(Can.GAUSS)
_rule("Gets Hot!").grants(Can.GETS_HOT).written("`overheat`, one die a weapon")
_rule("Gracing Hit").grants(Can.GRACING_HIT)
_rule("Grenade").grants(Can.GRENADE)
_rule("Haywire").grants(Can.HAYWIRE).written("`haywire`, one die a hit")
_rule("Instant Death").grants(Can.INSTANT_DEATH)
_rule("Lance").grants(Can.LANCE)
_rule("Master-crafted").grants(Can.MASTER_CRAFTED)
_rule("Melta").grants(Can.MELTA).written("`penetration 3 5`")
_rule("Mine", "Grenade").grants(Can.MINE)
_rule("Mounted").grants(Can.MOUNTED)
_rule("One Shot").grants(Can.ONE_SHOT)
_rule("Parry").grants(Can.PARRY)
_rule("Pinning").grants(Can.PINNING).written("`pinning 3+4`")
_rule("Poison", also=("Corrosive", "Poisoned")).grants(Can.POISON)
_rule("Psychic").grants(Can.PSYCHIC).written("`casts with` the weapon before firing it")
_rule("Rending").grants(Can.RENDING).written("`rending`, the D3 after a penetration 6")
_rule("Sniper", "Pinning", "Rending", "Poison (4+)", "Directed Hits").grants(Can.SNIPER)
_rule("Stun").grants(Can.STUN)
_rule("Targeter").grants(Can.TARGETER)
_rule("Template", also=("Hellstorm",)).grants(Can.TEMPLATE).needs("`covering`")
_rule("Tesla").grants(Can.TESLA)
_rule("Twin-linked").grants(Can.TWIN_LINKED)
_rule("Two-handed").grants(Can.TWO_HANDED)
_rule("Witchblade").grants(Can.WITCHBLADE).written("`casts with` it, to re-roll invulnerable saves")

_rule("Directed Hits", also=("Directed",)).recorded_only("the audit accepts any casualty of the armour group")
_rule("Indirect").recorded_only("sight is not logged; give the `cover` that the target really has")
_rule("Grenade Launcher").recorded_only("it changes only the scrambled Weapon Skill of grenades")
for _name in ("Rail", "Apocalyptic Barrage", "Bomb", "Inferno", "Gun battery"):
    _rule(_name).recorded_only("what it hits depends on positions", may_change_anything=True)

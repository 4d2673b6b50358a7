"""Weapon traits, skills, wargear and special rules. Each is a capability that the procedures ask about."""

from battlelog_projections.kernel import Capability, Declarations, Rule
from battlelog_schemas.catalogue.names import key
from .citations import source

declare = Declarations()

OF_A_WEAPON, OF_A_FIGHTER = ("trait",), ("skill", "special", "gear")


class Named(Capability):
    """An enforced ability: its name, its page (negative in the gang lists), and the facts that it needs."""

    def __init__(self, title: str, page: int, needs: str = "") -> None:
        self.rule = Rule(title, source(page))
        self.needs = needs


class Trait(Named):
    ADDITIONAL_ATTACKS = "Additional Attacks", 51
    AMMO = "Ammo", 51, "the ammo roll"
    ASSAULT = "Assault", 51
    BACKSTAB = "Backstab", 51
    BLAST = "Blast", 51, "catching"
    BLAZE = "Blaze", 51
    BREACHING = "Breaching", 51
    COMBI = "Combi", 51
    CONCUSSIVE = "Concussive", 51
    CURSED = "Cursed", 51
    DAMAGE = "Damage", 51
    DRAG = "Drag", 51
    FLASH = "Flash", 51
    GAS = "Gas", 51
    GRAVITON_PULSE = "Graviton Pulse", 51
    HEAVY = "Heavy", 51
    KNOCKBACK = "Knockback", 52, "blocked"
    LANCE = "Lance", 52
    LIGHT = "Light", 52
    LIMITED = "Limited", 52
    MELEE = "Melee", 52
    PAIRED = "Paired", 52
    PARRY = "Parry", 52
    RAD_PHAGE = "Rad-phage", 52
    RAM = "Ram", 52
    RAPID_FIRE = "Rapid Fire", 17
    RELIABLE = "Reliable", 52
    RENDING = "Rending", 52
    SCARCE = "Scarce", 52
    SHIELD = "Shield", 52
    SHOCK = "Shock", 52
    SHRED = "Shred", 52
    SINGLE_SHOT = "Single Shot", 52
    SMOKE = "Smoke", 53
    TEMPLATE = "Template", 53, "catching"
    TOXIN = "Toxin", 53
    TWIN_LINKED = "Twin-linked", 53
    UNSTABLE = "Unstable", 53
    UNWIELDY = "Unwieldy", 53
    WEB = "Web", 53


class Skill(Named):
    BACKSTAB = "Backstab", 44
    BERSERKER = "Berserker", 44
    BULGING_BICEPS = "Bulging Biceps", 43
    BULL_CHARGE = "Bull Charge", 43
    CATFALL = "Catfall", 43
    CLAMBER = "Clamber", 43, "climbing"
    COMBAT_MASTER = "Combat Master", 44, "interference"
    COUNTER_ATTACK = "Counter-attack", 44
    CUT_THROAT = "Cut-throat", 44
    DODGE = "Dodge", 43
    FAST_RELOAD = "Fast Reload", 45
    FAST_SHOT = "Fast Shot", 45
    FEARSOME = "Fearsome", 43
    GUNFIGHTER = "Gunfighter", 45
    HEADBUTT = "Headbutt", 44
    HEAVY_BLOWS = "Heavy Blows", 44
    HIP_SHOOTING = "Hip-shooting", 45
    HIT_AND_RUN = "Hit & Run", 45
    INSPIRING = "Inspiring", 45
    IRON_JAW = "Iron Jaw", 43
    IRON_WILL = "Iron Will", 45
    JUGGERNAUT = "Juggernaut", 45
    LIE_LOW = "Lie Low", 44, "the distance"
    LIGHTNING_REFLEXES = "Lightning Reflexes", -35
    MARKSMAN = "Marksman", 45, "the distance"
    MEDICATE = "Medicate", 45
    MIGHTY_LEAP = "Mighty Leap", 43
    MUNITIONEER = "Munitioneer", 45
    NERVES_OF_STEEL = "Nerves of Steel", 43
    OVERWATCH = "Overwatch", 44, "overwatch"
    PRECISION_SHOT = "Precision Shot", 45
    RAIN_OF_BLOWS = "Rain of Blows", 44
    SHARPSHOOTER = "Sharpshooter", 45, "aimed"
    SPRING_UP = "Spring Up", 43
    SPRINT = "Sprint", 43
    TWO_WEAPON_FIGHTER = "Two-weapon Fighter", 44
    UNSTOPPABLE = "Unstoppable", 43
    UNSTOPPABLE_FORCE = "Unstoppable Force", -41


class Special(Named):
    ARMS_MASTER = "Arms Master", -42
    BEAST = "Beast", 6
    CULT_UPRISING = "Cult Uprising", -16
    DAUNTLESS = "Dauntless", -50
    EXTRA_ARM = "Extra Arm", -16
    FERAL_WARRIORS = "Feral Warriors", -74
    FRENZY = "Frenzy", 8
    FURIOUS_CHARGE = "Furious Charge", -36
    HATRED = "Hatred", 8
    CHAMPION = "Champion", 6
    LAS_EXPERTS = "Las Experts", -46
    LEADER = "Leader", 6
    LONER = "Loner", 6
    MOUNTED = "Mounted", 6
    FLYING = "Flying", 6
    PET = "Pet", 6
    POISON_BLOOD = "Poison Blood", -30
    PRECOGNITION = "Precognition", -8
    PROSPECT = "Prospect", 7
    PSYCHOTERIC_CHOIR = "Psychoteric Choir", -26, "choir"
    RATLING = "Ratling", -74
    REFLEX_ENHANCERS = "Reflex Enhancers", -68
    SMALL_TARGET = "Small Target", -3
    TERRIFYING = "Terrifying", 8
    WELL_DRILLED = "Well Drilled", -63


class Gear(Named):
    BIO_BOOSTER = "bio-booster", 48
    CULT_ICON = "cult icon", -9
    DROP_RIG = "drop rig", 48
    FOCUSING_CRYSTAL = "focusing crystal", 49
    GRAPNEL_LAUNCHER = "grapnel launcher", 48
    GRAV_CHUTE = "grav chute", 48
    HAZARD_SUIT = "hazard suit", 48
    HOTSHOT = "hotshot las pack", 49
    LAS_PROJECTOR = "las-projector", 49, "cover"
    MEDICAE_KIT = "medicae kit", 48, "helped by"
    MESH_ARMOUR = "mesh armour", 48
    MONO_SIGHT = "mono-sight", 49, "aimed"
    REFLEC_SHROUD = "reflec shroud", 48
    REFRACTOR_FIELD = "refractor field", 48
    RESPIRATOR = "respirator", 48
    TELESCOPIC_SIGHT = "telescopic sight", 49, "cover"


_BRINGS: dict[str, tuple[Named, ...]] = {
    "Leader": (Skill.INSPIRING,),
    "Champion": (Skill.INSPIRING,),
    "Mounted": (Skill.NERVES_OF_STEEL, Skill.HIT_AND_RUN),
    "Brute": (Skill.JUGGERNAUT,),
    "Ogryn": (Skill.JUGGERNAUT,),
    "Beastman": (Special.FERAL_WARRIORS,),
    "Spyrer": (Skill.JUGGERNAUT, Special.DAUNTLESS, Special.REFLEX_ENHANCERS),
    "exo-suit": (Gear.HAZARD_SUIT,),
    "vox array": (Special.WELL_DRILLED,),
}
# A Specialist's speciality stands for its skill (p. 7).
_ALIASES: dict[Named, tuple[str, ...]] = {
    Trait.TOXIN: ("Toxic",),
    Skill.BULGING_BICEPS: ("Heavy",),
    Skill.HIP_SHOOTING: ("Gunner",),
    Skill.GUNFIGHTER: ("Gunslinger",),
    Skill.CLAMBER: ("Scout",),
    Skill.PRECISION_SHOT: ("Sniper",),
    Skill.BERSERKER: ("Brawler",),
    Skill.MEDICATE: ("Medic",),
    Skill.MUNITIONEER: ("Tech",),
}

_NO_DICE = "it changes no roll that is audited"
_ELSEWHERE = "it only brings the rules or skills that the source lists for it"
_QUERY = "its bearer's mistakes are only queries"
_AURA = "the mistakes of its bearer's whole gang are only queries"
# The abilities that are not enforced in full, with their pages, under their kind and the reason.
_RECORDED = {
    ("trait", _NO_DICE): {"Arc": 51, "Auxiliary": 51, "Power Pack": 52, "Lance-bomb": 52},
    ("trait", "the sources disagree about this profile, so its attacks are unchecked"): {"Disputed": 46},
    ("trait", _QUERY): {"Independent": 52, "Reckless": 52},
    ("skill", _NO_DICE): {"Connected": 45, "Infiltrate": 44, "Mentor": 45},
    ("skill", _QUERY): {"Deadly Blows": -35, "Immovable Object": -41},
    ("special", _NO_DICE): {"Ganger": 6, "Specialist": 7, "Hanger-on": 6, "Support": 7, "Agile": 6},
    ("special", _ELSEWHERE): {"Brute": 6, "Ogryn": -74, "Beastman": -74, "Spyrer": -68},
    ("special", "it may re-roll or add 1 to an Agility test, as the sources differ"): {"Nimble": -30},
    ("special", "its gang may re-roll any failed Bottle check, not only an 11 or 12"): {"Fanatical": -20},
    ("special", "it may pass a Nerve or Fearsome check without dice"): {"Cult of Personality": -58},
    ("special", "terrain is not counted against its moves"): {"Ghosts of the Wastes": -2},
    ("special", _QUERY): {
        "Vehicle": 7, "Wyrd": 22, "Intoxicated": 8, "Combat Chems Stash": -36, "Counter-charge": -37,
        "Regeneration": -31, "Hard to Kill": -3, "Random Movement": -8, "Tenacious": -64,
        "Automated Repair Systems": -65, "Lands on Their Feet": -31, "Hunting Rig": -73, "Mutation": -62,
    },
    ("special", _AURA): {
        "Omen of Fortune": -8, "Charmed Companion": -71, "Target Paint": -51, "Mobile Bulwark": -65,
        "Spare Mount": -4,
    },
    ("gear", "the sources doubt its modifier against Flash, so either is accepted"): {"photo-goggles": 48},
    ("gear", _ELSEWHERE): {"exo-suit": -54, "vox array": -49},
    ("gear", _QUERY): {
        "stimm-slug stash": 49, "jump booster": -45, "pyromantic mantle": -25, "refraction cloak": -49,
        "multi-harness": -35, "bomb delivery rats": -25, "magnacles": -67,
    },
    ("gear", _AURA): {
        "Book of the Redemption": -25, "corpse grinder cult icon": -13, "chem slugger": -41,
        "seven-pointed talisman": -62,
    },
}  # fmt: skip
AURAS = frozenset(name for (_, why), names in _RECORDED.items() if why == _AURA for name in names)
"""Abilities that are not enforced, and may help a friend."""


def _declare_all() -> None:
    found = {}
    for member in (*Trait, *Skill, *Special, *Gear):
        ability = declare.ability(type(member).__name__.lower(), member.rule, *_ALIASES.get(member, ()))
        found[ability.key] = ability.grants(member).needs(member.needs)
    for (kind, why), names in _RECORDED.items():
        for name, page in names.items():
            rule = Rule(name, source(page))
            ability = declare.ability(kind, rule).recorded_only(why, may_change_anything=why == _QUERY)
            found[ability.key] = ability
    for ability in found.values():
        brought = _BRINGS.get(ability.name, ())
        ability.brings(*(found[type(each).__name__.lower(), key(each.rule.name)] for each in brought))


_declare_all()

"""Badzone environments and events (pp. 65-78), and the Ash Wastes (pp. 78-82).

Each is in play while a declared effect of its name, which modifies nothing, is.
"""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need, Tested
from battlelog_projections.rules.necromunda import battle, casualties, targeting, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import end_activation
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, unit
from battlelog_projections.rules.necromunda.timings import Ammo, Attack, Check, Deed, Hit, Save
from battlelog_projections.rules.necromunda.units import blaze, common, conditions, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.terrain.features import feature

HORRORS, WIND, THUNDER = words.purpose("horrors"), words.purpose("wind"), words.purpose("thunder")
SHELTERED = words.fact("sheltered")


def weather(name: str, page: int, hint: str = "") -> Unit:
    found = unit("terrain", name, page).needs("its effect")
    return found.written(f'`effect "{name}", for the round: actions +0`. {hint}'.strip().rstrip("."))


def _hinders_shots(owner: Unit, short: int, long: int) -> Unit:
    @owner.at(when.TO_HIT)
    def hinder(attack: Attack, held: Held) -> None:
        if not attack.melee:
            attack.modifiers.append((held.name, -(short if attack.band == "short" else long)))

    return owner


def _limits_sight(owner: Unit, inches: int) -> Unit:
    """Visibility (X"), p. 78."""

    @owner.at(when.BEGINNING)
    def too_far(deed: Deed, held: Held) -> None:
        table, who = deed.table, deed.fighter
        aids = (Can.SEE_IN_THE_DARK, Can.IGNORE_DARKNESS, Can.SEE_FURTHER)
        gap = targeting.distance_to_target(deed, held.rule) if common.is_attack(deed) else 0
        if gap is None or (gap > inches and any(battle.can(table, who, aid) for aid in aids)):
            table.unchecked(held.rule, "the log does not show whether the target could be seen")
        elif gap > inches:
            table.fault(held.rule, f'{deed.action.target} was {gap:.3g}" away, and Visibility is {inches}".')

    @owner.at(when.TO_HIT)
    def use_long_accuracy(attack: Attack, held: Held) -> None:
        if not attack.melee and attack.band == "short":
            attack.modifiers = common.without(attack.modifiers, "short range", "poor visibility")
            attack.modifiers.append(("poor visibility", attack.arms.number("acc_long") or 0))

    return owner


def _always_scatters(owner: Unit) -> None:
    @owner.at(when.TO_HIT)
    def scatter(attack: Attack, held: Held) -> None:
        table, name = attack.table, attack.fighter.name
        if attack.area:
            if table.offered(words.HIT, attack.target or name, wise=False):
                table.number(words.HIT, held.rule, name, attack.target)
            attack.result = Tested(False, 0)


_hinders_shots(weather("Dome Jungle", 66, "Only its -1 at Long range is enforced"), 0, 1)
_WARP = weather("Warp-Tainted", 66)
_WINDS = _hinders_shots(
    weather("Howling Winds", 69, "A Blast always scatters, and a Gas attack rolls `wind 4`"), 0, 1
)
_always_scatters(_WINDS)
_always_scatters(_hinders_shots(weather("Choking Clouds", 69, "A Blast always scatters"), 1, 2))
_CHEM_RAIN, _COOLANT = weather("Chem Rain", 70), weather("Irradiated Coolant", 70)
_BAD_AIR = weather("Bad Air", 72)
_THINGS = weather("Things in the Dark", 74, "A lone fighter's first line is `alone`")
_ALONE = feature("Horrors in the Dark", 74, "`alone` on an activation's first line: `horrors 4`", "alone")
_OLD_CACHE = weather("Old Cache", 75, "Only its `ammo 1>4` is enforced")
_STATIC = weather("Static Storm", 76, "Only that las, plasma and melta weapons are Unstable is enforced")
_BAD_FEELING = weather("I've Got a Bad Feeling About This", 76)
_BURNING_WASTES = weather("Burning Wastes", 80, "Each shot rolls `blaze`")
_ACID = weather("Acid Plains", 80, "`wound 4` on each activation's last line, unless it is `sheltered`")
_THUNDER = _limits_sight(weather("Thermal Thunder", 81, "`thunder 3` on each activation's first line"), 18)
_BOILING = _limits_sight(
    weather("Boiling Wind", 81, "`wound 5` on the last line of one with poor armour"), 24
)
_RUST = _limits_sight(
    weather("Rust Storm", 82, "`initiative` on the last line, unless it is `sheltered`"), 18
)
_RAYS = weather("Blinding Rays", 82, "`initiative` on the last line, unless it is `sheltered`")
_CAUSTIC = _limits_sight(weather("Caustic Downpour", 82), 12)
_limits_sight(weather("Ash Clouds", 82), 18)
for _inches in (6, 9, 12, 18, 24):
    _limits_sight(weather(f"Visibility {_inches}", 78), _inches)
for _stifling in (
    _BAD_AIR,
    _limits_sight(weather("Soaring Temperatures", 81), 24),
    _limits_sight(weather("Choking Gloom", 82), 12),
):
    _stifling.at(when.DECLARING)(features.short_of_breath)

for _name, _page in (
    ("Ancient Manufactorum", 65), ("Stygian Depths", 65), ("Sump Sea", 66), ("Unstable Dome", 66),
    ("Dome Collapse", 68), ("Critter Swarm", 68), ("Waste Runoff", 70), ("Spore Clouds", 70),
    ("Brainleaf Outbreak", 71), ("Sludge Jellies", 72), ("Giant Rats", 73), ("Lair of the Beast", 73),
    ("Gunk Tank Event", 74), ("Labyrinth", 75), ("Witch's Lair", 77), ("Mutie Tribe", 77),
    ("Rolling Ash", 79), ("Shifting Dunes", 79), ("Sand Traps", 79), ("Rocky Fields", 79),
    ("Sunken Ruins", 79), ("Ancient Roads", 80), ("High Dunes", 80), ("Crystal Maze", 80),
    ("Sea of Glass", 80), ("Firestorm Season", 81), ("Wild Weather", 81), ("A Year in a Day", 82),
    ("Rad Storm", 82), ("Ash Cyclone", 82), ("Great Storm", 82),
):  # fmt: skip
    unit("terrain", _name, _page).recorded_only(features.AS_AN_EFFECT)
for _name, _page in (("Broken Ground", 79), ("Toxic River", 80), ("Dead Seabed", 80)):
    unit("terrain", _name, _page).recorded_only("it is written as difficult or dangerous terrain")
for _name, _page in (("Shutdown", 68), ("Perpetual Dark", 82)):
    unit("terrain", _name, _page).recorded_only("its darkness is the setting pitch black")


@_WARP.at(when.CHECKED)
def taint(check: Check, held: Held) -> None:
    if check.key in ("Wil", "Cl") and check.result and not check.result.passed:
        conditions.madden(check.table, check.fighter, held.rule)


@_WINDS.at(when.HIT)
def disperse(hit: Hit, held: Held) -> None:
    table, asked = hit.table, (held.name, str(hit.table.seq))
    if patterns.has_trait(hit, "Gas"):
        if not table.memory.noted(*asked):
            cancelled = table.test(WIND, held.rule, Need(4, held.name), hit.attacker.name).passed
            table.memory.note("activation", *asked, value=1 + cancelled)
        hit.negated |= table.memory.noted(*asked) == 2


@_CHEM_RAIN.at(when.SAVING)
@_CAUSTIC.at(when.SAVING)
def eat_armour(save: Save, held: Held) -> None:
    save.modifiers.append((held.name, -1))


@_COOLANT.at(when.STRUCK)
def irradiate(hit: Hit, _: Held) -> None:
    hit.toughness_bonus -= 1


@_BAD_AIR.at(when.STRUCK)
def starve_the_flames(hit: Hit, _: Held) -> None:
    hit.quenched = True
    if hit.strength and patterns.has_trait(hit, "Blaze"):
        hit.strength = max(hit.strength - 1, 1)


@_THINGS.at(when.TO_HIT)
def thicken_the_shadows(attack: Attack, held: Held) -> None:
    aided = battle.can(attack.table, attack.fighter, Can.SEE_IN_THE_DARK) or attack.fighter.effects.has(
        "infra-sight"
    )
    if not attack.melee and attack.band == "long" and not aided:
        attack.modifiers.append((held.name, -1))


@_ALONE.at(when.BEGINNING)
def stalk(deed: Deed, held: Held) -> None:
    table, who, activation = deed.table, deed.fighter, deed.table.memory.activation
    rolled = table.number(HORRORS, held.rule, who.name)
    if rolled == 1:
        features.strike(table, who, "horrors", (6, -1, 2))
        if battle.status(table, who.name) == words.SERIOUSLY_INJURED:
            casualties.set_status(table, who.name, words.OUT_OF_ACTION, held.rule)
        deed.stopped |= not battle.on_table(table, who.name)
    elif rolled <= 3:
        deed.stopped = True
        end_activation(table)
    elif rolled <= 5 and activation:
        table.memory.activation = replace(activation, left=max(activation.left - 1, 0))
        if deed.cost == "double":
            table.fault(held.rule, f"{who.name} hesitated, and had only one action.")


@_OLD_CACHE.at(when.CHECKING_AMMO)
def rummage(ammo: Ammo, _: Held) -> None:
    ammo.reroll = "failed"


@_STATIC.at(when.ARMING)
def crackle(attack: Attack, _: Held) -> None:
    name = attack.arms.name.lower()
    if attack.arms.effects.has("Unstable"):
        attack.table.unsupported("An Unstable weapon in a Static Storm")
    elif attack.arms.shoots and any(
        word.startswith(("las", "plasma")) or "melta" in word for word in name.split()
    ):
        patterns.give_trait(attack, "Unstable")


@_BAD_FEELING.at(when.CHECKING)
def forebode(check: Check, held: Held) -> None:
    if check.purpose == words.NERVE:
        check.modifiers.append((held.name, -2))


@_BURNING_WASTES.at(when.ACTED)
def spark(deed: Deed, held: Held) -> None:
    table, target = deed.table, deed.action.target
    shot = deed.action.verb == "shoots"
    if (
        shot
        and target
        and table.test(blaze.BLAZE, held.rule, Need(6, held.name), deed.fighter.name, target).passed
    ):
        common.set_condition(table, target, blaze.BLAZE, held.rule)


@_THUNDER.at(when.BEGINNING)
def strike_lightning(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if patterns.starts_activation(deed) and table.number(THUNDER, held.rule, who.name) == 1:
        features.strike(table, who, "lightning", (5, 0, 1))
        deed.stopped |= battle.status(table, who.name) in (words.SERIOUSLY_INJURED, *words.GONE)


def _exposed(deed: Deed) -> bool:
    return not deed.action.fact(SHELTERED) and not battle.can(deed.table, deed.fighter, Can.DRIVE)


@features.on_the_last_line(_ACID)
def dissolve(deed: Deed, _: Held) -> None:
    if _exposed(deed) and not battle.can(deed.table, deed.fighter, Can.RIDE):
        features.strike(deed.table, deed.fighter, "acid", (4, 0, 1))


@features.on_the_last_line(_BOILING)
def scald(deed: Deed, _: Held) -> None:
    saves = (item.stats.get("save") for item in deed.fighter.model.gear)
    if _exposed(deed) and not any(isinstance(save, int) and save < 6 for save in saves):
        features.strike(deed.table, deed.fighter, "boiling wind", (2, 0, 1))


@features.on_the_last_line(_RUST)
def pelt(deed: Deed, held: Held) -> None:
    if _exposed(deed) and not battle.check(deed.table, deed.fighter, "I", held.rule).passed:
        features.pin(deed.table, deed.fighter.name, held.rule)


@features.on_the_last_line(_RAYS)
def dazzle(deed: Deed, held: Held) -> None:
    if _exposed(deed) and not battle.check(deed.table, deed.fighter, "I", held.rule).passed:
        conditions.blind(deed.table, deed.fighter.name, held.rule)

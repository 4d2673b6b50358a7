"""Every row of the catalogue is put to use by the rules."""

from random import Random

import pytest

import battlelog
from battlelog_events.formats.notation.quoting import quoted
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_records, game_from_bytes
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.ruleset import RULESET
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Rolled
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

CATALOGUE = load()
PROFILES = [(weapon, profile) for weapon in CATALOGUE.weapons() for profile in weapon.profiles]


def undeclared(model):
    """The names on a model for which the rules have neither an effect nor a reason to have none."""
    fighter = Fighter(RULESET.abilities, model, "")
    sources = [fighter.abilities, *(weapon.abilities for weapon in fighter.all_weapons())]
    declared = {instance.name for source in sources for instance in source.instances}
    return {name for source in sources for name in source.unknown} - declared


def test_every_fighter_type_is_built_with_all_that_it_comes_with():
    for fighter in CATALOGUE.fighters():
        rolled = dict.fromkeys(fighter.profile, 4) if fighter.type == "Chaos Spawn" else {}
        entry = RosterEntry(
            "Tim", fighter.type, profile=rolled, items=fighter.weapons + fighter.gear, skills=fighter.skills
        )
        model = RULESET.build_model(fighter.gang, entry)
        assert (model.type, model.profile) == (fighter.type, fighter.profile | rolled)
        assert [weapon.name for weapon in model.weapons] == list(fighter.weapons), fighter.type
        assert (model.unknown, undeclared(model)) == ((), set()), fighter.type


def test_the_rules_know_all_gear_and_every_trait():
    gear = tuple(entry.freeze() for entry in CATALOGUE.all_gear())
    assert undeclared(Model("Tim", gear=gear)) == set()
    for weapon in (each for each in CATALOGUE.weapons() if each.profiles):
        assert undeclared(Model("Tim", weapons=(weapon.freeze(weapon.profiles),))) == set()


def test_an_ironhead_gun_has_its_own_row_or_none():
    for name in ("ironhead autogun", "ironhead boltgun"):
        assert CATALOGUE.weapon(name).profiles[0].traits == ("Rapid Fire (2)",)
    for gun in ("bolt pistol", "hand flamer", "flamer", "meltagun", "heavy flamer", "heavy stubber"):
        for name in (f"Ironhead {gun}", f"{gun} (Ironhead)"):
            model = RULESET.build_model("Ironhead Squats", RosterEntry("Tim", "Digger", items=(name,)))
            assert ([weapon.profiles for weapon in model.weapons], model.unknown) == ([()], ())
            assert model.weapons[0].cost > 0


@pytest.mark.parametrize("used", [" with Ironhead bolt pistol", ""])
def test_a_gun_with_no_figures_is_unchecked_and_has_no_odds(used):
    text = f"""rules: necromunda
        side A
        Tim (Digger): Ironhead bolt pistol
        side B
        Bo (Gunner)
        round 1
        priority: A 5, B 1
        Tim shoots Bo{used} at 5": hit 4, firepower 2, wound 4 1, injury flesh -> Bo flesh wound"""
    report = audit_records(game_from_bytes(text.encode(), "test.battle").records)
    assert report.violations == []
    assert "ironhead bolt pistol" in str([report.queries, report.gaps])
    with pytest.raises(BadInput, match="no figures for the ironhead bolt pistol"):
        battlelog.odds(attacker="Digger", weapons=["ironhead bolt pistol"], target="Gunner")


@pytest.mark.parametrize("item", ["Ironhead Pistol Dumdum", "Butcher's Cleaver"])
def test_names_from_roster_builders_are_known(item):
    entry = RosterEntry("Tim", "Digger", items=("Ironhead Stub Gun", item))
    model = RULESET.build_model("Ironhead Squats", entry)
    assert (model.unknown, sum(len(weapon.profiles) for weapon in model.weapons)) == ((), 2)


@pytest.mark.parametrize(("type", "cost"), [("Brethren", 40 + 40), ("Redemptionist Brethren", 40 + 45)])
def test_a_2026_ridge_walker_has_the_price_on_the_types_own_list(type, cost):
    entry = RosterEntry("Tim", type, items=("Ridge Walker",))
    assert ruleset_named("necromunda-2026").build_model("Cawdor", entry).cost == cost


class Fives(Random):
    """Dice that always show their fifth face of six, so that an attack hits and wounds."""

    def random(self):
        return 0.7


def attack_with(weapon, profile):
    """Plays one attack, and returns its log and the kinds of roll that it made."""
    kit = ", ".join(map(quoted, [weapon.name, *profile.bought_as[:1]]))
    header = f"""rules: necromunda
side Ash
  gang: {weapon.gang or "Orlock"}
  Vex (Road Captain, A 1, BS 2+): {kit}
side Iron
  Holt (Gunner, W 9)
"""
    opened = game_from_bytes(header.encode(), "test.battle").opened
    assert opened.sides[0].models[0].unknown == (), weapon.name
    use = quoted(weapon.name) + (f" ({profile.name})" if profile.name else "")
    melee = "E" in (profile.stats["range_short"], profile.stats["range_long"])
    line = f'Vex charges Holt with {use} at 3"' if melee else f'Vex shoots Holt with {use} at 2"'
    if is_trap(profile):
        line = f"Vex sets off {use}, catching Holt"
    game = SeededGame(RULESET, GameState.opening(opened), Fives())
    game.play(notation_codec.parse_step(line, opened).marker)
    rolls = {record.event.purpose for record in game.log.records if isinstance(record.event, Rolled)}
    return game.log.records, rolls


def is_trap(profile):
    return profile.stats["range_long"] is None


def test_every_profile_makes_an_attack_with_the_rolls_of_its_kind():
    wrong = []
    for weapon, profile in PROFILES:
        records, rolls = attack_with(weapon, profile)
        stats, traits = profile.stats, set(profile.traits)
        harmless = "Smoke" in traits or not (
            stats["strength"] or stats["damage"] or traits & {"Toxin", "Gas"}
        )
        rapid = "Rapid Fire" in " ".join(traits) and not traits >= {"Melee", "Unconfirmed"}
        checks = {
            "audited": not audit_records(records).violations,
            "only templates and traps need no hit roll": ("hit" in rolls)
            != (stats["range_long"] in ("T", None)),
            "a grenade checks its ammo at once": "Grenade" not in traits or "firepower" not in rolls,
            "Rapid Fire rolls Firepower": not rapid or "firepower" in rolls,
            "it harms if it can": bool(rolls & {"wound", "toxin", "gas", "graviton pulse", "injury"})
            != harmless,
        }
        wrong += [(weapon.name, profile.name, check, rolls) for check, holds in checks.items() if not holds]
    assert not wrong, "\n".join(map(str, wrong))


def test_every_row_has_the_traits_of_its_kind():
    for weapon, profile in PROFILES:
        long, traits = profile.stats["range_long"], set(profile.traits)
        assert ("Grenade" in traits) == (weapon.weapon_class == "grenade" and not is_trap(profile)), (
            weapon.name
        )
        assert "Grenade" not in traits or long in ("Sx2", "Sx3"), weapon.name
        assert is_trap(profile) == weapon.name.endswith(" trap"), weapon.name
        assert not is_trap(profile) or "Single Shot" in traits, weapon.name
    for weapon in CATALOGUE.weapons():
        melee = any("Melee" in profile.traits for profile in weapon.profiles)
        assert melee or weapon.weapon_class != "close combat", weapon.name

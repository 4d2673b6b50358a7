"""Merging runs changes no odds, whatever traits a weapon has."""

from fractions import Fraction

import pytest

from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.odds.enumeration import OddsContext, odds
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.vocabulary import Die
from tests.games import game

RULESET = ruleset_named("necromunda")
# These rolls multiply the unmerged runs, so both sides of a comparison make them with a die of two faces.
COUNTING, SMALL_DIE = ("firepower", "scattershot", "distance", "misfire"), Die("D2", (1, 2))
SHAPES = ("Melee", "Rapid Fire", "Blast", "Template")


def in_play(traits):
    """The traits that have a hook or shape the attack. One Firepower die is enough to give several hits."""
    found = RULESET.abilities.named(("trait",), traits).instances
    return ", ".join(each.name for each in found if each.definition.hooks or each.name in SHAPES)


PROFILES = [profile for weapon in RULESET.catalogue.weapons() for profile in weapon.profiles]
TRAIT_SETS = sorted({in_play(profile.traits) for profile in PROFILES} - {""})


def odds_of(line, weapons, attacker="WS 5+, BS 5+", target="S 6, W 2)", rules="necromunda"):
    """`weapons` gives each one's traits. All have Strength 3 and Damage 1, which keeps the runs few."""
    stats = "range_short 8, range_long 16, strength 3, damage 1"
    played = game(
        f"rules: {rules}\n"
        + "".join(f"weapon: {name} ({stats}); traits: {traits}\n" for name, traits in weapons.items())
        + f"side A\n  Ann (Gunner, {attacker}): {', '.join(weapons)}\nside B\n  Bo (Gunner, {target}\n"
        + "positions -> Ann engaged, Bo engaged\n" * ("fights" in line)
    )
    auditor = Auditor.after(ruleset_named(rules), played.records)
    action = notation_codec.parse_step(line, played.opened).marker
    found = odds(auditor.ruleset, auditor.state, auditor.rules_state, action)
    return found.endings, found.expected


def assert_merging_changes_nothing(monkeypatch, *attack, **fighters):
    whole = type(RULESET).die
    monkeypatch.setattr(
        type(RULESET), "die", lambda *asked: SMALL_DIE if asked[-1] in COUNTING else whole(*asked)
    )
    merged = odds_of(*attack, **fighters)
    monkeypatch.setattr(OddsContext, "merges_runs", False)
    assert merged == odds_of(*attack, **fighters)


@pytest.mark.parametrize("traits", TRAIT_SETS)
def test_each_set_of_traits_in_the_catalogue(traits, monkeypatch):
    line = "Ann fights Bo with tool" if "Melee" in traits else 'Ann shoots Bo with tool at 4"'
    many_hits = "Rapid Fire" in traits or "Scattershot" in traits
    target = "S 6, T 6, W 9)" if many_hits else "S 6, W 1)"
    assert_merging_changes_nothing(monkeypatch, line, {"tool": traits}, target=target)


@pytest.mark.parametrize(
    ("first", "second"), [("Sever", "Parry"), ("Power", "Pulverise"), ("Toxin, Shock", "Entangle, Knockback")]
)
def test_two_weapons_whose_hits_differ_by_their_order(first, second, monkeypatch):
    weapons = {"left": f"Melee, {first}", "right": f"Melee, {second}"}
    line = "Ann fights Bo with left and right"
    assert_merging_changes_nothing(monkeypatch, line, weapons, attacker="WS 5+, A 2")


@pytest.mark.parametrize("traits", ["Rapid Fire", "Melee, Toxin", "Melee, Blaze", "Blast, Knockback"])
def test_the_2023_rules_where_injuries_add_up(traits, monkeypatch):
    line = "Ann fights Bo with tool" if "Melee" in traits else 'Ann shoots Bo with tool at 4"'
    fighters = {"attacker": "WS 5+, BS 5+, A 2", "target": "T 2, W 1)"}
    assert_merging_changes_nothing(monkeypatch, line, {"tool": traits}, rules="N23", **fighters)


def test_gas_with_shock_wounds_on_a_six_to_hit_or_else_by_beating_toughness():
    _, expected = odds_of('Ann shoots Bo with tool at 4"', {"tool": "Gas, Shock"}, attacker="BS 4+")
    assert expected["wounds"] == Fraction(1, 6) + Fraction(2, 6) * Fraction(3, 6)

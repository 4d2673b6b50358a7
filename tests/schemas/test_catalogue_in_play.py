"""Every row of the catalogue is put to use by the rules."""

from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.ruleset import RULESET
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

CATALOGUE = load()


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
    for weapon in CATALOGUE.weapons():
        assert undeclared(Model("Tim", weapons=(weapon.freeze(weapon.profiles),))) == set()

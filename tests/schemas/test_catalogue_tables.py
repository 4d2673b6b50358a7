from collections import Counter
from itertools import product
from typing import get_args

import pytest

from battlelog_schemas.catalogue.necromunda import tables
from battlelog_schemas.errors import BadInput

D66 = [10 * tens + units for tens, units in product(range(1, 7), repeat=2)]


@pytest.mark.parametrize("crew", [False, True])
def test_each_d66_roll_has_exactly_one_injury(crew):
    for roll in D66:
        rows = [row for row in tables.lasting_injuries(crew) if row.rolls[0] <= roll <= row.rolls[1]]
        assert rows == [tables.lasting_injury(roll, crew)]


def test_injury_frequencies():
    counts = Counter(tables.lasting_injury(roll).name for roll in D66)
    assert [counts[name] for name in ("Out Cold", "Grievous Injury", "Critical Injury")] == [11, 11, 5]


def test_a_crew_has_its_own_table():
    assert tables.lasting_injury(54).worsens == ("M",)
    assert tables.lasting_injury(54, crew=True).worsens == ("Wil", "Int")


@pytest.mark.parametrize("roll", [0, 6, 17, 20, 71, 111, -11])
def test_a_roll_that_no_d66_gives_is_refused(roll):
    with pytest.raises(BadInput, match="not a D66 roll"):
        tables.lasting_injury(roll)


def test_lasting_damage_runs_from_1_to_7_or_more():
    names = [tables.lasting_damage(roll).name for roll in (1, 6, 7, 9)]
    assert names == ["Persistent Rattle", "Damaged Frame", "Write-off", "Write-off"]
    with pytest.raises(BadInput):
        tables.lasting_damage(0)


def test_hull_points_lost_by_location_and_severity():
    lost = {
        location: [tables.vehicle_damage(location, hit).hull_points for hit in get_args(tables.Severity)]
        for location in get_args(tables.Location)
    }
    assert lost == {"body": [0, 1, 1], "engine": [0, 1, 2], "crew": [0, 0, 0], "drive": [0, 1, 2]}

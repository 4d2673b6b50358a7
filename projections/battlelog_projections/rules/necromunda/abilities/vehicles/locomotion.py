"""Locomotion, the special rule that makes a model a vehicle (p. 109)."""

from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities.vehicles import collisions, damage, driving
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import Declarations

declare = Declarations()

VEHICLE = declare.special_rule("Locomotion", 109).grants(
    Can.DRIVE, Can.PASS_CLOSE, Can.ACT_WHILE_BURNING, Can.KEEP_SANE
)
VEHICLE.written(
    "It makes a model a vehicle: `Rig (Outrider Quad, BS 5+, Ld 7+, Cl 8+, Wil 8+, Int 8+): heavy bolter`."
    " See [necromunda-vehicles.md](necromunda-vehicles.md)"
)
VEHICLE.at(when.READING)(damage.as_damaged)
VEHICLE.at(when.CHECKING)(damage.have_no_body)
VEHICLE.at(when.STRUCK)(damage.take_on_the_hull)
VEHICLE.at(when.SAVING)(damage.armour_plate)
VEHICLE.at(when.SAVE_FAILED, late=True)(damage.harm_the_machine)
VEHICLE.at(when.ROUND_STARTED)(damage.stay_unready)
VEHICLE.at(when.BEGINNING)(collisions.plunge)
VEHICLE.at(when.INTERRUPTING)(driving.fire_all)
VEHICLE.at(when.DECLARING, late=True)(driving.drive)
VEHICLE.at(when.MOVING, late=True)(driving.cover_the_ground)
VEHICLE.at(when.ACTED)(driving.arrive)
VEHICLE.at(when.ACTED)(driving.drive_through_the_flames)
VEHICLE.at(when.witnessed(when.DECLARING))(driving.let_fighters_come_and_go)
VEHICLE.at(when.ATTACKED)(driving.allow_no_assists)

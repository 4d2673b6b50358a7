"""Locomotion, the special rule that makes a model a vehicle (p. 109)."""

from ... import timings as when
from ...capabilities import Can
from ...declarations import Declarations
from . import collisions, damage, driving

declare = Declarations()

VEHICLE = declare.special_rule("Locomotion", 109).grants(
    Can.DRIVE, Can.PASS_CLOSE, Can.ACT_WHILE_BURNING, Can.KEEP_SANE
)
VEHICLE.written(
    "It makes a model a vehicle: `Rig (Outrider Quad, BS 5+, Ld 7+, Cl 8+, Wil 8+, Int 8+): heavy bolter`."
    " See [necromunda-vehicles.md](necromunda-vehicles.md)"
)
VEHICLE.at(when.STAT_LOOKUP)(damage.apply_damage_modifiers)
VEHICLE.at(when.CHECKING)(damage.skip_physical_checks)
VEHICLE.at(when.STRUCK)(damage.use_facing_toughness)
VEHICLE.at(when.SAVING)(damage.use_vehicle_save)
VEHICLE.at(when.SAVE_FAILED, late=True)(damage.use_damage_dice)
VEHICLE.at(when.ROUND_STARTED)(damage.stay_unready)
VEHICLE.at(when.BEGINNING)(collisions.resolve_fall)
VEHICLE.at(when.INTERRUPTING)(driving.fire_all)
VEHICLE.at(when.DECLARING, late=True)(driving.check_vehicle_action)
VEHICLE.at(when.MOVING, late=True)(driving.adjust_move_distance)
VEHICLE.at(when.ACTED)(driving.finish_move)
VEHICLE.at(when.ACTED)(driving.drive_through_the_flames)
VEHICLE.at(when.witnessed(when.DECLARING))(driving.let_fighters_come_and_go)
VEHICLE.at(when.ATTACKED)(driving.allow_no_assists)

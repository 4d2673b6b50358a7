"""Wargear and special rules that a roster may list, but whose effects the audit does not check."""

from ...declarations import Declarations
from .. import hooks

declare = Declarations()

for name, page in (("skinblade", 180), ("stinger mould", None)):
    declare.gear(name, page).recorded_only(hooks.OUTSIDE_BATTLE)
declare.gear("bio-scanner", 329).recorded_only(hooks.SENTRIES)
for name in (
    "cred sniffer", "data-thief", "dome runner map", "exotic furs", "forged guilder seal", "halo device",
    "isotropic fuel rod", "mnemonic inload spike", "mung vase", "opulent jewellery", "sanctioning writ",
    "suspensor harness", "uphive raiments",
):  # fmt: skip
    declare.gear(name, None).recorded_only(hooks.OUTSIDE_BATTLE)
for name in (
    "aortic supercharger", "bionic arm", "bionic eye", "bionic leg", "cortex-cogitator",
    "cortex-cogitator (improved)", "lobo chip", "lobo chip (improved)", "skeletal enhancers",
):  # fmt: skip
    declare.gear(name, None).recorded_only(hooks.IN_THE_STATLINE)
for name in ("ammo cache", "ash cloak", "chrono-crystal"):
    declare.gear(name, None).recorded_only(
        "a scenario or its weather says what it does, written as a declared effect"
    )
for name in ("archaeotech device", "malefic artefact", "xenoculum"):
    declare.gear(name, None).recorded_only(
        "what it does was rolled when it was bought", may_change_anything=True
    )
for name in ("gun skull", "psi-grub", "rocket pack", "second best", "threadneedle worms", "wild snake"):
    declare.gear(name, None).recorded_only("the book does not print its rules", may_change_anything=True)
declare.special_rule("Burrowing", 322).recorded_only(
    "a move is checked by its length, not by what it passes under"
)
declare.special_rule("Call the Storm", None).recorded_only("Visibility is taken as logged")
declare.special_rule("Sensor Suite", None).recorded_only("Visibility is taken as logged")

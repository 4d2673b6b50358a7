"""Skills that act only before or after a battle."""

from ...declarations import Declarations

declare = Declarations()


_TRADING = "it acts when trading or hiring, between battles"
_INCOME = "it changes the credits earned after a battle"
_CAPTURE = "it changes Lasting Injuries or captures, after a battle"
_SET_UP = "it acts while the scenario and the crews are chosen"

OUTSIDE_BATTLE = (
    ("Connected", 91, _TRADING),
    ("Scavenger's Instincts", 91, _TRADING),
    ("Savvy Trader", 91, _TRADING),
    ("Savvy Scavenger", 91, _TRADING),
    ("Guilder Contacts", 92, _TRADING),
    ("Fixer", 91, _INCOME),
    ("Scavenger's Eye", 94, _INCOME),
    ("Where There's Scrap", 96, _INCOME),
    ("There's Always Another Secret", 96, _INCOME),
    ("Takedown", 93, _CAPTURE),
    ("Helmawr's Justice", 94, _CAPTURE),
    ("Doppelganger", 93, _SET_UP),
    ("Fake Out", 93, _SET_UP),
    ("Rumourmonger", 93, "it is a post-battle action"),
    ("Restless Faith", 94, "it acts before the battle; write its Flesh Wound as a declared effect"),
)
_ALIASES = {"Where There's Scrap": ("Where There's Scrap, There's Creds",), "Rumourmonger": ("Rumormonger",)}
for name, page, reason in OUTSIDE_BATTLE:
    declare.skill(name, page, *_ALIASES.get(name, ())).recorded_only(reason)

"""One attack between two fighters, and the small game that is set up to hold it."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.text import unique_names
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.odds.duel import LONE_ATTACK
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.steps import Step
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.forces import Model, Side
from battlelog_schemas.vocabulary import POSITIONS

ENGAGED, PINNED, FLESH_WOUND, BLIND_FIRE = "engaged", "pinned", "flesh wound", "blind fire"


class Fighter(Struct, frozen=True):
    """A model, its kind of gang, and the player who fields it."""

    model: Model
    gang: str | None = None
    player: str = ""


class Attack(Struct, frozen=True):
    """It needs rules with the verbs "aims", "shoots", "charges" and "fights", and the status "engaged".

    The two fighters have different names. `earlier` is what has already happened to them.
    """

    rules: str
    attacker: Fighter
    target: Fighter
    weapons: tuple[ev.WeaponUse, ...] = ()
    inches: float | None = None
    facts: tuple[ev.Fact, ...] = ()
    aimed: bool = False
    charging: bool = False
    earlier: tuple[ev.Outcome, ...] = ()
    settings: dict[str, str] = {}

    @property
    def ranged(self) -> bool:
        carried = self.attacker.model.weapons_by_key()
        profiles = [
            next(each for each in carried[use.weapon].profiles if use.profile in (None, each.name))
            for use in self.weapons
        ]
        return bool(profiles) and not any("Melee" in profile.traits for profile in profiles)

    @property
    def action(self) -> ev.Declared:
        verb = "charges" if self.charging else "shoots" if self.ranged else "fights"
        inches = self.inches if verb == "fights" else self.inches or 0
        names = self.attacker.model.name, self.target.model.name
        return ev.Declared(verb, *names, self.weapons, inches, self.facts)

    def __str__(self) -> str:
        earlier = f" (before it: {', '.join(map(describe_event, self.earlier))})" * bool(self.earlier)
        types = f"{self.attacker.model.type} v {self.target.model.type}"
        return f"{types}: {describe_event(self.action)}" + ", aimed" * self.aimed + earlier

    def set_up(self) -> Auditor[Any]:
        """An auditor that has followed a game of these two fighters up to the attack."""
        ruleset, action = ruleset_named(self.rules), self.action
        fighters = {"Attacking gang": self.attacker, "Defending gang": self.target}
        sides = tuple(Side(name, gang=each.gang, models=(each.model,)) for name, each in fighters.items())
        opened = ev.GameOpened(LONE_ATTACK, ruleset.name, ruleset.version, sides, settings=self.settings)
        placed = list(self.earlier)
        if action.verb == "fights" and not self.inches:
            placed += [ev.StatusChanged(each.model.name, ENGAGED) for each in fighters.values()]
        if action.verb == "shoots" and action.fact(BLIND_FIRE):
            placed.append(ev.StatusChanged(self.attacker.model.name, PINNED))
        steps = [Step(1, opened)]
        steps += [Step(2, ev.Declared(POSITIONS), written=placed)] * bool(placed)
        steps += [Step(3, ev.Declared("aims", action.actor))] * (self.aimed and action.verb == "shoots")
        auditor = Auditor(ruleset, opened)
        for step in steps:
            auditor.fill_in(step)
        return auditor


def told_apart(attacker: Fighter, target: Fighter) -> tuple[Fighter, Fighter]:
    """Numbers the target if two gangs have given their fighters one name."""
    name = unique_names([attacker.model.name, target.model.name])[1]
    return attacker, replace(target, model=replace(target.model, name=name))


def weapons_of(model: Model) -> dict[str, ev.WeaponUse]:
    """Each profile of each weapon, by the name that players know it by."""
    uses = {}
    for key, weapon in model.weapons_by_key().items():
        for each in weapon.profiles:
            profile = each.name if each.name and len(weapon.profiles) > 1 else None
            uses[f"{key} ({each.name})" if each.name else key] = ev.WeaponUse(key, profile)
    return uses


def statuses_for(attack: Attack) -> list[str]:
    """The statuses that the target can have before the attack, the usual one first."""
    words = ruleset_named(attack.rules).vocabulary
    if attack.action.verb == "fights" and not attack.inches:
        return [ENGAGED]
    return [status for status in words.statuses if status not in words.gone]

"""Builds an attack from two fighters who are written as in a battle file, and works out its odds."""

from typing import Any

from battlelog_events.formats.notation.quoting import quoted
from battlelog_projections import notation_codec
from battlelog_projections.games import game_from_bytes
from battlelog_projections.kernel import Ruleset
from battlelog_projections.odds.attack import Attack, Fighter
from battlelog_projections.odds.duel import Duel
from battlelog_projections.odds.summary import Chances, of_attack
from battlelog_schemas import events as ev, limits
from battlelog_schemas.errors import BadInput, did_you_mean


def in_duel(duel: Duel, ruleset: Ruleset[Any]) -> Chances:
    return of_attack(attack_of(duel, ruleset))


def attack_of(duel: Duel, ruleset: Ruleset[Any]) -> Attack:
    if duel.inches is not None and not 0 <= duel.inches <= limits.PROFILE_VALUE:
        raise BadInput(f"a range is from 0 to {limits.PROFILE_VALUE:,} inches.")
    # A combi-weapon's name has brackets of its own.
    weapons = [
        name if ruleset.weapon_name(name) else name.rpartition("(")[0].strip() or name
        for name in duel.weapons
    ]
    header = f"rules: {ruleset.name}\nside A\n{_fighter('Attacker', duel.attacker, weapons)}\n"
    header += f"side B\n{_fighter('Target', duel.target, [])}\n"
    used = f" with {' and '.join(duel.weapons)}" if duel.weapons else ""
    try:
        opened = game_from_bytes(header.encode(), "the fighters", ruleset.club).opened
        line = ", ".join([f"Attacker fights Target{used}", *duel.facts])
        action = notation_codec.parse_step(line, opened).marker
    except BadInput as error:
        raise BadInput(error.cause) from error
    if unknown := [item for side in opened.sides for model in side.models for item in model.unknown]:
        hint = did_you_mean(unknown[0], ruleset.known_names())
        raise BadInput(f'the catalogue has no "{unknown[0]}".{hint}')
    assert isinstance(action, ev.Declared)
    attacker, target = (Fighter(side.models[0], side.gang) for side in opened.sides)
    if blank := [weapon.name for weapon in attacker.model.weapons if not weapon.profiles]:
        raise BadInput(f"the catalogue has no figures for the {blank[0]}. Add them to your club's file.")
    situation = duel.inches, action.facts, duel.aimed, duel.charging
    return Attack(ruleset.name, attacker, target, action.weapons, *situation, settings=opened.settings)


def _fighter(name: str, written: str, weapons: list[str]) -> str:
    head, _, clauses = " ".join(written.split()).partition(";")
    kind, _, kit = head.partition(":")
    return f"{name} ({kind}): {', '.join([*map(quoted, weapons), kit])}; {clauses}"

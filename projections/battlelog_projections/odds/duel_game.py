"""Sets up a small game for an attack between two fighters, and works out its odds."""

from typing import Any

from battlelog_events.formats.notation.quoting import quoted
from battlelog_projections import notation_codec
from battlelog_projections.games import Game, game_from_bytes
from battlelog_projections.kernel import Ruleset
from battlelog_projections.odds.duel import Duel
from battlelog_projections.odds.summary import Chances, in_game
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput, did_you_mean


def in_duel(duel: Duel, ruleset: Ruleset[Any]) -> Chances:
    """Needs the verbs "aims", "shoots", "charges" and "fights", and the status "engaged"."""
    # A combi-weapon's name has brackets of its own.
    weapons = [
        name if ruleset.weapon_name(name) else name.rpartition("(")[0].strip() or name
        for name in duel.weapons
    ]
    header = f"rules: {ruleset.name}\nside A\n{_fighter('Attacker', duel.attacker, weapons)}\n"
    header += f"side B\n{_fighter('Target', duel.target, [])}\n"
    used = f" with {' and '.join(duel.weapons)}" if duel.weapons else ""
    try:
        game = game_from_bytes(header.encode(), "the fighters", ruleset.club)
        uses = notation_codec.parse_step(f"Attacker fights Target{used}", game.opened).marker
    except BadInput as error:
        raise BadInput(error.cause) from error
    if unknown := [item for side in game.opened.sides for model in side.models for item in model.unknown]:
        hint = did_you_mean(unknown[0], ruleset.known_names())
        raise BadInput(f'the catalogue has no "{unknown[0]}".{hint}')
    inches: float | None
    if duel.charging:
        verb, set_up, inches = "charges", "", duel.inches or 0
    elif _is_ranged(game, uses):
        verb, set_up, inches = "shoots", "Attacker aims" * duel.aimed, duel.inches or 0
    else:
        verb, inches = "fights", duel.inches
        set_up = "" if inches else "positions -> Attacker engaged, Target engaged"
    distance = f' at {inches:g}"' if inches is not None else ""
    line = ", ".join([f"Attacker {verb} Target{used}{distance}", *duel.facts])
    return in_game(game_from_bytes((header + set_up).encode(), "the fighters", ruleset.club), line)


def _fighter(name: str, written: str, weapons: list[str]) -> str:
    head, _, clauses = " ".join(written.split()).partition(";")
    kind, _, kit = head.partition(":")
    return f"{name} ({kind}): {', '.join([*map(quoted, weapons), kit])}; {clauses}"


def _is_ranged(game: Game, action: ev.Marker) -> bool:
    carried = game.opened.sides[0].models[0].weapons_by_key()
    uses = action.weapons if isinstance(action, ev.Declared) else ()
    profiles = [
        next(profile for profile in carried[use.weapon].profiles if use.profile in (None, profile.name))
        for use in uses
    ]
    return bool(profiles) and not any("Melee" in profile.traits for profile in profiles)

"""Bots that play Inquisitor without a board, keeping only the distance between the warbands.

The book has no characters, weapons or charts. Everything below is invented, for the bots alone.
"""

from collections.abc import Iterator
from random import Random

from battlelog_projections.bots import Bots
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import Declared, Fact, GameEnded, RoundStarted
from battlelog_schemas.forces import Gear, Model, Side, Stat, Weapon, WeaponProfile
from . import characters, charts, notes, vocabulary
from .characters import InquisitorState, Wielded

Game = SeededGame[InquisitorState]
LAST_TURN = 12
_OPENING_YARDS = 24.0


def _weapon(name: str, cost: int, *traits: str, **stats: Stat) -> Weapon:
    return Weapon(name, (WeaponProfile("", stats, traits),), cost)


_GUNS = (
    _weapon("slug pistol", 5, "pistol", range="A", damage="2D6+2", weight=20),
    _weapon("duelling pistol", 10, "pistol", range="A", accuracy=10, damage="2D6+3", weight=15),
    _weapon("repeater rifle", 15, "basic", range="B", damage="2D6+2", shots=3, weight=35),
    _weapon("siege gun", 30, "heavy", range="B", accuracy=-10, damage="2D10+4", weight=65),
)
_BLADES = (
    _weapon("dirk", 2, reach=1, parry=-20, damage="D6+2"),
    _weapon("sabre", 8, reach=3, parry=-10, damage="2D6"),
    _weapon("maul", 10, reach=2, parry=-25, damage="2D10"),
    _weapon("pike", 8, reach=4, parry=-20, damage="2D6+2"),
)
_ARMOUR = (
    Gear("padded coat", {"armour": 2, "head": 0}, cost=3),
    Gear("cuirass", {"chest": 6, "abdomen": 4}, cost=8),
)
_WARBANDS = {
    "Example Puritans": "WS",
    "Example Radicals": "BS",
    "Example Cultists": "I",
    "Example Mutants": "T",
}
"""Maps each warband to its best characteristic."""
_NAMES = "Abel Corvin Dorn Esk Fenn Hale Isk Jorn Kade Lorn Morr Nym Orr Pell"

STAND_IN_CHARTS = {
    charts.HIT_LOCATIONS: ", ".join(
        f"{100 * n // 8 + 1}-{100 * (n + 1) // 8} {location}"
        for n, location in enumerate(reversed(charts.LOCATIONS))
    ),
    charts.RANGE_MODIFIERS: "a 10 0, a 20 -20, a 999 -40, b 20 0, b 999 -20",
    charts.INJURY_EFFECTS: "head 1 stunned 1, head 4 out of action, leg 2 prone, chest 3 bleeding",
}


class InquisitorBots(Bots[InquisitorState]):
    def forces(self) -> list[str]:
        return list(_WARBANDS)

    def settings(self) -> dict[str, str]:
        return STAND_IN_CHARTS

    def recruit(self, force: str, side: str, rng: Random) -> Side:
        if force not in _WARBANDS:
            raise BadInput(f'bots cannot field "{force}".{did_you_mean(force, _WARBANDS)}')
        names = rng.sample(_NAMES.split()[len(side) % 2 :: 2], rng.randint(3, 4))
        models = tuple(_character(name, _WARBANDS[force], rng, leader=name == names[0]) for name in names)
        return Side(side, gang=force, models=models, rating=sum(model.cost or 0 for model in models))

    def board(self, rng: Random) -> None:
        return None

    def play_on(self, game: Game, rng: Random) -> None:
        yards = _OPENING_YARDS / max(game.state.round, 1)
        last = max(LAST_TURN, game.state.round + 3)
        while game.state.result is None:
            step = game.ruleset.next_steps(game.state, game.rules_state)[0]
            if result := _result(game, isinstance(step, RoundStarted) and game.state.round >= last):
                game.play(result)
            elif isinstance(step, Declared) and step.verb not in ("declares", "endures"):
                yards = max(yards - _act(game, step, yards, rng), 3)
            else:
                game.play(step)


def _character(name: str, best: str, rng: Random, *, leader: bool) -> Model:
    keys = [key for key in vocabulary.VOCABULARY.characteristics if key != "Speed"]
    scores = {key: rng.randint(40, 65) + 12 * leader + 10 * (key == best) for key in keys}
    weapons = (rng.choice(_GUNS), rng.choice(_BLADES))[rng.random() < 0.25 :]
    gear = tuple(item for item in _ARMOUR if rng.random() < 0.5)
    kit: list[Weapon | Gear] = [*weapons, *gear]
    cost = sum(scores.values()) // 10 + sum(item.cost or 0 for item in kit)
    return Model(name, "Leader" if leader else "Follower", dict(scores), weapons, gear, cost=cost)


def _result(game: Game, time_is_up: bool) -> GameEnded | None:
    state, sides = game.state, game.state.opened.sides
    lost = {side.name: sum(characters.is_gone(state, m.name) for m in side.models) for side in sides}
    staying = [side.name for side in sides if lost[side.name] < len(side.models)]
    if len(staying) > 1 and not time_is_up:
        return None
    best = [side for side in staying if lost[side] == min(lost[other] for other in staying)]
    scores = {side: sum(lost.values()) - lost[side] if side in staying else 0 for side in lost}
    return GameEnded(tuple(best) if len(best) == 1 else (), scores)


def _act(game: Game, prompt: Declared, yards: float, rng: Random) -> float:
    """Takes an action, and returns the ground that it gains for the warband as a whole."""
    for candidate in _candidates(game, prompt, yards, rng):
        if game.attempt(candidate):
            return (candidate.distance or 0) / 3 if candidate.verb in vocabulary.RATES else 0
    # Nothing was allowed, so the chance goes unused.
    if game.rules_state.free_actions:
        game.rules_state.free_actions = frozenset()
    else:
        game.rules_state.turn = None
    return 0


def _candidates(game: Game, prompt: Declared, yards: float, rng: Random) -> Iterator[Declared]:
    state, name = game.state, prompt.actor or ""
    weapons = characters.carried(state.profiles[name])
    gun = next((weapon for weapon in weapons if "range" in weapon.stats), None)
    blade = tuple(weapon.use for weapon in weapons if "reach" in weapon.stats)[:1]
    piece = state.models[name]
    if prompt.verb in ("steadies", "pauses"):
        yield prompt
    elif piece.contacts:
        opponent = piece.contacts[0]
        if prompt.verb == "counters":
            yield Declared("counters", name, opponent, blade)
            return
        if vocabulary.PRONE in piece.conditions:
            yield Declared("stands", name)
        if gun and rng.random() < 0.4:
            yield Declared("fires at", name, opponent, (gun.use,))
        if piece.counters.get(vocabulary.TOTAL, 0) > 15 and rng.random() < 0.3:
            yield Declared("breaks off", name)
        yield from (Declared(verb, name, opponent, blade) for verb in ("attacks", "advances on"))
    else:
        others = (other for other in state.models if state.side_of[other] != state.side_of[name])
        enemies = [other for other in others if not characters.is_gone(state, other)]
        enemy, gap = rng.choice(enemies), float(round(yards + rng.uniform(-2, 4)))
        hurt = [location for location in charts.LOCATIONS if location in piece.counters]
        if hurt and rng.random() < 0.15:
            yield Declared("recovers", name, facts=(Fact("location", names=(hurt[0],)),))
        if gap <= 6 and (gun is None or rng.random() < 0.5):
            yield Declared("charges", name, enemy, blade)
        if gun and rng.random() < 0.75:
            yield _shot(game, name, enemy, gun, gap, rng)
        verb = rng.choice(("walks", "runs", "runs", "sprints"))
        yield Declared(verb, name, distance=float(vocabulary.RATES[verb]))


def _shot(game: Game, name: str, enemy: str, gun: Wielded, gap: float, rng: Random) -> Declared:
    if not notes.AIMS.get(game, name) and rng.random() < 0.4:
        return Declared("aims", name)
    facts = [Fact("shots", (2.0,))] if gun.number("shots") > 1 and gap < 15 else []
    facts += [Fact("cover", (3.0,))] if rng.random() < 0.3 else []
    return Declared("shoots", name, enemy, (gun.use,), gap, tuple(facts))


BOTS = InquisitorBots()

"""Bots that play the 2026 edition without a board, keeping only a rough distance between the gangs."""

from collections.abc import Iterator
from random import Random

from battlelog_projections.bots import Bots
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_schemas.catalogue import necromunda_2026 as catalogue
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import Declared, DetailChanged, Fact, GameEnded, Marker, RoundStarted, WeaponUse
from battlelog_schemas.forces import Model, Side
from battlelog_schemas.roster import RosterEntry
from . import abilities, close_combat, fighters, model_builder, turns, vocabulary as words, weapons
from .abilities import Skill, Trait
from .ruleset import RULESET
from .state import Context, State

Game = SeededGame[State]
_LAST_ROUND = 6
_NAMES = "Arlo Brix Cass Dorn Edda Finch Gale Hob Isk Jett Kade Lorn Mox Nyla Orr Pike"
_FIRST_PROFILES = {name: next(iter(rows.values())) for name, rows in catalogue.WEAPONS.items()}
_SOLD = {
    name: row
    for name, row in _FIRST_PROFILES.items()
    if row.trade_points is not None and "Disputed" not in row.traits
}
_BLADES = [name for name, row in _SOLD.items() if "Melee" in row.traits]
_GUNS = [name for name, row in _SOLD.items() if name not in _BLADES and "Smoke" not in row.traits]
_GUNS += ["autogun", "lasgun", "stub gun", "shotgun"] * 8
_GEAR = (
    "mesh armour",
    "refractor field",
    "bio-booster",
    "light carapace armour",
    "respirator",
    "hazard suit",
)


def _recruitable(gang: str) -> list[str]:
    """A gang's types, less the Pets and those with something that the rules do not follow."""
    found = []
    for kind, row in catalogue.GANGS[gang].types.items():
        if catalogue.TO_BE_STATED not in row.figures and "Pet" not in row.rules:
            held = fighters.abilities_of(RULESET.abilities, model_builder.build(gang, RosterEntry("", kind)))
            if not held.unknown and not any(map(held.has, abilities.AURAS)):
                found.append(kind)
    return found


class Necromunda2026Bots(Bots[State]):
    def forces(self) -> list[str]:
        return [gang for gang in catalogue.GANGS if _recruitable(gang)]

    def recruit(self, force: str, side: str, rng: Random) -> Side:
        gang = catalogue.gang_name(force)
        if not gang or not (kinds := _recruitable(gang)):
            raise BadInput(f'bots cannot field "{force}".{did_you_mean(force, self.forces())}')
        budget, models = 750, list[Model]()
        for name in rng.sample(_NAMES.split()[len(side) % 2 :: 2], 8):
            model = _fighter(gang, name, rng.choice(kinds[1:] or kinds) if models else kinds[0], rng)
            if not models or (model.cost or 0) <= budget:
                budget -= model.cost or 0
                models.append(model)
        return Side(side, gang=gang, models=tuple(models), rating=sum(model.cost or 0 for model in models))

    def board(self, rng: Random) -> None:
        return None

    def play_on(self, game: Game, rng: Random) -> None:
        last = max(_LAST_ROUND, game.state.round + 2)
        if game.state.detail != "every roll":
            game.play(DetailChanged("every roll"))
        while game.state.result is None:
            steps = game.ruleset.next_steps(game.state, game.rules_state)
            if result := _result(game, isinstance(steps[0], RoundStarted) and game.state.round >= last):
                game.play(result)
            elif not any(game.attempt(step) for step in _choices(game, steps, rng)):
                game.play(steps[-1])


def _fighter(gang: str, name: str, kind: str, rng: Random) -> Model:
    kit = [
        rng.choice(_GUNS),
        *[rng.choice(_BLADES)] * (rng.random() < 0.5),
        *[rng.choice(_GEAR)] * (rng.random() < 0.3),
    ]
    skills = (rng.choice(list(Skill)).rule.name,) * (rng.random() < 0.4)
    items = () if catalogue.GANGS[gang].types[kind].kit and rng.random() < 0.5 else tuple(kit)
    return model_builder.build(gang, RosterEntry(name, kind, items=items, skills=skills))


def _result(game: Game, time_is_up: bool) -> GameEnded | None:
    state, sides = game.state, game.state.opened.sides
    lost = {s.name: sum(state.models[m.name].status in words.GONE for m in s.models) for s in sides}
    staying = [side.name for side in sides if lost[side.name] < len(side.models)]
    if len(staying) > 1 and not time_is_up:
        return None
    best = [side for side in staying if lost[side] == min(lost[other] for other in staying)]
    return GameEnded(tuple(best) if len(best) == 1 else ())


def _choices(game: Game, steps: list[Marker], rng: Random) -> Iterator[Marker]:
    """The steps to try, best first. The rules refuse any that are not allowed."""
    ctx, first = ReadOnlyContext(game.ruleset, game.state, game.rules_state), steps[0]
    if not isinstance(first, Declared) or not first.actor or first.actor not in game.state.models:
        yield first
        return
    name = first.actor
    if first.verb in (words.FIGHTS, words.STRIKES_BACK):
        target = first.target or next(iter(game.state.models[name].contacts), None)
        for held in _blades(ctx, name) if target else ():
            yield Declared(first.verb, name, target, held)
    elif first.verb == words.MOVES:
        yield from _free_actions(ctx, name, rng)
    elif first.verb == words.CONSOLIDATES:
        yield Declared(first.verb, name, distance=1.0)
    elif first.verb == words.CRAWLS:
        yield Declared(words.TENDS, name)
    else:
        yield first
    yield Declared(words.PASSES, first.target if first.verb == words.STRIKES_BACK else name)


def _blades(ctx: Context, name: str) -> list[tuple[WeaponUse, ...]]:
    """The slowest weapon, with a second if that is allowed, so that blows come in the order offered."""
    held = sorted(
        close_combat.usable(ctx, name), key=lambda each: (-each.has(Trait.UNWIELDY), each.is_ranged)
    )
    uses = tuple(each.use for each in held)
    return list(dict.fromkeys((uses[:2], uses[:1])))


def _free_actions(ctx: Context, name: str, rng: Random) -> Iterator[Declared]:
    state, current = ctx.state, fighters.own_activation(ctx, name)
    enemies = [n for side in state.sides if side != state.side_of[name] for n in fighters.crew(ctx, side)]
    enemy, gap = rng.choice(enemies), float(max(rng.randint(8, 24) - 3 * state.round, rng.randint(2, 7)))
    status, guns = state.models[enemy].status, [each for each in weapons.carried(ctx, name) if each.is_ranged]
    friends = [each for each in turns.waiting(ctx, name) if each != name]
    if friends and not current.done and fighters.can(ctx, name, Skill.INSPIRING) and rng.random() < 0.3:
        yield Declared(words.GROUP_ACTIVATES, name, facts=(Fact(words.LEADING, names=tuple(friends[:2])),))
    if status == words.SERIOUSLY_INJURED and gap < 5:
        yield Declared(words.FINISHES, name, enemy)
    elif status != words.SERIOUSLY_INJURED and gap < 10 and (not guns or rng.random() < 0.3):
        for held in _blades(ctx, name):
            yield Declared(words.CHARGES if gap > 4 else words.ENGAGES, name, enemy, held, gap)
    for gun in rng.sample(guns, len(guns)):
        if weapons.is_empty(ctx, gun):
            yield Declared(words.RELOADS, name, weapons=(gun.use,))
        elif status != words.ENGAGED and gap <= (gun.figure("range_long") or 8):
            cover = (Fact(words.COVER),) * (not gun.is_template and rng.random() < 0.5)
            for facts in [cover] if rng.random() < 0.6 else [(*cover, Fact(words.AIMED)), cover]:
                yield Declared(words.SHOOTS, name, enemy, (gun.use,), gap, facts)
    yield Declared(words.MOVES, name, distance=float(fighters.stat(ctx, name, "M")))


BOTS = Necromunda2026Bots()

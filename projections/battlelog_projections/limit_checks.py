"""Refuses a game that is too large to follow, before any rule is asked about it."""

from collections.abc import Iterator, Sequence

from battlelog_events.formats.notation.header import ID
from battlelog_projections.replay.steps import group_into_steps, opening
from battlelog_schemas import events as ev, limits
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Model, Stat


def check_log(records: Sequence[GameRecord]) -> None:
    GameSize().extended(records)


def check_move(marker: ev.Marker) -> None:
    """A limit on new play alone: a log that was stored without it must still open."""
    modifiers = marker.modifiers if isinstance(marker, ev.EffectDeclared) else {}
    for name, modifier in modifiers.items():
        if abs(modifier) > limits.MODIFIER_IN_A_MOVE:
            raise BadInput(f"{name} {modifier:+} is past the limit of ±{limits.MODIFIER_IN_A_MOVE}.")


def check_opening(opened: ev.GameOpened) -> None:
    models = [model for side in opened.sides for model in side.models]
    _at_most(limits.SIDES_IN_A_GAME, len(opened.sides), "a game", "sides")
    _at_most(limits.MODELS_IN_A_GAME, len(models), "a game", "models")
    terrain = opened.board.terrain if opened.board else ()
    _at_most(limits.MODELS_IN_A_GAME, len(terrain), "a board", "pieces of terrain")
    for model in models:
        lists = (model.weapons, model.gear, model.skills, model.rules, model.unknown)
        _at_most(limits.ITEMS_ON_A_MODEL, max(map(len, lists)), model.name, "items of one kind")
        for name, value in _stats(model):
            if isinstance(value, int | float) and abs(value) > limits.PROFILE_VALUE:
                raise BadInput(f"{model.name}'s {name} is past the limit of {limits.PROFILE_VALUE:,}.")


class GameSize:
    """Counts what piles up in a game's state, since every later step pays for it."""

    def __init__(self) -> None:
        self.events = 0
        self.effects = 0
        self.words: set[tuple[str | None, ...]] = set()

    def extended(self, records: Sequence[GameRecord]) -> "GameSize":
        """Checks the steps of a log that have changed since this size was made, and returns its own."""
        if not self.events:
            if not ID.fullmatch(opening(records).id):
                raise BadInput("an id is up to 64 letters, digits and dashes.", place="event 1")
            check_opening(opening(records))
        size = GameSize()
        size.events, size.effects, size.words = len(records), self.effects, set(self.words)
        causes = (record.cause or record.seq for record in records[self.events :])
        start = min(causes, default=len(records)) - 1 if self.events else 0
        for step in group_into_steps(records[start:]):
            try:
                _at_most(limits.DICE_IN_AN_ACTION, len(step.rolls) + len(step.choices), "an action", "rolls")
                size.add(step.marker if step.seq > self.events else None, step.outcomes)
            except BadInput as error:
                raise error.at(None, f"event {step.seq}") from error
        return size

    def add(self, marker: ev.Marker | None, outcomes: Sequence[ev.Outcome]) -> None:
        self.effects += isinstance(marker, ev.EffectDeclared)
        for outcome in outcomes:
            match outcome:
                case ev.ConditionChanged(condition=word) | ev.CounterChanged(counter=word):
                    self.words.add((word,))
                case ev.WeaponChanged():
                    self.words.add((outcome.weapon, outcome.profile, outcome.condition))
        _at_most(limits.EFFECTS_IN_A_GAME, self.effects, "a game", "effects")
        _at_most(limits.EFFECTS_IN_A_GAME, len(self.words), "a game", "different conditions")


def _stats(model: Model) -> Iterator[tuple[str, Stat]]:
    yield from model.profile.items()
    for gear in model.gear:
        yield from gear.stats.items()
    for mode in (profile for weapon in model.weapons for profile in weapon.profiles):
        yield from mode.stats.items()


def _at_most(limit: int, count: int, whole: str, parts: str) -> None:
    if count > limit:
        raise BadInput(f"{whole} may have at most {limit:,} {parts}.")

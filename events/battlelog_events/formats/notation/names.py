"""The names and words that one game's lines may use, and the look-up of weapons by name."""

import re
from collections.abc import Callable

from battlelog_events.formats.notation.scanner import Cursor, Words, words
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import GameOpened, WeaponUse
from battlelog_schemas.forces import Model, Weapon
from battlelog_schemas.vocabulary import Vocabulary

KEYWORDS = ("round", "result:", "detail:", "positions", "effect", "retract", "dispute", "ruling", "instead:")
_END_OF_WEAPON = re.compile(r" ?(?:[,:(]|->|=>|\.\.\.)| (?:at|and)\b")
_ARTICLE = re.compile(r"(?:an?|the|his|her|its|their)(?= )", re.I)
_CLOSING = re.compile(r" ?\)")


class Lexicon:
    """The phrases that are valid in one game: its models, units and sides, and its ruleset's words.

    `weapon_name` looks in the catalogue, so that a real weapon which is not carried is left to the audit.
    """

    def __init__(
        self, opened: GameOpened, vocabulary: Vocabulary, weapon_name: Callable[[str], str | None]
    ) -> None:
        self.vocabulary = vocabulary
        self.weapon_name = weapon_name
        self.models = {model.name: model for side in opened.sides for model in side.models}
        self.units = dict.fromkeys(model.unit for model in self.models.values() if model.unit)
        self.combatants = words([*self.models, *self.units])
        self.sides = words(side.name for side in opened.sides)
        self.verbs = words(vocabulary.verbs, vocabulary.synonyms)
        self.facts = words(vocabulary.facts, vocabulary.synonyms)
        self.purposes = words(vocabulary.purposes, vocabulary.synonyms)
        self.phases = Words({f"{phase} phase": phase for phase in vocabulary.phases})
        self._carried: dict[str | None, tuple[Words[str], dict[str, Weapon]]] = {}

    @property
    def line_starts(self) -> list[str]:
        keywords = [*(f"{name}:" for name in roll_offs(self.vocabulary)), *KEYWORDS]
        return [*self.combatants.spellings, *self.sides.spellings, *self.phases.spellings, *keywords]

    def listed(self, cursor: Cursor, known: Words[str]) -> tuple[str, ...]:
        names = [cursor.expect(known, "a name")]
        while cursor.accept("and"):
            names.append(cursor.expect(known, "a name"))
        return tuple(names)

    def carried(self, bearer: str | None) -> tuple[Words[str], dict[str, Weapon]]:
        """Returns the spellings of a model's or unit's weapons, and the weapons, unknown items included."""
        if bearer not in self._carried:
            models = [model for model in self.models.values() if bearer in (model.name, model.unit)]
            weapons = {key: weapon for model in models for key, weapon in _weapons_of(model).items()}
            parts = {part.strip(): key for key in weapons for part in key.split("/")}
            loose = {key.replace("-", " "): key for key in weapons}
            loose |= {key.rstrip("*"): key for key in weapons}
            self._carried[bearer] = Words(parts | loose | {key: key for key in weapons}), weapons
        return self._carried[bearer]

    def weapon(self, cursor: Cursor, bearer: str | None) -> WeaponUse:
        names, weapons = self.carried(bearer)
        if not next(cursor.candidates(names), None):
            cursor.match(_ARTICLE)
        start = cursor.position
        key = cursor.find(names)
        if key is None or self._names_another_weapon(cursor, start):
            cursor.position = start
            key = self._by_catalogue(cursor.text_until(_END_OF_WEAPON), names)
        written = cursor.text[start : cursor.position].strip()
        profile = None
        if cursor.accept("("):
            profile = cursor.text_until(_CLOSING)
            if not cursor.accept(")"):
                cursor.fail('")"')
        return WeaponUse(key, _profile(weapons.get(key), profile, written))

    def _names_another_weapon(self, cursor: Cursor, start: int) -> bool:
        """Whether the text goes on to a longer name, as "plasma gun" does in "plasma gun turret"."""
        if not cursor.rest[:1].isalnum() or _END_OF_WEAPON.match(cursor.text, cursor.position - 1):
            return False
        return self.weapon_name(Cursor(cursor.text[start:]).text_until(_END_OF_WEAPON)) is not None

    def _by_catalogue(self, written: str, carried: Words[str]) -> str:
        name = self.weapon_name(written)
        if name is None:
            in_game = {fold(key): key for model in self.models.values() for key in _weapons_of(model)}
            name = in_game.get(fold(written))
        if name is None:
            raise BadInput(f'there is no weapon "{written}".{did_you_mean(written, carried.spellings)}')
        return carried.meanings.get(fold(name), name)


def roll_offs(vocabulary: Vocabulary) -> list[str]:
    return [name for name, verb in vocabulary.verbs.items() if verb.actor == "nobody"]


def _weapons_of(model: Model) -> dict[str, Weapon]:
    return {item: Weapon(item) for item in model.unknown} | model.weapons_by_key()


def _profile(weapon: Weapon | None, written: str | None, weapon_as_written: str) -> str | None:
    """Finds the profile meant: "solid ammo" is "solid", and naming half of a combi-weapon picks that half."""
    profiles = words(profile.name for profile in weapon.profiles if profile.name) if weapon else words(())
    if written is None:
        named_whole = weapon is None or fold(weapon_as_written).startswith(fold(weapon.name))
        return None if named_whole else profiles.meanings.get(fold(weapon_as_written))
    if weapon is None or not weapon.profiles:
        return written
    cursor = Cursor(written)
    profile = cursor.find(profiles) or profiles.meanings.get(fold(written).replace(" ", "-"))
    if other := cursor.find(profiles):
        raise BadInput(f'the {weapon.name} uses one profile at a time: "{profile}" or "{other}".')
    if profile is None:
        hint = did_you_mean(written, profiles.spellings) or " It has only one."
        raise BadInput(f'the {weapon.name} has no profile "{written}".{hint}')
    return profile

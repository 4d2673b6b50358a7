"""The names and words that one game's lines may use, and the look-up of weapons by name."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from battlelog_events.formats.notation.scanner import Cursor, Words, words
from battlelog_events.formats.notation.stems import ARTICLES, shortens
from battlelog_events.formats.notation.typos import hint
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameOpened, WeaponUse
from battlelog_schemas.forces import Model, Weapon
from battlelog_schemas.vocabulary import Vocabulary

KEYWORDS = ("round", "result:", "detail:", "positions", "effect", "retract", "dispute", "ruling", "instead:")
ARTICLE = re.compile(rf"(?:{'|'.join(ARTICLES)})(?= )", re.I)
AND = re.compile(r"and\b|[&+]", re.I)
_END_OF_WEAPON = re.compile(
    r' ?(?:[,:;(&+]|->|=>|\.\.\.|\.$)| (?:at|and|in|into|on|from|against|\d+ ?")(?!\w)', re.I
)
_FILLER = re.compile(
    r"\b(?:with|using|on|ammo|ammunition|rounds?|shells?|shot|mode|profile|setting|power)\b", re.I
)
_TEST_FORMS = (
    *("rolls {}", "rolls for {}", "tests for {}", "checks {}", "passes {}", "fails {}"),
    *(
        f"{verb}{{}} {noun}"
        for verb in ("", "makes ", "takes ", "rolls ", "passes ", "fails ")
        for noun in ("test", "check", "roll")
    ),
)
_CAST_FORMS = ("casts {}", "uses {}", "tries {}")
_CLOSING = re.compile(r" ?[,)]")


class Carried(NamedTuple):
    """A model's or unit's weapons by their keys, unknown items included, and the ways to write those keys."""

    spellings: Words[str]
    weapons: dict[str, Weapon]


class Lexicon:
    """The phrases that are valid in one game: its models, units and sides, and its ruleset's words.

    `weapon_name` looks in the catalogue, so that a real weapon which is not carried is left to the audit.
    """

    def __init__(
        self,
        opened: GameOpened,
        vocabulary: Vocabulary,
        weapon_name: Callable[[str], str | None],
        is_scenario_action: Callable[[GameOpened, str], bool],
    ) -> None:
        self.is_scenario_action = partial(is_scenario_action, opened)
        self.vocabulary = vocabulary
        self.weapon_name = weapon_name
        self.models = {model.name: model for side in opened.sides for model in side.models}
        self.units = dict.fromkeys(model.unit for model in self.models.values() if model.unit)
        self.side_of = {n: side.name for side in opened.sides for m in side.models for n in (m.name, m.unit)}
        self.combatants = words([*self.models, *self.units])
        self.sides = words(side.name for side in opened.sides)
        alike = {kind_of(name) for name, model in self.models.items() if model.unit and name != kind_of(name)}
        self.kinds = words(sorted(alike & {*self.models}), {})
        """The names that several models of a unit share, such as the `Guard` of `4 x Guard`."""
        self.verbs = verbs_of(vocabulary)
        self.facts = words(vocabulary.facts, vocabulary.synonyms)
        self.purposes = words(vocabulary.purposes, vocabulary.synonyms)
        self.statuses = words(vocabulary.statuses, vocabulary.synonyms)
        self.counters = words(vocabulary.counters, vocabulary.synonyms)
        self.objects = words(vocabulary.objects, {})
        self.phases = phases_of(vocabulary)
        self._carried: dict[str | None, Carried] = {}
        self._words: dict[tuple[str, ...], Words[str]] = {}
        names = ((name, name) for name in (*self.models, *self.units))
        self.combatants.allow(self._parts_of_names(names, self.sides))
        self.sides.allow((n, side.name) for side in opened.sides for n in (side.player, side.gang) if n)
        self.sides.allow((f"{side.gang}s", side.name) for side in opened.sides if side.gang)
        titles = ((title, side.name) for side in opened.sides for title in (side.name, side.gang or ""))
        self.sides.allow(self._parts_of_names(titles, self.combatants))

    def _parts_of_names(
        self, names: Iterable[tuple[str, str]], others: Words[str]
    ) -> Iterator[tuple[str, str]]:
        """Yields "Kull" for Sergeant Kull, and so on for each word of a name that means nothing else."""
        taken = (
            others,
            self.phases,
            self.words(*KEYWORDS),
            self.verbs,
            self.facts,
            self.purposes,
            self.statuses,
            self.objects,
        )
        for name, meaning in names:
            for part in re.findall(r"\b[^\W\d]{3,}\b", name) if " " in name else ():
                common = part.islower() or fold(part) in ARTICLES
                if not common and not any(known.get(part) for known in taken):
                    yield part, meaning

    def words(self, *phrases: str) -> Words[str]:
        """Some of the vocabulary's words, with their synonyms."""
        if phrases not in self._words:
            self._words[phrases] = words(phrases, self.vocabulary.synonyms)
        return self._words[phrases]

    def unit_of(self, name: str | None) -> str | None:
        """A model's unit. Any other name, such as that of a model with no unit, stands for itself."""
        return (self.models[name].unit if name in self.models else None) or name

    @property
    def line_starts(self) -> list[str]:
        keywords = [*(f"{name}:" for name in roll_offs(self.vocabulary)), *KEYWORDS]
        return [*self.combatants.spellings, *self.sides.spellings, *self.phases.spellings, *keywords]

    def listed(self, cursor: Cursor, known: Words[str]) -> tuple[str, ...]:
        """Reads `A and B`, or `A, B and C`."""
        names = [cursor.expect(known, "a name")]
        while self._another_name(cursor, known) or (_list_goes_on(cursor, known) and cursor.accept(",")):
            names.append(cursor.expect(known, "a name"))
        return tuple(names)

    def _another_name(self, cursor: Cursor, known: Words[str]) -> bool:
        """Consumes an `and`, unless it leads to a second action."""
        after = cursor.ahead()
        if not after.match(AND):
            return False
        acts = after.accept("then") or (after.sees(self.verbs) and not after.sees(known))
        return not acts and bool(cursor.match(AND))

    def own_die(self, purpose: str, roller: str | None) -> str:
        """What a roll is for, given that a model's own rule may replace its die."""
        own, model = self.vocabulary.own_dice.get(purpose), self.models.get(roller or "")
        return own if own and model and own in map(fold, (*model.rules, *model.skills)) else purpose

    def traits(self, bearer: str | None, uses: tuple[WeaponUse, ...]) -> list[str]:
        """The traits of the weapons used, or of all that are carried if none is named."""
        carried = self.carried(bearer).weapons
        return [
            trait
            for use in uses or map(WeaponUse, carried)
            for profile in carried.get(use.weapon, Weapon("")).profiles
            if use.profile in (None, profile.name)
            for trait in profile.traits
        ]

    def pistols(self, bearer: str | None) -> tuple[WeaponUse, ...]:
        uses = map(WeaponUse, self.carried(bearer).weapons)
        return tuple(use for use in uses if self.vocabulary.pistol_trait in self.traits(bearer, (use,)))

    def carried(self, bearer: str | None) -> Carried:
        if bearer not in self._carried:
            models = [model for model in self.models.values() if bearer in (model.name, model.unit)]
            weapons = {key: weapon for model in models for key, weapon in weapons_of(model).items()}
            parts = {part.strip(): key for key in weapons for part in key.split("/")}
            loose = {key.replace("-", " "): key for key in weapons}
            loose |= {key.rstrip("*"): key for key in weapons}
            self._carried[bearer] = Carried(Words(parts | loose | {key: key for key in weapons}), weapons)
        return self._carried[bearer]

    def weapon(self, cursor: Cursor, bearer: str | None) -> WeaponUse:
        """Reads a weapon: one carried, by its name or a short form, or else any that the catalogue has."""
        names, weapons = self.carried(bearer)
        if not cursor.sees(names):
            cursor.match(ARTICLE)
        start, literal = cursor.position, cursor.peek('"')
        key = cursor.find(names)
        exact = cursor.text[start : cursor.position].strip()
        whole = cursor.ahead(start)
        written = whole.text_until(_END_OF_WEAPON)
        more_words = key is None or whole.position > cursor.position
        use = self._short_form(written, weapons) if more_words and not literal else None
        if use is None and more_words and (key is None or self.weapon_name(written)):
            use = WeaponUse(self._by_catalogue(written, names))
        if use:
            cursor.position = whole.position
        else:
            use = WeaponUse(key or "", _half_named(weapons[key or ""], exact))
        inside = cursor.ahead()
        if inside.accept("(") and not self._is_remark(inside, weapons.get(use.weapon)):
            cursor.position = inside.position
            use = WeaponUse(use.weapon, _profile(weapons.get(use.weapon), cursor.text_until(_CLOSING)))
            if not cursor.accept(")") and not cursor.peek(","):
                cursor.fail('")"')
        return use

    def with_profile(self, use: WeaponUse, bearer: str | None, written: str) -> WeaponUse | None:
        """The weapon with the one profile that these words name, if they do."""
        weapon = self.carried(bearer).weapons.get(use.weapon)
        meant = _profiles_meant(weapon, written) if weapon and not use.profile else []
        return WeaponUse(use.weapon, meant[0]) if len(meant) == 1 else None

    def _is_remark(self, inside: Cursor, weapon: Weapon | None) -> bool:
        """Whether brackets after a weapon hold a fact or a distance, not a profile."""
        profiled = weapon and _profiles_meant(weapon, inside.ahead().text_until(_CLOSING))
        return not profiled and (inside.sees(self.facts) or inside.peek_number())

    def _short_form(self, written: str, weapons: dict[str, Weapon]) -> WeaponUse | None:
        """The one carried weapon, or profile of one, that these words can mean."""
        wanted = _FILLER.sub("", written).strip()
        for short in filter(None, (written, wanted, self.weapon_name(written))):
            # Read backwards, so that of two copies the first is kept.
            named = {w.name: WeaponUse(key) for key, w in reversed(weapons.items()) if shortens(short, key)}
            modes = {
                f"{weapon.name} ({mode.name})": WeaponUse(key, mode.name)
                for key, weapon in reversed(weapons.items())
                for mode in weapon.profiles
                if mode.name
                and (shortens(short, f"{key} {mode.name}") or short == self.weapon_name(mode.name))
            }
            meant = named or modes
            keys = {use.weapon for use in meant.values()}
            if len(keys) > 1:
                raise BadInput(f'"{written}" could be the {" or the ".join(sorted(meant))}.')
            if len(meant) > 1:
                return WeaponUse(keys.pop())
            for use in meant.values():
                return WeaponUse(use.weapon, use.profile or _half_named(weapons[use.weapon], short))
        return None

    def _by_catalogue(self, written: str, carried: Words[str]) -> str:
        name = self.weapon_name(written)
        if name is None:
            in_game = {fold(key): key for model in self.models.values() for key in weapons_of(model)}
            name = in_game.get(fold(written))
        if name is None:
            raise BadInput(f'there is no weapon "{written}".{hint(written, carried.meanings.values())}')
        return carried.meanings.get(fold(name), name)


def kind_of(name: str) -> str:
    """A model's name without the number that tells it from its copies."""
    return re.sub(r" \d+$", "", name)


def _list_goes_on(cursor: Cursor, known: Words[str]) -> bool:
    after = cursor.ahead()
    if not after.accept(",") or after.find(known) is None:
        return False
    return not after.rest or after.peek(",", ":", "->") or bool(after.match(AND))


def verbs_of(vocabulary: Vocabulary) -> Words[str]:
    """Every spelling of the verbs. "tests cool" is also "cool check", "makes cool test" and so on."""
    spellings = words([*vocabulary.verbs, *vocabulary.phrases], vocabulary.synonyms).exact
    tests = {
        text.removeprefix("tests "): verb for text, verb in spellings.items() if text.startswith("tests ")
    }
    forms = {form.format(test): verb for test, verb in tests.items() for form in _TEST_FORMS}
    powers = {text.removeprefix("casts "): verb for text, verb in spellings.items() if text[:6] == "casts "}
    powers |= {f"{power[:-3]} at": verb for power, verb in powers.items() if power.endswith(" on")}
    forms |= {form.format(power): verb for power, verb in powers.items() for form in _CAST_FORMS}
    return Words(forms | spellings, inflected=True)


def phases_of(vocabulary: Vocabulary) -> Words[str]:
    named = words(vocabulary.phases, vocabulary.synonyms).exact
    spelt = {f"{spelling} phase": phase for spelling, phase in named.items()}
    others = {other: spelt[word] for other, word in vocabulary.synonyms.items() if word in spelt}
    return Words(spelt | others, inflected=True)


def roll_offs(vocabulary: Vocabulary) -> list[str]:
    return [name for name, verb in vocabulary.verbs.items() if verb.actor == "nobody"]


def weapons_of(model: Model) -> dict[str, Weapon]:
    return {item: Weapon(item) for item in model.unknown} | model.weapons_by_key()


def _profiles_meant(weapon: Weapon, written: str) -> list[str]:
    """The profiles that some words can mean: "solid ammo" is "solid", and "max" is "maximal"."""
    names = [profile.name for profile in weapon.profiles if profile.name]
    for wanted in filter(None, (written, _FILLER.sub("", written).strip())):
        exact = [name for name in names if shortens(wanted, name) and shortens(name, wanted)]
        same = [name for name in exact if fold(name) == fold(wanted)]
        if meant := same or exact or [name for name in names if shortens(wanted, name)]:
            return meant
    return [name for name in names if shortens(name, written)]


def _half_named(weapon: Weapon, written: str) -> str | None:
    """Naming half of a combi-weapon picks that half."""
    halves = words(profile.name for profile in weapon.profiles if profile.name)
    return None if fold(written).startswith(fold(weapon.name)) else halves.get(written)


def _profile(weapon: Weapon | None, written: str) -> str:
    if weapon is None or not weapon.profiles:
        return written
    meant = _profiles_meant(weapon, written)
    if len(meant) > 1:
        raise BadInput(f'the {weapon.name} uses one profile at a time: "{meant[0]}" or "{meant[1]}".')
    if not meant:
        names = [profile.name for profile in weapon.profiles if profile.name]
        raise BadInput(
            f'the {weapon.name} has no profile "{written}".{hint(written, names) or " It has only one."}'
        )
    return meant[0]

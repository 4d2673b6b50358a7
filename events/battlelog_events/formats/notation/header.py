"""Reads the header and the sides of a battle file into its opening event."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from hashlib import sha256
from typing import Protocol, get_args

from msgspec.structs import replace

from battlelog_events.formats.dates import iso_date
from battlelog_events.formats.decoding import check_lines, decode
from battlelog_events.formats.notation import profiles
from battlelog_events.formats.notation.names import roll_offs
from battlelog_events.formats.notation.problems import Problems
from battlelog_events.formats.notation.quoting import quoted
from battlelog_events.formats.notation.scanner import QUOTED, Cursor, clean, split, unquoted, words
from battlelog_events.formats.notation.sides import (
    RESERVE_KEYS,
    GangLookup,
    SideDraft,
    crew_from_gang,
    crew_of,
    frozen_model,
    with_distinct_names,
    with_kit,
    with_reserve,
)
from battlelog_events.formats.notation.typos import KnownNames, hint, slip_of
from battlelog_events.formats.text import fold
from battlelog_schemas import limits
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Detail, GameOpened, Origin
from battlelog_schemas.forces import IN_RESERVE, Board, Model, Side, Terrain
from battlelog_schemas.roster import Roster, RosterEntry
from battlelog_schemas.vocabulary import Vocabulary

TEXT_KEYS = ("rules", "game", "id", "date", "event", "scenario", "campaign", "detail", "origin", "version")
KEYS = (*TEXT_KEYS, "scoring", "setting", "settings", "board", "terrain", "weapon", "profile", "gear")
SIDE_KEYS = ("player", "gang", "army", "roster", "crew", *RESERVE_KEYS, "rating", "unit", "frozen")
KEY_LINE = re.compile(r"([A-Za-z]+) ?: ?(.*)")
SIDE_LINE = re.compile(rf"side(?: ?: ?| )({QUOTED}|(?!.*\) ?: ?\S).+?):?", re.I)
_COPIES = re.compile(r"([1-9]\d{0,2}) ?[x×] (.+)")
_BOARD = re.compile(r'(\d{1,4}(?:\.\d+)?)"? ?[x×] ?(\d{1,4}(?:\.\d+)?)"?', re.I)
ID = re.compile(r"[\w-]{1,64}", re.ASCII)


ReadFile = Callable[[str], tuple[bytes, str]]
"""Returns the content and the name of a file, such as a roster, that a battle file refers to."""


class Ruleset(Protocol):
    """What the reader needs from a game system."""

    name: str
    version: str
    vocabulary: Vocabulary

    def accept_roster(self, roster: Roster) -> Roster: ...
    def build_model(self, gang: str | None, entry: RosterEntry) -> Model: ...
    def gang_name(self, gang: str) -> str: ...
    def weapon_name(self, written: str) -> str | None: ...
    def known_names(self) -> Iterable[str]: ...
    def is_scenario_action(self, opened: GameOpened, text: str) -> bool: ...
    def frozen_scenario(self, name: str | None, stated: str | None) -> str | None: ...


class HeaderReader:
    """Collects the header lines one at a time, then builds the opening event from them."""

    def __init__(
        self, ruleset: Ruleset, read_file: ReadFile, problems: Problems, gangs: GangLookup | None = None
    ) -> None:
        self.gangs = gangs
        self.problems = problems
        self.ruleset = ruleset
        self.read_file = read_file
        self.values: dict[str, str] = {}
        self.settings: dict[str, str] = {}
        self.board: Board | None = None
        self.declared_kit = Model("")
        self.sides: list[SideDraft] = []
        self.names = words(())
        self._copies: Counter[str] = Counter()
        self._meant_as_written: set[str] = set()
        self._unreadable: list[str] = []
        self.incomplete = False
        """Whether so much of a side is missing that later lines cannot be judged."""

    def skip(self, number: int, line: str) -> None:
        """Works round a line that could not be read, so that it causes no further errors."""
        pair, (first, _, rest) = KEY_LINE.fullmatch(line), line.partition(" ")
        key = pair[1].lower() if pair else ""
        if key in ("roster", "crew", "frozen", "player", "gang", "army") or SIDE_LINE.fullmatch(line):
            # A side that repeats a key has probably swallowed the next side.
            mistyped_gang = self.sides and self.sides[-1].stated.get(key) == (pair and pair[2])
            self.incomplete |= key not in ("gang", "army") or not mistyped_gang
        elif pair and key in ("weapon", "gear"):
            self._unreadable.append(pair[2].partition("(")[0].strip())
        elif slip_of(first, ["side"]):
            self.sides.append(SideDraft(rest))
        elif "(" in line or (pair and key not in (*KEYS, *SIDE_KEYS)):
            name = re.split("[(:]", line)[0].strip()
            self._unreadable.append(several[2] if (several := _COPIES.fullmatch(name)) else name)
            self.incomplete |= not self.sides and "(" in line

    def explains(self, line: str) -> bool:
        """Whether a line names something whose own line could not be read."""
        return any(
            re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", fold(line)) for name in self._unreadable
        )

    def reserve_lines(self) -> list[tuple[int, str]]:
        """`reserve:` as lines of play, for a system in which going into reserve is an action."""
        if IN_RESERVE in self.ruleset.vocabulary.statuses:
            return []
        return [
            (number, f"{quoted(name)} {IN_RESERVE}") for side in self.sides for number, name in side.reserve
        ]

    def _add_names(self, *names: str | None) -> None:
        for name in filter(None, names):
            self._copies[fold(name)] += 1
            copy = self._copies[fold(name)]
            self.names.add(name if copy == 1 else f"{name} {copy}", name)

    @cached_property
    def _known_names(self) -> KnownNames:
        return KnownNames(self.ruleset.known_names())

    def _refuse_typos(self, *names: str) -> None:
        for name in names:
            if name not in self._meant_as_written and (meant := self._known_names.meant_by(name)):
                raise BadInput(f'"{name}" is not known. Did you mean "{meant}"? If not, put it in quotes.')
            self._meant_as_written.add(name)

    def read_key_or_side(self, number: int, line: str) -> bool:
        if side := SIDE_LINE.fullmatch(line):
            self._side(unquoted(side[1]))
        elif (pair := KEY_LINE.fullmatch(line)) and pair[1].lower() in KEYS:
            self._game_key(pair[1].lower(), pair[2])
        elif pair and pair[1].lower() == "mission":
            self._game_key("scenario", pair[2])
        elif pair and pair[1].lower() in SIDE_KEYS:
            self._side_key(number, pair[1].lower(), pair[2])
        else:
            return False
        return True

    def fighter(self, number: int, line: str) -> None:
        found = profiles.parse_description(line, ("skills", "rules", "cost"))
        if found.bracketed is None or not found.name or not self.sides:
            raise BadInput(self._unknown_line_message(found.name))
        profiles.move_characteristics(found, self.ruleset.vocabulary)
        fighter_type, profile = profiles.type_and_profile(found.bracketed, self.ruleset.vocabulary)
        weapons = {fold(weapon.name): weapon for weapon in self.declared_kit.weapons}
        gear = {fold(item.name): item for item in self.declared_kit.gear}
        self._meant_as_written.update(map(unquoted, re.findall(QUOTED, line)))
        several = _COPIES.fullmatch(found.name)
        listed = [part for item in found.listed for part in _weapon_and_fittings(item, weapons)]
        entry = RosterEntry(
            name=unquoted(several[2]) if several else found.name,
            type=fighter_type,
            profile=profile,
            items=tuple(item for item in listed if fold(item) not in weapons | gear),
            weapons=tuple(weapons[fold(item)] for item in listed if fold(item) in weapons),
            gear=tuple(gear[fold(item)] for item in listed if fold(item) in gear),
            skills=found.items("skills"),
            rules=found.items("rules"),
            unit=self.sides[-1].unit,
            cost=found.cost,
            typed=True,
        )
        self._add_fighter(number, entry, int(several[1]) if several else 1)

    def _unknown_line_message(self, start: str) -> str:
        vocabulary = self.ruleset.vocabulary
        keys = [f"{key}:" for key in (*KEYS, *SIDE_KEYS, *roll_offs(vocabulary), "result")]
        phases = [f"{phase} phase" for phase in vocabulary.phases]
        meant = hint(start, [*keys, "side", "round", *phases, *self.names.spellings])
        if not self.sides:
            return f'"{start[:60]}" is not a header line, and no side has begun.{meant}'
        return f'"{start[:60]}" is not a header line, an action, or "NAME (TYPE): WEAPON, ...".{meant}'

    def _add_fighter(self, number: int, fighter: RosterEntry | Model, copies: int = 1) -> None:
        self.sides[-1].fighters += [(number, fighter)] * copies
        if sum(len(side.fighters) for side in self.sides) > limits.MODELS_IN_A_GAME:
            raise BadInput(f"a game may have at most {limits.MODELS_IN_A_GAME:,} models.")
        self._add_names(*[fighter.name] * copies)

    def _side(self, name: str) -> None:
        if any(fold(side.name) == fold(name) for side in self.sides):
            raise BadInput(f'there is already a side called "{name}".')
        if len(self.sides) >= limits.SIDES_IN_A_GAME:
            raise BadInput(f"a game may have at most {limits.SIDES_IN_A_GAME} sides.")
        self.sides.append(SideDraft(name))
        self._add_names(name)

    def _game_key(self, key: str, value: str) -> None:
        if key == "setting":
            self._setting(value)
        elif key == "settings":
            self._settings_file(unquoted(value))
        elif key in ("board", "terrain"):
            self._board_or_terrain(key, value)
        elif key in ("weapon", "profile", "gear"):
            self._kit(key, value)
        elif value:
            value = _header_value(key, unquoted(value))
            if self.values.setdefault(key, value) != value:
                raise BadInput(f'"{key}:" was already given as "{self.values[key]}". A file holds one game.')

    def _setting(self, text: str) -> None:
        settings = self.ruleset.vocabulary.settings
        written, _, value = (fold(unquoted(part)) for part in text.partition("="))
        name = re.sub("[-_]", " ", written)
        if name not in settings:
            raise BadInput(f'there is no setting "{written}".{hint(written, settings)}')
        value = {"true": "on", "yes": "on", "false": "off", "no": "off"}.get(value, value)
        settings[name].refuse_wrong(name, value)
        self.settings[name] = value

    def _settings_file(self, path: str) -> None:
        """Reads a file of `NAME = VALUE` settings. A line with no `=` continues the one above it."""
        data, source = self.read_file(path)
        entries: list[tuple[int, str]] = []
        text = decode(data, source)
        check_lines(text.count("\n"), source)
        for number, line in enumerate(map(clean, text.split("\n")), 1):
            if line and entries and "=" not in line:
                start, entry = entries.pop()
                entries.append((start, f"{entry}{'' if entry[-1] in ',=' else ','} {line}"))
            elif line:
                entries.append((number, line))
        for number, entry in entries:
            try:
                self._setting(entry)
            except BadInput as error:
                raise error.at(source, number) from error

    def _board_or_terrain(self, key: str, value: str) -> None:
        if key == "board":
            if not (size := _BOARD.fullmatch(value)):
                raise BadInput('write the size of the board as "board: 48 x 48".')
            self.board = Board(float(size[1]), float(size[2]))
        elif self.board is None or len(self.board.terrain) >= limits.MODELS_IN_A_GAME:
            raise BadInput(
                f'terrain needs a "board:" line first, and is limited to {limits.MODELS_IN_A_GAME:,} pieces.'
            )
        else:
            cursor = Cursor(value)
            kind = cursor.expect(words(("wall", "obstacle")), "a kind of terrain")
            piece = Terrain(kind, *(cursor.number("two ends, as four numbers") for _ in range(4)))
            cursor.finish()
            self.board = replace(self.board, terrain=(*self.board.terrain, piece))

    def _kit(self, key: str, value: str) -> None:
        """Gives a weapon, profile or gear line to the frozen model above, or else keeps it for later ones."""
        fighters = self.sides[-1].fighters if self.sides else []
        if fighters and isinstance(frozen := fighters[-1][1], Model):
            fighters[-1] = (fighters[-1][0], with_kit(frozen, key, value, {}))
        else:
            self.declared_kit = with_kit(
                self.declared_kit, key, value, self.ruleset.vocabulary.weapon_figures
            )

    def _side_key(self, number: int, key: str, value: str) -> None:
        if not self.sides:
            raise BadInput(f'"{key}:" belongs under a line such as "side Ash".')
        side, text = self.sides[-1], unquoted(value) or None
        side.record_once(key, value)
        if key == "player":
            side.player = text
            if gang := self._campaign_gang(side, needed=False):
                self._add_names(*(model.name for model in gang.models))
        elif key in ("gang", "army"):
            side.gang = text if value.startswith('"') or not text else self.ruleset.gang_name(text)
            if side.gang == value:
                self._refuse_typos(value)
        elif key == "unit":
            side.unit = text
            self._add_names(text)
        elif key == "rating":
            side.rating = profiles.whole_number(value, "a rating")
        elif key == "roster":
            side.roster = self.ruleset.accept_roster(_roster(*self.read_file(text or "")))
            entries = side.roster.entries
            self._add_names(*(entry.name for entry in entries), *{entry.unit for entry in entries})
        elif key == "crew":
            side.crew = (number, [*(side.crew[1] if side.crew else []), *map(unquoted, split(value, ","))])
            if side.roster is None:
                self._add_names(*side.crew[1])
        elif key in RESERVE_KEYS:
            side.reserve += [(number, unquoted(name)) for name in split(value, ",")]
        else:
            self._add_fighter(number, frozen_model(value, side.unit))

    def opened(self) -> GameOpened:
        gangs = filter(None, (self._campaign_gang(side, needed=False) for side in self.sides))
        spare = [model.name for gang in gangs for model in gang.models]
        sides = with_distinct_names([self._build_side(side) for side in self.sides], spare)
        values = self.values
        opened = GameOpened(
            id=values.get("id", ""),
            rules=self.ruleset.name,
            rules_version=values.get("version", self.ruleset.version),
            sides=sides,
            label=values.get("game"),
            date=values.get("date") or None,
            event=values.get("event"),
            scenario=values.get("scenario"),
            scoring=self._scoring(),
            settings=self.settings,
            detail=detail_named(values.get("detail", "every roll")),
            origin="simulated" if values.get("origin") == "simulated" else "real",
            board=self.board,
            campaign=values.get("campaign"),
        )
        return opened if opened.id else replace(opened, id=derived_id(opened))

    def _campaign_gang(self, side: SideDraft, *, needed: bool) -> Side | None:
        """The side's gang in the game's campaign. An exported game has its figures already."""
        if self.gangs is None or "campaign" not in self.values or "version" in self.values:
            return None
        try:
            return self.gangs(self.values["campaign"], side.player or side.name, self.ruleset.name)
        except BadInput as error:
            if needed:
                raise BadInput(str(error), place=side.crew[0] if side.crew else None) from error
            return None

    def _scoring(self) -> str | None:
        """A club's scenario. An exported game has its own, or had none when it was played."""
        name = None if "version" in self.values else self.values.get("scenario")
        return self.ruleset.frozen_scenario(name, self.values.get("scoring"))

    def _build_side(self, side: SideDraft) -> Side:
        in_campaign = self._campaign_gang(side, needed=False) or Side("")
        roster = side.roster or Roster()
        gang = side.gang or (roster.gang and self.ruleset.gang_name(roster.gang)) or in_campaign.gang
        models: list[Model] = []
        try:
            everyone = not side.fighters and self.values.get("detail") != "result"
            wants_gang = not side.roster and (side.crew or everyone)
            if wants_gang and self._campaign_gang(side, needed=bool(side.crew)):
                models += crew_from_gang(side, in_campaign)
            else:
                models += [self.ruleset.build_model(gang, entry) for entry in crew_of(side, roster)]
        except BadInput as error:
            if not self.incomplete:
                self.problems.add(error, None)
            self.incomplete = True
        for number, fighter in [*side.fighters, *self._listed_as_kit(side, gang)]:
            try:
                models.append(fighter if isinstance(fighter, Model) else self._build_model(gang, fighter))
            except BadInput as error:
                if not self.explains(str(error)):
                    self.problems.add(error, number)
                self._unreadable.append(fighter.name)
        ratings = (side.rating, in_campaign.rating, roster.rating)
        rating = next((each for each in ratings if each is not None), None)
        built = Side(side.name, side.player, gang, tuple(models), rating)
        for number, name in side.reserve if IN_RESERVE in self.ruleset.vocabulary.statuses else ():
            if not self.incomplete and not self.explains(name):
                with self.problems.at(number):
                    built = with_reserve(built, name)
        return built

    def _listed_as_kit(self, side: SideDraft, gang: str | None) -> list[tuple[int, RosterEntry]]:
        """The models, such as beasts, that are listed as kit and have no line of their own."""
        typed = [(number, each) for number, each in side.fighters if isinstance(each, RosterEntry)]
        if not typed:
            return []
        try:
            accepted = self.ruleset.accept_roster(Roster(gang, entries=tuple(each for _, each in typed)))
        except BadInput as error:
            self.problems.add(error, typed[0][0])
            return []
        return [(typed[0][0], entry) for entry in accepted.entries[len(typed) :]]

    def _build_model(self, gang: str | None, entry: RosterEntry) -> Model:
        model = self.ruleset.build_model(gang, entry)
        self._refuse_typos(*(name for name in model.unknown if name != model.type), *entry.skills)
        return model


def _weapon_and_fittings(item: str, declared: Container[str]) -> list[str]:
    """Splits `rifle with infra-sight` if the header declares the rifle, which no catalogue would know."""
    parts = re.split(" with ", item, maxsplit=1, flags=re.IGNORECASE)
    return parts if fold(item) not in declared and fold(parts[0]) in declared else [item]


def _roster(data: bytes, source: str) -> Roster:
    from battlelog_events.formats.rosters import read_roster  # Audits that name no roster start sooner.

    return read_roster(data, source)


def derived_id(opened: GameOpened) -> str:
    """Derives an id for a game that states none. Editing the play or saving again does not change it."""
    sides = [
        (side.name, side.player, side.gang, [model.name for model in side.models]) for side in opened.sides
    ]
    facts = (opened.rules, opened.label, opened.date, opened.event, opened.scenario, opened.origin, sides)
    return sha256(fold(encode(facts).decode()).encode()).hexdigest()[:20]


def detail_named(text: str) -> Detail:
    details: tuple[Detail, ...] = get_args(Detail)
    for detail in details:
        if fold(text).removesuffix(" only") == detail:
            return detail
    raise BadInput(f"the detail is one of: {', '.join(details)}.{hint(text, details)}")


def _header_value(key: str, value: str) -> str:
    if key == "detail":
        return detail_named(value)
    if key == "date":
        return iso_date(value) or ""
    if key == "id" and not ID.fullmatch(value):
        raise BadInput("an id is up to 64 letters, digits and dashes.")
    if key == "origin" and fold(value) not in get_args(Origin):
        raise BadInput(f'the origin is "real" or "simulated".{hint(value, get_args(Origin))}')
    return fold(value) if key in ("origin", "rules") else value

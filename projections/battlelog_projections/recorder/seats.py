"""One side's place in a lobby: its roster, from a file or from typed lines, and what is amiss with it."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from battlelog_events.formats.notation.quoting import SAFE_ITEM, SAFE_NAME, bare_or_quoted
from battlelog_events.formats.notation.reader import read_side
from battlelog_events.formats.text import fold, unique_names
from battlelog_projections.kernel import Ruleset
from battlelog_projections.notation_codec import no_files
from battlelog_projections.rosters import ruleset_for
from battlelog_projections.rulesets import editions_of
from battlelog_schemas.errors import BadInput, nearest
from battlelog_schemas.events import UNNOTED
from battlelog_schemas.forces import Model, Side, Stat
from battlelog_schemas.roster import Roster, RosterEntry

MOST_CHARACTERS = 20_000
# How alike two names must be for one to be suggested for the other.
_CLOSE = 0.7


class Fighter(Struct, frozen=True, forbid_unknown_fields=True):
    """What a typed line says. `profile` has only the characteristics that differ from the type's."""

    name: Annotated[str, Meta(max_length=200)]
    type: str
    profile: dict[str, Stat] = {}
    kit: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()


class Seat(Struct, frozen=True):
    """`side` holds the whole roster, of which `resting` are in recovery. It is ready once it has a `crew`,
    and `picked` is the crew so far. The roster came from `file`, or else from `lines`, which name `fighters`.
    `unknown` maps each name that the rules lack to a close one that they have. `warnings` affect play,
    and `advice` does not."""

    side: Side
    resting: tuple[str, ...] = ()
    crew: tuple[str, ...] | None = None
    picked: tuple[str, ...] = ()
    file: Roster | None = None
    lines: str = ""
    fighters: dict[str, Fighter] = {}
    unknown: dict[str, str | None] = {}
    warnings: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()


def from_file(seat: Seat, file: Roster, ruleset: Ruleset[Any]) -> Seat:
    roster = ruleset.accept_roster(file)
    _refuse_another_games_gang(roster, ruleset)
    gang = roster.gang and ruleset.gang_name(roster.gang)
    names = unique_names([entry.name for entry in roster.entries])
    entries = [replace(entry, name=name) for entry, name in zip(roster.entries, names, strict=True)]
    models = tuple(ruleset.build_model(gang, entry) for entry in entries)
    if not any(model.profile.keys() >= {"WS", "BS"} or len(model.profile) > 4 for model in models):
        raise BadInput(f"the roster gives nobody a statline under {ruleset.title}. Is it for another game?")
    side = replace(seat.side, gang=gang, models=models, rating=roster.rating, reserve=())
    resting = tuple(entry.name for entry in entries if entry.recovering)
    return _checked(Seat(side, resting, picked=seat.picked, file=file), roster, ruleset)


def _refuse_another_games_gang(roster: Roster, ruleset: Ruleset[Any]) -> None:
    """A spreadsheet names no game, but its gang may give it away."""
    own = ruleset_for(roster)
    if own.name not in editions_of(ruleset.name) and (
        own.gang_name(roster.gang or "") in own.gang_lists("").gangs
    ):
        raise BadInput(f"the roster is for another game: {roster.gang} is a gang of {own.title}.")


def from_lines(seat: Seat, lines: str, ruleset: Ruleset[Any]) -> Seat:
    """Reads `lines`, which are written as under `side` in a battle file."""
    if len(lines) > MOST_CHARACTERS:
        raise BadInput(f"a typed roster may have at most {MOST_CHARACTERS:,} characters.")
    lines = "\n".join(lines.splitlines())
    typed, draft = read_side(lines, ruleset, no_files)
    # Beasts that were listed as kit come last, and have no line.
    written = zip(typed.models, (entry for _, entry in draft.fighters), strict=False)
    entries = {model.name: entry for model, entry in written if isinstance(entry, RosterEntry)}
    fighters = {name: _fighter(name, entry) for name, entry in entries.items()}
    side = replace(typed, name=seat.side.name, player=seat.side.player)
    made = Seat(side, picked=seat.picked, lines=lines, fighters=fighters)
    return _checked(made, Roster(typed.gang, entries=tuple(entries.values())), ruleset)


def _fighter(name: str, entry: RosterEntry) -> Fighter:
    declared = (*(each.name for each in entry.weapons), *(each.name for each in entry.gear))
    return Fighter(name, entry.type, entry.profile, (*declared, *entry.items), entry.skills)


def rebuilt(seat: Seat, earlier: Seat, ruleset: Ruleset[Any]) -> Seat:
    """Gives a seat the roster of an `earlier` one, as these rules read it."""
    if earlier.file:
        return from_file(seat, earlier.file, ruleset)
    if earlier.side.models and not earlier.lines:
        raise BadInput("the roster must be given again.")
    return from_lines(seat, earlier.lines, ruleset)


def with_fighter(seat: Seat, replaces: str | None, fighter: Fighter | None, ruleset: Ruleset[Any]) -> Seat:
    """Adds, rewrites or removes one fighter's line. The other lines stay as they were typed."""
    lines = seat.lines.splitlines()
    if seat.side.models and not lines:
        raise BadInput("this roster came from a file. Change the file, or start a new one here.")
    if fighter and not fighter.name.strip():
        raise BadInput("the fighter needs a name.")
    if replaces is None:
        lines += [_line(fighter, RosterEntry(""))] if fighter else []
        return from_lines(seat, "\n".join(lines), ruleset)
    if replaces not in seat.fighters:
        raise BadInput(f'there is no line for "{replaces}".')
    side, draft = read_side(seat.lines, ruleset, no_files)
    number, old = draft.fighters[[model.name for model in side.models].index(replaces)]
    assert isinstance(old, RosterEntry)
    # A line such as "3 x Ganger" becomes one line for each.
    written = [
        fighter if model.name == replaces else seat.fighters[model.name]
        for model, (at, _) in zip(side.models, draft.fighters, strict=False)
        if at == number
    ]
    lines[number - 1 : number] = [_line(each, old) for each in written if each]
    picked = tuple(fighter.name if fighter and name == replaces else name for name in seat.picked)
    return from_lines(replace(seat, picked=picked), "\n".join(lines), ruleset)


def _line(fighter: Fighter, old: RosterEntry) -> str:
    def listed(items: Sequence[str]) -> str:
        return ", ".join(bare_or_quoted(item, SAFE_ITEM) for item in items)

    figures = (
        f"{bare_or_quoted(key)} {'-' if value is None else bare_or_quoted(str(value))}"
        for key, value in fighter.profile.items()
    )
    brackets = ", ".join([bare_or_quoted(fighter.type), *figures])
    clauses = {"skills": listed(fighter.skills), "rules": listed(old.rules), "cost": old.cost}
    tail = "".join(f"; {key}: {value}" for key, value in clauses.items() if value)
    return f"{bare_or_quoted(fighter.name.strip(), SAFE_NAME)} ({brackets}): {listed(fighter.kit)}{tail}"


def _checked(seat: Seat, roster: Roster, ruleset: Ruleset[Any]) -> Seat:
    """Adds what the rules do not know about a roster, and their advice."""
    models = seat.side.models
    if not models:
        return replace(seat, picked=())
    checked = ruleset.check_roster(roster)
    unknown = {name: checked.unknown.get(name) for model in models for name in model.unknown}
    known = list(ruleset.known_names()) if unknown or checked.unknown else []
    unknown = {name: _meant(name, match, known) for name, match in (unknown | checked.unknown).items()}
    return replace(
        seat,
        side=replace(seat.side, gang=seat.side.gang or checked.gang),
        picked=tuple(model.name for model in models if model.name in seat.picked),
        unknown=unknown,
        warnings=tuple(dict.fromkeys(_lacking_figures(models))),
        advice=(*checked.advice, *roster.notes),
    )


def _meant(name: str, match: str | None, known: list[str]) -> str | None:
    """The likeliest reading of an unknown name. A clipped one, such as "kraks", begins the name meant."""
    starts = (f"{fold(name)} ", f"{fold(name).removesuffix('s')} ")
    longer = (each for start in starts for each in known if fold(each).startswith(start))
    match = match or nearest(name, known)
    is_close = match and SequenceMatcher(None, fold(name), fold(match)).ratio() >= _CLOSE
    return next(longer, match if is_close else None)


def _lacking_figures(models: Sequence[Model]) -> Iterator[str]:
    for weapon in (weapon for model in models for weapon in model.weapons):
        stats = (pair for profile in weapon.profiles for pair in profile.stats.items())
        if lacking := [key for key, value in stats if value == UNNOTED]:
            yield (
                f"The book gives the {weapon.name} no {', '.join(lacking)}, so no dice are asked for it. "
                f'To record them, type a "weapon: {weapon.name} (...)" line with your figures first.'
            )

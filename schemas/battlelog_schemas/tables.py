"""The warehouse's tables, as Arrow schemas that carry their own documentation.

They fit every game system: what counts as an attack, a hit or a casualty is the system's to say.
"""

import pyarrow as pa

TABLES_VERSION = 2
"""Raised whenever the rows of every ruleset change, which makes the next build a full one."""

_TEXT, _INT, _REAL, _BOOL = pa.string(), pa.int32(), pa.float64(), pa.bool_()
_TEXTS = pa.list_(_TEXT)
_Column = tuple[str, pa.DataType, str]

_GAME: tuple[_Column, ...] = (
    ("game_id", _TEXT, "The game's id."),
    ("rules", _TEXT, "The game system, or `unspecified` for results that name none."),
    ("origin", _TEXT, "`real` or `simulated`."),
)


def _table(about: str, *columns: _Column) -> pa.Schema:
    fields = [pa.field(name, kind, metadata={"about": text}) for name, kind, text in columns]
    return pa.schema(fields, metadata={"about": about})


def about(part: pa.Schema | pa.Field) -> str:
    """What a table or a column holds."""
    return str(part.metadata[b"about"].decode())


GAMES = _table(
    "A row for each game, whether it was logged or is only a tournament result.",
    *_GAME,
    ("label", _TEXT, "The game's own name, which need not be unique."),
    ("event", _TEXT, "The tournament or campaign."),
    ("event_round", _INT, "The tournament's round."),
    ("date", pa.date32(), "The day it was played."),
    ("scenario", _TEXT, "The scenario."),
    ("logged", _BOOL, "It has an event log that can be replayed."),
    (
        "detail",
        _TEXT,
        "`every roll`, `attacks`, `casualties`, `result`, or `mixed` if it changed during play.",
    ),
    ("finished", _BOOL, "It has a result."),
    ("void", _BOOL, "A referee voided it."),
    ("bye", _BOOL, "It is a tournament bye."),
    ("counted", _BOOL, "It belongs in win rates: finished, with two sides or more, not void and no bye."),
    ("sides", _INT, "How many sides played."),
    ("winner", _TEXT, "The side that won alone. Null for a draw or a shared win."),
    ("rounds", _INT, "The last round begun."),
    ("events", _INT, "How many events its log has."),
    ("violations", _INT, "How many violations the audit found."),
    ("coverage", _REAL, "The steps that the audit checked over the steps due, from 0 to 1."),
    ("head", _TEXT, "The head hash of the log that these rows came from."),
)

SIDES = _table(
    "A row for each side of each game.",
    *_GAME,
    ("side", _TEXT, "The side's name, unique in its game."),
    ("seat", _INT, "Its place in the game's list of sides, from 1."),
    ("player", _TEXT, "Who played it."),
    ("gang", _TEXT, "The kind of force: a gang, an army or a warband."),
    ("rating", _INT, "Its rating or points, else the sum of its models' costs if all are known."),
    ("counted", _BOOL, "As in `games`."),
    ("outcome", _TEXT, "`win`, `draw`, `loss` or `bye`. Null while unfinished, or if void."),
    ("points", _REAL, "1 for a win, 0.5 for a draw, 0 for a loss. Null unless `counted`."),
    ("score", _REAL, "Its score in the result."),
    ("first_priority", _BOOL, "It acted first. Null if the log does not show who did."),
    ("models", _INT, "How many models it fielded."),
    ("casualties", _INT, "How many ended as casualties. Null if only the result is known."),
    ("fled", _INT, "How many of them fled."),
)

MODELS = _table(
    "A row for each model of each logged game, as it ended.",
    *_GAME,
    ("side", _TEXT, "Its side."),
    ("model", _TEXT, "Its name, unique in its game."),
    ("type", _TEXT, "Its fighter or troop type."),
    ("unit", _TEXT, "Its unit, in systems that have them."),
    ("cost", _INT, "Its cost with its kit."),
    ("status", _TEXT, "Its last status, in its system's words."),
    ("wounds", _INT, "The Wounds that it has left."),
    ("conditions", _TEXTS, "Its conditions."),
    ("casualty", _BOOL, "It was taken out of action or killed."),
    ("fled", _BOOL, "It fled. Flight is credited to no weapon."),
    ("felled_by", _INT, "The `seq` of the attack credited with it as a casualty."),
)

KIT = _table(
    "A row for each weapon, piece of gear and skill that a model brought. Two pistols are two rows.",
    *_GAME,
    ("side", _TEXT, "The model's side."),
    ("model", _TEXT, "The model."),
    ("kind", _TEXT, "`weapon`, `gear` or `skill`."),
    ("name", _TEXT, "The item's name."),
    ("cost", _INT, "The item's cost."),
)

ATTACKS = _table(
    "A row for each weapon used in each attack. Play that was taken back or voided is left out.",
    *_GAME,
    ("seq", _INT, "The event that declared the attack."),
    ("round", _INT, "The round."),
    ("side", _TEXT, "The attacker's side."),
    ("model", _TEXT, "The attacking model or unit."),
    ("type", _TEXT, "The attacker's type."),
    ("verb", _TEXT, "The action, in its system's words."),
    ("weapon", _TEXT, "The weapon, as named in `kit`. Null if the log does not say."),
    ("profile", _TEXT, "The weapon's profile, where it has several."),
    ("range", _REAL, "The distance declared, in the system's unit."),
    ("target", _TEXT, "The model or unit attacked."),
    ("target_side", _TEXT, "The target's side."),
    ("target_type", _TEXT, "The target's type."),
    ("dice_logged", _BOOL, "The audit followed its dice. If not, the next nine columns are null."),
    ("hit_rolls", _INT, "Rolls to hit whose faces were noted. A re-roll is one more."),
    ("hits", _INT, "Those that passed."),
    ("expected_hits", _REAL, "The sum of their exact chances."),
    ("total_hits", _INT, "All its hits, with those of rapid fire, blasts and templates."),
    ("wound_rolls", _INT, "Rolls to wound. One hit can bring several."),
    ("wounds", _INT, "Those that passed."),
    ("expected_wounds", _REAL, "The sum of their exact chances: what to expect of the hits scored."),
    ("unsaved_wounds", _INT, "Wounds that no save stopped."),
    ("expected_unsaved", _REAL, "What to expect of the wounds scored, by the saves' exact chances."),
    ("wounds_lost", _INT, "Wounds that it cost enemy models."),
    ("serious_injuries", _INT, "Enemies that it left down but still on the table."),
    (
        "out_of_action",
        _INT,
        "Enemy casualties, with those that followed from it: a coup de grace, a fire, a failed Recovery.",
    ),
    ("ran_dry", _BOOL, "It left the weapon out of ammunition."),
)

ROLLS = _table(
    "A row for each roll: one die, or dice that are added up. Play taken back or overruled is left out.",
    *_GAME,
    ("seq", _INT, "The roll's event."),
    ("step", _INT, "The event that began its action; for an attack, `attacks.seq`."),
    ("round", _INT, "The round."),
    ("side", _TEXT, "The side that rolled."),
    ("player", _TEXT, "That side's player."),
    ("model", _TEXT, "The model or unit that rolled."),
    ("about", _TEXT, "Whom the roll concerned."),
    ("purpose", _TEXT, "What it was for, in its system's words: `hit`, `save`, `cool`."),
    ("weapon", _TEXT, "The weapon involved."),
    ("die", _TEXT, "The kind of each die. Null if the system has no such roll."),
    ("faces", _TEXTS, "The faces that stood; `?` was not noted."),
    ("first_faces", _TEXTS, "The faces that a re-roll replaced."),
    ("total", _INT, "The sum of the faces, if all are numbers."),
    ("needed", _INT, "The number needed, if the roll could pass or fail."),
    ("chance", _REAL, "The exact chance of passing, for the dice that stood."),
    ("passed", _BOOL, "The dice passed, however the table played it."),
    ("first_passed", _BOOL, "The dice that a re-roll replaced had passed. Null if there were none."),
)

FACES = _table(
    "How often each side threw each face in each game, with the faces that re-rolls replaced.",
    *_GAME,
    ("side", _TEXT, "The side that rolled."),
    ("player", _TEXT, "That side's player."),
    ("die", _TEXT, "The kind of die."),
    ("face", _TEXT, "The face."),
    ("count", _INT, "How many times it came up."),
    ("die_faces", _TEXTS, "Every side of that die."),
)

FINDINGS = _table(
    "A row for each violation or query, and for each rule that a game's audit could not check.",
    *_GAME,
    ("kind", _TEXT, "`violation`, `query` or `unchecked`."),
    ("rule", _TEXT, "The rule."),
    ("seq", _INT, "A violation's or query's event."),
    ("message", _TEXT, "A finding's arithmetic, or why the rule went unchecked."),
    ("count", _INT, "1 for a violation or query, else how many times the rule went unchecked."),
)

SET_ASIDE = _table(
    "A row for each stored game or tournament that could not be counted. Withdrawn ones are not listed.",
    ("game_id", _TEXT, "The game's id."),
    ("reason", _TEXT, "Why it was set aside."),
)

TABLES: dict[str, pa.Schema] = {
    "games": GAMES,
    "sides": SIDES,
    "models": MODELS,
    "kit": KIT,
    "attacks": ATTACKS,
    "rolls": ROLLS,
    "faces": FACES,
    "findings": FINDINGS,
    "set_aside": SET_ASIDE,
}

_USE = (
    *((name, _INT) for name in ("hit_rolls", "hits", "wound_rolls", "wounds", "unsaved_wounds")),
    *((name, _REAL) for name in ("expected_hits", "expected_wounds", "expected_unsaved")),
    *((name, _INT) for name in ("serious_injuries", "out_of_action")),
)

ITEM_TOTALS = _table(
    "A row for each weapon, fighter type and skill in each game.",
    *_GAME,
    ("kind", _TEXT, "`weapon`, `type` or `skill`."),
    ("key", _TEXT, "Its name in lower case."),
    ("name", _TEXT, "Its name as written."),
    ("seats", pa.int64(), "Bit N is set if the side in seat N brought it."),
    ("copies", _INT, "How many were brought."),
    ("cost", pa.int64(), "What they cost together, if every one has a cost."),
    ("attacks", _INT, "Its rows in `attacks`."),
    ("attacks_with_dice", _INT, "Those whose dice were logged."),
    ("ran_dry", _INT, "Those with dice that left it out of ammunition."),
    *((name, kind, "The sum of that column of `attacks`.") for name, kind in _USE),
)

SIDE_LUCK = _table(
    "A row for each side that logged dice in each game.",
    *_GAME,
    ("side", _TEXT, "The side that rolled."),
    ("rolls", _INT, "Its rolls that have a stake."),
    ("luck", _REAL, "What they gave beyond their expectation, in models."),
    ("variance", _REAL, "The variance of that sum for fair dice."),
)

ROLLUPS: dict[str, pa.Schema] = {"item_totals": ITEM_TOTALS, "side_luck": SIDE_LUCK}
"""Sums of the tables, for the statistics alone. They are kept by game, so that every filter is exact."""

SCHEMAS = TABLES | ROLLUPS

UNSPECIFIED_RULES = "unspecified"

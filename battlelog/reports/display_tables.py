"""Statistics as tables for the terminal and the dashboard. Figures from too few games are hidden."""

from collections.abc import Sequence

from battlelog.reports.summaries import (
    TOO_FEW,
    TOO_FEW_ROLLS,
    effect_of,
    luck_in_a_word,
    percent,
    points,
    value_of,
)
from battlelog_pipelines.statistics.casualties import Casualties
from battlelog_pipelines.statistics.fairness import Fairness
from battlelog_pipelines.statistics.gangs import GangRecord, GangStats, Record
from battlelog_pipelines.statistics.intervals import ENOUGH_ROLLS, wilson
from battlelog_pipelines.statistics.kit import KitStats, Use
from battlelog_pipelines.statistics.luck import RollLuck, SideLuck
from battlelog_pipelines.statistics.players import PlayerStats
from battlelog_pipelines.statistics.playouts import Playouts
from battlelog_projections.rulesets import title_of, vocabulary_of

Rows = list[dict[str, object]]
UNNAMED = "Unnamed players"


def gangs(table: Sequence[GangStats], noun: str = "gang") -> Rows:
    return [
        {
            noun.capitalize(): row.gang,
            **_record(row),
            "With equal players": TOO_FEW
            if row.too_few
            else percent(row.adjusted, row.adjusted_low, row.adjusted_high),
            "Mirror matches": row.mirrors,
            "Rank": str(row.rank or ""),
        }
        for row in table
    ]


def gang_records(table: Sequence[GangRecord], noun: str = "gang") -> Rows:
    return [{noun.capitalize(): row.gang, **_record(row), "Mirror matches": row.mirrors} for row in table]


def players(table: Sequence[PlayerStats]) -> Rows:
    return [
        {
            "Player": row.player,
            **_record(row),
            "Gangs": ", ".join(row.gangs),
            "Luck": "" if row.luck is None else luck_in_a_word(row.luck_percentile),
        }
        for row in table
    ]


def _record(row: GangRecord | PlayerStats) -> dict[str, object]:
    raw = percent(row.win_rate, row.win_rate_low, row.win_rate_high)
    return {
        "Games": row.games,
        "W-D-L": f"{row.wins}-{row.draws}-{row.losses}",
        "Win rate (likely range)": TOO_FEW if row.too_few else raw,
    }


def records(table: Sequence[Record], label: str) -> Rows:
    return [
        {
            "Gang": row.gang,
            label: row.opponent or row.period,
            "Games": row.games,
            "Win rate (likely range)": TOO_FEW if row.too_few else percent(*row.rate),
        }
        for row in table
    ]


def rolls_to_wound(rules: str) -> bool:
    return any(purpose.role == "wound" for purpose in vocabulary_of(rules).purposes.values())


def use(table: Sequence[Use], label: str) -> Rows:
    def against(count: int, expected: float, row: Use) -> str:
        decimals = int(expected < 100)
        return f"{count:,} ({expected:,.{decimals}f})" if row.attacks_with_dice else "no dice logged"

    def harm(row: Use) -> dict[str, object]:
        """Only the columns that the row's rules have."""
        columns: dict[str, object] = {}
        if rolls_to_wound(row.rules):
            columns["Wounds"] = against(row.wounds, row.expected_wounds, row)
            columns["Unsaved"] = against(row.unsaved_wounds, row.expected_unsaved, row)
        if vocabulary_of(row.rules).down:
            columns["Serious Injuries"] = row.serious_injuries
        return columns

    return [
        {
            label: row.part or row.name,
            "Attacks": row.attacks,
            "With dice": row.attacks_with_dice,
            "Hits": against(row.hits, row.expected_hits, row),
            **harm(row),
            "Out of Action": row.out_of_action,
        }
        for row in table
    ]


def casualties(table: Sequence[Casualties]) -> Rows:
    return [
        {
            "Attacks": f"{row.split} {row.part}".strip(),
            "Count": row.attacks,
            "Serious Injuries": f"{row.serious_injuries} ({row.expected_serious_injuries:.1f})",
            "Out of Action": f"{row.out_of_action} ({row.expected_out_of_action:.1f})",
        }
        for row in table
    ]


def worth(table: Sequence[KitStats], label: str) -> Rows:
    def value(row: KitStats) -> str:
        if estimate := value_of(row):
            return "{:.2f} ({:.2f} to {:.2f})".format(*estimate)
        return "no cost known" if row.copies and not row.cost else TOO_FEW

    def dry(row: KitStats) -> str:
        enough = row.attacks_with_dice >= ENOUGH_ROLLS
        return percent(*wilson(row.ran_dry, row.attacks_with_dice)) if enough else "too few attacks to tell"

    return [
        {
            label: row.name,
            f"Casualties a game for 100 {vocabulary_of(row.rules).currency}": value(row),
            "Cost": "" if row.cost is None else f"{row.cost:.0f}",
            "Casualties": row.out_of_action,
            "Logged games": row.games_logged,
            "Brought": row.copies,
            "Attacks with dice": row.attacks_with_dice,
            "Runs dry": dry(row),
        }
        for row in table
    ]


def winning(table: Sequence[KitStats], label: str) -> Rows:
    """Without the column of effects if they are still to be worked out."""
    fitted = all(row.too_few or row.effect is not None for row in table)

    def effect(row: KitStats) -> dict[str, object]:
        return {"Effect of bringing it": points(*gain) if (gain := effect_of(row)) else TOO_FEW}

    def raw(row: KitStats) -> str:
        if row.too_few or row.win_rate is None:
            return TOO_FEW
        return percent(*wilson(row.win_rate * row.games, row.games))

    return [
        {
            label: row.name,
            **(effect(row) if fitted else {}),
            "Games": row.games,
            "Enemy had none": row.unmatched_games,
            "Win rate (likely range)": raw(row),
            "Note": "tied to a gang or player" if row.confounded and not row.too_few else "",
        }
        for row in table
    ]


def luck(table: Sequence[SideLuck]) -> Rows:
    return [
        {
            "Game": row.label or str(row.date or "Unnamed"),
            "Result": row.outcome or "unfinished",
            "Rolls": row.rolls,
            "Luck": luck_in_a_word(row.percentile),
            "Casualties gained": f"{row.luck:+.1f}",
        }
        for row in table
    ]


def rolls(table: Sequence[RollLuck]) -> Rows:
    return [
        {
            "Roll": f"{row.model or row.side}: {row.purpose} {'+'.join(row.faces)}",
            "Casualties gained": f"{row.luck:+.2f}",
            "For": row.player or row.side,
            "Chance of passing": "" if row.chance is None else f"{row.chance:.0%}",
            "Result": "" if row.passed is None else "passed" if row.passed else "failed",
            "Event": row.seq,
        }
        for row in table
    ]


def dice(table: Sequence[Fairness]) -> Rows:
    several = len({row.rules for row in table}) > 1
    return [
        {
            **({"Rules": title_of(row.rules or "")} if several else {}),
            "Player": row.player or UNNAMED,
            "Die": row.die,
            "Rolls": row.rolls,
            "Finding": TOO_FEW_ROLLS if row.too_few else "unusual" if row.unusual else "looks fair",
            "p, corrected": "" if row.p_adjusted is None else f"{row.p_adjusted:.2g}",
            "Would catch": ""
            if row.detectable is None
            else f"a face at {row.detectable:.0%} instead of {row.fair_share:.0%}",
        }
        for row in table
    ]


def chances(playouts: Playouts) -> Rows:
    table: Rows = []
    for side in playouts.sides:
        row: dict[str, object] = {"Side": side.side, "Playouts": playouts.runs}
        chance = percent(side.chance, side.chance_low, side.chance_high)
        if side.as_corrected and side.shifted:
            row |= {"Wins as played": chance, "Wins as corrected": percent(*side.as_corrected)}
            row["Shift"] = points(*side.shifted)
        else:
            row["Wins (likely range)"] = chance
        table.append(row)
    return table

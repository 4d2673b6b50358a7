"""A plain summary of each statistics table, which claims no more than the intervals allow."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict

from battlelog_pipelines.statistics.fairness import Fairness
from battlelog_pipelines.statistics.gangs import GangStats
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, known, stands_out
from battlelog_pipelines.statistics.kit import KitStats
from battlelog_pipelines.statistics.luck import Luck
from battlelog_pipelines.statistics.players import PlayerStats
from battlelog_pipelines.statistics.playouts import Playouts
from battlelog_pipelines.warehouse import Freshness
from battlelog_projections.replay.describe import plural

TOO_FEW = "too few games to tell"
TOO_FEW_ROLLS = "too few rolls to tell"


def percent(value: float, low: float, high: float) -> str:
    return f"{value:.0%} ({low:.0%} to {high:.0%})"


def points(value: float, low: float, high: float) -> str:
    """Format a change of chance in percentage points, with its interval."""
    return "{:+d} points ({:+d} to {:+d})".format(*(round(100 * share) for share in (value, low, high)))


def about_gangs(gangs: Sequence[GangStats], noun: str = "gang") -> str:
    ranked = [gang for gang in gangs if not gang.too_few]
    if not ranked:
        most = max((gang.against_others for gang in gangs), default=0)
        return (
            f"{TOO_FEW.capitalize()} which {noun} wins. A {noun} needs {ENOUGH_GAMES} games against other "
            f"{noun}s to be ranked, and the most played has {plural(most, 'game')}."
        )
    best = ranked[0]
    chance = Estimate(best.adjusted, best.adjusted_low, best.adjusted_high)
    figure = f"beats an average {noun} {percent(*chance)} of the time, over {plural(best.games, 'game')}"
    if stands_out(chance, 0.5, len(ranked)):
        return f"{best.gang} is stronger than average: with equal players and ratings it {figure}."
    lucky = f" Among {len(ranked)} {noun}s, one often looks that good by luck." * (best.adjusted_low > 0.5)
    leader = f"With equal players and ratings, {best.gang} {figure}."
    return f"No {noun} is clearly stronger than average. {leader}{lucky}"


def confounding(gangs: Sequence[GangStats]) -> str | None:
    """A warning that names the gangs whose strength cannot be told from their players', if any."""
    names = [gang.gang for gang in gangs if gang.confounded and not gang.too_few]
    if not names:
        return None
    who = "Few players or none changed gang"
    if len(names) < sum(not gang.too_few for gang in gangs):
        who = f"Few who played {' or '.join(names)} played any other gang"
    return (
        f"{who}, so these games can barely tell a strong gang from strong players. The adjusted intervals "
        "are wide to match, and they narrow when people try other gangs."
    )


def about_kit(kit: Sequence[KitStats], noun: str) -> str:
    effects = [(effect, row) for row in kit if (effect := effect_of(row))]
    if not effects:
        return (
            f"{TOO_FEW.capitalize()} whether any {noun} wins games. One needs {ENOUGH_GAMES} finished games "
            "against a side without it."
        )
    clear = [(effect, row) for effect, row in effects if stands_out(effect, 0, len(effects))]
    effect, best = max(clear or effects, key=lambda pair: pair[0].low)
    figure = (
        f"changes the chance of winning by {points(*effect)}, over {plural(best.unmatched_games, 'game')}"
    )
    if clear:
        return f"Bringing {best.name} wins games: with gang, player and rating equal, it {figure}."
    return (
        f"No {noun} clearly wins games, once gang, player and rating are allowed for. The likeliest of "
        f"{len(effects)} is {best.name}, which {figure}."
    )


def about_use(kit: Sequence[KitStats]) -> str:
    row = max(kit, key=lambda row: row.attacks)
    if not row.attacks:
        return "No attack was logged in these games."
    attacks = plural(row.attacks, "attack")
    made = f"Most used is {row.name}, whose {attacks} took {row.out_of_action:,} Out of Action."
    if not row.hit_rolls:
        return made
    hits = f"{row.hits:,} of {row.hit_rolls:,} rolls"
    return f"{made} It hit with {hits}, where {row.expected_hits:,.0f} were due."


def about_worth(kit: Sequence[KitStats], noun: str) -> str:
    values = [(value, row) for row in kit if (value := value_of(row))]
    if not values:
        return f"{TOO_FEW.capitalize()} what any {noun} is worth: it takes a cost and {ENOUGH_GAMES} games."
    value, best = max(values, key=lambda pair: pair[0].low)
    return (
        f"The surest value is {best.name}: {value.value:.2f} Out of Action a game for each 100 of cost "
        f"({value.low:.2f} to {value.high:.2f}), over {plural(best.games_logged, 'game')}."
    )


def effect_of(row: KitStats) -> Estimate | None:
    return known(row.effect, row.effect_low, row.effect_high)


def about_dice(results: Sequence[Fairness]) -> str:
    tested, unusual = sum(not one.too_few for one in results), sum(one.unusual for one in results)
    rolls = sum(one.rolls for one in results)
    if not tested:
        return f"Too few rolls to tell whether the dice are fair: {rolls:,} in all."
    scope = f"{plural(tested, 'test')} on {sum(one.rolls for one in results if not one.too_few):,} rolls"
    if not unusual:
        return f"No sign of unfair dice in {scope}."
    return (
        f"Unusual dice in {unusual} of {scope}. That is a reason to try other dice, and says nothing about "
        "any person."
    )


class DiceReport(Fairness, frozen=True, kw_only=True):
    """The test of one die, with its finding in words."""

    verdict: str


def with_verdict(result: Fairness) -> DiceReport:
    skipped = f" Skipped as a title: {', '.join(result.titles)}." if result.titles else ""
    return DiceReport(**asdict(result), verdict=about_die(result) + skipped)


def about_die(result: Fairness) -> str:
    if result.detectable is None:
        return f"Too few rolls to tell: {result.rolls:,}, and the test needs {result.rolls_needed:,}."
    reach = (
        f"{result.rolls:,} rolls would usually catch a face that comes up {result.detectable:.1%} of the "
        f"time instead of {result.fair_share:.1%}, and could miss a smaller bias."
    )
    if not result.unusual:
        return f"No sign of unfair dice. {reach}"
    face = max(result.counts, key=lambda face: abs(result.counts[face] - result.expected[face]))
    return (
        f"Unusual for a fair die: {face} came up {result.counts[face]:,} times, and about "
        f"{result.expected[face]:,.0f} were due. Cheap or worn dice, slips in the record and plain chance "
        f"all do this, so it says nothing about a person: try other dice. {reach}"
    )


def value_of(row: KitStats) -> Estimate | None:
    """Casualties for an item's cost, or None if there are too few games to tell."""
    if row.games_logged < ENOUGH_GAMES:
        return None
    return known(row.casualties_per_100, row.casualties_per_100_low, row.casualties_per_100_high)


def about_freshness(freshness: Freshness) -> str | None:
    """Say what has changed since the figures were built, if anything."""
    if not freshness.stale:
        return None
    newer = {"game": freshness.newer_games, "tournament": freshness.newer_tournaments}
    what = " and ".join(plural(number, noun) for noun, number in newer.items() if number)
    if freshness.built_at is None:
        return f"The figures have not been built yet, with {what} waiting."
    return f"The figures are out of date: {what} came in or changed after they were built."


def about_players(players: Sequence[PlayerStats]) -> str:
    ranked = [player for player in players if not player.too_few]
    if not ranked:
        most = max((player.games for player in players), default=0)
        return (
            f"{TOO_FEW.capitalize()} who wins most: nobody has more than {most}, and it takes {ENOUGH_GAMES}."
        )
    best = ranked[0]
    rate = Estimate(best.win_rate, best.win_rate_low, best.win_rate_high)
    doubt = "" if stands_out(rate, 0.5, len(ranked)) else " Chance alone could account for that."
    return f"{best.player} has the best record, winning {percent(*rate)} of {best.games:,} games.{doubt}"


def percentile(luck: Luck) -> str:
    share = luck.percentile
    return TOO_FEW_ROLLS if share is None else f"luckier than {min(max(share, 0.01), 0.99):.0%} of fair dice"


def about_luck(lucks: Mapping[str, Luck]) -> str:
    return " ".join(
        f"For {name}, the dice were worth {luck.luck:+.1f} models in {plural(luck.rolls, 'roll')}: "
        f"{percentile(luck)}."
        for name, luck in lucks.items()
    )


def about_playouts(playouts: Playouts) -> str:
    games = f"In {plural(playouts.runs, 'simulated game')}"
    if playouts.runs < ENOUGH_GAMES:
        return f"{TOO_FEW.capitalize()}: it takes {ENOUGH_GAMES} playouts."
    shifts = [(shift, side.side) for side in playouts.sides if (shift := side.shifted)]
    if not shifts:
        best = max(playouts.sides, key=lambda side: side.chance)
        return f"{games}, {best.side} won {percent(best.chance, best.chance_low, best.chance_high)}."
    shift, side = max(shifts)
    figure = f"{games} each way, what was played changed the chance of {side} by {points(*shift)}."
    # With two sides, one's gain is the other's loss, which is a single comparison.
    if stands_out(shift, 0, len(shifts) - 1):
        return f"It probably mattered, as bots play it. {figure}"
    return f"It made no clear difference, as bots play it. {figure} More playouts would narrow that."

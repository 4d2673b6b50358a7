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
from battlelog_projections.rulesets import vocabulary_of

TOO_FEW = "too few games to tell"
TOO_FEW_ROLLS = "too few rolls to tell"
_NOTABLE = 0.2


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
            f"{noun}s, and the most played has {plural(most, 'game')}."
        )
    best = ranked[0]
    games = plural(best.games, "game")
    if stands_out(Estimate(best.adjusted, best.adjusted_low, best.adjusted_high), 0.5, len(ranked)):
        return (
            f"{best.gang} is stronger than average: with equal players it would win about "
            f"{best.adjusted:.0%} of the time, going by {games}."
        )
    if len(ranked) == 1:
        return f"Only {best.gang} has played enough to judge, and after {games} it is not clearly strong."
    doubt = "that could be luck, or who played it"
    if best.adjusted_low > 0.5:
        doubt = f"among {len(ranked)} {noun}s one often looks that good by luck"
    return f"No {noun} is clearly stronger than average. {best.gang} leads after {games}, but {doubt}."


def confounding(gangs: Sequence[GangStats]) -> str | None:
    """A warning that names the gangs whose strength cannot be told from their players', if any."""
    names = [gang.gang for gang in gangs if gang.confounded and not gang.too_few]
    if not names:
        return None
    who = "Few players or none changed gang"
    if len(names) < sum(not gang.too_few for gang in gangs):
        who = f"Few who played {' or '.join(names)} played any other gang"
    return (
        f"{who}, so these games can barely tell a strong gang from strong players. That will become clearer "
        "when people try other gangs."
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
    games = plural(best.unmatched_games, "game")
    if clear:
        return (
            f"Bringing {best.name} wins games: about {100 * effect.value:.0f} more in every 100, going by "
            f"{games} against a side without it."
        )
    return (
        f"No {noun} clearly wins games. The likeliest is {best.name}, after {games}, but that could be luck."
    )


def about_use(kit: Sequence[KitStats]) -> str:
    row = max(kit, key=lambda row: row.attacks)
    if not row.attacks:
        return "No attack was logged in these games."
    casualties = _casualties(row.out_of_action) if row.out_of_action else "no casualties"
    made = f"The most used is {row.name}: {plural(row.attacks, 'attack')}, and {casualties}."
    if not row.hit_rolls:
        return made
    hits = f"{row.hits:,} of {plural(row.hit_rolls, 'roll')}"
    return f"{made} It hit with {hits}, where average dice would hit with {row.expected_hits:,.0f}."


def _casualties(count: int) -> str:
    return f"{count:,} {'casualty' if count == 1 else 'casualties'}"


def about_worth(kit: Sequence[KitStats], noun: str) -> str:
    values = [(value, row) for row in kit if (value := value_of(row))]
    if not values:
        return f"{TOO_FEW.capitalize()} what any {noun} is worth: it takes a cost and {ENOUGH_GAMES} games."
    value, best = max(values, key=lambda pair: pair[0].low)
    if not value.value:
        return f"No {noun} with a cost and {ENOUGH_GAMES} games has caused a casualty."
    currency = vocabulary_of(best.rules).currency
    rate = f"{_casualties(round(value.value))} a game for every 100 {currency}"
    if value.value < 1:
        rate = f"1 casualty a game for every {round(100 / value.value, -1):,.0f} {currency}"
    return f"The surest value is {best.name}: about {rate}, going by {plural(best.games_logged, 'game')}."


def effect_of(row: KitStats) -> Estimate | None:
    return known(row.effect, row.effect_low, row.effect_high)


def about_dice(results: Sequence[Fairness]) -> str:
    tested, unusual = sum(not one.too_few for one in results), sum(one.unusual for one in results)
    rolls = sum(one.rolls for one in results)
    if not tested:
        return f"Too few rolls to tell whether the dice are fair: {rolls:,} in all."
    scope = f"{sum(one.rolls for one in results if not one.too_few):,} rolls"
    if not unusual:
        return f"No sign of unfair dice in {scope}."
    return (
        f"Unusual dice in {unusual} of {plural(tested, 'set')}, over {scope}. That is a reason to try other "
        "dice, and says nothing about any person."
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
            f"{TOO_FEW.capitalize()} who wins most. It takes {ENOUGH_GAMES} games, and the most that anyone "
            f"has played is {most}."
        )
    best = ranked[0]
    rate = Estimate(best.win_rate, best.win_rate_low, best.win_rate_high)
    doubt = "" if stands_out(rate, 0.5, len(ranked)) else " That could be luck."
    among = f" of those with {ENOUGH_GAMES} games" * (len(ranked) < len(players))
    record = f"{plural(best.wins, 'win')} in {best.games:,} games"
    return f"{best.player} has the best record{among}: {record}.{doubt}"


def luck_in_a_word(percentile: float | None) -> str:
    """Good or bad if fair dice do as well, or as badly, at most one time in five."""
    if percentile is None:
        return TOO_FEW_ROLLS
    return "good" if percentile >= 1 - _NOTABLE else "bad" if percentile <= _NOTABLE else "ordinary"


def about_luck(lucks: Mapping[str, Luck]) -> str:
    return " ".join(_about_luck(name, luck) for name, luck in lucks.items())


def _about_luck(name: str, luck: Luck) -> str:
    share, rolls = luck.percentile, plural(luck.rolls, "roll")
    if share is None:
        return f"{name} made {rolls}: too few to call lucky or unlucky."
    if (word := luck_in_a_word(share)) == "ordinary":
        return f"{name} had ordinary luck over {rolls}."
    rarity = min(share, 1 - share)
    once_in = f"about 1 time in {1 / rarity:.0f}" if rarity >= 0.01 else "less than 1 time in 100"
    return f"{name} had {word} luck over {rolls}: dice are this {word} {once_in}."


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

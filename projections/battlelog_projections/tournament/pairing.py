"""Who plays whom next: Swiss, round robin and the top cut. A pairing of one player is a bye."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from random import Random

from battlelog_events.formats.text import fold
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import THIRD_PLACE

Seating = dict[int, tuple[Player, ...]]
"""By table number."""
Pair = tuple[int, int]
"""Two places in a list of players, the lower first. The place after the last player stands for the bye."""
Meetings = Counter[frozenset[Player]]

_CHANCE = 1_000
"""The range of the random cost that settles equal pairings."""
_POINT_STEPS = 1_000
"""The range of the whole numbers to which points are scaled."""
_SMALL_FIELD = 10
_ROUNDS_AHEAD = 3


def meetings(tournament: Tournament) -> Meetings:
    pairs = (pair for table in tournament.tables() for pair in combinations(table.players, 2))
    return Counter(map(frozenset, pairs))


def swiss(tournament: Tournament) -> Seating:
    """The pairing of least cost, where each kind of cost outweighs any amount of the next.

    In order: rematches, clubmates meeting in round 1, a bye high in the table, the squares of the gaps in
    points, and chance. Only those with the fewest byes can get one. A small field also looks ahead.
    """
    draw = Random(f"{tournament.id} pairs {tournament.round}")
    sheet = Scoresheet(tournament)
    players = seeds(tournament, sheet)
    level = _levels([sheet.points[player] for player in players])
    met = meetings(tournament)
    clubs = [fold(player.club or "") if not tournament.rounds else "" for player in players]
    gap_cost = _CHANCE * len(players) ** 2
    bye_cost = gap_cost * _POINT_STEPS**2 * len(players)
    club_cost = bye_cost * 2 * len(players) ** 2
    rematch_cost = club_cost * len(players)

    costs = {
        (a, b): rematch_cost * met[frozenset((players[a], players[b]))]
        + club_cost * (clubs[a] != "" and clubs[a] == clubs[b])
        + gap_cost * (level[a] - level[b]) ** 2
        + draw.randrange(_CHANCE)
        for a, b in combinations(range(len(players)), 2)
    }
    if len(players) % 2:
        for place, at in enumerate(_bye_order(tournament, players)):
            costs[at, len(players)] = bye_cost * place
    pairs = _looking_ahead(tournament, players, costs) or _cheapest_matching(costs)
    return _seating(players, sorted(pairs, key=lambda pair: (pair[1] == len(players), pair[0])))


def _looking_ahead(tournament: Tournament, players: list[Player], costs: dict[Pair, int]) -> list[Pair]:
    """The cheapest pairing of a small field that forces no rematch later. Empty if there is none.

    It looks at the rounds that the pack plans, or with no plan at the next."""
    planned = tournament.pack.rounds
    ahead = min(_ROUNDS_AHEAD, planned - tournament.round - 1) if planned else 1
    if len(players) > _SMALL_FIELD or ahead < 1:
        return []
    seats = frozenset(range(len(players) + len(players) % 2))
    played = meetings(tournament) + Counter(frozenset(t.players) for t in tournament.tables() if t.bye)
    fresh = {
        pair
        for pair in combinations(sorted(seats), 2)
        if not played[frozenset(players[at] for at in pair if at < len(players))]
    }
    # Nobody can avoid rematches for more rounds than they have new opponents.
    ahead = min(ahead, *(sum(seat in pair for pair in fresh) - 1 for seat in seats))
    by_cost = sorted(
        _matchings(seats, fresh & set(costs)), key=lambda pairs: sum(map(costs.__getitem__, pairs))
    )
    return next((pairs for pairs in by_cost if _can_pair(seats, fresh - set(pairs), ahead)), [])


def _matchings(seats: frozenset[int], allowed: set[Pair]) -> Iterator[list[Pair]]:
    """Every way to pair all these seats."""
    if not seats:
        yield []
    for pair in sorted(allowed & {(min(seats), other) for other in seats}):
        yield from ([pair, *rest] for rest in _matchings(seats - set(pair), allowed))


def _can_pair(seats: frozenset[int], allowed: set[Pair], rounds: int) -> bool:
    """Whether this many rounds can be paired, using each allowed pair at most once."""
    return rounds < 1 or any(
        _can_pair(seats, allowed - set(pairs), rounds - 1) for pairs in _matchings(seats, allowed)
    )


def _seating(players: Sequence[Player], pairs: Iterable[Pair]) -> Seating:
    """Numbers the tables."""
    return dict(enumerate((tuple(players[at] for at in pair if at < len(players)) for pair in pairs), 1))


def seeds(tournament: Tournament, sheet: Scoresheet) -> list[Player]:
    """Those still in the event, best first. Lots are drawn between players who are level on everything."""
    draw = Random(f"{tournament.id} seeds {tournament.round}")
    drawn = (player for group in sheet.groups for player in draw.sample(group, len(group)))
    return [player for player in drawn if not player.dropped]


def _levels(points: list[float]) -> list[int]:
    """Points on a whole-number scale, as the matching needs."""
    low, spread = min(points), max(points) - min(points)
    return [round((own - low) / spread * _POINT_STEPS) if spread else 0 for own in points]


def _bye_order(tournament: Tournament, players: list[Player]) -> list[int]:
    """Orders the candidates for the bye: the lowest ranked first, and those who have just arrived last."""
    byes = Counter(table.players[0] for table in tournament.tables() if table.bye)
    seated = {player for table in tournament.tables() for player in table.players}
    fewest = min(byes[player] for player in players)
    eligible = [at for at, player in enumerate(players) if byes[player] == fewest]
    return sorted(eligible, key=lambda at: (players[at] not in seated, -at))


def _cheapest_matching(costs: dict[Pair, int]) -> list[Pair]:
    """As many pairs as possible, at the least total cost. Each has its lower index first."""
    import rustworkx

    ceiling = max(costs.values(), default=0) + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(a, b, ceiling - cost) for (a, b), cost in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matched)


def round_robin(tournament: Tournament) -> Seating:
    """The most games that have not been played yet, by the circle method where the field allows.

    Whoever is left over sits the round out for no points. Empty once everyone has met everyone.
    """
    players = tournament.active
    met = meetings(tournament)

    def is_new(a: int, b: int) -> bool:
        return b < len(players) and not met[frozenset((players[a], players[b]))]

    planned = max(_circle(len(players)), key=lambda pairs: sum(is_new(*pair) for pair in pairs))
    costs = {pair: int(pair not in planned) for pair in combinations(range(len(players)), 2) if is_new(*pair)}
    return _seating(players, _cheapest_matching(costs))


def _circle(count: int) -> list[set[Pair]]:
    """The rounds of the circle method: one player stays put, and the rest turn around them."""
    fixed = count + count % 2 - 1
    rounds = []
    for turn in range(fixed):
        across = [((turn + step) % fixed, (turn - step) % fixed) for step in range(1, fixed // 2 + 1)]
        rounds.append({(turn, fixed), *((min(pair), max(pair)) for pair in across)})
    return rounds


def bracket(seeded: Sequence[Player]) -> Seating:
    """First against last, laid out so that the top two can meet only in the final. Top seeds get any byes."""
    order = [0]
    while len(order) < len(seeded):
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return _seating(seeded, zip(order[::2], order[1::2], strict=True))


def survivors(table: Pairing) -> list[Player]:
    """Those at a table of the cut who have neither lost nor dropped."""
    return [player for player in table.players if table.outcome(player) != "loss" and not player.dropped]


def still_in(tournament: Tournament) -> list[Player]:
    """Those who can still win the cut."""
    tables = [table for table in tournament.tables(tournament.round) if table.stage != THIRD_PLACE]
    return [player for table in tables for player in survivors(table)]


def next_in_cut(tournament: Tournament) -> Seating:
    """The winners of neighbouring tables meet. Empty once fewer than two are left."""
    if len(still_in(tournament)) < 2:
        return {}
    through: Seating = {}
    for table in tournament.tables(tournament.round):
        if len(winners := survivors(table)) > 1:
            advice = "Play it again and correct its result"
            raise BadInput(f"{table.title} needs one winner for the cut to go on. {advice}", tournament.label)
        if winners:
            number = (table.number + 1) // 2
            through[number] = (*through.get(number, ()), *winners)
    return through

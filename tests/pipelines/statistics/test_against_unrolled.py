"""Statistics from rollups, sparse fits and stored answers equal those worked out row by row."""

from collections import Counter, defaultdict
from datetime import date
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import asdict

import battlelog
from battlelog_pipelines.build import packing, run
from battlelog_pipelines.statistics import dice, gangs, kit, luck, players
from battlelog_pipelines.statistics.selection import Selection, games_behind
from battlelog_pipelines.warehouse import Warehouse
from tests.pipelines.statistics import unrolled

GANGS, PLAYERS = ("Escher", "Orlock", "Goliath"), ("Ann", "Bob", "Cat", "Dan", "Eve", None)
SIDES = {"Ash": "Lyra", "Iron": "Holt", "Rust": "Vex"}
RESULTS = "round,player 1,player 2,gang 1,gang 2,score 1,score 2\n"
RESULTS += (
    "1,Ann,Bob,Escher,Orlock,3,1\n1,Cat,BYE,Goliath,,,\n2,Ann,Cat,Escher,Escher,2,2\n2,Bob,BYE,Orlock,,,\n"
)
EVERYTHING = Selection(rules="necromunda")
SELECTIONS = [EVERYTHING, Selection(rules="necromunda", since=date(2026, 3, 4), min_rating=850)]
SELECTIONS.append(Selection(rules="necromunda", event="Spring"))


def battle(number):
    random = Random(number)
    sides = list(SIDES)[: 3 if number % 5 == 0 else 2]
    lines = ["rules: necromunda", f"game: g{number}", f"date: 2026-03-{number % 20 + 1:02}"]
    lines += ["event: Spring"] * (number % 3 == 0)
    weapons = {side: random.choice(["lasgun", "stub gun", "autopistol"]) for side in sides}
    for side, player in zip(sides, random.sample(PLAYERS, 3), strict=False):
        lines += [
            f"side {side}",
            f"  gang: {random.choice(GANGS)}",
            f"  rating: {random.randrange(800, 1300)}",
        ]
        lines += [f"  player: {player}"] * bool(player)
        rank, skill = random.choice(["Ganger", "Juve"]), random.choice(["", "; skills: Nerves of Steel"])
        carried = (
            f"{weapons[side]}{random.choice(['', ', stub gun'])}{skill}; cost: {random.randrange(50, 150)}"
        )
        lines.append(f"  {SIDES[side]} ({rank}, BS 4+, T 3, W 1): {carried}")
    shot = random.choice(["hit 1, firepower 2", "hit 6, firepower 1, wound 1"])
    lines.append(f'Holt shoots Lyra with {weapons["Iron"]} at {random.randint(2, 11)}": {shot}')
    injury = random.choice(["flesh", "serious", "out"])
    lines.append(
        f'Lyra shoots Holt with {weapons["Ash"]} at 7": hit 6, firepower 1, wound 6, injury {injury}'
    )
    ending = random.choice([f"{random.choice(sides)} wins"] * 4 + ["draw"])
    return "\n".join(lines + [f"result: {ending}"] * (number % 17 > 0))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A club whose second build follows rulings, in several partitions, with the default answers stored."""
    folder = tmp_path_factory.mktemp("club")
    for number in range(70):
        (folder / f"g{number}.battle").write_text(battle(number))
    (folder / "league.csv").write_text(RESULTS)
    battlelog.import_files(*sorted(folder.glob("*.battle")), separate=True, data=folder)
    battlelog.import_files(folder / "league.csv", rules="necromunda", separate=True, data=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "GAMES_IN_A_SEGMENT", 25)
        patch.setattr(run, "STORED_FROM_GAMES", 1)
        battlelog.build(data=folder)
        battlelog.rule("g1", "void", author="Referee", reason="wrong lists", data=folder)
        battlelog.rule("g2", "result", result="draw", author="Referee", reason="a miscount", data=folder)
        battlelog.rule("g3", "void", event=2, author="Referee", reason="out of turn", data=folder)
        assert battlelog.build(data=folder).set_aside == {}
    return folder


@pytest.fixture(scope="module")
def warehouse(folder):
    with Warehouse(folder) as opened:
        yield opened


@pytest.fixture(scope="module")
def every_game(warehouse):
    return unrolled.load(warehouse)


@pytest.fixture(params=SELECTIONS, ids=["stored", "dates and ratings", "one event"])
def selection(request):
    return request.param


@pytest.fixture
def games(every_game, selection):
    return unrolled.chosen(every_game, selection)


def assert_has(row, **expected):
    assert {name: getattr(row, name) for name in expected} == pytest.approx(expected, abs=1e-5)


def test_the_club_has_every_awkward_case(every_game):
    assert any(game.bye for game in every_game)
    assert any(game.void for game in every_game)
    assert any(not game.finished for game in every_game)
    assert {game.sides for game in every_game if game.counted and game.winner is None} == {2, 3}
    assert all(record["mirrors"] for record in unrolled.records(every_game, "gang").values())
    assert all(unrolled.adjusted(every_game, kind) for kind in ("weapon", "type", "skill"))


def test_gangs(warehouse, selection, games):
    records, adjusted = unrolled.records(games, "gang"), unrolled.adjusted(games)
    rows = gangs.gang_stats(warehouse, selection)
    assert {row.gang for row in rows} == set(records)
    for row in rows:
        record = records[row.gang]
        assert_has(row, **{name: record[name] for name in ("games", "wins", "draws", "losses", "mirrors")})
        assert_has(row, win_rate=record["points"] / record["games"], against_others=record["unmatched"])
        assert (row.adjusted, row.adjusted_low, row.adjusted_high) == pytest.approx(
            adjusted[row.gang], abs=1e-5
        )
        assert row.confounded == (row.gang in unrolled.confounded(games, "player", "gang"))
        behind = games_behind(warehouse, selection, "gang", row.gang)
        played = [game.game_id for game in games if any(side.gang == row.gang for side in game.all_sides)]
        assert (sorted(game.game_id for game in behind), behind[0].total) == (sorted(played), len(played))
    fitted = {row.gang: asdict(row).items() for row in rows}
    assert all(
        asdict(quick).items() <= fitted[quick.gang] for quick in gangs.gang_records(warehouse, selection)
    )


def test_matchups_and_trends(warehouse, selection, games):
    met, days = defaultdict(list), defaultdict(list)
    for game in unrolled.contested(games, "gang"):
        for gang in {side.gang for side in game.all_sides}:
            points = fmean(side.points for side in game.all_sides if side.gang == gang)
            if game.date:
                days[gang, str(game.date)].append(points)
            for other in {side.gang for side in game.all_sides if game.sides == 2} - {gang}:
                met[gang, other].append(points)
    for question, expected in ((gangs.matchups, met), (gangs.trends, days)):
        found = {
            (r.gang, r.opponent or r.period): (r.games, r.points) for r in question(warehouse, selection)
        }
        assert found == {key: pytest.approx((len(points), sum(points))) for key, points in expected.items()}


@pytest.mark.parametrize("kind", ["weapon", "type", "skill"])
def test_kit(warehouse, selection, games, kind):
    records, effects = unrolled.records(games, kind), unrolled.adjusted(games, kind)
    tied = unrolled.confounded(games, "gang", kind) | unrolled.confounded(games, "player", kind)
    rows = kit.kit_stats(warehouse, selection, kind)
    assert {row.name.lower() for row in rows} == set(records)
    for row, quick in zip(rows, kit.kit_records(warehouse, selection, kind), strict=True):
        name = row.name.lower()
        record, attacks = records[name], [a for game in games for a in unrolled.attacks_of(game, kind, name)]
        for each in (row, quick):
            assert_has(each, **unrolled.use(attacks), **unrolled.worth(games, kind, name))
            assert_has(
                each, games=record["games"], unmatched_games=record["unmatched"], confounded=name in tied
            )
            assert_has(each, win_rate=record["points"] / record["games"], too_few=name not in effects)
        effect = effects.get(name, [None] * 3)
        assert (row.effect, row.effect_low, row.effect_high) == pytest.approx(effect, abs=1e-5)
        for by, part_of in (("range", unrolled.band), ("target", lambda attack: attack.target_type)):
            parts = kit.use_of(warehouse, selection, kind, row.name, by)
            assert {part.part for part in parts} == set(map(part_of, attacks))
            for part in parts:
                assert_has(
                    part, **unrolled.use([attack for attack in attacks if part_of(attack) == part.part])
                )
        taken = [
            game for game in games if any(each == name for _, _, each, _ in unrolled.brought(game, kind))
        ]
        assert len(games_behind(warehouse, selection, kind, row.name)) == len(taken)


def test_players_luck_and_dice(warehouse, selection, games):
    seated = [(game, side, list(unrolled.luck(game, side))) for game in games for side in game.all_sides]
    by_game = {
        (row.game_id, row.side): (row.rolls, row.luck) for row in luck.luck_by_game(warehouse, selection)
    }
    assert by_game == {(g.game_id, s.side): pytest.approx((len(r), sum(r))) for g, s, r in seated if r}

    records, rows = unrolled.records(games, "player"), players.player_stats(warehouse, selection)
    assert {row.player for row in rows} == set(records)
    for row in rows:
        record, theirs = records[row.player], [entry for entry in seated if entry[1].player == row.player]
        rolls = [roll for _, _, rolls in theirs for roll in rolls]
        assert_has(row, **{name: record[name] for name in ("games", "wins", "draws", "losses")})
        assert_has(row, win_rate=record["points"] / record["games"], luck=sum(rolls), luck_rolls=len(rolls))
        assert row.gangs == sorted({side.gang for game, side, _ in theirs if game.counted})

    faces = Counter()
    for row in (row for game in games for row in game.all_faces):
        faces[row.player, row.die, row.face] += row.count
    tests = dice.of_games(warehouse, selection)
    assert Counter({(t.player, t.die, face): n for t in tests for face, n in t.counts.items()}) == faces


def test_a_first_visit_runs_no_query_and_a_damaged_answer_is_worked_out_again(folder, warehouse, monkeypatch):
    def ask():
        return gangs.gang_stats(warehouse, EVERYTHING), kit.kit_stats(warehouse, EVERYTHING, "weapon")

    with monkeypatch.context() as patch:
        patch.delattr(Warehouse, "query")
        stored = ask()
    for file in (folder / "warehouse" / "answers").iterdir():
        data = file.read_bytes()
        file.write_bytes(data[:40] + bytes([data[40] ^ 1]) + data[41:] if len(data) % 2 else data[:-2])
    for rows, again in zip(stored, ask(), strict=True):
        assert [asdict(row) for row in again] == [pytest.approx(asdict(row), abs=1e-5) for row in rows]

"""Files are imported, edited and imported again in any order. A game counts once, or nothing is written."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

import battlelog
from battlelog.app.game_repository import open_game
from battlelog.app.overlaps import Overlap
from battlelog_events.store.sqlite import Store
from battlelog_projections.identity import winners_of
from tests.battlelog.test_counted_once import battle

PEOPLE = ["Annika", "Bruno", "Cleo", "Dmitri", "Edith", "Farouk"]


def respell(chance, spelt, people):
    name = chance.choice(sorted(people))
    spelt[name] = name + "e" if spelt[name] == name else name


@dataclass
class Sheet:
    """A results file. Its games are between few people, so that other files' games look much the same."""

    name: str
    month: int
    games: list = field(default_factory=list)
    columns: list = field(default_factory=lambda: ["player", "opponent", "result"])
    spelt: dict = field(default_factory=lambda: {name: name for name in PEOPLE})
    told: list = field(default_factory=list)

    def add(self, chance):
        number, (one, other) = len(self.games) + 1, chance.sample(PEOPLE, 2)
        game = {"player": one, "opponent": other, "result": chance.choice(["win", "loss"]), "round": number}
        game |= {"date": f"2026-{self.month:02}-{number:02}", "gang": "Escher", "event": self.name}
        self.games.insert(chance.randrange(number), game)

    def edit(self, chance):
        match chance.choice(["add", "add", "reorder", "respell", "column", "mend", "nothing"]):
            case "add":
                self.add(chance)
            case "reorder":
                chance.shuffle(self.games)
            case "respell":
                respell(chance, self.spelt, {game["player"] for game in self.games})
            case "column":
                self.columns = list(dict.fromkeys([*self.columns, chance.choice(["round", "date", "gang"])]))
            case "mend":
                chance.choice(self.games)["result"] = chance.choice(["win", "loss"])

    def text(self):
        rows = ([self.spelt.get(game[name], game[name]) for name in self.columns] for game in self.games)
        return "\n".join(",".join(map(str, row)) for row in (self.columns, *rows))

    def winners(self):
        return [self.spelt[game["player" if game["result"] == "win" else "opponent"]] for game in self.games]


@dataclass
class Log:
    """A battle file of one game."""

    name: str
    month: int
    people: list
    header: set = field(default_factory=set)
    winner: int = 0
    spelt: dict = field(default_factory=lambda: {name: name for name in PEOPLE})
    told: list = field(default_factory=list)

    def edit(self, chance):
        match chance.choice(["date", "game", "scenario", "respell", "mend", "nothing"]):
            case "respell":
                respell(chance, self.spelt, self.people)
            case "mend":
                self.winner = 1 - self.winner
            case line if line != "nothing":
                self.header.add(line)

    def text(self):
        lines = {"date": f"2026-{self.month:02}-01", "game": self.name[:-7], "scenario": "Ambush"}
        header = "\n".join(f"{name}: {lines[name]}" for name in sorted(self.header))
        return battle(header, ("Ash", "Iron")[self.winner], [self.spelt[name] for name in self.people])

    def winners(self):
        return [self.spelt[self.people[self.winner]]]


def counted_winners(data):
    tables = [table for event in battlelog.tournaments() for table in event.state().tables()]
    logs = [open_game(game.id, data) for game in battlelog.games()]
    return Counter(
        [table.players[table.result.winners[0]].name for table in tables]
        + [side.player for log in logs for side in log.opened.sides if side.name in winners_of(log.records)]
    )


@pytest.mark.parametrize("seed", [*range(12), 51, 77])
def test_every_game_is_counted_once_or_the_import_is_refused(seed, data, tmp_path):
    chance = random.Random(seed)
    sheets = [Sheet("spring.csv", 3), Sheet("summer.csv", 6)]
    for sheet in sheets:
        for _ in range(chance.randint(1, 5)):
            sheet.add(chance)
    files = [*sheets, *(Log(f"game{n}.battle", 7 + n, chance.sample(PEOPLE[:3], 2)) for n in range(3))]
    for _ in range(20):
        file = chance.choice(files)
        file.edit(chance)
        path = tmp_path / file.name
        path.write_text(file.text())
        with Store(data) as store:
            before = store.total_events()
            try:
                battlelog.import_files(path)
            except Overlap as question:
                assert store.total_events() == before
                # The person sees whether the stored record came from this file.
                own = path.stem in question.stored[0]
                battlelog.import_files(path, replace=own, separate=not own)
            except battlelog.BadInput as error:
                assert "listed twice" in str(error)
                assert store.total_events() == before
                continue
        file.told = file.winners()
        assert counted_winners(data) == Counter(winner for each in files for winner in each.told)

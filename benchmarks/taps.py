"""Counts the taps that two whole games take on the phone's page, at each level of detail.

    python -m benchmarks.taps [--game patrol] [--level attacks]

It needs Chromium, and exits 1 if a target is missed or a stored game differs from its file.
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import Browser, sync_playwright

from battlelog.app import lobbies, tokens
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import ServerConfig, table_link
from battlelog_events.integrity.grants import Grant
from battlelog_projections.games import game_from_bytes
from battlelog_projections.recorder.recording import JudgedStep, Recording
from battlelog_projections.replay.state import GameState
from battlelog_schemas import events as ev
from benchmarks.measuring import HEADING, Figure
from benchmarks.scribes import BATTLE, Server
from benchmarks.tapper import Tapper, same_weapons
from tests.phone import Phone

GAMES = Path(__file__).parents[1] / "tests/events/played"
LEVELS: tuple[ev.Detail, ...] = ("result", "casualties", "attacks", "every roll")
TARGETS = {
    "A casualty": 3,
    "A shot that misses": 4,
    "A shot that reaches the Injury die": 7,
    "A move": 2,
    "A Nerve, Bottle, Recovery or Rally test": 2,
    "A whole attack with app dice": 4,
}
ROUND_TARGETS = {("patrol", "attacks"): 70, ("patrol", "every roll"): 95}
_HARMED = ("seriously injured", "out of action", "fled")
_TESTS = ("tests bottle", "tests cool", "recovers", "rallies")
_ORDINARY_DICE = Counter(("hit", "firepower", "wound", "save", "injury"))


class Run:
    """Games played on one server. `counts` has the taps of each entry that a target is about."""

    def __init__(self, browser: Browser, url: str, folder: Path) -> None:
        self.browser, self.config = browser, ServerConfig(folder, url)
        self.counts: dict[str, list[int]] = defaultdict(list)
        self.faults: list[str] = []

    def open(self, opened: ev.GameOpened) -> tuple[str, Tapper]:
        opened = replace(opened, id=lobbies.new_id())
        lobbies.start_game(self.config.folder, opened)
        token = tokens.issue(self.config.folder, Grant("side", opened.id, opened.sides[0].name))
        page = self.browser.new_context(viewport={"width": 390, "height": 720}).new_page()
        page.goto(self.config.join_link(token, table_link(opened.id)))
        page.wait_for_selector("main[data-seq]")
        return opened.id, Tapper(Phone(page))

    def play(self, name: str, level: ev.Detail) -> list[int]:
        """Plays a game and checks what was stored. Returns the taps of each round."""
        path = GAMES / f"natural-{name}.battle"
        written = Recording(game_from_bytes(path.read_bytes(), path.name).records)
        game, tapper = self.open(replace(written.opened, detail=level))
        rounds: Counter[int] = Counter()
        entered = [judged for judged in written.judged[1:] if _is_entered(judged, level)]
        for judged in entered:
            before, tapper.scrolled = tapper.phone.taps, False
            tapper.spent.clear()
            self._enter(tapper, judged, written, level)
            tapper.look()
            self._count(tapper, judged, level, tapper.phone.taps - before)
            rounds[max(judged.after.state.round, 1)] += tapper.phone.taps - before
        tapper.phone.page.context.close()
        stored = Recording(open_game(game, self.config.folder).records)
        found = [*tapper.phone.errors, *_differences(entered, stored, level)]
        self.faults += [f"{name}, {level}: {fault}" for fault in found]
        return [rounds[number] for number in range(1, written.state.round + 1)]

    def _enter(self, tapper: Tapper, judged: JudgedStep, written: Recording, level: ev.Detail) -> None:
        match marker := judged.step.marker:
            case ev.RoundStarted():
                tapper.go_on(f"Start round {marker.number}")
            case ev.PhaseStarted():
                tapper.go_on("End phase")
            case ev.EffectDeclared():
                tapper.effect(marker)
            case ev.GameEnded():
                tapper.result(marker)
            case ev.Declared() if level == "casualties" and _casualties(judged):
                tapper.casualties(marker, _casualties(judged))
            case ev.Declared():
                tapper.begin(marker)
                tapper.state_facts(marker, _band(marker, judged.before.state))
                previous = written.judged[written.judged.index(judged) - 1].step.marker
                if level == "attacks":
                    aimed = previous == ev.Declared("aims", marker.actor)
                    tapper.state_moves(marker, judged.before.state, aimed=aimed)
                tapper.roll(judged.step)

    def _count(self, tapper: Tapper, judged: JudgedStep, level: ev.Detail, taps: int) -> None:
        action, dice = judged.step.marker, Counter(roll.purpose for roll in judged.step.rolls)
        if not isinstance(action, ev.Declared):
            return
        nerve = 2 * dice.pop("nerve", 0)
        taps -= tapper.spent["changes"] + tapper.spent["moves"]
        if tapper.scrolled and action.target:
            self.faults.append(f"A screen needs scrolling at {level}: {judged.text}")
        if level == "casualties":
            fallen = len(_casualties(judged))
            doubt = max(tapper.spent["changes"] - 1, 0)
            self.counts["A casualty"] += [-((taps + doubt) // -fallen)] if fallen else []
        elif action.verb == "moves":
            self.counts["A move"].append(taps)
        elif action.verb in _TESTS:
            self.counts["A Nerve, Bottle, Recovery or Rally test"].append(taps)
        elif action.verb == "shoots" and action.target and not dice - _ORDINARY_DICE:
            plain = all(fact.name.endswith("cover") for fact in action.facts)
            if plain and "injury" in dice:
                self.counts["A shot that reaches the Injury die"].append(taps - nerve)
            elif plain and ev.Missed() in judged.step.outcomes:
                self.counts["A shot that misses"].append(taps)

    def play_short_game(self) -> None:
        """Counts what the two games lack: a Nerve check by itself, a Rally test, and app dice."""
        opened = game_from_bytes(BATTLE.replace(", W 3", "").encode(), "eight.battle").opened
        _, tapper = self.open(replace(opened, detail="attacks"))
        phone, (ours, theirs) = tapper.phone, ([model.name for model in side.models] for side in opened.sides)

        def count(what: str, *labels: object) -> None:
            before = phone.taps
            for label in labels:
                phone.tap(label)
                tapper.look()
            self.counts[what].append(phone.taps - before)

        phone.tap("Start round 1")
        count("A shot that reaches the Injury die", f"@{ours[0]}", f"@{theirs[0]}", 6, 6, 1, "Out")
        count("A Nerve, Bottle, Recovery or Rally test", theirs[1], 2)
        if tapper.scrolled:
            self.faults.append("A screen of an ordinary attack needs scrolling with eight a side.")
        phone.tap("Not rolled", "End phase", "Orlock tests bottle", 1)
        count("A Nerve, Bottle, Recovery or Rally test", f"{theirs[1]} rallies", 12)
        phone.tap("Start round 2", "More", "The laptop")
        for shooter, target in zip(ours[2:], theirs[2:], strict=True):
            count("A whole attack with app dice", f"@{shooter}", f"@{target}", "The laptop rolls")
            phone.page.wait_for_selector(".crew")
            phone.sees(f"{shooter} shoots {target}", ".latest")
        phone.page.context.close()


def _casualties(judged: JudgedStep) -> dict[str, str]:
    """The fighters whom a step put down, removed, or got back on their feet."""
    before, after = judged.before.state.models, judged.after.state.models
    changed = (name for name in after if after[name].status != before[name].status)
    return {n: after[n].status for n in changed if {before[n].status, after[n].status} & set(_HARMED)}


def _is_entered(judged: JudgedStep, level: ev.Detail) -> bool:
    marker = judged.step.marker
    if level == "every roll" or isinstance(marker, ev.GameEnded):
        return True
    if level == "result":
        return False
    if isinstance(marker, ev.EffectDeclared):
        # Extra actions are a matter of turn order, which only the fullest level keeps.
        return level == "attacks" and set(marker.modifiers) != {"actions"}
    if not isinstance(marker, ev.Declared):
        return level == "attacks" or isinstance(marker, ev.RoundStarted)
    if marker.verb in ("arrives", "concedes") or _casualties(judged):
        return True
    return level == "attacks" and bool(judged.step.rolls) and marker.verb != "priority"


def _band(action: ev.Declared, state: GameState) -> str | None:
    if action.distance is None or not action.weapons:
        return None
    use = action.weapons[0]
    profiles = state.profiles[action.actor or ""].weapons_by_key()[use.weapon].profiles
    short = next(each for each in profiles if use.profile in (None, each.name)).stats.get("range_short")
    return "short range" if isinstance(short, int) and action.distance <= short else "long range"


def _summary(state: GameState, level: ev.Detail) -> object:
    """What a level promises to keep of the state."""
    if level == "every roll":
        return state.models, state.sides
    harm = {name: piece.status for name, piece in state.models.items() if piece.status in _HARMED}
    if level == "attacks":
        return harm, {n: (p.wounds, p.counters.get("flesh wound")) for n, p in state.models.items()}
    return harm if level == "casualties" else None


def _differences(entered: list[JudgedStep], stored: Recording, level: ev.Detail) -> Iterator[str]:
    yield from (f"accused: {found.message}" for found in stored.report.violations)
    steps = [judged for judged in stored.judged[1:] if not isinstance(judged.step.marker, ev.Retracted)]
    if len(steps) != len(entered):
        yield f"{len(steps)} steps were stored for {len(entered)}"
    for ours, theirs in zip(steps, entered, strict=False):
        if not _same_step(ours, theirs, level):
            yield f'"{theirs.text}" was stored as "{ours.text}"'
        elif _summary(ours.after.state, level) != _summary(theirs.after.state, level):
            yield f'the state differs after "{theirs.text}", stored as "{ours.text}"'
            return


def _same_step(ours: JudgedStep, theirs: JudgedStep, level: ev.Detail) -> bool:
    """Inches may be missing, and so may Firepower dice and the Injury dice after a fighter is out."""
    got, wanted = ours.step.marker, theirs.step.marker
    if not isinstance(got, ev.Declared) or not isinstance(wanted, ev.Declared):
        return got == wanted
    weapons = [(use.weapon, use.profile) for use in got.weapons]
    if (got.verb, got.actor, got.target) != (wanted.verb, wanted.actor, wanted.target):
        return False
    if level == "casualties":
        return same_weapons(wanted.weapons, weapons)
    facts = [
        {f for f in each.facts if not f.names and not f.name.endswith("range")} for each in (got, wanted)
    ]
    noted, rolled = (_dice(judged) for judged in (ours, theirs))
    lacking = {purpose for purpose, _ in rolled - noted}
    same_dice = not noted - rolled and lacking <= {"firepower", "injury"}
    return same_weapons(wanted.weapons, weapons) and facts[0] == facts[1] and same_dice


def _dice(judged: JudgedStep) -> Counter[tuple[str, object]]:
    rolls = (roll for roll in judged.step.rolls if roll.total or ev.UNNOTED not in roll.faces)
    return Counter((r.purpose, r.total or (r.faces[0] if len(r.faces) == 1 else sum(r.faces))) for r in rolls)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=("patrol", "border"), action="append")
    parser.add_argument("--level", choices=LEVELS, action="append")
    asked, figures = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        server = Server(Path(scratch))
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            run = Run(browser, f"http://127.0.0.1:{server.port}", Path(scratch))
            run.play_short_game()
            for game in asked.game or ("patrol", "border"):
                for level in asked.level or LEVELS:
                    rounds = run.play(game, level)
                    print(f"natural-{game}, {level}: {sum(rounds)} taps, by round {rounds}", flush=True)
                    if target := ROUND_TARGETS.get((game, level)):
                        what, mean = f"A round of natural-{game}, {level}", sum(rounds) / len(rounds)
                        figures.append(Figure(what, mean, "at most", target, f"the mean of {rounds}"))
        finally:
            server.kill()
    for what, counts in run.counts.items():
        figures.append(Figure(what, max(counts), "at most", TARGETS[what], f"the most of {len(counts)}"))
    print(HEADING, *figures, *run.faults, sep="\n")
    return int(bool(run.faults) or not all(figure.holds for figure in figures))


if __name__ == "__main__":
    sys.exit(main())

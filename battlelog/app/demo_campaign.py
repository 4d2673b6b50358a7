"""Simulates the demo's campaign, which is in its third cycle with the last games' paperwork still to do."""

from functools import partial
from pathlib import Path
from random import Random

from msgspec.structs import replace

from battlelog.app import campaigns
from battlelog.app.campaigns import CampaignService
from battlelog.app.simulation import store_played
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.simulation.games import SIDE_NAMES, Played, play_game
from battlelog_projections.campaign import gangs
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_schemas.envelope import encode
from battlelog_schemas.roster import Roster, RosterEntry

NAME = "Simulated Dominion"
# Legal gangs, which draw no advice. Each row is a type, its kit, and the names of those who have both.
_GANGS = {
    "Orlock": (
        ("Road Captain", "boltgun, chainsword, mesh armour", "Rook"),
        ("Road Sergeant", "combat shotgun, mesh armour", "Cinder Tack"),
        ("Gunner", "autogun, fighting knife", "Holt Dace Cog Rasp"),
    ),
    "Escher": (
        ("Gang Queen", "plasma pistol, power sword, mesh armour", "Vex"),
        ("Gang Matriarch", "boltgun, mesh armour", "Sable Ember"),
        ("Gang Sister", "lasgun, stiletto knife", "Posy Wren Ivy Lyra"),
    ),
    "Goliath": (
        ("Forge Tyrant", "bolt pistol, power hammer", "Krag"),
        ("Forge Boss", "boltgun, axe", "Torque"),
        ("Bruiser", "stub cannon, brute cleaver", "Slab Dent Grit Piston"),
    ),
    "Delaque": (
        ("Master of Shadow", "plasma pistol, shock stave, mesh armour", "Hush"),
        ("Phantom", "long rifle, mesh armour", "Wick Latch"),
        ("Ghost", "autogun, stiletto knife", "Nail Fuse Jag Vice"),
    ),
}
_PLAYERS = ("Bot 01", "Bot 02", "Bot 03", "Bot 04")
_CYCLES = (((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2)))
_XP_TO_SPEND = 6


def fill(folder: Path, seed: int) -> None:
    rng = Random(f"campaign {seed}")
    service = campaigns.new(folder, NAME, origin="simulated")
    for player, house in zip(_PLAYERS, _GANGS, strict=True):
        service.join(player, _roster(house))
    service.take(None, "draw", {}, roller=partial(rng.randint, 1))
    for cycle, pairs in enumerate(_CYCLES, 1):
        for pair in pairs:
            _play(service, [_PLAYERS[seat] for seat in pair], f"{seed} {cycle} {pair}")
        if cycle < len(_CYCLES):
            _do_the_paperwork(service, rng)
            service.end_cycle()


def _roster(house: str) -> Roster:
    entries = (
        RosterEntry(name, kind, items=tuple(kit.split(", ")))
        for kind, kit, names in _GANGS[house]
        for name in names.split()
    )
    return Roster(house, entries=tuple(entries))


def _play(service: CampaignService, players: list[str], seed: str) -> None:
    campaign, sides = service.campaign, []
    for player, name in zip(players, SIDE_NAMES, strict=True):
        whole = gangs.side_of(campaign, service.rules, campaign.gang(player))
        fit = tuple(model for model in whole.models if model.name not in whole.reserve)
        sides.append(replace(whole, name=name, models=fit, reserve=()))
    label = f"{NAME}, game {len(campaign.battles) + 1}"
    records = play_game(DEFAULT_RULES, seed, sides, label=label, event=NAME)
    with Store(service.folder) as store:
        store_played(store, [Played(opening(records).id, label, list(map(encode, records)))])
    service.add_game(opening(records).id)


def _do_the_paperwork(service: CampaignService, rng: Random) -> None:
    # A task may give another gang one, and a captive is rolled for after the injuries.
    while tasks := [task for gang in service.campaign.gangs.values() for task in gang.tasks.values()]:
        task = min(tasks, key=lambda task: task.step == "capture")
        if task.step == "report":
            service.take(task.player, task.key, {"what": "nothing more"})
        elif task.step == "treatment":
            affordable = int(task.facts["price"]) <= service.campaign.gang(task.player).credits
            _take(service, task.player, task.key, {"pay": "yes" if affordable else "no"}, rng)
        else:
            _take(service, task.player, task.key, {}, rng)
    for gang in list(service.campaign.gangs.values()):
        for fighter in gang.living:
            if fighter.xp >= _XP_TO_SPEND:
                _take(service, gang.player, "advance", {"fighter": fighter.name}, rng)


def _take(service: CampaignService, player: str, step: str, answers: dict[str, str], rng: Random) -> None:
    """Takes a step with the first of each choice, but stakes a territory that nobody holds."""
    unclaimed = [name for name, holder in service.campaign.territories.items() if holder is None]
    while (question := service.draft(player, step, answers).next) and question.kind != "roll":
        answers[question.key] = next(
            iter(unclaimed if question.key == "territory" else question.options), "0"
        )
    service.take(player, step, answers, roller=partial(rng.randint, 1))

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
from battlelog_projections.bots import bots_for
from battlelog_projections.campaign import gangs
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_schemas.envelope import encode
from battlelog_schemas.forces import Side
from battlelog_schemas.roster import Roster, RosterEntry

NAME = "Simulated Dominion"
_PLAYERS = ("Bot 01", "Bot 02", "Bot 03", "Bot 04")
_CYCLES = (((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2)))
_XP_TO_SPEND = 6


def fill(folder: Path, seed: int) -> None:
    rng, bots = Random(f"campaign {seed}"), bots_for(DEFAULT_RULES)
    service = campaigns.new(folder, NAME, origin="simulated")
    for player, house in zip(_PLAYERS, rng.sample(bots.forces(), len(_PLAYERS)), strict=True):
        service.join(player, _roster(bots.recruit(house, SIDE_NAMES[0], rng), player))
    service.take(None, "draw", {}, roller=partial(rng.randint, 1))
    for cycle, pairs in enumerate(_CYCLES, 1):
        for pair in pairs:
            _play(service, [_PLAYERS[seat] for seat in pair], f"{seed} {cycle} {pair}")
        if cycle < len(_CYCLES):
            _do_the_paperwork(service, rng)
            service.end_cycle()


def _roster(crew: Side, player: str) -> Roster:
    """Fighters carry their bot's number, so that no game has to rename one."""
    entries = (
        RosterEntry(
            f"{model.name}-{player[-2:]}",
            model.type,
            items=tuple(item.name for item in model.weapons + model.listed_gear),
            skills=model.skills,
        )
        for model in crew.models
    )
    return Roster(crew.gang, entries=tuple(entries))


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

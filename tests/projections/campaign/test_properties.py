"""Random campaigns: figures are the sums of their entries, and a void game is one that was never played."""

from collections import Counter
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

import battlelog
from battlelog.app.campaigns import CampaignService
from battlelog_schemas.errors import BadInput
from tests.campaign_gangs import ROSTERS, play, start

GAMES = 3
NEXT = "the cycle ends"
_HEADERS = ("detail: casualties", "detail: casualties\nscenario: Stand-Off")
_ENDS = ("out of action", "out of action", "seriously injured", "loses 1 wound")


def random_game(service, rng):
    crews = {
        player: [each.name for each in service.campaign.gang(player).fighters.values()][:3]
        for player in rng.sample(sorted(ROSTERS), 2)
    }
    ours, theirs = crews.values()
    pairs = [
        (rng.choice(shooters), target)
        for shooters, targets in ((ours, theirs), (theirs, ours))
        for target in targets
    ]
    lines = [
        f"{shooter} shoots {target} -> {target} {rng.choice(_ENDS)}"
        for shooter, target in pairs
        if rng.random() < 0.6
    ]
    return {player: ", ".join(crew) for player, crew in crews.items()}, "\n".join(
        [*lines, f"result: {next(iter(crews))} wins"]
    )


def random_step(service, rng):
    """Answers a random offer at random. Returns the step, if it came to anything."""
    player = rng.choice(sorted(ROSTERS))
    offers = [offer for offer in service.offers(player) if offer.step not in ("rename", "adjust")]
    offer = rng.choice([offer for offer in offers if offer.due and rng.random() < 0.5] or offers)
    answers = {}
    while (draft := service.draft(player, offer.step, answers)).next and draft.next.kind != "roll":
        if draft.problem:
            return None
        typed = f"Recruit {rng.random()}" if draft.next.kind == "text" else "1"
        answers[draft.next.key] = rng.choice(list(draft.next.options) or [typed])
    seed = rng.random()
    service.take(player, offer.step, answers, roller=partial(Random(seed).randint, 1))
    return player, offer, answers, seed


def assert_sums(service):
    for gang in service.campaign.gangs.values():
        for kind in ("credits", "reputation", "trade_points"):
            assert getattr(gang, kind) == sum(line.entry.amount for line in gang.behind(kind))
        for each in gang.fighters.values():
            for kind in ("xp", "value"):
                assert getattr(each, kind) == sum(line.entry.amount for line in gang.behind(kind, each.id))


def gangs(service):
    """Ids differ between two campaigns, so they are left out."""
    sheets = (service.gang(player) for player in ROSTERS)
    return [
        replace(sheet, notices=[], fighters=[replace(each, id="") for each in sheet.fighters])
        for sheet in sheets
    ]


def without(script, game, folder, rules):
    """Does everything again in another folder, but for one game and the tasks that only it led to."""
    service = start(folder, rules=rules)
    for entry in script:
        if entry == NEXT:
            service.end_cycle()
            continue
        if isinstance(entry[1], dict):
            service = service if entry[0] == game else play(folder, *entry)
            continue
        player, offer, answers, seed = entry
        same = [
            each.step
            for each in service.offers(player)
            if (each.title, each.game) == (offer.title, offer.game)
        ]
        try:
            if same or not offer.due:
                service.take(player, [*same, offer.step][0], answers, roller=partial(Random(seed).randint, 1))
        except BadInput:
            # A task that cannot be done as it was should have lapsed, which the comparison will show.
            if not offer.due:
                return None
    return service


def run(seed, folder, rules):
    rng, service, script = Random(seed), start(folder / "played", rules=rules), []
    for number in range(GAMES):
        script.append((f"game {number}", *random_game(service, rng), rng.choice(_HEADERS)))
        service = play(folder / "played", *script[-1])
        script += filter(None, (random_step(service, rng) for _ in range(4)))
        if rng.random() < 0.7:
            script.append(NEXT)
            service.end_cycle()
        script += filter(None, (random_step(service, rng) for _ in range(4)))
        assert_sums(service)
    game = f"game {rng.randrange(GAMES)}"
    if seed % 2:
        battlelog.rule(game, "void", reason="A test.", author="Ref", data=folder / "played")
    else:
        battlelog.withdraw(game, reason="A test.", data=folder / "played")
    voided = CampaignService(folder / "played", "Ash")
    assert_sums(voided)
    never = without(script, game, folder / "never", rules)
    if never and gangs(voided) == gangs(never):
        return "the same"
    # A lapsed step is gone from the gangs, so it cannot be what stands in the way.
    standing = {chapter.seq for chapter in voided.campaign.story if chapter.standing == "stands"}
    assert any(notice.disturbed and notice.seq in standing for notice in voided.campaign.notices), seed
    return "named"


@pytest.mark.parametrize(("rules", "seeds"), [("necromunda", 10), ("N26", 6)])
def test_a_void_gives_the_gangs_that_never_playing_would_have_or_names_what_is_in_the_way(
    tmp_path, rules, seeds
):
    outcomes = Counter(run(seed, tmp_path / str(seed), rules) for seed in range(seeds))
    assert outcomes["the same"] >= 0.6 * seeds

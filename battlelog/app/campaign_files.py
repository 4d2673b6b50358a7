"""Reads a battle file whose sides are a campaign's gangs, and writes a whole campaign to a file."""

import io
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path, PurePath

from msgspec.structs import replace

from battlelog.app.campaign_repository import CampaignRepository
from battlelog_events.formats import jsonl
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_projections.campaign import gangs
from battlelog_projections.campaign.log import ARCHIVE_LOG
from battlelog_projections.games import GAME, Game
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared, GameOpened
from battlelog_schemas.forces import Side


def read_game(
    store: Store, folder: Path, read: Callable[[GangLookup], Game], choice: str | None = None
) -> Game:
    """Reads a battle file with the gangs as they stand or, if it is stored already, as they stood for it."""
    campaigns = CampaignRepository(store)
    game = read(gang_lookup(campaigns, folder))
    if choice == "separate" or game.battle is None:
        return game
    for added, stored in _alike(campaigns, game.opened):
        then = read(gang_lookup(campaigns, folder, added, stored.opened))
        same_file = PurePath(game.source).name in read_ledger(store).files.get(stored.id, ())
        actions = (
            [each.event for each in log.records if isinstance(each.event, Declared)] for log in (then, stored)
        )
        same_play = all(ours == theirs for ours, theirs in zip(*actions, strict=False))
        same_id, replacing = stored.id.startswith(then.id), choice == "replace"
        if (same_id and (same_file or same_play)) or (replacing and (same_id or same_file)):
            return then
    return game


def _alike(campaigns: CampaignRepository, opened: GameOpened) -> Iterator[tuple[str, Game]]:
    """The campaign's games with the same header, latest first, each with the id that it was added with."""

    def header(game: GameOpened) -> object:
        return game.label, game.date, game.scenario, [side.name for side in game.sides]

    stream = campaigns.named(opened.campaign or "")
    for added, copy in reversed(campaigns.load(stream.id).games.items() if stream else {}.items()):
        found = campaigns.stored_copy(copy)
        if found and found.label == opened.label:
            stored = Reader(campaigns.store, GAME).load(found.id)
            if header(stored.opened) == header(opened):
                yield added, stored


def gang_lookup(
    campaigns: CampaignRepository, folder: Path, until: str | None = None, frozen: GameOpened | None = None
) -> GangLookup:
    """Looks gangs up as they stood before the game `until`. What that game froze is kept as it is."""

    @cache
    def side(name: str, player: str, rules_name: str) -> Side:
        log = campaigns.load(campaigns.find(name).id)
        if rules_name != log.opened.rules:
            raise BadInput(f'{log.opened.label} is played with "rules: {log.opened.rules}".')
        rules = campaigns.rules(log, folder)
        campaign = campaigns.standing(log, rules, until)
        gang = campaign.gang(player)
        found = gangs.side_of(campaign, rules, gang)
        for old in frozen.sides if frozen else ():
            if campaign.find_gang(old.player or old.name) is gang:
                kept = {model.name: model for model in old.models}
                found = replace(
                    found, models=tuple(kept.get(each.name, each) for each in found.models), rating=old.rating
                )
        return found

    return side


def archive(store: Store, campaign: str) -> bytes:
    """A zip of a campaign's log and those of its games. A withdrawn game is left out."""
    campaigns, games, buffer = CampaignRepository(store), Reader(store, GAME), io.BytesIO()
    withdrawn = read_ledger(store).withdrawn
    streams = map(campaigns.stored_copy, campaigns.load(campaign).games.values())
    logs = {ARCHIVE_LOG: campaigns.log(campaign).bodies}
    counted = (stream for stream in streams if stream and stream.id not in withdrawn)
    logs |= {f"games/{number:03}.jsonl": games.load(each.id).bodies for number, each in enumerate(counted, 1)}
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, bodies in logs.items():
            zipped.writestr(zipfile.ZipInfo(name), jsonl.write(bodies), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

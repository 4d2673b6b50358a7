"""Reads and stores an exported campaign: its log alone, or a zip of that and its games."""

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app import withdrawals
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.game_import import store_game
from battlelog.app.overlaps import Answer, Outcome, Stored
from battlelog_events.formats import jsonl, zip_files
from battlelog_events.formats.decoding import check_size
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.sqlite import Store
from battlelog_projections.campaign.fold import project
from battlelog_projections.campaign.log import ARCHIVE_LOG, CAMPAIGN, CampaignLog
from battlelog_projections.games import Game, game_from_bytes, json_text
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.errors import BadInput


class Exported(Struct, frozen=True):
    log: CampaignLog
    bodies: list[bytes]
    games: list[Game]


def read(content: bytes, name: str) -> Exported | None:
    """None if the file is not a campaign."""
    check_size(content, name)
    files = zip_files.unpack(content, name) if zip_files.is_zip(content) else {ARCHIVE_LOG: content}
    own = files.pop(ARCHIVE_LOG, b"")
    if '"campaign_opened"' not in json_text(own[:2_000]).partition("\n")[0]:
        return None
    history, log = CAMPAIGN.read(jsonl.read(own, name), name)
    try:
        project(log, {}, ruleset_named(log.opened.rules).campaign_rules())
    except BadInput as error:
        raise BadInput(error.cause, name, error.place) from error
    games = [
        game_from_bytes(data, f"{name}, {file}") for file, data in files.items() if file.endswith(".jsonl")
    ]
    return Exported(log, history.bodies, games)


def store(exported: Exported, store: Store, answer: Answer) -> list[Stored]:
    stored = _store_log(store, exported)
    # The campaign has told its games apart already, so those that are new here are taken as separate.
    games = [
        store_game(store, game, answer if store.stream(game.id) else Answer("separate"))
        for game in exported.games
    ]
    if stored.outcome == "unchanged" and any(game.outcome != "unchanged" for game in games):
        stored = replace(stored, outcome="extended")
    told = (f"{game.label or game.id}: {notice}" for game in games for notice in game.notices)
    return [replace(stored, notices=(*stored.notices, f"Games: {len(games)}.", *told))]


def _store_log(store: Store, exported: Exported) -> Stored:
    """Stores a campaign, or the events that a stored one lacks. Two that have parted cannot be merged."""
    campaigns, opened = CampaignRepository(store), exported.log.opened
    stored = campaigns.log(opened.id).bodies if store.stream(opened.id) else []
    if not stored:
        campaigns.refuse_namesake(opened.label)
    for seq, (ours, theirs) in enumerate(zip(stored, exported.bodies, strict=False), 1):
        if ours != theirs:
            cause = f"this copy of {opened.label} and the stored one have parted, and cannot be merged."
            raise BadInput(f"{cause} Import it into another data folder.", place=f"event {seq}")
    more = exported.bodies[len(stored) :]
    campaigns.append_encoded(opened.id, more, expected=len(stored), label=opened.label)
    stream = campaigns.stream(opened.id)
    notices = () if read_ledger(store).counts(stream) else (withdrawals.why_uncounted(store, stream),)
    outcome: Outcome = "unchanged" if not more else "extended" if stored else "stored"
    return Stored(opened.id, opened.label, outcome, notices)

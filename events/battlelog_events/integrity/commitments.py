"""Salted hashes that fix a secret now and prove it later, and the secret cards that use them."""

from collections.abc import Sequence
from hashlib import sha256

from msgspec import Struct

from battlelog_events.store.chain import Break
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.events import GameOpened, Noted

HIDDEN, REVEALED = "secret hidden", "secret revealed"


def commitment(game: str, side: str, salt: str, text: str = "") -> str:
    """Hashes a secret with its game and side, so that nobody can reuse another player's commitment."""
    return sha256("\n".join(["battlelog commitment 1", game, side, salt, text]).encode()).hexdigest()


class Secret(Struct):
    """A card hidden at event `seq`. Only its owner's phone knows `text` until it is revealed."""

    seq: int
    side: str
    hash: str
    text: str | None = None


def secrets_in(opened: GameOpened, records: Sequence[GameRecord]) -> tuple[list[Secret], Break | None]:
    """Returns a log's secrets, and the first event, if any, that reveals a card which was never hidden."""
    secrets: dict[str, Secret] = {}
    for record in records:
        note = record.event
        if not isinstance(note, Noted):
            continue
        side, salt, text = (note.fields.get(name, "") for name in ("side", "salt", "text"))
        if note.topic == HIDDEN:
            digest = note.fields.get("hash", "")
            secrets.setdefault(digest, Secret(record.seq, side, digest))
        elif note.topic == REVEALED:
            secret = secrets.get(commitment(opened.id, side, salt, text))
            if secret is None:
                broken = Break(record.seq, "the card revealed is not one that was hidden")
                return list(secrets.values()), broken
            secret.text = text
    return list(secrets.values()), None

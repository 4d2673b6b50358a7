"""API routes through which phones record a game: prompts, moves and receipts."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from battlelog.app import audit, receipts
from battlelog.server.api.endpoint import Call, Following, Nothing
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.recorder.forms import Forms, forms_of
from battlelog_projections.recorder.moves import Move
from battlelog_projections.recorder.preview import Chance, Preview, Sketch, chance_of_a_casualty, preview
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.recorder.view import View, view_of
from battlelog_projections.replay.describe import describe_event
from battlelog_schemas.events import Declared


class Screen(View, frozen=True):
    """The pending `prompt`, with all else that the recorder shows. `you` is the caller's role, who
    `may_undo` without asking and `must_answer` a request to. `entering` is what each other phone has
    tapped but not yet stored."""

    you: Grant
    may_undo: bool
    must_answer: bool
    state: audit.Replay
    entering: dict[str, str]


class Append(Struct, frozen=True, forbid_unknown_fields=True):
    expected: Annotated[int, Meta(ge=1, description="The last event that the writer has seen.")]
    key: Annotated[str, Meta(min_length=1, max_length=128, description="Used again, it stores nothing.")]
    move: Move


class Appended(Struct, frozen=True):
    """`seq` is the last event of this move, which is `repeated` if its key had been used already."""

    seq: int
    repeated: bool
    screen: Screen


class ChanceWanted(Struct, frozen=True):
    action: Annotated[str, Meta(max_length=4000, description="A `declared` event, as JSON.")] = ""


class Receipt(Struct, frozen=True):
    """`qr` is a data address of the signed code's picture."""

    events: int
    code: str
    signed: str
    qr: str


def read_forms(call: Call[Nothing]) -> Forms:
    """The models, their weapons, and the words that this game's moves are made of."""
    return forms_of(call.recorder.recording(call.game))


def read_prompt(call: Call[Following]) -> Screen:
    """Ask for the pending prompt, or wait for the next."""
    return _screen(call, call.recorder.recording(call.game))


def append(call: Call[Append]) -> Appended:
    """Record one move.

    The reply comes once its events are on the disk."""
    given, writer = call.given, call.grant
    key = f"{writer}\n{given.key}"
    changed = call.recorder.record(call.game, writer, given.move, expected=given.expected, key=key)
    return Appended(changed.version, changed.repeated, _screen(call, changed.state))


def preview_action(call: Call[Sketch]) -> Preview:
    """See what an action would ask for, without storing it.

    The table's other phones are told what is being entered. An empty body withdraws that."""
    recording = call.recorder.recording(call.game)
    shown = preview(recording, call.given)
    distances = recording.ruleset.vocabulary.distances
    text = describe_event(shown.action, distances) if shown.action else call.given.actor or ""
    call.recorder.announce(call.game, call.grant, view_of(recording).played, text)
    return shown


def read_chance(call: Call[ChanceWanted]) -> Chance:
    """The chance that an action puts its target down."""
    recording, given = call.recorder.recording(call.game), call.given.action
    return chance_of_a_casualty(recording, msgspec.json.decode(given, type=Declared)) if given else Chance()


def read_receipt(call: Call[Nothing]) -> Receipt:
    """A signed receipt for the log so far."""
    call.recorder.version(call.game)  # Only an id names a game here, never a label.
    receipt = receipts.receipt(call.game, data=call.config.folder)
    return Receipt(receipt.events, receipt.code, receipt.signed, receipt.qr_data_uri(call.config.address))


def _screen(call: Call[Any], recording: Recording) -> Screen:
    view, you = view_of(recording), call.grant
    writers = [ORGANISER, *(Grant("side", call.game, side.name) for side in recording.opened.sides)]
    return Screen(
        **asdict(view),
        you=you,
        may_undo=bool(view.undo and view.undo.is_free_for(you)),
        must_answer=bool(view.undo and view.undo.awaits(you)),
        state=audit.state_as_replay(recording.state, recording.seq),
        entering=call.recorder.entering(call.game, you, view.played, writers),
    )

"""Moves that commit to a secret or reveal one: app dice and secret cards."""

from battlelog_events.integrity import app_dice, commitments
from battlelog_projections.recorder import moves, play_commands
from battlelog_projections.recorder.draft import Draft
from battlelog_schemas.errors import BadInput


def hide(draft: Draft, move: moves.Hide) -> None:
    draft.note(commitments.HIDDEN, side=draft.side, hash=move.hash)


def reveal(draft: Draft, move: moves.Reveal) -> None:
    now = draft.now
    digest = commitments.commitment(now.opened.id, draft.side, move.salt, move.text)
    hidden, _ = commitments.secrets_in(now.opened, now.records)
    if not any(secret.hash == digest and secret.text is None for secret in hidden):
        raise BadInput("that is not a card that your side has hidden.")
    draft.note(commitments.REVEALED, side=draft.side, salt=move.salt, text=move.text)


def use_dice(draft: Draft, move: moves.UseDice) -> None:
    draft.note(app_dice.SOURCE, source=move.source)


def commit(draft: Draft, move: moves.Commit) -> None:
    if move.hash in draft.now.dice.used:
        raise BadInput("each roll needs a fresh value.")
    draft.note(app_dice.COMMITTED, side=draft.side, hash=move.hash)


def call_dice(draft: Draft, _: moves.CallDice) -> None:
    purpose, dice = play_commands.wanted_roll(draft.now).purpose, draft.now.dice
    if dice.source == app_dice.LAPTOP:
        draft.note(app_dice.LAPTOP_ROLL, purpose=purpose, value=draft.nonce)
        _roll_if_ready(draft)
    elif dice.source != app_dice.PHONES:
        raise BadInput("this table rolls physical dice.")
    elif dice.call:
        raise BadInput(f"this roll has been called, and waits for {' and '.join(dice.call.owed)}.")
    elif absent := [side for side in dice.sides if side not in dice.commitments]:
        sides = " and ".join(absent)
        raise BadInput(f"the phone of {sides} has not joined. With one phone, let the laptop roll.")
    else:
        draft.note(app_dice.CALLED, purpose=purpose)


def release(draft: Draft, move: moves.Release) -> None:
    dice, side = draft.now.dice, draft.side
    if dice.call is None or side not in dice.call.owed:
        raise BadInput("no roll is waiting for your value.")
    if commitments.commitment(dice.game, side, move.value) != dice.commitments.get(side):
        raise BadInput("that is not the value that your side committed to.")
    draft.note(app_dice.RELEASED, side=side, value=move.value)
    commit(draft, moves.Commit(move.next))
    _roll_if_ready(draft)


def _roll_if_ready(draft: Draft) -> None:
    dice = draft.now.dice
    if dice.call and not dice.call.owed:
        faces = dice.faces(dice.call, play_commands.wanted_roll(draft.now).dice)
        play_commands.roll(draft, moves.Roll(faces))

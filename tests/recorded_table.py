"""A table recorded in memory, and a player who taps at random."""

from functools import cached_property

from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections import notation_codec
from battlelog_projections.exporting import as_battle_file
from battlelog_projections.games import Game, audit_records, game_from_bytes
from battlelog_projections.recorder import lobby, moves
from battlelog_projections.recorder.commands import decide
from battlelog_projections.recorder.forms import forms_of
from battlelog_projections.recorder.questions import ChoiceWanted, RollWanted
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.recorder.view import view_of
from battlelog_projections.replay.fold import replay
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import Record
from tests import games

HEADER = "\n" + games.HEADER.replace("side Ash", "game: sump\nside Ash")


class Table:
    def __init__(self, opened=None):
        opened = opened or lobby.parse_header(HEADER, None).opened
        self.now = Recording([Record(1, 1, opened, by=str(ORGANISER))])
        self.sides = [Grant("side", opened.id, side.name) for side in opened.sides]

    @cached_property
    def forms(self):
        return forms_of(self.now)

    @property
    def view(self):
        return view_of(self.now)

    def send(self, *sent, by=None):
        for move in sent:
            self.now = self.now.extended(
                decide(
                    self.now, by or self.sides[0], move, "2026-01-01T12:00:00+00:00", f"{self.now.seq:064x}"
                )
            )
        return self.view

    def lines(self, *lines, by=None):
        return self.send(*map(moves.Line, lines), by=by)

    def declare(self, line, by=None):
        return self.send(moves.Play(notation_codec.parse_step(line, self.now.opened).marker), by=by)

    def roll(self, *faces, by=None):
        return self.send(*(moves.Roll(f if isinstance(f, tuple) else (f,)) for f in faces), by=by)

    def status(self, name):
        return self.now.state.models[name].status


def findings(report):
    return [(str(violation.rule), violation.message) for violation in report.violations]


def assert_sound(recording):
    """The cache, a fresh start and an export all agree."""
    report = audit_records(recording.records)
    assert recording.report == report
    assert view_of(Recording(recording.records)) == view_of(recording)
    assert not [gap for gap in report.unchecked if gap.rule.name == "Filled-in outcomes"]
    again = game_from_bytes(as_battle_file(Game("", "", recording.records, []), None), "again.battle")
    assert replay(again.records) == recording.state
    assert findings(audit_records(again.records)) == findings(report)


def expected_move(view, forms, random):
    """An answer to the prompt, made from the vocabulary alone."""
    prompt = view.prompt
    if isinstance(prompt, RollWanted):
        return moves.Roll(tuple(random.choice(prompt.faces) for _ in range(prompt.dice)))
    if isinstance(prompt, ChoiceWanted):
        return moves.Choose(prompt.topic, random.choice(prompt.options))
    verbs = forms.vocabulary.verbs
    attacks = [o for o in prompt.offers if isinstance(o, ev.Declared) and verbs[o.verb].role == "attack"]
    offer = random.choice(attacks if attacks and random.random() < 0.7 else prompt.offers)
    return moves.Play(_filled_in(offer, forms, random) if isinstance(offer, ev.Declared) else offer)


def _filled_in(offer, forms, random):
    verb = forms.vocabulary.verbs[offer.verb]
    crews = [[model.unit or model.name for model in side.models] for side in forms.opened.sides]
    own = [[model.name for model in side.models] for side in forms.opened.sides]
    enemies = [
        name
        for crew, names in zip(crews, own, strict=True)
        if offer.actor not in crew + names
        for name in crew
    ]
    suited = forms.suited.get(offer.actor, {}).get(offer.verb, [])
    return ev.Declared(
        offer.verb,
        offer.actor,
        offer.target or (None if verb.target == "none" else random.choice(enemies)),
        tuple(random.sample(suited, min(len(suited), 1))),
        None if verb.distance == "none" else random.choice([3, 5, 8, 12]),
    )


def wayward_move(view, forms, random):
    model = random.choice([model.name for side in forms.opened.sides for model in side.models])
    options = [moves.Choose(extra.topic, random.choice(extra.options)) for extra in view.extras]
    options += [moves.Undo()] * 2 if view.undo else []
    options += [moves.Dispute(view.latest.seq, "why")]
    if view.action:
        status = ev.StatusChanged(model, random.choice(forms.vocabulary.statuses[:2]))
        options += [moves.Override(), moves.Override((status,))]
    if isinstance(view.prompt, RollWanted | ChoiceWanted):
        options += [moves.Skip()] * 2
    if getattr(view.prompt, "decline", None):
        options += [moves.Choose(view.prompt.decline.topic, view.prompt.decline.option)] * 3
    return random.choice(options)


def play_at_random(table, random, count, wayward=0.0):
    forms = table.forms
    for _ in range(count):
        if getattr(table.view.prompt, "offers", None) == []:
            break
        choose = wayward_move if random.random() < wayward else expected_move
        table.send(choose(table.view, forms, random))


def tap_in(table, step):
    """Enter a logged step through the prompts, as the table that played it would have."""
    table.send(moves.Play(step.marker, () if step.rolls else tuple(step.written)))
    rolls = list(step.rolls)
    while (move := _next_tap(table.view, step, rolls)) is not None:
        table.send(move)


def _next_tap(view, step, rolls):
    prompt = view.prompt
    offered = (moves.Choose(extra.topic, option) for extra in view.extras for option in extra.options)
    wanted = [f"{roll.purpose} roll for" for roll in rolls]
    if extra := next((e for e in offered if e.topic == "add" and e.option.startswith(tuple(wanted))), None):
        return extra
    if isinstance(prompt, ChoiceWanted):
        logged = [choice.option for choice in step.choices if choice.topic == prompt.topic]
        return moves.Choose(prompt.topic, (logged or prompt.options)[0])
    if isinstance(prompt, RollWanted):
        names = (prompt.logged_as, prompt.about, prompt.by)
        roll = next((r for r in rolls if r.purpose == prompt.purpose and r.about in names), None)
        if roll is None:
            return moves.Choose(prompt.decline.topic, prompt.decline.option) if prompt.decline else None
        rolls.remove(roll)
        return moves.Roll(roll.faces)
    return None

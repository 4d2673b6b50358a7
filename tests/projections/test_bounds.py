import contextlib
import json
import random

import pytest

import battlelog
from battlelog.app import lobbies
from battlelog.app.recorder import Recorder
from battlelog_events.formats import jsonl, spreadsheets
from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_game, game_from_bytes
from battlelog_projections.recorder.moves import Line
from battlelog_projections.replay.fold import replay
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput
from tests.games import HEADER, game

PLAY = HEADER + "round 1\nVex shoots Holt: hit 5, firepower 1, wound 1\ndispute by Iron: no\nretract\n"


def records():
    return [json.loads(body) for body in game(PLAY).bodies]


def chained(log):
    return jsonl.write([json.dumps(record | {"seq": seq}).encode() for seq, record in enumerate(log, 1)])


def crew(log):
    return log[0]["event"]["sides"][0]["models"]


def more(log, events):
    log += [{"v": 1, "event": event} for event in events]


@pytest.mark.parametrize(
    ("swell", "message"),
    [
        (lambda log: crew(log).extend({"name": f"m{n}"} for n in range(10_000)), "2,000 models"),
        (lambda log: log[0]["event"]["sides"].extend([{"name": "x"}] * 40), "32 sides"),
        (lambda log: log[0]["event"].update(id="a\nb"), "an id"),
        (lambda log: crew(log)[0]["profile"].update(A=10**18), "Vex's A"),
        (lambda log: crew(log)[0]["weapons"][0]["profiles"][0]["stats"].update(damage=10**9), "damage"),
        (lambda log: crew(log)[0]["weapons"].extend([{"name": "x"}] * 300), "200 items"),
        (lambda log: more(log, [{"type": "rolled", "purpose": "hit", "faces": [1]}] * 1001), "1,000 rolls"),
        (lambda log: more(log, [{"type": "effect_declared", "name": "x"}] * 1001), "1,000 effects"),
        (
            lambda log: more(
                log,
                ({"type": "condition_changed", "subject": "Vex", "condition": f"{n}"} for n in range(1001)),
            ),
            "different conditions",
        ),
    ],
)
def test_an_absurd_log_with_a_sound_chain_is_refused(swell, message):
    swell(log := records())
    with pytest.raises(BadInput, match=f"^big.jsonl.*{message}"):
        game_from_bytes(chained(log), "big.jsonl")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n" * 500_001, "500,000 lines"),
        ("weapon: x\n" * 300, "200 items"),
        ("Bob (Gunner, A 999999)", "Bob's A"),
        ("effect x\n" * 1001, "1,000 effects"),
        ("Vex aims\nruling uphold by A: b\nretract\n" * 4, "before a ruling"),
    ],
    ids=lambda value: value[:12].strip(),
)
def test_an_absurd_battle_is_refused(text, message, monkeypatch):
    monkeypatch.setattr(limits, "REWINDS_IN_A_GAME", 3)
    with pytest.raises(BadInput, match=message):
        game(HEADER + text)


def test_a_spreadsheet_of_endless_rows_is_refused_before_they_are_read():
    with pytest.raises(BadInput, match="1,100,000 rows"):
        spreadsheets.read_rows(b"name,type" + b"\n" * 2_000_000, "long.csv")


def test_an_action_that_lacks_too_many_dice_is_unchecked(monkeypatch):
    monkeypatch.setattr(limits, "DICE_IN_AN_ACTION", 20)
    text = HEADER + 'Bob (Gunner, A 5000): fighting knife\nBob charges Vex at 1": charge 1, hit 1'
    report = audit_game(game(text))
    assert (report.violations, report.coverage) == ([], 0)


def test_a_log_that_the_notation_cannot_say_is_not_exported_as_it(tmp_path):
    more(log := records(), [{"type": "declared", "verb": "juggles", "actor": "Vex"}])
    (tmp_path / "odd.jsonl").write_bytes(chained(log))
    with pytest.raises(BadInput, match="export it as jsonl"):
        battlelog.export(tmp_path / "odd.jsonl", "battle")


def test_a_shuffled_log_is_exported_as_a_battle_only_if_that_ends_the_same(tmp_path):
    chance, refusals = random.Random(1), []
    for _ in range(60):
        log = records()[:-1]
        log.insert(chance.randrange(1, len(log)), log.pop(chance.randrange(1, len(log))))
        (odd := tmp_path / "odd.jsonl").write_bytes(chained(log))
        try:
            (again := tmp_path / "again.battle").write_bytes(battlelog.export(odd, "battle"))
        except BadInput as error:
            refusals.append(str(error))
        else:
            assert battlelog.replay(again).models == battlelog.replay(odd).models
            assert len(battlelog.audit(again).violations) == len(battlelog.audit(odd).violations)
    assert len(refusals) < 30
    assert any("would replay or audit differently" in refusal for refusal in refusals)


def test_the_recorder_stops_at_the_same_limits(data, monkeypatch):
    opened = game(HEADER).opened
    monkeypatch.setattr(limits, "MODELS_IN_A_GAME", 3)
    with pytest.raises(BadInput, match="3 models"):
        lobbies.start_game(data, opened)
    monkeypatch.setattr(limits, "MODELS_IN_A_GAME", 4)
    monkeypatch.setattr(limits, "EFFECTS_IN_A_GAME", 0)
    lobbies.start_game(data, opened)
    with pytest.raises(BadInput, match="0 effects"):
        Recorder(data).record(opened.id, ORGANISER, Line("effect x"), expected=1, key="key")
    assert battlelog.games()[0].events == 1


def test_causes_and_references_may_point_anywhere():
    chance, followed = random.Random(1), 0
    for _ in range(40):
        log = records()
        log.insert(chance.randrange(1, len(log)), dict(chance.choice(log)))
        for record in chance.sample(log, 3):
            record["cause"] = chance.randint(-2, 15)
        log[-1]["event"] |= {"since": chance.randint(-2, 15)}
        log[-2]["event"] |= {"about": chance.randint(-2, 15)}
        with contextlib.suppress(BadInput):
            found = game_from_bytes(chained(log), "odd.jsonl")
            assert audit_game(found).state.models == replay(found.records).models
            followed += bool(notation_codec.to_text(found.records))
    assert followed > 30

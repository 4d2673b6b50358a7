"""DuckDB's totals equal those of replay and the audit."""

from collections import Counter

import pytest
from hypothesis import example, given, settings, strategies as st

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.audit.auditor import audit
from battlelog_projections.replay.fold import replay
from battlelog_projections.replay.steps import standing
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.envelope import FORMAT_VERSION, GAME_DECODER, Record, decode_all, encode
from battlelog_schemas.events import Retracted, Rolled

TOTALS = """
    SELECT 'events', sum(events) FROM games
    UNION ALL SELECT 'win ' || side, count(*) FROM sides WHERE outcome = 'win' GROUP BY side
    UNION ALL SELECT 'status ' || status, count(*) FROM models GROUP BY status
    UNION ALL SELECT 'wounds', sum(wounds) FROM models
    UNION ALL SELECT 'casualties', coalesce(sum(casualties), 0) FROM sides
    UNION ALL SELECT 'roll ' || purpose, count(*) FROM rolls GROUP BY purpose
    UNION ALL SELECT 'face ' || face, sum(count) FROM faces GROUP BY face
    UNION ALL SELECT kind, sum(count) FROM findings GROUP BY kind
    UNION ALL SELECT 'unsaved', coalesce(sum(unsaved_wounds), 0) FROM attacks
        SEMI JOIN kit ON attacks.game_id = kit.game_id AND weapon = name
"""


def projected(ruleset, records):
    state, report = replay(records), audit(ruleset, records)
    rolls = [record.event for record in standing(records) if isinstance(record.event, Rolled)]
    winners = state.result.winners if state.result else ()
    carried = {key for model in state.profiles.values() for key in model.weapons_by_key()}
    tallies = [tally for step in report.steps if step.checked for tally in step.tallies if tally.weapon]
    return Counter(
        [f"win {side}" for side in winners]
        + [f"status {piece.status}" for piece in state.models.values()]
        + [f"roll {roll.purpose}" for roll in rolls]
        + [f"face {face}" for roll in rolls for face in roll.faces + roll.first]
    ) + Counter(
        events=len(records),
        wounds=sum(piece.wounds for piece in state.models.values()),
        casualties=sum(piece.status in ruleset.vocabulary.lost for piece in state.models.values()),
        violation=len(report.violations),
        unchecked=sum(report.unchecked.values()),
        unsaved=sum(t.count for t in tallies if t.what == "unsaved" and t.weapon.weapon in carried),
    )


@pytest.fixture(scope="module", params=RULESETS)
def played(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    (game,) = battlelog.simulate(games=1, seed=5, rules=request.param, data=folder)
    with Store(folder) as store:
        return request.param, game.encode(), store.read(game).bodies


@settings(max_examples=2)
@given(stops=st.lists(st.tuples(st.integers(50, 400), st.integers(0, 40)), min_size=2, max_size=3))
@example(stops=[(None, 0)])
def test_the_tables_add_up_to_the_projections(tmp_path_factory, played, stops):
    """Each game stops somewhere, or is whole, and may then have its last events taken back."""
    (rules, its_id, whole), folder = played, tmp_path_factory.mktemp("totals")
    logs = {}
    for number, (stop, taken_back) in enumerate(stops):
        logs[f"game-{number}"] = bodies = [whole[0].replace(its_id, b"game-%d" % number), *whole[1:stop]]
        if taken_back:
            seq = len(bodies) + 1
            bodies.append(encode(Record(FORMAT_VERSION, seq, Retracted(seq - taken_back))))
    with Store(folder) as store:
        for game, bodies in logs.items():
            store.append(game, bodies, expected=0)

    assert battlelog.build(data=folder).set_aside == {}
    each = (projected(ruleset_named(rules), decode_all(bodies, GAME_DECODER)) for bodies in logs.values())
    with Warehouse(folder) as warehouse:
        ask = warehouse.connection.sql
        assert +Counter(dict(ask(TOTALS).fetchall())) == sum(each, Counter())
        credited = ask("SELECT coalesce(sum(out_of_action), 0) FROM attacks").fetchall()
        assert credited == ask("SELECT count(felled_by) FROM models WHERE casualty").fetchall()

"""The rules, tested by worked examples that were written from the rulebooks.

Each `<system>/<topic>.examples` file holds a preamble in the battle notation (a header, then sides) and then
examples:

    === cover: illegal - partial cover is -1
    round 1
    priority: Ash 5, Iron 2
    Vex shoots Holt with lasgun at 20", partial cover: hit 4, firepower 1, wound 1  # WRONG: cover
    # expect: Holt is pinned, wounds 1, flesh wound 0, not broken

The title is `=== SUBJECT: KIND`, optionally followed by ` - a few words`. SUBJECT is the rule's name, after
its kind where it has one: `trait Rending`, `skill Fast Shot`. An example's lines follow the preamble, or only
the preamble's header if it has `side` lines of its own. Its `setting:` and `scenario:` lines
join the header.

KIND is one of:

    legal       no violation, and no query
    illegal     exactly the lines that end `# WRONG` are violations, once each; after `# WRONG: words`, the
                violation's rule or message must hold those words
    queried     no violation, and a query
    unchecked   no violation, and something is left unchecked

Comments assert more:

    # expect: NAME is FACT, FACT    the final state of a model, unit or side. A FACT is a status, a condition,
                                    `not CONDITION`, `wounds N` (those that remain), `COUNTER N` or `at X Y`
    # winner: NAME                  or `none`
    # unchecked: words              some unchecked entry's rule or reason holds the words

No example may trip a fault in battlelog, and each must survive export to the notation unchanged.

To run one file: `pytest tests/rules -k TOPIC`.
"""

import re

import pytest

import battlelog
from tests.rules.examples import all_examples

FAULTS = ("fault in battlelog", "unreadable")


@pytest.mark.parametrize("example", all_examples(), ids=lambda example: example.name)
def test_example(example, tmp_path):
    path = tmp_path / "example.battle"
    path.write_text(example.text, encoding="utf-8")
    audit, state = battlelog.audit(path), battlelog.replay(path)
    check_violations(example, audit)
    check_unchecked(example, audit)
    check_state(example, state)
    check_export(path, audit, state)


def check_violations(example, audit):
    wrong = example.wrong_lines
    assert bool(wrong) == (example.kind == "illegal"), "illegal examples, and only they, mark lines # WRONG"
    found = [f"{example.lines[v.line - 1].strip()} => {v.rule}: {v.message}" for v in audit.violations]
    assert sorted(v.line for v in audit.violations) == sorted(wrong), "\n".join(found) or "no violation"
    for violation in audit.violations:
        assert wrong[violation.line].casefold() in f"{violation.rule} {violation.message}".casefold()


def check_unchecked(example, audit):
    gaps = [f"{gap.rule} {gap.reason}".casefold() for gap in audit.unchecked]
    assert not [gap for gap in gaps if any(fault in gap for fault in FAULTS)]
    if example.kind == "legal":
        assert not audit.queries
    if example.kind == "queried":
        assert audit.queries
    if example.kind == "unchecked":
        assert gaps, "everything was checked"
    for words in example.comments("unchecked"):
        assert any(words.casefold() in gap for gap in gaps), f"{words!r} is not in {gaps}"


def check_state(example, state):
    pieces = state.sides | state.units | state.models
    for expectation in example.comments("expect"):
        name, facts = expectation.split(" is ", 1)
        for fact in facts.split(","):
            assert holds(fact.strip(), pieces[name]), f"expected {name} {fact.strip()}: {pieces[name]}"
    for winner in example.comments("winner"):
        assert (state.winner or "none") == winner


def holds(fact, piece):
    if fact.startswith("not "):
        return not holds(fact.removeprefix("not "), piece)
    if place := re.fullmatch(r"at ([\d.]+) ([\d.]+)", fact):
        return piece.position == (float(place[1]), float(place[2]))
    if total := re.fullmatch(r"(.+) (-?\d+)", fact):
        return int(total[2]) == (piece.wounds if total[1] == "wounds" else piece.counters.get(total[1], 0))
    words = [getattr(piece, "status", ""), *piece.conditions]
    return fact.casefold() in [word.casefold() for word in words]


def check_export(path, audit, state):
    copy = path.with_name("exported.battle")
    copy.write_bytes(battlelog.export(path, "battle"))
    assert battlelog.replay(copy) == state
    assert findings(battlelog.audit(copy)) == findings(audit)


def findings(audit):
    return [(violation.seq, violation.rule, violation.message) for violation in audit.violations]

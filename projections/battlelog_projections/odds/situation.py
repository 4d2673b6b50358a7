"""Finds what bears on an attack by trying it out: its dice, its reach, its range bands and its facts."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.odds.attack import Attack
from battlelog_projections.recorder.lookahead import Lookahead
from battlelog_projections.recorder.questions import RollWanted
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev

FURTHEST = 120
_MOST_BANDS = 4
Luck = Literal["just enough", "best", "worst"]


class _Rehearsal(Lookahead):
    """An action played with made-up dice. Between them, the three kinds of luck reach each stage of it."""

    def __init__(self, auditor: Auditor[Any], action: ev.Declared, luck: Luck) -> None:
        self.luck, self.hit = luck, False
        super().__init__(auditor, Step(0, action), lucky=luck != "worst")

    def _on_missing_roll(self, wanted: RollWanted, target: TargetNumber | None) -> None:
        super()._on_missing_roll(wanted, target)
        roll = self.step.rolls[-1]
        if self.luck == "just enough" and roll.faces[0] in wanted.passing:
            self.step.rolls[-1] = replace(roll, faces=wanted.passing[:1])

    def tally(self, what: str, target: str, count: int = 1) -> None:
        self.hit |= what == "hits" and count > 0


def _rehearsals(auditor: Auditor[Any], action: ev.Declared) -> list[_Rehearsal]:
    return [_Rehearsal(auditor, action, luck) for luck in get_args(Luck)]


def _behaviour(auditor: Auditor[Any], action: ev.Declared) -> list[object]:
    """Equal for two actions that the rules treat alike."""
    return [
        (each.rolls, each.advice, state_paths.difference(auditor.state, each.state))
        for each in _rehearsals(auditor, action)
    ]


def dice_ahead(attack: Attack) -> list[RollWanted]:
    """Each different roll that the attack is likely to call for, in order."""
    rolls = (roll for each in _rehearsals(attack.set_up(), attack.action) for roll in each.rolls)
    return list({(roll.purpose, roll.by, roll.need): roll for roll in rolls}.values())


def reach(auditor: Auditor[Any], action: ev.Declared) -> int | None:
    """The most whole inches at which an action can hit. None if the distance does not decide that."""
    if action.distance is None or _too_far(auditor, action, 1) or not _too_far(auditor, action, FURTHEST):
        return None
    return bisect_left(range(1, FURTHEST), True, key=lambda inches: _too_far(auditor, action, inches))


def _too_far(auditor: Auditor[Any], action: ev.Declared, inches: float) -> bool:
    """Whether the best dice miss at this distance, or the rules object to it."""
    near, far = (_Rehearsal(auditor, replace(action, distance=at), "best") for at in (1, inches))
    return not far.hit or len(far.advice) > len(near.advice)


def out_of_range(auditor: Auditor[Any], action: ev.Declared) -> str | None:
    """A sentence that says that the target is too far away, if it is."""
    most = reach(auditor, action)
    if most is None or (action.distance or 0) <= most or not _too_far(auditor, action, action.distance or 0):
        return None
    what = "charge" if action.verb == "charges" else action.weapons[0].weapon if action.weapons else "attack"
    away = f'it is {action.distance:g}" away'
    return f'The target is out of range: {away}, and the reach of the {what} is {most}".'


def bands(attack: Attack) -> list[int]:
    """The far edge of each stretch of range that the rules treat alike. Empty if there are many."""
    auditor, action = attack.set_up(), attack.action

    def edges(near: int, far: int, first: list[object], last: list[object]) -> Iterator[int]:
        if first != last and far == near + 1:
            yield near
        elif first != last:
            between = at(middle := (near + far) // 2)
            yield from edges(near, middle, first, between)
            yield from edges(middle, far, between, last)

    def at(inches: int) -> list[object]:
        return [_behaviour(auditor, replace(action, distance=inches, facts=facts)) for facts in ((), cover)]

    # The range may matter only to a target in cover.
    cover = tuple(ev.Fact(name) for name in auditor.ruleset.vocabulary.facts if name.endswith("cover"))[:1]
    most = reach(auditor, action) if action.verb == "shoots" else None
    found = [*edges(1, most, at(1), at(most)), most] if most else []
    return found if len(found) <= _MOST_BANDS else []


class Options(Struct, frozen=True):
    """What would change an attack. `covers` exclude each other, and `numbers` are facts with a figure."""

    aiming: bool
    covers: list[str]
    flags: list[str]
    numbers: list[str]


def options(attack: Attack) -> Options:
    """The facts that make a difference to this weapon against this target, once it is in range."""
    attack = replace(attack, facts=(), aimed=False)
    auditor = attack.set_up()
    if most := reach(auditor, attack.action):
        attack = replace(attack, inches=min(attack.inches or 0, most))
    plain, rehearsals = _behaviour(auditor, attack.action), _rehearsals(auditor, attack.action)

    def matters(changed: Attack) -> bool:
        return _behaviour(changed.set_up(), changed.action) != plain

    def is_open(changed: Attack) -> bool:
        """Whether it matters, and the attacker may do it. Nobody may aim and fire an Unwieldy weapon."""
        objections = _Rehearsal(changed.set_up(), changed.action, "best").advice
        return len(objections) <= max(len(each.advice) for each in rehearsals) and matters(changed)

    def stating(name: str, *numbers: int) -> Attack:
        return replace(attack, facts=(ev.Fact(name, numbers),))

    sought = {name for each in rehearsals for name in each.facts_sought}
    forms = {name: form for name, form in auditor.ruleset.vocabulary.facts.items() if name in sought}
    flags = [n for n, form in forms.items() if form == "flag" and n != "aimed" and not n.endswith(" range")]
    return Options(
        aiming=is_open(replace(attack, aimed=True)),
        covers=[name for name in flags if name.endswith("cover") and matters(stating(name))],
        flags=[name for name in flags if not name.endswith("cover") and is_open(stating(name))],
        numbers=[name for name, form in forms.items() if form == "number" and matters(stating(name, 1))],
    )


def with_none_stated(attack: Attack) -> Attack:
    """States 0 for each figure that is presumed to be 0, so that the audit tries no other."""
    auditor, action = attack.set_up(), attack.action
    zeros = (ev.Fact(name, (0,)) for name in options(attack).numbers if not action.fact(name))
    plain = _behaviour(auditor, action)
    same = [f for f in zeros if _behaviour(auditor, replace(action, facts=(*action.facts, f))) == plain]
    return replace(attack, facts=(*attack.facts, *same))

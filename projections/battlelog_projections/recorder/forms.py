"""The fixed data behind the recorder's forms: a game's models, weapons and vocabulary."""

from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.recorder.prompter import Prompter
from battlelog_projections.recorder.questions import RollWanted
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import FactForm, Purpose, Verb


class FormVocabulary(Struct, frozen=True):
    """The part of a system's vocabulary that moves are made of."""

    verbs: dict[str, Verb]
    purposes: dict[str, Purpose]
    facts: dict[str, FactForm]
    statuses: tuple[str, ...]
    down: tuple[str, ...]
    lost: tuple[str, ...]
    gone: tuple[str, ...]
    absent: tuple[str, ...]
    rolled_against: tuple[str, ...]
    objects: tuple[str, ...]
    conditions: dict[str, ev.Scope]
    counters: dict[str, ev.Scope]
    weapon_conditions: tuple[str, ...]
    phases: tuple[str, ...]
    characteristics: tuple[str, ...]
    other_modifiers: tuple[str, ...]
    distances: str


class Forms(Struct, frozen=True):
    """`weapons` are those of each model and unit. `suited` says, by actor and verb, which of them fit it."""

    opened: ev.GameOpened
    title: str
    vocabulary: FormVocabulary
    weapons: dict[str, list[ev.WeaponUse]]
    suited: dict[str, dict[str, list[ev.WeaponUse]]]


def forms_of(recording: Recording) -> Forms:
    ruleset, start = recording.ruleset, recording.judged[0].after
    weapons = {actor: carried(start.state, actor) for actor in start.state.side_of}
    verbs = [name for name, verb in ruleset.vocabulary.verbs.items() if verb.weapon != "none"]
    by_weapons: dict[tuple[ev.WeaponUse, ...], dict[str, list[ev.WeaponUse]]] = {}
    for actor, uses in weapons.items():
        if tuple(uses) not in by_weapons:
            by_weapons[tuple(uses)] = {verb: _suited(start, actor, verb, uses) for verb in verbs}
    suited = {actor: by_weapons[tuple(uses)] for actor, uses in weapons.items()}
    words = FormVocabulary(*(getattr(ruleset.vocabulary, name) for name in FormVocabulary.__struct_fields__))
    purposes = {name: replace(p, die=ruleset.die(start.state, name)) for name, p in words.purposes.items()}
    return Forms(recording.opened, ruleset.title, replace(words, purposes=purposes), weapons, suited)


def carried(state: GameState, actor: str) -> list[ev.WeaponUse]:
    """Lists the weapons of a model or a unit, the commonest first."""
    uses = (
        ev.WeaponUse(key, profile or None)
        for model in state.members.get(actor, (actor,))
        for key, weapon in state.profiles[model].weapons_by_key().items()
        for profile in ([each.name for each in weapon.profiles] if len(weapon.profiles) > 1 else [""])
    )
    return [use for use, _ in Counter(uses).most_common()]


def _suited(start: Auditor[Any], actor: str, verb: str, uses: list[ev.WeaponUse]) -> list[ev.WeaponUse]:
    """Picks the weapons that suit an action: those to which the rules raise the fewest objections."""
    sides = start.state.side_of
    enemy = next((name for name in sides if sides[name] != sides[actor]), None)
    target = None if start.ruleset.vocabulary.verbs[verb].target == "none" else enemy
    actions = (ev.Declared(verb, actor, target, (use,), 0) for use in uses)
    objections = [_objections(start, Step(2, action)) for action in actions]
    return [use for use, count in zip(uses, objections, strict=True) if count == min(objections)]


def _objections(start: Auditor[Any], step: Step) -> int:
    """Counts an action's faults. One roll is passed first: a charge must arrive before it uses weapons."""
    prompter = Prompter(start, step)
    if isinstance(roll := prompter.question, RollWanted):
        faces = (roll.passing or roll.faces)[-1:] * roll.dice
        step.rolls.append(ev.Rolled(roll.purpose, faces, roll.logged_as))
        prompter = Prompter(start, step)
    return len(prompter.advice)

"""Lasting Injuries and XP after a battle. The book lacks them, so they follow the outside reference."""

from collections.abc import Sequence

from msgspec import Struct

from battlelog_projections.audit.report import Report
from battlelog_projections.kernel import Flag, Procedure, Rule, TargetNumber
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.fold import apply_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda import Catalogue
from battlelog_schemas.catalogue.necromunda.tables import LastingInjury
from battlelog_schemas.vocabulary import D3, D66, Verb
from . import vocabulary
from .campaign.tables import Tables, tables_of
from .declarations import Declarations
from .end_phase import RALLY, RECOVER
from .model_builder import fighter_type
from .state import Context

declare = Declarations()

_CONVALESCED = Flag("game")

CONVALESCES = declare.verb(
    "convalesces", Verb(after_the_game=True, roll="lasting"), "tests lasting injury", "lasting injury"
)
SUCCUMB, LASTING, LESSON = (declare.roll("succumb"), declare.roll("lasting", D66), declare.roll("lesson", D3))
LASTING_INJURIES = Rule("Lasting Injuries", "outside reference")
# Words that only the 2023 edition declares.
WEBBED, MULTIPLE, HELPED_BY, TAKING_PART = "webbed", "multiple", "helped by", "taking part"
_OWED = {vocabulary.OUT_OF_ACTION: LASTING, vocabulary.SERIOUSLY_INJURED: SUCCUMB}


def convalesce(ctx: Context, name: str) -> None:
    """Rolls a fighter's Lasting Injury. One who is Seriously Injured rolls only on succumbing."""
    ctx.default_rule = LASTING_INJURIES
    status = ctx.status(name)
    if _CONVALESCED.get(ctx, name):
        ctx.fault(LASTING_INJURIES, f"{name} had already rolled for a Lasting Injury.")
    elif status not in (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE):
        ctx.fault(LASTING_INJURIES, f"{name} is {status}, and so risks no Lasting Injury.")
    _CONVALESCED.mark(ctx, name)
    may_pull_through = status != vocabulary.OUT_OF_ACTION
    tables = tables_of(ctx.ruleset)
    needed = TargetNumber(tables.survives_on, "not to succumb", words=("pulling through", "succumbing"))
    if may_pull_through and tables.webbed_rolls and ctx.has(name, WEBBED):
        return
    if may_pull_through and ctx.test(SUCCUMB, LASTING_INJURIES, needed, name).passed:
        return
    roll_injuries(ctx, name)


@Procedure
def roll_injuries(ctx: Context, name: str) -> None:
    roll = ctx.number(LASTING, LASTING_INJURIES, name)
    if ctx.optional_roll(LASTING, name, advisable=False):
        ctx.unchecked(LASTING_INJURIES, "some rules roll twice, and the second roll is taken to stand")
        roll = ctx.number(LASTING, LASTING_INJURIES, name)
    if tables_of(ctx.ruleset).injury(roll).gains_d3_xp:
        ctx.number(LESSON, LASTING_INJURIES, name)


class Fate(Struct):
    """What a battle leaves behind for one fighter. `awards` are XP, each with its reason.

    `to_roll` is the roll that the log still lacks, and `attacker` whoever took the fighter out.
    """

    awards: list[tuple[int, str]] = []
    attacker: str | None = None
    injuries: list[tuple[int, LastingInjury]] = []
    """Each with its D66."""
    lesson_rolled: bool = False
    earns_xp: bool = True
    out_dice: int = 1
    """The Lasting Injuries that are due on going Out of Action."""
    to_roll: str | None = None


def sheet(report: Report, tables: Tables, catalogue: Catalogue) -> list[SheetLine]:
    """Lists each fighter's injuries and XP, leaving out the XP that a scenario awards."""
    state, lines = report.state, []
    for name, fate in fates([judged.step for judged in report.steps], state, tables, catalogue).items():
        line = SheetLine(state.side_of[name], name, state.models[name].status)
        line.to_roll, line.earns_xp = fate.to_roll, fate.earns_xp
        line.xp = sum(xp for xp, _ in fate.awards)
        line.earned = [f"{xp} for {why}" for xp, why in fate.awards]
        line.lasting_injury = " and ".join(injury.name for _, injury in fate.injuries) or None
        line.effects = [effect for _, injury in fate.injuries for effect in injury.effects()]
        lines.append(line)
    return lines


def fates(steps: Sequence[Step], final: GameState, tables: Tables, catalogue: Catalogue) -> dict[str, Fate]:
    """Works out each fighter's XP and injury from a game's steps as ruled."""
    found = _follow(steps, GameState.opening(final.opened), tables)
    rolled = {_actor(step): step for step in steps if _verb(step) == CONVALESCES}
    categories = {name: _category(catalogue, final, name) for name in found}
    for name, fate in found.items():
        status = final.models[name].status
        fate.to_roll = _OWED.get(status, fate.to_roll)
        if fate.to_roll and tables.webbed_rolls and WEBBED in final.models[name].conditions:
            fate.to_roll = WEBBED if fate.to_roll == LASTING else None
        if tables.xp.taking_part and status != vocabulary.IN_RESERVE:
            fate.awards.append((tables.xp.taking_part, TAKING_PART))
        if name in rolled:
            _read_injury(fate, rolled[name], tables, crew=categories[name] == "Crew")
        if fate.attacker and status == vocabulary.OUT_OF_ACTION:
            found[fate.attacker].awards += _for_taking_out(final, name, fate, tables)
    for name, fate in found.items():
        # Hangers-on and Hired Guns earn no XP, and Hired Guns take no Lasting Injuries.
        if categories[name] in ("Hanger-on", "Hired Gun"):
            fate.awards, fate.earns_xp = [], False
        if categories[name] == "Hired Gun":
            fate.to_roll = None
    return found


def _follow(steps: Sequence[Step], state: GameState, tables: Tables) -> dict[str, Fate]:
    """Notes each fighter's attacker and rallies, from the opening `state` on."""
    found = {name: Fate() for name in state.models}
    active, since = None, 0
    # For each attacker, victim and activation: whether the victim was left Seriously Injured.
    maimed: dict[tuple[str, str, int], bool] = {}
    for step in steps:
        if _verb(step) != "reacts against" and _actor(step) != active:
            active, since = _actor(step), step.seq
        for outcome in step.outcomes:
            if isinstance(outcome, ev.StatusChanged) and outcome.model in found:
                _note_status(found[outcome.model], state, step, outcome, tables)
                # Within one activation, taking the victim out replaces the award for a Serious Injury.
                if (enemy := _enemy_acting(state, step, outcome.model)) and outcome.status in _OWED:
                    maimed[enemy, outcome.model, since] = outcome.status == vocabulary.SERIOUSLY_INJURED
                for helper in _helpers(step) if outcome.status == vocabulary.PINNED else ():
                    found[helper].awards.append((tables.xp.help, f"helping {outcome.model}"))
        if _rallied(step):
            found[_actor(step) or ""].awards.append((tables.xp.rally, "rallying"))
        apply_step(state, step)
    for (enemy, victim, _), counts in maimed.items():
        if counts and tables.xp.serious_injury:
            found[enemy].awards.append((tables.xp.serious_injury, f"seriously injuring {victim}"))
    return found


def _rallied(step: Step) -> bool:
    ended = ev.ConditionChanged(_actor(step) or "", vocabulary.BROKEN, on=False)
    return _verb(step) == RALLY and ended in step.outcomes


def _helpers(step: Step) -> Sequence[str]:
    fact = step.marker.fact(HELPED_BY) if isinstance(step.marker, ev.Declared) else None
    return fact.names[:1] if fact and _verb(step) == RECOVER else ()


def _enemy_acting(state: GameState, step: Step, victim: str) -> str | None:
    actor = _actor(step)
    return actor if actor in state.models and state.side_of[actor] != state.side_of[victim] else None


def _verb(step: Step) -> str | None:
    return step.marker.verb if isinstance(step.marker, ev.Declared) else None


def _actor(step: Step) -> str | None:
    return step.marker.actor if isinstance(step.marker, ev.Declared) else None


def _note_status(fate: Fate, before: GameState, step: Step, change: ev.StatusChanged, tables: Tables) -> None:
    """Notes who took a fighter out: nobody for a fire, a fall or a failed Recovery."""
    was = before.models[change.model].status
    if change.status == was:
        return
    taken_out = change.status == vocabulary.OUT_OF_ACTION
    fate.attacker = _enemy_acting(before, step, change.model) if taken_out else None
    if tables.roll_for_each_die and fate.attacker and isinstance(action := step.marker, ev.Declared):
        dice = (roll for roll in step.rolls if roll.purpose == vocabulary.INJURY and roll.faces == ("out",))
        fate.out_dice = sum((roll.about or action.target) == change.model for roll in dice) or 1
    got_away = change.status in (vocabulary.FLED, vocabulary.LEFT)
    fate.to_roll = SUCCUMB if got_away and was == vocabulary.SERIOUSLY_INJURED else None


def _category(catalogue: Catalogue, state: GameState, name: str) -> str | None:
    gang = next(side.gang for side in state.opened.sides if side.name == state.side_of[name])
    entry = fighter_type(gang, state.profiles[name].type, catalogue)
    return entry.category if entry else None


def _for_taking_out(state: GameState, victim: str, fate: Fate, tables: Tables) -> list[tuple[int, str]]:
    ranked = any(rule.startswith("Gang Hierarchy") for rule in state.profiles[victim].rules)
    awards = [
        (tables.xp.takedown, f"taking out {victim}"),
        (tables.xp.rank if ranked else 0, f"{victim}'s rank"),
        (max((injury.attacker_xp for _, injury in fate.injuries), default=0), f"killing {victim}"),
    ]
    return [award for award in awards if award[0]]


def _read_injury(fate: Fate, step: Step, tables: Tables, *, crew: bool) -> None:
    """Reads a fighter's Lasting Injuries from a `convalesces` step. A vehicle's `crew` has another table."""

    def faces(purpose: str) -> list[int]:
        shown = (roll.faces[0] for roll in step.rolls if roll.purpose == purpose and roll.faces)
        return [face for face in shown if isinstance(face, int)]

    rolls = [roll for roll in faces(LASTING) if roll in D66.faces]
    rolls += [tables.webbed_rolls[face - 1] for face in faces(WEBBED) if 0 < face <= len(tables.webbed_rolls)]
    if not rolls:
        if faces(SUCCUMB) and fate.to_roll != LASTING:
            fate.to_roll = None if faces(SUCCUMB)[-1] >= tables.survives_on else LASTING
        return
    barred: tuple[str, ...] = ()
    fate.to_roll, more, counts = None, 0, iter(faces(MULTIPLE))
    for roll in rolls if tables.roll_for_each_die else rolls[-1:]:
        injury = tables.injury(roll, crew=crew)
        if more and injury.name in barred:
            continue
        fate.injuries.append((roll, injury))
        more = max(more - 1, 0)
        if injury.more_except:
            barred, more = injury.more_except, next(counts, 0)
    lessons = (injury for _, injury in fate.injuries if injury.gains_d3_xp)
    for injury, xp in zip(lessons, faces(LESSON), strict=False):
        fate.awards.append((xp, injury.name))
        fate.lesson_rolled = True

"""Inquisitor's aiming, shooting and pinning."""

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Modifier, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import characters, charts, citations, injuries, movement, notes, vocabulary
from .actions import Declarations
from .characters import Context, Wielded, is_gone, nearest, stat

declare = Declarations()

HIT_OR_MISS = ("a hit", "a miss")
_SHOT = Verb(target="required", weapon="with", distance="at", facts=vocabulary.SHOT_FACTS, role="attack")
_MOST_SHOTS = 20
_LIKELY_RANGE_MODIFIERS = (0, *range(-5, -55, -5), *range(5, 30, 5))
_FACT_MODIFIERS = {"rested": 10, "off-hand": -20, "both hands": -20}


@declare.action("aims", form=Verb(facts=("closer enemies",)))
def aim(ctx: Context, action: Declared) -> None:
    name, closer = action.actor or "", int(action.number("closer enemies") or 0)
    crowding = ("more enemies", -10 * (closer - 1))
    nerve = characters.check(ctx, name, "Nv", "nerve", citations.AIMING, crowding) if closer else None
    if nerve and not nerve.faces:
        maybe_aim(ctx, name)
    elif nerve and not nerve.passed:
        ctx.rules_state.free_actions |= {(name, "shoots")}
        lose_aim(ctx, name)
    else:
        notes.AIMS.add(ctx, name)


def maybe_aim(ctx: Context, name: str) -> None:
    """Allows both the aim bonus and a snap shot, when the log does not say how the Nerve test went."""
    notes.AIMS.add(ctx, name)
    notes.AIM_IN_DOUBT.mark(ctx, name)
    ctx.rules_state.free_actions |= {(name, "shoots")}


def lose_aim(ctx: Context, name: str) -> None:
    notes.AIMS.clear(ctx, name)
    notes.AIM_IN_DOUBT.clear(ctx, name)


@declare.action("watches")
def watch(ctx: Context, action: Declared) -> None:
    notes.ON_OVERWATCH.mark(ctx, action.actor or "")


@declare.action("shoots", form=_SHOT)
def shoot(ctx: Context, action: Declared) -> None:
    name, target = action.actor or "", action.target or ""
    weapon = characters.wielded(ctx, action, citations.TO_HIT) or _only_gun(ctx, name)
    ctx.current_weapon = weapon.use
    if "range" not in weapon.stats:
        ctx.fault(citations.TO_HIT, f"The {weapon.use.weapon} is not a ranged weapon.")
    shots = min(max(int(action.number("shots") or 1), 1), _MOST_SHOTS)
    if shots > (most := weapon.number("shots") or shots):
        message = f"The {weapon.use.weapon} fires at most {most} shots an action, not {shots}."
        ctx.fault(citations.TO_HIT, message)
    aims = _use_aim(ctx, name)
    to_hit = _to_hit(ctx, action, weapon, shots, aims)
    each_shot = replace(to_hit, coarse=True)
    rolls = [ctx.test("hit", citations.TO_HIT, each_shot, name, target) for _ in range(shots)]
    needed = ctx.with_effects("hit", to_hit, name).target
    strength = injuries.over_fifty(stat(ctx, name, "S")) if "thrown" in weapon.traits else 0
    cover = int(action.number("cover") or 0)
    blow = injuries.Blow(name, target, weapon.stats.get("damage"), strength, cover=cover)
    hits = [roll.natural for roll in rolls if roll.passed]
    for done, natural in enumerate(hits):
        placed = natural <= nearest(needed / 10) or (aims > 0 and natural <= needed - (action.distance or 0))
        injuries.strike(ctx, replace(blow, placed=placed, to_come=len(hits) - done - 1))
    ctx.missed = not hits
    pin(ctx, target)


def _use_aim(ctx: Context, name: str) -> int:
    """Uses up a character's aim, and returns how many actions it had spent on it."""
    aims = notes.AIMS.get(ctx, name)
    if not ctx.rules_state.fully_logged and ctx.state.round:
        why = "earlier actions may not be in the log"
        aims = ctx.unknown(citations.AIMING, why, range(aims, aims + 4), presume=True)
    elif notes.AIM_IN_DOUBT.get(ctx, name):
        why = "the Nerve test was not noted"
        aims = ctx.unknown(citations.AIMING, why, range(aims, -1, -1), presume=True)
    lose_aim(ctx, name)
    return aims


def _only_gun(ctx: Context, name: str) -> Wielded:
    guns = [weapon for weapon in characters.carried(ctx.state.profiles[name]) if "range" in weapon.stats]
    if not guns:
        ctx.fault(citations.TO_HIT, f"{name} has no ranged weapon.")
        raise CannotFollow
    return ctx.unknown(citations.TO_HIT, "the log does not say which weapon was used", guns, presume=True)


def _to_hit(ctx: Context, action: Declared, weapon: Wielded, shots: int, aims: int) -> TargetNumber:
    name = action.actor or ""
    skill, weight = stat(ctx, name, "BS"), weapon.number("weight")
    modifiers: list[Modifier] = [
        ("accuracy", weapon.number("accuracy")),
        ("range", _range_modifier(ctx, action, weapon)),
        ("aimed", 20 * aims),
        characters.size_modifier(ctx.state.profiles[action.target or ""]),
        (f"{shots} shots", -10 * shots * (shots > 1)),
        ("weight", min(stat(ctx, name, "S") - weight, 0) if weight else 0),
        *((fact, by) for fact, by in _FACT_MODIFIERS.items() if action.fact(fact)),
    ]
    chance = skill + sum(by for _, by in modifiers)
    modifiers += movement.while_moving(ctx, action, chance, 10 if "heavy" in weapon.traits else 5)
    return characters.percentile(skill, f"BS {skill}", *modifiers, results=HIT_OR_MISS)


def _range_modifier(ctx: Context, action: Declared, weapon: Wielded) -> int:
    code = str(weapon.stats.get("range")).lower()
    entries = charts.range_modifiers(ctx.setting(charts.RANGE_MODIFIERS))
    chart = [(yards, by) for its_code, yards, by in entries if its_code == code]
    if action.distance is not None and (band := [by for yards, by in chart if action.distance <= yards]):
        return band[0]
    called = action.number("range modifier")
    if called is None and (action.distance is not None or not chart):
        called = ctx.logged_choice("range modifier", _LIKELY_RANGE_MODIFIERS)
    if called is not None:
        injuries.book_lacks(ctx, citations.RANGE, "chart")
        return int(called)
    # The extremes stand for every modifier, so that any roll may be a hit or a miss.
    options = [by for _, by in chart] if chart and action.distance is None else [0, 100, -100]
    return ctx.unknown(citations.RANGE, "the log gives no modifier, and no chart has one for it", options)


def pin(ctx: Context, target: str) -> None:
    missed = ("the shot missed", 20 * ctx.missed)
    if is_gone(ctx.state, target) or ctx.count(target, vocabulary.STUNNED):
        # The test may have been taken before the damage was worked out.
        if ctx.optional_roll("nerve", target, advisable=False):
            ctx.number("nerve", citations.PINNING, target)
    elif not characters.check(ctx, target, "Nv", "nerve", citations.PINNING, missed).passed:
        if ctx.optional_roll("dive", target):
            ctx.number("dive", citations.PINNING, target)
        for condition in (vocabulary.PINNED, vocabulary.PRONE):
            ctx.set_condition(target, condition, citations.PINNING)

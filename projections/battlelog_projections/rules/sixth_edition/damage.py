"""Resolves hits on a unit: rolls to wound, allocation, saves, casualties and wrecks."""

from collections.abc import Sequence

from battlelog_projections.kernel import Reroll
from . import allocation, casualties, charts, citations, dice, notes, vehicles, vocabulary
from .capabilities import Can, roll_of
from .hits import CRITICAL, Hit, checkpoint, critical, is_saved, toughness
from .models import Model
from .state import Context
from .units import Unit, every_unit


def inflict(target: Unit, hits: Sequence[Hit], only: Model | None = None) -> list[Hit]:
    """Resolves hits on a unit, or on `only` one model. Returns the unsaved wounds, or hits on a vehicle."""
    ctx = target.ctx
    if not hits or not target.alive:
        return []
    target.report_unknowns()
    hits = [hit._replace(source=CRITICAL) if hit.can(Can.DESTROYER) else hit for hit in hits]
    wounds = _wounds(target, hits)
    groups = allocation.unsaved(target, wounds, [only] if only else target.alive)
    failed = [hit for _, unsaved in groups for hit in unsaved]
    if failed:
        target.report_doubtful_losses()
    for group, unsaved in groups:
        if not target.is_vehicle:
            casualties.suffer(ctx, group, unsaved)
            continue
        for wreck, result in vehicles.suffer(target, group, unsaved):
            _wreck(ctx, wreck, exploded=result == charts.EXPLODES)
    ctx.current_weapon = None
    return failed


def wound(unit: Unit, hit: Hit, victim: Model) -> None:
    """One model suffers a wound without a roll for it."""
    if victim in unit.alive and not is_saved(unit.ctx, hit, victim, victim.name):
        casualties.suffer(unit.ctx, [victim], [hit])


def _wounds(target: Unit, hits: list[Hit]) -> list[Hit]:
    ctx, wounds = target.ctx, list[Hit]()
    rolled = next((hit.source for hit in hits if hit.source != CRITICAL), None)
    against = 0
    if rolled and target.is_vehicle:
        against = vehicles.armour_facing(target, rolled)
    elif rolled:
        options = charts.majorities([toughness(ctx, model, rolled) for model in target.alive])
        against = ctx.choose("majority Toughness", options)
    for hit in hits:
        ctx.current_weapon = hit.use
        if hit.source == CRITICAL:
            wounding: Hit | None = hit
        elif target.is_vehicle:
            wounding = vehicles.penetrate(target, hit, against)
        else:
            wounding = hit if _wounding(target, hit, against) else None
        if wounding:
            wounds.append(wounding)
            ctx.tally("wounds", target.name)
        checkpoint(ctx, hits, wounds, since="wound")
    return wounds


def _wounding(target: Unit, hit: Hit, against: int) -> bool:
    ctx = target.ctx
    needed, label = charts.to_wound(hit.strength, against), f"S {hit.strength} against T {against}"
    rends = ctx.setting(vocabulary.RENDS) if hit.can(Can.RENDING) else None
    if poison := roll_of(hit.can(Can.POISON)):
        needed, label = poison, f"a fixed {poison}+"
    elif needed == charts.NEVER and rends == "wounds on 6":
        needed, label = 6, f"{label}, Rending"
    twin_template = hit.can(Can.TEMPLATE) and hit.can(Can.TWIN_LINKED)
    twin_jets = twin_template and ctx.setting(vocabulary.RENDS) == "wounds on 6"
    reroll: Reroll = "failed" if hit.can(Can.DEEP_CUTS) or rends == "rerolls wounds" or twin_jets else None
    to_pass = dice.batch_target(needed, label, "a wound", "no wound")
    tested = dice.test_on_chart(
        ctx, vocabulary.WOUND, citations.TO_WOUND, to_pass, hit.by, target.name, reroll
    )
    return tested.passed


def _wreck(ctx: Context, vehicle: Model, *, exploded: bool) -> None:
    rules_state = ctx.rules_state
    passengers = [unit for unit in every_unit(ctx) if rules_state.aboard.get(unit.name) == vehicle.name]
    rules_state.aboard = {name: its for name, its in rules_state.aboard.items() if its != vehicle.name}
    if exploded:
        _explode(ctx, vehicle, passengers)
    for unit in passengers:
        notes.LEFT_WRECK.mark(ctx, unit.name)
        unit.lose(vocabulary.EMBARKED, citations.TRANSPORTS)
        if rules_state.moves.get(vehicle.unit) == "goes supersonic" and not unit.all_can(Can.JUMP):
            casualties.remove_all(unit, citations.TRANSPORTS)
        for condition in (vocabulary.SHAKEN, vocabulary.STUNNED) if unit.alive else ():
            unit.gain(condition, citations.TRANSPORTS)


def _in_reach(unit: Unit) -> bool:
    """Whether one more of its models rolls for debris."""
    ctx = unit.ctx
    logged = ctx.dice_left(vocabulary.DEBRIS, unit.name)
    return ctx.optional_roll(vocabulary.DEBRIS, unit.name, advisable=False) if logged is None else logged > 0


def _explode(ctx: Context, vehicle: Model, passengers: list[Unit]) -> None:
    """Every passenger rolls. Who else was in reach, only the log's own dice can say."""
    ctx.current_weapon = None
    dice.number(ctx, vocabulary.EXPLOSION, citations.EXPLOSION, vehicle.unit)
    inside = [unit.name for unit in passengers]
    to_pass = dice.batch_target(2, "struck on a 1", "unharmed", "a critical hit")
    for unit in every_unit(ctx):
        struck = [
            not dice.test(ctx, vocabulary.DEBRIS, citations.EXPLOSION, to_pass, unit.name).passed
            for _ in unit.alive
            if not unit.is_vehicle and (unit.name in inside or _in_reach(unit))
        ]
        if inflict(unit, critical(vehicle.name, sum(struck))):
            notes.LOSSES_UNKNOWN.mark(ctx, unit.name)

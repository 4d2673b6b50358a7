"""From hits to casualties: wound, allocate, save, remove."""

from collections.abc import Sequence

from battlelog_projections.rules.sixth_edition import (
    allocation,
    casualties,
    charts,
    citations,
    dice,
    notes,
    vehicles,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.effects import Can, roll_of
from battlelog_projections.rules.sixth_edition.hits import (
    CRITICAL,
    Hit,
    checkpoint,
    critical,
    is_saved,
    toughness,
)
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper


def inflict(target: Squad, hits: Sequence[Hit], only: Trooper | None = None) -> list[Hit]:
    """Returns the unsaved wounds, or unsaved hits on a vehicle. They may be meant for `only` one model."""
    ctx = target.ctx
    if not hits or not target.alive:
        return []
    target.admit_unknowns()
    hits = [hit._replace(source=CRITICAL) if hit.can(Can.DESTROY) else hit for hit in hits]
    wounds = _wounds(target, hits)
    groups = allocation.unsaved(target, wounds, [only] if only else target.alive)
    failed = [hit for _, unsaved in groups for hit in unsaved]
    if failed:
        target.admit_doubtful_losses()
    for group, unsaved in groups:
        if not target.is_vehicle:
            casualties.suffer(ctx, group, unsaved)
            continue
        for wreck, result in vehicles.suffer(target, group, unsaved):
            _wreck(ctx, wreck, exploded=result == charts.EXPLODES)
    ctx.wielding = None
    return failed


def wound(squad: Squad, hit: Hit, victim: Trooper) -> None:
    """One model suffers a wound without a roll for it."""
    if victim in squad.alive and not is_saved(squad.ctx, hit, victim, victim.name):
        casualties.suffer(squad.ctx, [victim], [hit])


def _wounds(target: Squad, hits: list[Hit]) -> list[Hit]:
    ctx, wounds = target.ctx, list[Hit]()
    rolled = next((hit.source for hit in hits if hit.source != CRITICAL), None)
    against = 0
    if rolled and target.is_vehicle:
        against = vehicles.armour_facing(target, rolled)
    elif rolled:
        options = charts.majorities([toughness(ctx, trooper, rolled) for trooper in target.alive])
        against = ctx.choose("majority Toughness", options)
    for hit in hits:
        ctx.wielding = hit.use
        if hit.source == CRITICAL:
            telling: Hit | None = hit
        elif target.is_vehicle:
            telling = vehicles.penetrate(target, hit, against)
        else:
            telling = hit if _wounding(target, hit, against) else None
        if telling:
            wounds.append(telling)
            ctx.tally("wounds", target.name)
        checkpoint(ctx, hits, wounds, since="wound")
    return wounds


def _wounding(target: Squad, hit: Hit, against: int) -> bool:
    ctx = target.ctx
    needed, label = charts.to_wound(hit.strength, against), f"S {hit.strength} against T {against}"
    rends = ctx.setting(vocabulary.RENDS) if hit.can(Can.REND) else None
    if poison := roll_of(hit.can(Can.POISON)):
        needed, label = poison, f"a fixed {poison}+"
    elif needed == charts.NEVER and rends == "wounds on 6":
        needed, label = 6, f"{label}, Rending"
    twin_jets = (
        hit.can(Can.TEMPLATE) and hit.can(Can.REROLL_HITS) and ctx.setting(vocabulary.RENDS) == "wounds on 6"
    )
    reroll = hit.can(Can.REROLL_WOUNDS) or rends == "rerolls wounds" or twin_jets
    need = dice.handful(needed, label, "a wound", "no wound")
    return dice.off_chart(
        ctx, vocabulary.WOUND, citations.TO_WOUND, need, hit.by, target.name, "failed" if reroll else None
    ).passed


def _wreck(ctx: Context, vehicle: Trooper, *, exploded: bool) -> None:
    rules_state = ctx.rules_state
    passengers = [squad for squad in every_squad(ctx) if rules_state.aboard.get(squad.name) == vehicle.name]
    rules_state.aboard = {unit: ride for unit, ride in rules_state.aboard.items() if ride != vehicle.name}
    if exploded:
        _explode(ctx, vehicle, passengers)
    for squad in passengers:
        notes.LEFT_WRECK.mark(ctx, squad.name)
        squad.lose(vocabulary.EMBARKED, citations.TRANSPORTS)
        if rules_state.moves.get(vehicle.unit) == "goes supersonic" and not squad.all_can(Can.JUMP):
            casualties.remove_all(squad, citations.TRANSPORTS)
        for condition in (vocabulary.SHAKEN, vocabulary.STUNNED) if squad.alive else ():
            squad.gain(condition, citations.TRANSPORTS)


def _in_reach(squad: Squad) -> bool:
    """Whether one more of its models rolls for debris."""
    logged = squad.ctx.dice_left(vocabulary.DEBRIS, squad.name)
    return squad.ctx.offered(vocabulary.DEBRIS, squad.name, wise=False) if logged is None else logged > 0


def _explode(ctx: Context, vehicle: Trooper, passengers: list[Squad]) -> None:
    """Every passenger rolls. Who else was in reach, only the log's own dice can say."""
    ctx.wielding = None
    dice.number(ctx, vocabulary.EXPLOSION, citations.EXPLOSION, vehicle.unit)
    inside = [squad.name for squad in passengers]
    need = dice.handful(2, "struck on a 1", "unharmed", "a critical hit")
    for squad in every_squad(ctx):
        struck = [
            not dice.test(ctx, vocabulary.DEBRIS, citations.EXPLOSION, need, squad.name).passed
            for _ in squad.alive
            if not squad.is_vehicle and (squad.name in inside or _in_reach(squad))
        ]
        if inflict(squad, critical(vehicle.name, sum(struck))):
            notes.LOSSES_UNKNOWN.mark(ctx, squad.name)

"""The 39 psionic powers that the book describes, and what each does."""

from functools import partial

from battlelog_projections.replay import state_paths
from .. import citations, morale, notes, shooting, vocabulary, wounding
from ..actions import Declarations
from ..models import Model
from ..psionics import WILL, WOUNDS, Casting, declare_power, drain, heal
from ..state import wounds_lost
from ..units import Unit
from ..volleys import COVERING

declare = Declarations()

power = partial(declare_power, declare)

DURATION, DRAIN = declare.roll("duration"), declare.roll("drain")
RAISING = declare.fact("raising", "word")
_PERSONAL = ("Ld", "Int", "Cl", "WP")
_COSTED = "its cost, test and range are enforced; "
_OFF_TABLE = f"{_COSTED}what it does is for the table to see"


def _aura(level: int, cast: Casting, bearer: Model | None = None) -> None:
    cast.ctx.set(state_paths.counter((bearer or cast.psyker).name, vocabulary.AURA), level, cast.rule)


power("Aura of Resistance", 1, 2, partial(_aura, 1))
power("Aura of Protection", 2, 3, partial(_aura, 2))
power("Aura of Recalcitrance", 3, 3, partial(_aura, 3))
power("Aura of Invulnerability", 4, 8, partial(_aura, 4))


def _destroy_aura(cast: Casting) -> None:
    if cast.ctx.count(cast.subject.name, vocabulary.AURA) <= 2:
        _aura(0, cast, cast.subject)


def _transfer_aura(cast: Casting) -> None:
    level = cast.ctx.count(cast.psyker.name, vocabulary.AURA)
    if not level:
        cast.ctx.fault(cast.rule, f"{cast.psyker.name} bears no aura to transfer.")
    _aura(0, cast)
    _aura(level, cast, cast.subject)


power("Destroy Aura", 3, 4, _destroy_aura, inches=24, on="target")
power("Transfer Aura", 3, 5, _transfer_aura, inches=2, on="target")


def _mental_attack(strength: int, damage: str, cast: Casting) -> None:
    """The book does not say whether the psychic save comes before the roll to wound or after it."""
    ctx, victims = cast.ctx, wounding.Victims(cast.target)
    shooting.check_target(Unit(ctx, cast.psyker.name), cast.target, cast.declared)
    hit = wounding.Hit(cast.psyker.name, strength, (damage,), save=None)
    victim, about = victims.next, victims.logged_name
    wound_first = ctx.dice_left(vocabulary.WOUND) and ctx.choose("wound first", (False, True))
    ctx.tally("hits", about)
    if (not wound_first and cast.resisted(victim)) or not wounding.wounds(ctx, hit, victim, about):
        return
    ctx.tally("wounds", about)
    if not (wound_first and cast.resisted(victim)) and not wounding.is_saved(ctx, None, victim, about):
        ctx.tally("unsaved", about)
        victims.injure(victim, wounding.roll_damage(ctx, hit, victim, about), cast.rule, shot=True)
        morale.test_if_logged(cast.target)


power("Mental Blow", 1, 1, partial(_mental_attack, 3, "D3"), inches=24, on="victim")
power("Mental Bolt", 2, 4, partial(_mental_attack, 4, "D4"), inches=24, on="victim")
power("Mental Blitz", 3, 6, partial(_mental_attack, 6, "D6"), inches=24, on="victim")
power("Mental Blast", 4, 10, partial(_mental_attack, 8, "D6"), inches=24, on="victim")


def _hit_target(strength: int, damage: str, cast: Casting) -> None:
    wounding.Victims(cast.target).strike(wounding.Hit(cast.psyker.name, strength, (damage,)))
    morale.test_if_logged(cast.target)


def _hurl(strength: int, damage: str, cast: Casting) -> None:
    """Throws loose objects. The book does not say whether a psychic save applies, so it is optional."""
    if not cast.ctx.dice_left(WILL) or not cast.resisted():
        _hit_target(strength, damage, cast)


def _smash(cast: Casting) -> None:
    if not cast.subject.lifeless:
        message = f"Smash does not work on a living creature such as {cast.target.logged_name}."
        cast.ctx.fault(cast.rule, message)
    _hit_target(10, "D4", cast)


power("Smash", 2, 3, _smash, on="victim")
power("Telekinesis 1", 1, 1, inches=12).recorded_only(_OFF_TABLE)
_telekinesis = partial(power, on="victim", also_untargeted=True)
_telekinesis("Telekinesis 2", 2, 3, partial(_hurl, 3, "D4"), inches=12)
_telekinesis("Telekinesis 3", 3, 6, partial(_hurl, 5, "D6"), inches=24)
_telekinesis("Telekinesis 4", 4, 9, partial(_hurl, 7, "D10"), inches=24)


def _cure_injury(cast: Casting) -> None:
    if wounds_lost(cast.ctx, cast.subject) == 1:
        heal(cast.ctx, cast.subject, 1, cast.rule)


def _wound_patient(cast: Casting) -> None:
    wounding.injure(cast.ctx, cast.subject, 1, cast.rule)


def _cure_wounds(cast: Casting) -> None:
    heal(cast.ctx, cast.subject, max(int(cast.declared.number(WOUNDS) or 1), 1), cast.rule)


def _hammerhand(cast: Casting) -> None:
    cast.ctx.set_condition(cast.psyker.name, vocabulary.HAMMERHAND, cast.rule)


def _immunise(cast: Casting) -> None:
    cast.ctx.set_condition(cast.subject.name, vocabulary.IMMUNE, cast.rule)


power("Cure Injury", 1, 3, _cure_injury, on="target", backfire=_wound_patient)
power("Cure Wounds", 4, 10, _cure_wounds, on="target", facts=(WOUNDS,))
power("Hammerhand", 1, 2, _hammerhand)
_immunity = power("Immunity from Poison", 1, 2, _immunise, inches=3, on="target")
_immunity.recorded_only(f"{_COSTED}the poisons are in a lost chapter")


def _steal_mind(cast: Casting) -> None:
    ctx, victim = cast.ctx, cast.named_subject or wounding.Victims(cast.target).next
    if not cast.resisted(victim):
        ctx.set_condition(victim.name, vocabulary.MINDLESS, cast.rule)
        secret = ctx.dice_left(DURATION) == 0
        turns = None if secret else ctx.number(DURATION, cast.rule, cast.psyker.name)
        notes.MINDLESS_TURNS.set(ctx, victim.name, to=turns)


def _under_marker(cast: Casting) -> list[Model]:
    stated = cast.declared.number(COVERING)
    named = cast.ctx.named_in_log()
    models = sorted(cast.target.acting, key=lambda model: model.name not in named)
    return models[: None if stated is None else max(int(stated), 0)]


def _stasis(cast: Casting) -> None:
    """The dice are not told apart, so the models that the outcomes name are taken to be those that failed."""
    models = _under_marker(cast)
    failures = sum(not cast.resisted(model) for model in models)
    for model in models[:failures]:
        cast.ctx.set_condition(model.name, vocabulary.IN_STASIS, cast.rule)


def _wind_blast(cast: Casting) -> None:
    sheltered = cast.declared.fact(shooting.SOFT) or cast.declared.fact(shooting.HARD)
    if not sheltered and not (cast.ctx.dice_left(WILL) and cast.resisted()):
        cast.target.gain(vocabulary.PRONE, cast.rule)
        notes.BLOWN_DOWN.mark(cast.ctx, cast.target.name)


power("Steal Mind", 1, 4, _steal_mind, inches=12, on="victim")
power("Stasis", 4, 12, _stasis, inches=24, on="victim", facts=(COVERING,))
power(
    "Wind Blast", 1, 2, _wind_blast, inches=24, on="target", facts=(shooting.SOFT, shooting.HARD)
).recorded_only(f"{_COSTED}those hit are laid prone, and how long they stay down is not followed")


def _afflict(what: str, cast: Casting) -> None:
    if not cast.resisted():
        cast.target.gain(what, cast.rule)


def _confuse(cast: Casting) -> None:
    """The book describes the effect as instant, so a psychic save is accepted but not demanded."""
    if not (cast.ctx.dice_left(WILL) and cast.resisted()):
        cast.target.gain(vocabulary.CONFUSED, cast.rule)


def _rout(cast: Casting) -> None:
    """Routs the target. The power affects no other unit, so nobody pursues."""
    if not cast.resisted() and not morale.unshakeable(cast.target):
        cast.target.disengage(cast.rule)
        morale.rout(cast.target, cast.rule)


def _change_allegiance(cast: Casting) -> None:
    if not cast.resisted():
        cast.target.disengage(cast.rule)
        toggle = cast.target.lose if cast.target.shows(vocabulary.CHANGED_SIDES) else cast.target.gain
        toggle(vocabulary.CHANGED_SIDES, cast.rule)


def _rally(cast: Casting) -> None:
    notes.RALLIED_BY_POWER.mark(cast.ctx, cast.target.name)
    if cast.ctx.written_value(cast.ctx.condition_path(cast.target.name, vocabulary.ROUTING)) is False:
        morale.regroup(cast.target)


power("Cause Confusion", 3, 5, _confuse, on="victim")
power("Cause Fear", 3, 5, partial(_afflict, vocabulary.AFRAID), inches=24, on="victim")
power("Rout", 3, 6, _rout, inches=24, on="victim")
power("Change Allegiance", 4, 8, _change_allegiance, inches=24, on="victim")
power("Rally", 2, 4, _rally, on="target")


def _jinx(cast: Casting) -> None:
    model = cast.subject
    on = vocabulary.JINXED not in cast.ctx.state.models[model.name].conditions
    cast.ctx.set_condition(model.name, vocabulary.JINXED, cast.rule, on=on)
    cast.ctx.unsupported("Jinx")


def _limbo(cast: Casting) -> None:
    ctx, name = cast.ctx, cast.psyker.name
    if ctx.dice_left(DURATION):
        ctx.number(DURATION, cast.rule, name)
    drain(ctx, cast.psyker, ctx.number(DRAIN, cast.rule, name), cast.rule)
    wounding.remove(ctx, cast.psyker, cast.rule, vocabulary.WITHDRAWN)


def _strength_of_mind(cast: Casting) -> None:
    ctx, name = cast.ctx, cast.psyker.name
    wanted = "".join(fact.names).casefold() if (fact := cast.declared.fact(RAISING)) else "wp"
    value = next((each for each in _PERSONAL if each.casefold() == wanted), None)
    if value is None:
        ctx.fault(cast.rule, f"Only {', '.join(_PERSONAL)} can be raised.")
    elif not any(notes.STRENGTH_OF_MIND.get(ctx, name, each) for each in _PERSONAL):
        notes.STRENGTH_OF_MIND.mark(ctx, name, value)


def _distort(cast: Casting) -> None:
    notes.TEMPORAL_DISTORT.mark(cast.ctx)


def _mist(cast: Casting) -> None:
    for _ in range(min(cast.ctx.dice_left(DURATION) or 0, 2)):
        cast.ctx.number(DURATION, cast.rule, cast.psyker.name)


def _teleport(cast: Casting) -> None:
    if len(cast.target.alive) == 1:
        cast.target.disengage(cast.rule)


power("Jinx", 2, 4, _jinx, inches=24, on="target").recorded_only(
    f"{_COSTED}what it jams is the gamesmaster's call"
)
power("Limbo", 4, 8, _limbo)
power("Strength of Mind", 4, 6, _strength_of_mind, facts=(RAISING,))
power("Temporal Distort", 4, 12, _distort).recorded_only(f"{_COSTED}the rest of that turn is unchecked")
power("Sense Presence", 2, 3, lambda cast: notes.SENSE_PRESENCE.mark(cast.ctx, cast.psyker.name), early=True)
power("Ectoplasmic Mist", 2, 4, _mist).recorded_only(f"{_COSTED}the book does not give its size")
power("Teleport 1", 1, 3, _teleport, inches=24)
power("Teleport 2", 2, 6, _teleport)
power("Animate Weapon", 3, 6).recorded_only(f"{_COSTED}declare the weapon's doings and its upkeep as effects")
for _level, _cost in ((1, 1), (3, 6), (4, 8)):
    power(f"Telepathy {_level}", _level, _cost, inches=24).recorded_only(_OFF_TABLE)
declare.ability("power", citations.cite("Telepathy 2", "Random Ability Charts")).recorded_only(
    "its description is missing from the book"
)

"""Maintaining a power, Concentrate, Daemonic Possession, and the powers that differ."""

from battlelog_projections.kernel import AbilityInstance, Flag
from ..necromunda import core, timings as when
from ..necromunda.abilities import common
from ..necromunda.abilities.wyrd import (
    biomancy_chronomancy,
    casting,
    powers,
    technomancy_telekinesis,
    telepathy,
)
from ..necromunda.fighters import Fighter
from ..necromunda.timings import ActionContext, Hit, HookContext
from .declarations import Declarations

declare = Declarations()

_MAINTAINED_FREELY = Flag("activation")
_MAINTAINS = "maintains control"

_PSYKER = declare.amend("rule", "Psyker", casting.drop_if_not_maintained, section="Psykers")
_PSYKER.written(
    "`Vex concentrates`, with no roll. `Vex maintains control: willpower 3+2` at any point of the activation,"
    " or `Vex maintains control, free` at its start"
)
declare.offer(_MAINTAINS, "free")
declare.amend("rule", "Perils of the Warp", section="Psykers")
_POSSESSED = declare.amend("dose", "possessed", casting.burn_out, section="Psykers")


def lapse(event: HookContext, _: AbilityInstance) -> None:
    if not powers.KEPT_UP.get(event.ctx, event.fighter.name):
        powers.drop(event.ctx, event.fighter)


common.once_an_activation_ends(_PSYKER, lapse)


def _free_if_said(act: ActionContext) -> None:
    if act.action.fact("free"):
        act.cost = "free"


def maintain_control(act: ActionContext) -> None:
    ctx, who, free = act.ctx, act.fighter, act.action.fact("free")
    if free and len(common.taken(act)) > 1:
        ctx.fault(_PSYKER.rule, "Maintain Control is free only at the start of an activation.")
    if free:
        _MAINTAINED_FREELY.mark(ctx, who.name)
    powers.KEPT_UP.mark(ctx, who.name)
    casting.test_control(act, 0 if free else 3)


@_PSYKER.at(when.DECLARING)
def cast_nothing_more(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb.startswith("casts ") and _MAINTAINED_FREELY.get(act.ctx, act.fighter.name):
        act.ctx.fault(
            ability.rule, f"{act.fighter.name} had maintained a power for free, and could cast none."
        )


def concentrate(act: ActionContext) -> None:
    casting.CONCENTRATED.mark(act.ctx, act.fighter.name)


declare.amend_action(_MAINTAINS, rule=_PSYKER.rule, prepare=_free_if_said, carry_out=maintain_control)
declare.amend_action("concentrates", rule=_PSYKER.rule, carry_out=concentrate)


@_POSSESSED.at(when.END_PHASE)
def burn_out_a_round_later(event: HookContext, ability: AbilityInstance) -> None:
    if common.USED_THIS_GAME.get(event.ctx, ability.name, event.fighter.name):
        casting.burn_out(event, ability)
    common.USED_THIS_GAME.mark(event.ctx, ability.name, event.fighter.name)


declare.amend("power", "Assail", section="Psykers")


@declare.override(technomancy_telekinesis.assail_pins)
def assail_pins(act: ActionContext) -> bool:
    return True


# These two are from a book older than both editions, so each text may be the truer one.
declare.amend("power", "Iron Arm", section="Wyrd Powers")
_ASSAULT = declare.amend("power", "Mental Assault", section="Wyrd Powers")


@declare.override(biomancy_chronomancy.ap_against_iron_arm)
def ap_against_iron_arm(hit: Hit) -> int:
    return hit.ctx.choose("the AP against Iron Arm", list(dict.fromkeys((0, hit.ap))))


@declare.override(telepathy.overpowers)
def overpowers(act: ActionContext, target: Fighter) -> bool:
    if act.ctx.choose("the higher roll wins", (False, True)):
        return telepathy.overpowers.original(act, target)
    mine, _ = (core.check(act.ctx, who, "Wil", _ASSAULT.rule) for who in (act.fighter, target))
    return mine.passed

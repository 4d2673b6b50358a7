"""The Arms Master (p. 196). Legendary Names are in legends.py."""

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.kernel.notes import Flag
from battlelog_projections.rules.necromunda import battle, board, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import common
from battlelog_projections.rules.necromunda.abilities.skills.ferocity import nerves_of_steel
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Bottling, HookContext, Nearby, Pinning

declare = Declarations()

_MAY_STEEL = Flag("round")

_RULE_OF_IRON = declare.special_rule("Rule of Iron", 196).written(
    "After the Arms Master activates, one friend rolls `cool Holt 4+4` when shot, as for Nerves of Steel"
)


@declare.special_rule("Feared and Respected", 196).at(when.BOTTLING)
def feared_and_respected(nearby: Nearby[Bottling], ability: AbilityInstance) -> None:
    nearby.of.modifiers = [*common.without(nearby.of.modifiers, ability.name), (ability.name, 2)]


@_RULE_OF_IRON.at(when.ACTIVATED)
def look_around(moment: HookContext, _: AbilityInstance) -> None:
    ctx, master = moment.ctx, moment.fighter.name
    for name in battle.friends(ctx, moment.fighter):
        if board.within(ctx.state, master, name, 6 + geometry.TOLERANCE) is not False:
            _MAY_STEEL.mark(ctx, master, name)


@_RULE_OF_IRON.at(when.witnessed(when.PINNING))
def steel_a_friend(nearby: Nearby[Pinning], ability: AbilityInstance) -> None:
    """The log does not say who was chosen, so it is the first to claim the benefit."""
    pinning, master, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    name, watched = (pinning.fighter.name, _MAY_STEEL.get(ctx, master.name, pinning.fighter.name))
    if pinning.pinned and watched and ctx.offered(vocabulary.COOL, name):
        for other in ctx.rules_state.crews[master.side]:
            _MAY_STEEL.set(ctx, master.name, other, to=other == name)
        nerves_of_steel(pinning, ability)

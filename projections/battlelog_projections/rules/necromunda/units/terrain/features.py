"""What terrain units share. One is in play on a line that has its name as a fact (`battle.surroundings`)."""

from collections.abc import Callable
from functools import partial

from battlelog_projections.kernel.needs import Modifier, Need, Rule
from battlelog_projections.rules.necromunda import (
    battle,
    casualties,
    hits,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation
from battlelog_projections.rules.necromunda.effects import (
    Held,
    Unit,
    alias,
    unit,
)
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Deed,
)
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import D3, FactForm

Hook = Callable[[Deed, Held], None]
PUSH = words.purpose("push", D3)
AS_AN_EFFECT = "it needs markers or state that a log does not keep: write it as a declared effect"
_IMPACTS = ((10, (9, -3, 3)), (8, (7, -2, 2)), (6, (5, -1, 1)), (3, (3, 0, 1)))

terrain_action = partial(action, prompted=False)


def feature(name: str, page: int, hint: str, fact: str = "", form: FactForm = "flag") -> Unit:
    """Terrain that a line declares, by its name unless `fact` is another word for it."""
    found = unit("terrain", name, page).needs(words.fact(fact or name.lower(), form)).written(hint)
    alias(found, found.given)
    return found


def inches(table: Battle, fact: str) -> float:
    found = battle.declared_fact(table, fact)
    return max(found.numbers[0], 0) if found else 0


def is_actor(table: Battle, who: Fighter) -> bool:
    return isinstance(table.marker, Declared) and table.marker.actor == who.name


def impact(distance: float) -> tuple[int, int, int] | None:
    """The Strength, AP and Damage of a fall (p. 35) or a collision (p. 110)."""
    return next((hit for least, hit in _IMPACTS if distance >= least), None)


def stop(table: Battle, who: Fighter) -> None:
    """If it is this fighter's activation, it is over."""
    if table.memory.activation and table.memory.activation.fighter == who.name:
        end_activation(table)


def pin(table: Battle, name: str, rule: Rule) -> None:
    if battle.status(table, name) in words.STANDING:
        casualties.set_status(table, name, words.PINNED, rule)


def take_out(table: Battle, who: Fighter, rule: Rule) -> None:
    casualties.set_status(table, who.name, words.OUT_OF_ACTION, rule)
    stop(table, who)
    casualties.shake(table, who)


def strike(
    table: Battle, who: Fighter, cause: str, profile: tuple[int, int, int], *traits: str, count: int = 1
) -> None:
    """Automatic hits of a Strength, AP and Damage, from nobody."""
    if battle.on_table(table, who.name):
        arms = common.improvised(cause, *profile).changed(add=traits)
        hits.resolve(table, hits.hits_on(Attack(table, who, arms, who.name, hazard=True), who.name, count))


def wound_outright(table: Battle, who: Fighter, damage: int) -> None:
    if dice := hits.lose_wounds(table, who, damage):
        patterns.roll_injury(table, who, dice)


def roll_plus_strength(deed: Deed, purpose: str, rule: Rule, total: int, *modifiers: Modifier) -> bool:
    table, who = deed.table, deed.fighter
    need = Need(total, f"a total of {total}", (("Strength", battle.value(table, who, "S")), *modifiers))
    return table.test(purpose, rule, need, who.name).passed


def ends_activation(deed: Deed) -> bool:
    """With an action to spare a player may stop all the same, which the line's rolls then show."""
    table = deed.table
    if deed.interrupts or not battle.on_table(table, deed.fighter.name):
        return False
    return common.is_last(deed) or patterns.decided(table, "the activation ends here", likely=False)


def on_the_last_line(owner: Unit) -> Callable[[Hook], Hook]:
    """For what befalls a fighter who ends an activation somewhere. Declaring it as a fact ends the
    activation."""

    def register(hook: Hook) -> Hook:
        @owner.at(when.ACTED, late=True)
        def at_the_end(deed: Deed, held: Held) -> None:
            table, who = deed.table, deed.fighter
            if (deed.action.fact(owner.given) or ends_activation(deed)) and battle.on_table(table, who.name):
                stop(table, who)
                hook(deed, held)

        return hook

    return register


def short_of_breath(deed: Deed, held: Held) -> None:
    if not any("respirator" in found.name for found in deed.fighter.effects.units):
        patterns.move_is_basic(deed, held)


def is_cultist(table: Battle, who: Fighter, *cults: str) -> bool:
    """Of the Helots or a Genestealer Cult, or of the one named."""
    gang = next(side.gang or "" for side in table.state.opened.sides if side.name == who.side)
    return any(cult in gang.lower() for cult in cults or ("helot", "genestealer"))

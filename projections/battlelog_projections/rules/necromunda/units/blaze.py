"""The Blaze trait (p. 43) and the condition that it causes (p. 21)."""

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import areas, battle, casualties, hits, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, trait, unit
from battlelog_projections.rules.necromunda.timings import Deed, Hit
from battlelog_projections.rules.necromunda.units import conditions
from battlelog_schemas.vocabulary import Verb

BLAZE = words.condition(words.purpose("blaze"), "on fire", "ablaze", ended=("extinguished",))
EXTINGUISH = words.purpose("extinguish")
BURNS = "burns"
BURNING = unit("condition", "Blaze", 21).grants(Can.BURN)
BURNING.written(
    "`-> Holt on fire`. The activation begins `Holt burns: wound 3, save 2, injury flesh, extinguish 6`;"
    " `assists N` are the Active friends within an inch"
)


@trait("Blaze", 43).written("`blaze 4` for each hit, until one sets the target `on fire`").at(when.AFTER_HIT)
def ignite(hit: Hit, held: Held) -> None:
    table, name = hit.table, hit.target.name
    idle = not battle.on_table(table, name) or BLAZE in table.state.models[name].conditions
    idle = idle or bool(battle.can(table, hit.target, Can.NEVER_BURN) or hit.quenched)
    if idle and not table.offered(BLAZE, name, wise=False):
        return
    gunked = conditions.GUNKED in table.state.models[name].conditions
    need = Need(
        2 if gunked else 4,
        "Blaze on the Gunked" if gunked else "Blaze",
        words=("catching fire", "not catching fire"),
    )
    if table.test(BLAZE, held.rule, need, hit.attacker.name, name).passed and not idle:
        table.set(slots.condition(name, BLAZE), True, held.rule)
        table.set(slots.condition(name, conditions.GUNKED), False, held.rule)


@BURNING.at(when.DECLARING)
def must_burn_first(deed: Deed, held: Held) -> None:
    table, name, activation = deed.table, deed.fighter.name, deed.table.memory.activation
    starting = activation is not None and not deed.interrupts and not activation.taken
    if (
        starting
        and deed.action.verb != BURNS
        and table.state.detail == "every roll"
        and battle.has(table, name, BLAZE)
    ):
        message = f'{name} is on fire, so the activation begins with "{name} {BURNS}".'
        table.fault(held.rule, message, doubt=slots.condition(name, BLAZE))


_FORM = Verb(facts=(words.ASSISTS,), role="aftermath")


@action(BURNS, _FORM, BURNING.rule, "free", words.ON_THE_TABLE, needs=Can.BURN, when_broken=True)
def burn(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    hits.suffer(table, who, "fire", strength=3, ap=-1, damage=1)
    if battle.can(table, who, Can.ACT_WHILE_BURNING):
        return
    end_activation(table)
    if not battle.on_table(table, who.name):
        return
    if battle.status(table, who.name) in (words.ACTIVE, words.PINNED):
        casualties.set_status(table, who.name, words.ACTIVE, BURNING.rule)
        _run_blindly(deed)
        if not table.offered(EXTINGUISH, who.name):
            return
        casualties.set_status(table, who.name, words.PINNED, BURNING.rule)
    helpers = ('friends within 1"', battle.declared_count(table, words.ASSISTS) or 0)
    prone = ("prone", 2 * (battle.status(table, who.name) in words.PRONE))
    kit = ("fireproof kit", battle.can(table, who, Can.SMOTHER_FLAMES))
    if table.test(
        EXTINGUISH, BURNING.rule, Need(6, "to put out the flames", (helpers, prone, kit)), who.name
    ).passed:
        table.set(slots.condition(who.name, BLAZE), False, BURNING.rule)


def _run_blindly(deed: Deed) -> None:
    table, name = deed.table, deed.fighter.name
    start = table.state.models[name].position
    if start or table.offered(casualties.RUN, name):
        inches = table.number(casualties.RUN, BURNING.rule, name, dice=2)
        if start:
            angle = areas.clock_direction(table, name, BURNING.rule)
            table.move(
                name,
                inches,
                BURNING.rule,
                lambda: geometry.travel(start, angle, inches, table.state.opened.board),
            )

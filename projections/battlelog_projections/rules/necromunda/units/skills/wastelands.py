"""Wastelands and Wisdom of the Ancients (p. 96)."""

from battlelog_projections.kernel import geometry
from battlelog_projections.rules.necromunda import (
    battle,
    board,
    book,
    melee,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, skill, unit
from battlelog_projections.rules.necromunda.timings import Ammo, Attack, Deed, Fight, Moment, Reading
from battlelog_projections.rules.necromunda.units import common, conditions_sight
from battlelog_schemas.vocabulary import Verb

ON_THE_SURFACE, ON_THE_LOWEST_LEVEL = words.fact("on the surface"), words.fact("on the lowest level")
MARKED = words.condition("marked")
STORMWALKER_INDOORS = words.setting(
    "stormwalker indoors",
    "House rule, p. 96: with no Battlefield Surface, Stormwalker works on the lowest level.",
)

BORN_TO_THE_WASTES = skill("Born to the Wastes", 96).grants(Can.HIDE)
BORN_TO_THE_WASTES.written('`Vex hides at 14"`, the distance to the nearest enemy. She is then `hidden`')
STORMWALKER = (
    skill("Stormwalker", 96)
    .needs(ON_THE_SURFACE)
    .written("`on the surface` on a line of the activation; with the house rule, `on the lowest level`")
)
skill("Eyes of the Wasteland", 96).grants(Can.SEE_FURTHER).written("With `setting: pitch black = on`")
BRING_IT_DOWN = skill("Bring it Down", 96).grants(Can.MARK).written("`Vex marks Holt`")
skill("Nobody Pushes Kin Around", 96).grants(Can.STAND_FIRM)
skill("Chemical Bonds Never Break", 96).recorded_only("doses of Chems are not yet audited")
DEPENDABLE = skill("Dependable Like Kin", 96).written("`ammo 2>5`")
STUBBORN = skill("Stubborn to the Last", 96).written(
    "One `shoots` or `fights` line by the fighter, straight after the line that took it Out of Action"
)
_MARKED = unit("condition", "Marked", 96).written(
    "Follows `Vex marks Holt`: her gang's shots may be `hit 2>5`"
)
common.ends_with_the_round(_MARKED, MARKED)


@action("hides", Verb(distance="at"), BORN_TO_THE_WASTES.rule, "double", needs=Can.HIDE)
def hide(deed: Deed) -> None:
    table, name, rule = deed.table, deed.fighter.name, BORN_TO_THE_WASTES.rule
    gaps = [board.gap(table.state, name, other) for other in battle.enemies(table, deed.fighter)]
    nearest = min((gap for gap in (deed.action.distance, *gaps) if gap is not None), default=None)
    if nearest is None:
        table.unchecked(rule, book.NEEDS_POSITIONS)
    elif nearest < 12 - geometry.TOLERANCE:
        table.fault(rule, f'{name} was {nearest:.3g}" from an enemy, and can hide only at 12" or more.')
    common.set_condition(table, name, conditions_sight.REVEALED, rule, on=False)
    common.set_condition(table, name, conditions_sight.HIDDEN, rule)
    table.memory.note("game", BORN_TO_THE_WASTES.name, name)


@BORN_TO_THE_WASTES.at(when.DECLARING)
def break_cover(deed: Deed, held: Held) -> None:
    table, name = deed.table, deed.fighter.name
    hiding = table.memory.noted(held.name, name) and battle.has(table, name, conditions_sight.HIDDEN)
    if hiding and deed.action.verb in common.MOVING_VERBS:
        conditions_sight.reveal(table, name, held.rule)


@STORMWALKER.at(when.DECLARING)
def find_the_ground(deed: Deed, held: Held) -> None:
    indoors = deed.action.fact(ON_THE_LOWEST_LEVEL) and deed.table.setting(STORMWALKER_INDOORS) == "on"
    if indoors or deed.action.fact(ON_THE_SURFACE):
        deed.table.memory.note("activation", held.name, deed.fighter.name, value=2)


@STORMWALKER.at(when.READING)
def stride(reading: Reading, held: Held) -> None:
    if reading.key == "M":
        reading.modifiers.append((held.name, reading.table.memory.noted(held.name, reading.fighter.name)))


@skill("Beast Handler", 96).written("A Mounted fighter's last `hit` die is the mount's").at(when.FIGHTING)
def beast_handler(fight: Fight, _: Held) -> None:
    if not fight.only and common.is_mounted(fight.table, fight.fighter):
        fight.extras.append(common.improvised("mount", 3, -1, 1).changed(add=("Melee",)))


@skill("Ever Vigilant", 96).at(when.FIGHTING)
def ever_vigilant(fight: Fight, held: Held) -> None:
    if fight.reaction:
        fight.bonuses[held.name] = 1
        fight.modifiers = common.without(fight.modifiers, melee.TURNING)


@action("marks", Verb(target="required"), BRING_IT_DOWN.rule, "basic", needs=Can.MARK)
def mark(deed: Deed) -> None:
    table, rule = deed.table, BRING_IT_DOWN.rule
    enemy = common.chosen_target(deed, rule, None, friendly=False)
    if not common.in_sight(table, deed.fighter.name, enemy.name):
        table.fault(rule, f"By the logged positions, {deed.fighter.name} could not see {enemy.name}.")
    common.set_condition(table, enemy.name, MARKED, rule)


@_MARKED.at(when.TARGETED)
def draw_fire(deed: Deed, _: Held) -> None:
    deed.any_target = True


@_MARKED.at(when.ATTACKED)
def be_hard_to_miss(attack: Attack, _: Held) -> None:
    if not attack.melee:
        attack.reroll, attack.free_reroll = "failed", True


@DEPENDABLE.at(when.ARMING, late=True)
def never_overheat(attack: Attack, _: Held) -> None:
    attack.arms = attack.arms.changed(remove=("Unstable",))


@DEPENDABLE.at(when.CHECKING_AMMO)
def keep_firing(ammo: Ammo, _: Held) -> None:
    ammo.reroll = "failed"


@STUBBORN.at(when.TAKEN_OUT)
def fall_fighting(moment: Moment, held: Held) -> None:
    moment.table.memory.note("game", held.name, moment.fighter.name, "fell")
    moment.table.memory.note("activation", held.name, moment.fighter.name, "falling")


@STUBBORN.at(when.INTERRUPTING)
def strike_a_last_blow(deed: Deed, held: Held) -> None:
    """A fighter who fell in unlogged play may have only just done so."""
    table, name, noted = deed.table, deed.fighter.name, deed.table.memory.noted
    out = table.state.models[name].status == words.OUT_OF_ACTION
    in_time = noted(held.name, name, "falling") or not noted(held.name, name, "fell")
    if (
        out
        and in_time
        and deed.action.verb in ("shoots", "fights")
        and common.use_up(table, "game", held, name)
    ):
        common.make_free(deed)
        deed.statuses, deed.touching, deed.when_broken = (words.OUT_OF_ACTION,), True, True

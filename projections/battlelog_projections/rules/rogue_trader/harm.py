"""From the roll to hit to the casualty: shared by shots, blows, psionics and crashes."""

import re

from msgspec import Struct

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, charts, words
from battlelog_projections.rules.rogue_trader.bands import Band, in_some_order
from battlelog_projections.rules.rogue_trader.fighters import Arm, Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import Battle, count, done, give_up, note, stat
from battlelog_schemas.forces import Stat

_DICE = re.compile(rf"(\d?)D({'|'.join(map(str, words.DAMAGE))})(?:\+(\d\d?))?", re.I)
SHOT_DOWN, DAMAGED, STOOD = "shot down", "damaged", "stood"


class Hit(Struct, frozen=True):
    """`damage` is added up. `save` modifies the armour's die, and None allows it none."""

    by: str
    strength: int
    damage: tuple[Stat, ...] = (1,)
    save: int | None = 0
    close: bool = False


def hit_by(table: Battle, fighter: Fighter, arm: Arm, *, close: bool, bonus: int = 0) -> Hit:
    own = stat(table, fighter, "S") if close or isinstance(arm.stats.get("strength"), str) else 0
    strength, save = arm.strength(own, close=close), arm.figure("save")
    if strength is None or save is None:
        give_up(table, f"The {arm.name}'s {'strength' if strength is None else 'save modifier'}")
    return Hit(fighter.name, strength + bonus, (arm.stats.get("damage") or 1,), int(save), close)


class Victims:
    """Whom the hits on a target fall on: those that its outcomes name, the wounded, then the last listed."""

    def __init__(self, target: Band) -> None:
        self.table = table = target.table
        self.band, self.called = target, target.called
        rest = [] if target.one else target.alive[::-1]
        rest.sort(key=lambda f: table.state.models[f.name].wounds >= (f.printed("W") or 0))
        fallen = [f for f in target.alive if table.stated(slots.status(f.name)) == words.REMOVED]
        hurt = [f for f in target.alive if table.stated(slots.wounds(f.name)) is not None]
        named = list(dict.fromkeys(fallen[::-1] + hurt))
        if not target.one:
            named = in_some_order(table, "first casualty", named, resistance)
            rest = rest if named else in_some_order(table, "model aimed at", rest, resistance)
        self.named = [*([target.one] if target.one else []), *named]
        self.order = list(dict.fromkeys([*self.named, *rest])) or [target.members[-1]]

    @property
    def spent(self) -> bool:
        return not _stands(self.table, self.next)

    @property
    def next(self) -> Fighter:
        return next((fighter for fighter in self.order if _stands(self.table, fighter)), self.order[-1])

    def strike(self, hit: Hit, victim: Fighter | None = None) -> tuple[bool, int]:
        """Whether it wounded, saved or not, and the wounds lost. Dice rolled by the handful may outnumber
        the models, and those left over need not be rolled."""
        table, victim = self.table, victim or self.next
        about = self.called if victim.unit == self.band.name else victim.name
        idle = not _stands(table, victim)
        table.tally("hits", about)
        if (idle and table.dice_left(words.WOUND) == 0) or not wounds(table, hit, victim, about):
            return False, 0
        table.tally("wounds", about)
        saved = (idle and table.dice_left(words.SAVE) == 0) or is_saved(table, hit.save, victim, about)
        amount = roll_damage(table, hit, victim, about, moot=saved or idle)
        if saved or idle:
            return True, 0
        table.tally("unsaved", about)
        lost = injure(table, victim, amount, book.WOUNDING, shot=not hit.close)
        if victim not in self.named and not _stands(table, victim) and table.dice_left(words.HIT) is not None:
            table.memory.presumed |= {victim.name} if Band(table, victim.unit).alive else set()
        return True, lost


def resistance(fighter: Fighter) -> tuple[object, ...]:
    return fighter.save, *map(fighter.printed, ("T", "W", "WS"))


def _stands(table: Battle, fighter: Fighter) -> bool:
    return table.state.models[fighter.name].status == words.ACTIVE


def scores_hit(
    table: Battle, rule: Rule, need: Need, by: str, about: str, most: int = charts.LONGEST_SHOT
) -> bool:
    """A 1 always misses. Up to `most`, a score over 6 takes a 6 and then a second die."""
    needed = table.modified(words.HIT, need, by).target
    if needed > most and not table.dice_left(words.HIT):
        return False
    sixes = (6,) if 6 < needed <= most else ()
    first = Need(
        need.base, need.label, need.modifiers, False, (1,), sixes, 1, ("a hit", "a miss"), True, True
    )
    if not table.test(words.HIT, rule, first, by, about).passed:
        return False
    if not sixes:
        return True
    second = Need(charts.after_a_six(needed), f"{needed} to hit", words=first.words, coarse=True)
    return table.test(words.CONFIRM, book.OVER_SIX, second, by, about).passed


def wounds(table: Battle, hit: Hit, victim: Fighter, about: str, toughness: int | None = None) -> bool:
    toughness = toughness or stat(table, victim, "T")
    label, needed = f"S {hit.strength} against T {toughness}", charts.to_wound(hit.strength, toughness)
    if needed is None:
        return table.undue(words.WOUND, book.WOUNDING, f"{label} has no effect", hit.by, about)
    need = Need(needed, label, words=("a wound", "no wound"), batch=True, coarse=True)
    return table.test(words.WOUND, book.WOUNDING, need, hit.by, about).passed


def is_saved(table: Battle, modifier: int | None, victim: Fighter, about: str) -> bool:
    """No rule makes a 1 fail, and a bonus gives even the unarmoured a save."""
    if modifier is None:
        return table.undue(words.SAVE, book.SAVES, "armour is no help against this", victim.name, about)
    if victim.save is None:
        give_up(table, f"{victim.name}'s combination of armour")
    terms = (("weapon", modifier), ("aura", count(table, victim.name, words.AURA)))
    label = f"save {victim.save}+" if victim.save < 7 else "no armour"
    terms_in_all = (*terms, ("mutation", victim.can(Can.SAVE)))
    need = Need(victim.save, label, terms_in_all, words=("saved", "failed"), batch=True, coarse=True)
    if table.modified(words.SAVE, need, victim.name).target > 6:
        return table.undue(words.SAVE, book.SAVES, f"it {need}", victim.name, about)
    return table.test(words.SAVE, book.SAVES, need, victim.name, about).passed


def roll_damage(table: Battle, hit: Hit, victim: Fighter, about: str, *, moot: bool = False) -> int:
    """Dice that can change nothing may be left out."""
    amount = 0
    for part in hit.damage:
        dice = _DICE.fullmatch(part) if isinstance(part, str) else None
        if dice is None:
            amount += part if isinstance(part, int) else give_up(table, f"Damage of {part}")
            continue
        purpose = words.DAMAGE[int(dice[2])]
        table.consult(slots.wounds(victim.name))
        optional = moot or table.state.models[victim.name].wounds <= 1
        rolled = not optional or table.offered(purpose, about, wise=False)
        for _ in range(int(dice[1] or 1)):
            amount += table.number(purpose, book.WOUNDING, hit.by, about) if rolled else 1
        amount += int(dice[3] or 0)
    return amount


def injure(table: Battle, victim: Fighter, amount: int, rule: Rule, *, shot: bool = False) -> int:
    """Returns the wounds that it really lost."""
    stat(table, victim, "W")
    table.consult(slots.wounds(victim.name))
    had = table.state.models[victim.name].wounds
    lost = min(max(amount, 0), had)
    table.set(slots.wounds(victim.name), had - lost, rule)
    if lost:
        table.set(slots.condition(victim.name, words.HAMMERHAND), False, rule)
    if lost and victim.machine:
        note(table, DAMAGED, victim.name, by=lost)
    if amount >= max(had, 1):
        if shot and not done(table, STOOD, victim.unit):
            note(table, STOOD, victim.unit, by=len(Band(table, victim.unit).alive))
        note(table, SHOT_DOWN, victim.unit, by=shot)
        remove(table, victim, rule)
    return lost


def remove(table: Battle, fighter: Fighter, rule: Rule, status: str = words.REMOVED) -> None:
    """Those inside a wreck or a ruin die unless they make their basic save."""
    table.set(slots.status(fighter.name), status, rule)
    if not (band := Band(table, fighter.unit)).alive:
        band.part(rule)
    for inside in occupants(table, fighter.name):
        table.memory.aboard = {k: v for k, v in table.memory.aboard.items() if k != inside.name}
        if status != words.REMOVED or not is_saved(table, 0, inside, inside.name):
            remove(table, inside, book.COLLAPSE if fighter.can(Can.BUILDING) else book.CREW, status)


def occupants(table: Battle, carrier: str) -> list[Fighter]:
    inside = (table.memory.fighters[name] for name, its in table.memory.aboard.items() if its == carrier)
    return [fighter for fighter in inside if _stands(table, fighter)]

"""Ranged attacks (pp. 36-39)."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need, Tested
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.necromunda import areas, battle, board, book, hits, targeting, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Hit
from battlelog_schemas.vocabulary import Verb

BLIND_FIRE = words.fact("blind fire")
ALSO_HITTING = words.fact("also hitting", "models")
IMPROBABLE, STRAY = words.purpose("improbable"), words.purpose("stray")
QUICK_BLIND_FIRE = words.setting("quick blind fire", "House rule, p. 32: Blind Fire is a Basic action.")

_HIT_OR_MISS = ("a hit", "a miss")
_FACTS = (words.PARTIAL_COVER, words.FULL_COVER, BLIND_FIRE, words.FROM_BEHIND, areas.CATCHING, ALSO_HITTING)
SHOT = Verb(target="optional", weapon="with", distance="at", facts=_FACTS, role="attack")


def pick_guns(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    guns = weapons.named(table, who, deed.action.weapons, lambda arms: arms.shoots, book.SHOOTING)
    if not guns:
        if not (carried := [arms for arms in who.every_arms() if arms.shoots]):
            battle.take_part(table, who)
            table.fault(book.SHOOTING, f"{who.name} has no ranged weapon.")
            raise CannotFollow
        guns = [weapons.one_of(table, who, carried, book.SHOOTING)]
    deed.arms = [weapons.armed(Attack(table, who, arms, deed.action.target)).arms for arms in guns]
    if deed.action.fact(BLIND_FIRE):
        deed.cost = "basic" if table.setting(QUICK_BLIND_FIRE) == "on" else "double"
        deed.statuses = (words.PINNED,)


@action("shoots", SHOT, book.SHOOTING, "basic", also=("shoots at", "fires at"), prepare=pick_guns)
def shoot(deed: Deed) -> None:
    table, who, target = deed.table, deed.fighter, deed.action.target
    in_hand = [arms for arms in deed.arms if not arms.can(Arm.HANDS_FREE)]
    twin = len(in_hand) > 1
    if len(deed.arms) > 1 and (len(in_hand) > 2 or not all(arms.can(Arm.SIDEARM) for arms in in_hand)):
        table.fault(book.TWIN_GUNS, "Only two weapons with the Sidearm trait may be fired together.")
    for arms in deed.arms:
        if not arms.shoots and not arms.can(Arm.HANDS_FREE):
            table.fault(book.SHOOTING, f"The {arms.name} is not a ranged weapon.")
        weapons.require_loaded(table, who, arms)
    aim, cover = _aim(deed), targeting.declared_cover(table)
    attacks = [Attack(table, who, arms, target, twin=twin, aim=aim, cover=cover) for arms in deed.arms]
    if not all(attack.area for attack in attacks):
        if target is None:
            table.unsupported("A shot with no target")
            raise CannotFollow
        targeting.check_target(deed, battle.fighter(table, target))
    inches = targeting.distance_to_target(deed, book.RANGE)
    scored: list[Hit] = []
    for attack in attacks:
        battle.fire_attacker(attack, when.AIMING, attack)
        elsewhere = attack.target if attack.target != target else None
        scored += _fire(attack, board.gap(table.state, who.name, elsewhere) if elsewhere else inches)
    table.missed = not any(hit.target.name == hit.attack.target or hit.attack.area for hit in scored)
    hits.resolve(table, scored)


def _aim(deed: Deed) -> int:
    table = deed.table
    if deed.aim or not table.memory.after_gap or deed.cost == "double":
        return deed.aim
    return table.unknown(book.AIM, "the action before this one was not logged", (0, 1), presume=True)


def _fire(attack: Attack, inches: float | None) -> list[Hit]:
    table, arms = attack.table, attack.arms
    table.wielding = arms.use
    if arms.can(Arm.TEMPLATE):
        return areas.template(attack, inches, weapons.expend(attack))
    band = targeting.band(attack, inches)
    if arms.can(Arm.BLAST):
        attack.band = band or "long"
        rolled = _roll_to_hit(attack)
        return areas.blast(attack, rolled, weapons.expend(attack), falls_short=band is None)
    if band is None:
        why = f"the target was beyond the {arms.name}'s range of {targeting.longest_range(attack)}\""
        rolled = Tested(False, 0)
        # The shot just misses, but its hit die is often thrown along with the Firepower die.
        if table.offered(words.HIT, attack.target or "", wise=False):
            need = Need(7, why, words=_HIT_OR_MISS)
            rolled = table.test(words.HIT, book.RANGE, need, attack.fighter.name, attack.target)
    else:
        attack.band = band
        rolled = _roll_to_hit(attack)
    count = weapons.expend(attack)
    if rolled.passed:
        return _allocate(attack, count, rolled.natural)
    return _strays(attack, count) if band else []


def _modifiers(attack: Attack) -> None:
    table, add = attack.table, attack.modifiers.append
    if attack.aim:
        add(("aimed", attack.aim))
    add((f"{attack.band} range", attack.arms.number(f"acc_{attack.band}") or 0))
    if battle.declared_fact(table, BLIND_FIRE):
        add((BLIND_FIRE, -2))
    if attack.twin:
        add(("twin guns", -1))
    if attack.area or attack.target is None:
        return
    if attack.cover:
        add((words.FULL_COVER if attack.cover == 2 else words.PARTIAL_COVER, -attack.cover))
    status = battle.status(table, attack.target)
    if status == words.ENGAGED:
        add(("target engaged", -1))
    if status in words.PRONE and attack.band == "long":
        add(("prone at long range", -1))


def need_to_hit(attack: Attack, key: str) -> Need:
    """The hit roll, once every unit has had its say."""
    table, who = attack.table, attack.fighter
    battle.fire_attacker(attack, when.TO_HIT, attack)
    battle.fire_friends(table, battle.friends(table, who), when.FRIEND_TO_HIT, attack)
    if attack.target and not attack.area:
        target = battle.fighter(table, attack.target)
        battle.take_part(table, target)
        battle.fire(table, target, when.ATTACKED, attack)
    if attack.only_on:
        return Need(attack.only_on, "unmodified", words=_HIT_OR_MISS)
    return replace(battle.need_for(table, who, key, attack.modifiers), always_fails=(1,), words=_HIT_OR_MISS)


def _roll_to_hit(attack: Attack) -> Tested:
    table, name = attack.table, attack.fighter.name
    _modifiers(attack)
    need = need_to_hit(attack, "BS")
    if attack.result is not None:
        return attack.result
    full = table.modified(words.HIT, need, name)
    if full.target > 6:
        chance = Need(6, f"the shot {full}")
        if not table.test(IMPROBABLE, book.IMPROBABLE, chance, name).passed:
            return Tested(False, 0)
        cancelled = tuple((f"without {effect}", -by) for effect, by in table.declared(words.HIT, name))
        need = replace(need, label=f"{need.label}, unmodified after an improbable shot", modifiers=cancelled)
    rolled = attack.result = table.test(words.HIT, book.TO_HIT, need, name, attack.target, attack.reroll)
    battle.fire_attacker(attack, when.HIT_ROLLED, attack)
    return rolled


def _allocate(attack: Attack, count: int, natural: int) -> list[Hit]:
    """The target takes the first hit. Further ones may go to others, who are then named in the log (p.
    47)."""
    table, target = attack.table, attack.target or ""
    if attack.shield and (moved := table.choose(f"hits taken by {attack.shield}", range(count, -1, -1))):
        taken = hits.hits_on(attack, attack.shield, moved, natural)
        return taken + hits.hits_on(attack, target, count - moved, natural)
    fact = battle.declared_fact(table, ALSO_HITTING)
    others = list(fact.names) if fact else []
    if not fact and count > 1:
        for name in table.rolled_for(words.WOUND):
            if name not in (target, attack.fighter.name):
                # None at all, if something else in the attack explains that wound roll.
                others += [name] * table.choose(f"hits on {name}", (*range(1, count), 0))
    if len(others) >= count:
        table.fault(book.FIREPOWER, f"{len(others) + 1} fighters were hit by a shot that scored {count}.")
    for name in () if attack.arms.can(Arm.INDISCRIMINATE) else dict.fromkeys(others):
        near = board.within(table.state, target, name, 3.5)
        if near is None:
            table.unchecked(book.cite("Sharing out hits", 47), book.NEEDS_POSITIONS)
        elif not near:
            table.fault(book.cite("Sharing out hits", 47), f'{name} was more than 3" from {target}.')
    shares = {target: max(count - len(others), 1)} | {name: others.count(name) for name in others}
    return [hit for name, share in shares.items() for hit in hits.hits_on(attack, name, share, natural)]


def _strays(attack: Attack, count: int) -> list[Hit]:
    """Each would-be hit of a miss tries those near the line of fire in turn, until a 1-3 hits one (p. 37)."""
    table, name, target = attack.table, attack.fighter.name, attack.target or ""
    everyone = board.places(table.state, name)
    if everyone and name in everyone and target in everyone:
        at_risk, located = board.beside_the_line(everyone, name, target), True
    else:
        bystanders = [
            other
            for other in table.state.models
            if other not in (name, target) and battle.on_table(table, other)
        ]
        if bystanders:
            table.unchecked(book.STRAY_SHOTS, book.NEEDS_POSITIONS)
        at_risk, located = table.ask_who(STRAY, bystanders), False
    need = Need(3, "a stray shot", under=True, words=_HIT_OR_MISS)
    struck: list[str] = []
    for _ in range(count):
        for other in at_risk:
            if battle.can(table, battle.fighter(table, other), Can.AVOID_STRAYS):
                continue
            due = located or table.offered(STRAY, other)
            if due and table.test(STRAY, book.STRAY_SHOTS, need, name, other).passed:
                struck.append(other)
                break
    return [
        hit for other in dict.fromkeys(struck) for hit in hits.hits_on(attack, other, struck.count(other))
    ]

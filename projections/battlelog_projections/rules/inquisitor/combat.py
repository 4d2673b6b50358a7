"""Close combat: attacks, parries, dodges and counter-attacks."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Modifier, Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.inquisitor import book, injuries, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Scene, Wielded, nearest
from battlelog_projections.rules.inquisitor.shooting import HIT_OR_MISS, pin
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import Stat

LONG_REACH = 4
UNARMED = Wielded(WeaponUse("unarmed"), {"reach": 0, "damage": "D3+1"})
_IMPROVISED: dict[str, Stat] = {"reach": 1, "parry": -30, "damage": "D3+2"}
_SURPRISE = {"from the side": -20, "from behind": -40}


def as_held(table: Scene, name: str, weapon: Wielded | None) -> Wielded:
    """What a weapon amounts to in close combat. A gun, or a long weapon at close quarters, is a club."""
    if weapon is None or ("reach" not in weapon.stats and "pistol" in weapon.traits):
        return UNARMED
    cramped = weapon.number("reach") >= LONG_REACH and name not in table.memory.charged
    if "reach" not in weapon.stats or (cramped and not who.has(table, name, words.ARMS_LENGTH)):
        return Wielded(weapon.use, dict(_IMPROVISED))
    return weapon


def in_hands(table: Scene, name: str) -> list[Wielded]:
    """What a defender holds, the main hand first: its close combat weapons as listed, else its gun."""
    weapons = who.carried(table.state.profiles[name])
    blades = [weapon for weapon in weapons if "reach" in weapon.stats]
    guns = [weapon for weapon in weapons if "pistol" not in weapon.traits]
    return [as_held(table, name, weapon) for weapon in (blades or guns[:1])[:2]] or [UNARMED]


def _set_distance(table: Scene, name: str, *, apart: bool) -> None:
    for one in (name, *table.state.models[name].contacts):
        table.set(slots.condition(one, words.ARMS_LENGTH), apart, book.COMBAT_ACTIONS)


def _require_combat(table: Scene, action: Declared) -> None:
    name, target = action.actor or "", action.target
    contacts = table.state.models[name].contacts
    if (target not in contacts if target else not contacts) and not who.combat_in_doubt(table, name):
        table.fault(
            book.COMBAT_ACTIONS, f"{name} is not in close combat{f' with {target}' if target else ''}."
        )
    if target:
        table.set(slots.contact(name, target), True, book.COMBAT_ACTIONS)


def charge(table: Scene, action: Declared) -> None:
    name, target = action.actor or "", action.target or ""
    weapon = who.wielded(table, action, book.CHARGE)
    if action.distance is not None:
        table.unchecked(book.CHARGE_DISTANCE, "the book gives no rate")
    table.set(slots.contact(name, target), True, book.CHARGE)
    table.set(slots.condition(name, words.PRONE), False, book.CHARGE)
    table.memory.charged |= {name, target}
    _set_distance(table, name, apart=bool(action.fact(words.ARMS_LENGTH)))
    _blow(table, action, weapon, ("charging", 10))
    if who.is_gone(table.state, target):
        injuries.end_combat(table, target)


def attack(table: Scene, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(table, action)
    if who.has(table, name, words.PRONE):
        message = f"{name} is prone, and must spend an action standing before attacking."
        table.fault(book.COMBAT_ACTIONS, message, doubt=slots.condition(name, words.PRONE))
    if action.verb == "advances on":
        _require_arms_length(table, name)
        _set_distance(table, name, apart=False)
    _blow(table, action, who.wielded(table, action, book.ATTACK))


def _require_arms_length(table: Scene, name: str) -> None:
    if not who.has(table, name, words.ARMS_LENGTH):
        table.fault(book.COMBAT_ACTIONS, f"{name} is not at arm's length.")


def fire_pistol(table: Scene, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(table, action)
    _require_arms_length(table, name)
    pistol = who.wielded(table, action, book.COMBAT_ACTIONS) or UNARMED
    if "pistol" not in pistol.traits:
        table.fault(book.COMBAT_ACTIONS, "Only a pistol may be fired in close combat.")
    _resolve(table, action, pistol, [])
    # The book does not say whether a shot in close combat pins.
    if table.offered("nerve", action.target or "", wise=False):
        pin(table, action.target or "")


def _blow(table: Scene, action: Declared, named: Wielded | None, *modifiers: Modifier) -> None:
    name = action.actor or ""
    weapon = as_held(table, name, named)
    if who.has(table, name, words.ARMS_LENGTH) and weapon.number("reach") < LONG_REACH:
        table.fault(book.COMBAT_ACTIONS, f"An attack at arm's length needs Reach {LONG_REACH} or more.")
    reach = weapon.number("reach") - in_hands(table, action.target or "")[0].number("reach")
    _resolve(table, action, weapon, [*modifiers, ("reach", 10 * reach)])


def _resolve(table: Scene, action: Declared, weapon: Wielded, modifiers: list[Modifier]) -> None:
    name, target, shot = action.actor or "", action.target or "", action.verb == "fires at"
    table.wielding = weapon.use
    skill, higher = who.stat(table, name, "WS"), bool(action.fact("higher"))
    modifiers += [("defender prone", 20 * who.has(table, target, words.PRONE)), ("higher", 10 * higher)]
    modifiers += [(fact, -20) for fact in ("off-hand", "both hands") if action.fact(fact)]
    modifiers.append(who.size_modifier(table.state.profiles[target]))
    need = who.percentile(skill, f"WS {skill}", *modifiers, results=HIT_OR_MISS)
    rolled = table.test("hit", book.ATTACK, need, name, target)
    table.missed = not rolled.passed or _defends(table, action, weapon)
    if not table.missed:
        critical = not shot and rolled.natural <= nearest(table.modified("hit", need, name).target / 10)
        bonus = 0 if shot else injuries.over_fifty(who.stat(table, name, "S"))
        blow = injuries.Blow(
            name, target, weapon.stats.get("damage"), bonus, 20 + 10 * higher, True, critical
        )
        injuries.strike(table, blow)


def _defends(table: Scene, action: Declared, against: Wielded) -> bool:
    target = action.target or ""
    hands = in_hands(table, target)
    only_dodges = action.verb == "fires at" or (hands[0] is UNARMED and against is not UNARMED)
    best = "dodge" if only_dodges or hands[0].number("parry") <= -30 else "parry"
    defence = next((d for d in words.DEFENCES if table.offered(d, target, wise=d == best)), None)
    if defence is None:
        return False
    if defence != "dodge" and only_dodges:
        table.fault(book.PARRY, f"{target} could only dodge this attack.")
    elif defence in ("parry off-hand", "parry both") and len(hands) < 2:
        table.fault(book.PARRY, f"{target} has no second weapon to parry with.")
    used = hands if defence == "parry both" else hands[-1:] if defence == "parry off-hand" else hands[:1]
    need, stunned = (
        _need_to_defend(table, action, against, defence, used),
        who.count(table, target, words.STUNNED),
    )
    rolled = table.test(
        defence, book.DODGE if defence == "dodge" else book.PARRY, replace(need, coarse=True), target
    )
    if rolled.passed and defence == "dodge" and not who.has(table, target, words.PRONE):
        _set_distance(table, target, apart=True)
    elif rolled.passed and defence != "dodge" and not stunned:
        margin = table.modified(defence, need, target).target - abs(used[0].number("parry"))
        if rolled.natural <= margin or table.guessing:
            table.memory.free |= {(target, "counters")}
    return rolled.passed


def _need_to_defend(
    table: Scene, action: Declared, against: Wielded, defence: str, used: list[Wielded]
) -> Need:
    """Each weapon counts its own parries, and each one halves the Weapon Skill for the next."""
    target, memory = action.target or "", table.memory
    keys = [(target, weapon.use.weapon) for weapon in used]
    earlier = max(memory.parries.get(key, 0) for key in keys)
    if (not memory.ordered and table.state.round) or target in memory.unsure_parries:
        earlier = table.unknown(
            book.PARRY, "earlier parries may not be in the log", range(earlier, earlier + 3), presume=True
        )
    memory.parries = memory.parries | {key: memory.parries.get(key, 0) + 1 for key in keys}
    skill, halvings = who.stat(table, target, "WS"), earlier + bool(who.count(table, target, words.STUNNED))
    shot = action.verb == "fires at"
    modifiers = [
        ("dodging", 20) if defence == "dodge" else ("parry penalty", -abs(used[0].number("parry"))),
        ("reach", 0 if shot else 10 * (used[0].number("reach") - against.number("reach"))),
        ("prone", -20 * who.has(table, target, words.PRONE)),
        ("higher", 10 * bool(action.fact("lower"))),
        ("both weapons", 20)
        if defence == "parry both"
        else ("off-hand", -20 * (defence == "parry off-hand")),
        *((fact, by) for fact, by in _SURPRISE.items() if action.fact(fact)),
    ]
    label = f"WS {skill}" + (f" over {2**halvings}" if halvings else "")
    return who.percentile(
        nearest(skill / 2**halvings), label, *modifiers, results=("stopping the blow", "failing")
    )


def circle(table: Scene, action: Declared) -> None:
    _require_combat(table, action)
    if action.verb == "steps back":
        name = action.actor or ""
        # Two yards on from arm's length is more than three yards apart.
        if who.has(table, name, words.ARMS_LENGTH):
            injuries.end_combat(table, name)
        else:
            _set_distance(table, name, apart=True)


def break_off(table: Scene, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(table, action)
    room = ("at arm's length", 20 * who.has(table, name, words.ARMS_LENGTH))
    rolled = who.check(table, name, "I", "initiative", book.BREAKING_OFF, room)
    highest = rolled.natural if rolled.faces else 100
    if highest > 2 * who.stat(table, name, "I") and not (rolled.passed and rolled.faces):
        table.memory.free |= {(enemy, "") for enemy in table.state.models[name].contacts}
    if rolled.passed:
        injuries.end_combat(table, name)

"""Inquisitor's close combat: attacks, parries, dodges and counter-attacks."""

from msgspec.structs import replace

from battlelog_projections.kernel import Modifier, Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.forces import Stat
from battlelog_schemas.vocabulary import Verb
from . import characters, citations, injuries, notes, vocabulary
from .actions import Declarations
from .characters import Context, Wielded, is_gone, nearest, stat
from .shooting import HIT_OR_MISS, pin

declare = Declarations()

_BLOW = Verb(target="required", weapon="with", facts=vocabulary.BLOW_FACTS, role="attack")
_EXCHANGE = replace(_BLOW, follows=("charges", "attacks", "advances on", "counters"))
LONG_REACH = 4
UNARMED = Wielded(WeaponUse("unarmed"), {"reach": 0, "damage": "D3+1"})
_IMPROVISED: dict[str, Stat] = {"reach": 1, "parry": -30, "damage": "D3+2"}
_SURPRISE = {"from the side": -20, "from behind": -40}


def as_held(ctx: Context, name: str, weapon: Wielded | None) -> Wielded:
    """The profile that a weapon fights with. A gun, or a long weapon at close quarters, is improvised."""
    if weapon is None or ("reach" not in weapon.stats and "pistol" in weapon.traits):
        return UNARMED
    cramped = weapon.number("reach") >= LONG_REACH and not notes.CHARGED.get(ctx, name)
    if "reach" not in weapon.stats or (cramped and not ctx.has(name, vocabulary.ARMS_LENGTH)):
        return Wielded(weapon.use, dict(_IMPROVISED))
    return weapon


def in_hands(ctx: Context, name: str) -> list[Wielded]:
    """The weapons that a defender holds, main hand first: its close combat weapons, or else its gun."""
    weapons = characters.carried(ctx.state.profiles[name])
    blades = [weapon for weapon in weapons if "reach" in weapon.stats]
    guns = [weapon for weapon in weapons if "pistol" not in weapon.traits]
    return [as_held(ctx, name, weapon) for weapon in (blades or guns[:1])[:2]] or [UNARMED]


def _weapon_used(ctx: Context, action: Declared, rule: Rule) -> Wielded | None:
    """The weapon of a blow. One that names none was struck unarmed, or with any close combat weapon."""
    if action.weapons:
        return characters.wielded(ctx, action, rule)
    carried = characters.carried(ctx.state.profiles[action.actor or ""])
    options = [None, *(weapon for weapon in carried if "reach" in weapon.stats)]
    return ctx.unknown(rule, "the log does not say which weapon was used", options, presume=True)


def _set_distance(ctx: Context, name: str, *, apart: bool) -> None:
    """Puts a character and its opponents at arm's length, or else at close quarters."""
    for one in (name, *ctx.state.models[name].contacts):
        ctx.set_condition(one, vocabulary.ARMS_LENGTH, citations.COMBAT_ACTIONS, on=apart)


def _require_combat(ctx: Context, action: Declared) -> None:
    name, target = action.actor or "", action.target
    contacts = ctx.state.models[name].contacts
    if (target not in contacts if target else not contacts) and not characters.combat_in_doubt(ctx, name):
        message = f"{name} is not in close combat{f' with {target}' if target else ''}."
        ctx.fault(citations.COMBAT_ACTIONS, message)
    if target:
        ctx.set(state_paths.contact(name, target), True, citations.COMBAT_ACTIONS)


@declare.action("charges", form=replace(_BLOW, distance="at", facts=(vocabulary.ARMS_LENGTH, *_BLOW.facts)))
def charge(ctx: Context, action: Declared) -> None:
    name, target = action.actor or "", action.target or ""
    weapon = _weapon_used(ctx, action, citations.CHARGE)
    if action.distance is not None:
        ctx.unchecked(citations.CHARGE_DISTANCE, "the book gives no rate")
    ctx.set(state_paths.contact(name, target), True, citations.CHARGE)
    ctx.set_condition(name, vocabulary.PRONE, citations.CHARGE, on=False)
    notes.CHARGED.mark(ctx, name)
    notes.CHARGED.mark(ctx, target)
    _set_distance(ctx, name, apart=bool(action.fact(vocabulary.ARMS_LENGTH)))
    _blow(ctx, action, weapon, ("charging", 10))
    if is_gone(ctx.state, target):
        injuries.end_combat(ctx, target)


@declare.action("attacks", "advances on", "counters", form=_EXCHANGE)
def attack(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(ctx, action)
    if ctx.has(name, vocabulary.PRONE):
        message = f"{name} is prone, and must spend an action standing before attacking."
        ctx.fault(citations.COMBAT_ACTIONS, message, doubt=state_paths.condition(name, vocabulary.PRONE))
    if action.verb == "advances on":
        _require_arms_length(ctx, name)
        _set_distance(ctx, name, apart=False)
    _blow(ctx, action, _weapon_used(ctx, action, citations.ATTACK))


def _require_arms_length(ctx: Context, name: str) -> None:
    if not ctx.has(name, vocabulary.ARMS_LENGTH):
        ctx.fault(citations.COMBAT_ACTIONS, f"{name} is not at arm's length.")


@declare.action("fires at", form=_BLOW)
def fire_pistol(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(ctx, action)
    _require_arms_length(ctx, name)
    pistols = (weapon for weapon in characters.carried(ctx.state.profiles[name]) if "pistol" in weapon.traits)
    pistol = characters.wielded(ctx, action, citations.COMBAT_ACTIONS) or next(pistols, UNARMED)
    if "pistol" not in pistol.traits:
        ctx.fault(citations.COMBAT_ACTIONS, "Only a pistol may be fired in close combat.")
    _resolve(ctx, action, pistol, [])
    # The book does not say whether a shot in close combat pins.
    if ctx.optional_roll("nerve", action.target or "", advisable=False):
        pin(ctx, action.target or "")


def _blow(ctx: Context, action: Declared, named: Wielded | None, *modifiers: Modifier) -> None:
    name = action.actor or ""
    weapon = as_held(ctx, name, named)
    if ctx.has(name, vocabulary.ARMS_LENGTH) and weapon.number("reach") < LONG_REACH:
        ctx.fault(citations.COMBAT_ACTIONS, f"An attack at arm's length needs Reach {LONG_REACH} or more.")
    reach = weapon.number("reach") - in_hands(ctx, action.target or "")[0].number("reach")
    _resolve(ctx, action, weapon, [*modifiers, ("reach", 10 * reach)])


def _resolve(ctx: Context, action: Declared, weapon: Wielded, modifiers: list[Modifier]) -> None:
    name, target, shot = action.actor or "", action.target or "", action.verb == "fires at"
    ctx.current_weapon = weapon.use
    skill, higher = stat(ctx, name, "WS"), bool(action.fact("higher"))
    modifiers += [("defender prone", 20 * ctx.has(target, vocabulary.PRONE)), ("higher", 10 * higher)]
    modifiers += [(fact, -20) for fact in ("off-hand", "both hands") if action.fact(fact)]
    modifiers.append(characters.size_modifier(ctx.state.profiles[target]))
    to_hit = characters.percentile(skill, f"WS {skill}", *modifiers, results=HIT_OR_MISS)
    rolled = ctx.test("hit", citations.ATTACK, to_hit, name, target)
    ctx.missed = not rolled.passed or _defends(ctx, action, weapon)
    if not ctx.missed:
        critical = not shot and rolled.natural <= nearest(ctx.with_effects("hit", to_hit, name).target / 10)
        bonus = 0 if shot else injuries.over_fifty(stat(ctx, name, "S"))
        damage, shift = weapon.stats.get("damage"), 20 + 10 * higher
        injuries.strike(ctx, injuries.Blow(name, target, damage, bonus, shift, melee=True, critical=critical))


def _defends(ctx: Context, action: Declared, against: Wielded) -> bool:
    """Rolls the target's parry or dodge, if it makes one, and returns whether that stops the blow."""
    target = action.target or ""
    hands = in_hands(ctx, target)
    only_dodges = action.verb == "fires at" or (hands[0] is UNARMED and against is not UNARMED)
    best = "dodge" if only_dodges or hands[0].number("parry") <= -30 else "parry"
    rolled_defences = (d for d in vocabulary.DEFENCES if ctx.optional_roll(d, target, advisable=d == best))
    defence = next(rolled_defences, None)
    if defence is None:
        return False
    if defence != "dodge" and only_dodges:
        ctx.fault(citations.PARRY, f"{target} could only dodge this attack.")
    elif defence in ("parry off-hand", "parry both") and len(hands) < 2:
        ctx.fault(citations.PARRY, f"{target} has no second weapon to parry with.")
    used = hands if defence == "parry both" else hands[-1:] if defence == "parry off-hand" else hands[:1]
    to_defend = _defence_number(ctx, action, against, defence, used)
    stunned = ctx.count(target, vocabulary.STUNNED)
    rule = citations.DODGE if defence == "dodge" else citations.PARRY
    rolled = ctx.test(defence, rule, replace(to_defend, coarse=True), target)
    if rolled.passed and defence == "dodge" and not ctx.has(target, vocabulary.PRONE):
        _set_distance(ctx, target, apart=True)
    elif rolled.passed and defence != "dodge" and not stunned:
        margin = ctx.with_effects(defence, to_defend, target).target - abs(used[0].number("parry"))
        if rolled.natural <= margin or ctx.guessing:
            ctx.rules_state.free_actions |= {(target, "counters")}
    return rolled.passed


def _defence_number(
    ctx: Context, action: Declared, against: Wielded, defence: str, used: list[Wielded]
) -> TargetNumber:
    """The target number of a parry or dodge. Each earlier parry with the weapon halves Weapon Skill."""
    target = action.target or ""
    earlier = max(notes.PARRIES.get(ctx, target, weapon.use.weapon) for weapon in used)
    counted = ctx.rules_state.fully_logged or ctx.state.opened.detail == ctx.state.detail == "attacks"
    if (not counted and ctx.state.round) or notes.PARRIES_IN_DOUBT.get(ctx, target):
        why = "earlier parries may not be in the log"
        earlier = ctx.unknown(citations.PARRY, why, range(earlier, earlier + 3), presume=True)
    for weapon_name in dict.fromkeys(weapon.use.weapon for weapon in used):
        notes.PARRIES.add(ctx, target, weapon_name)
    skill = stat(ctx, target, "WS")
    halvings = earlier + bool(ctx.count(target, vocabulary.STUNNED))
    shot = action.verb == "fires at"
    modifiers = [
        ("dodging", 20) if defence == "dodge" else ("parry penalty", -abs(used[0].number("parry"))),
        ("reach", 0 if shot else 10 * (used[0].number("reach") - against.number("reach"))),
        ("prone", -20 * ctx.has(target, vocabulary.PRONE)),
        ("higher", 10 * bool(action.fact("lower"))),
        ("both weapons", 20 * (defence == "parry both")),
        ("off-hand", -20 * (defence == "parry off-hand")),
        *((fact, by) for fact, by in _SURPRISE.items() if action.fact(fact)),
    ]
    label = f"WS {skill}" + (f" over {2**halvings}" if halvings else "")
    results = ("stopping the blow", "failing")
    return characters.percentile(nearest(skill / 2**halvings), label, *modifiers, results=results)


@declare.action("circles", "steps back")
def circle(ctx: Context, action: Declared) -> None:
    _require_combat(ctx, action)
    if action.verb == "steps back":
        name = action.actor or ""
        # Two yards on from arm's length is more than three yards apart.
        if ctx.has(name, vocabulary.ARMS_LENGTH):
            injuries.end_combat(ctx, name)
        else:
            _set_distance(ctx, name, apart=True)


@declare.action("breaks off")
def break_off(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    _require_combat(ctx, action)
    room = ("at arm's length", 20 * ctx.has(name, vocabulary.ARMS_LENGTH))
    rolled = characters.check(ctx, name, "I", "initiative", citations.BREAKING_OFF, room)
    # A die that was not noted may have been bad enough to give the enemy a free action.
    highest = rolled.natural if rolled.faces else 100
    if highest > 2 * stat(ctx, name, "I") and not (rolled.passed and rolled.faces):
        ctx.rules_state.free_actions |= {(enemy, "") for enemy in ctx.state.models[name].contacts}
    if rolled.passed:
        injuries.end_combat(ctx, name)

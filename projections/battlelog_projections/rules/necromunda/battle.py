"""Questions about a fighter as it stands, and the checks that it makes."""

from enum import Enum

from battlelog_projections.kernel.needs import Modifier, Need, Rule, Tested
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda import words
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import CONFERRED, C, Timing, effects_of
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_schemas.events import Declared, Fact

_PURPOSES = {
    "I": words.INITIATIVE,
    "Ld": words.LEADERSHIP,
    "Cl": words.COOL,
    "Wil": words.WILLPOWER,
    "Int": words.INTELLIGENCE,
    "S": words.STRENGTH,
    "T": words.TOUGHNESS,
}


def fighter(table: Battle, name: str | None) -> Fighter:
    return table.memory.fighters[name or ""]


def status(table: Battle, name: str) -> str:
    if table.doubts:
        table.consult(slots.status(name))
    return table.state.models[name].status


def has(table: Battle, name: str, condition: str) -> bool:
    if table.doubts:
        table.consult(slots.condition(name, condition))
    return condition in table.state.models[name].conditions


def flesh_wounds(table: Battle, name: str) -> int:
    table.consult(slots.counter(name, words.FLESH_WOUND))
    return table.state.models[name].counters.get(words.FLESH_WOUND, 0)


def on_table(table: Battle, name: str) -> bool:
    return table.state.models[name].status not in words.GONE


def friends(table: Battle, of: Fighter) -> list[str]:
    return [name for name in table.memory.crews[of.side] if name != of.name and on_table(table, name)]


def enemies(table: Battle, of: Fighter) -> list[str]:
    crews = (crew for side, crew in table.memory.crews.items() if side != of.side)
    return [name for crew in crews for name in crew if on_table(table, name)]


def declared_fact(table: Battle, name: str) -> Fact | None:
    return table.marker.fact(name) if isinstance(table.marker, Declared) else None


def declared_count(table: Battle, name: str) -> int | None:
    fact = declared_fact(table, name)
    return min(max(int(fact.numbers[0]), 0), 20) if fact else None


def can(table: Battle, who: Fighter, capability: Enum) -> int:
    own, conditions = who.effects.capabilities.get(capability, 0), table.state.models[who.name].conditions
    return own + effects_of(CONFERRED, conditions).can(capability) if conditions else own


def surroundings(table: Battle, who: Fighter) -> tuple[str, ...]:
    """What may name terrain or weather: the line's facts, and the declared effects that modify nothing."""
    names = [fact.name for fact in table.facts]
    for effect in table.state.effects:
        concerned = not effect.subjects or who.name in effect.subjects or who.side in effect.subjects
        if concerned and not any(effect.modifiers.values()):
            names.append(effect.name.lower())
    return tuple(dict.fromkeys(names))


def fire(table: Battle, who: Fighter, timing: Timing[C], context: C) -> C:
    """Ask a fighter's own units, and those of its conditions."""
    if timing in who.effects.hooks:
        who.effects.fire(timing, context)
    if conditions := table.state.models[who.name].conditions:
        effects_of(CONFERRED, conditions).fire(timing, context)
    if (table.facts or table.state.effects) and (around := surroundings(table, who)):
        effects_of(("terrain",), around).fire(timing, context)
    for bearer in table.memory.witnesses.get(timing, ()):
        if bearer is not who and (on_table(table, bearer.name) or bearer.effects.can(Can.ACT_FROM_AFAR)):
            bearer.effects.fire(when.witnessed(timing), when.Nearby(bearer, context))
    return context


def fire_attacker(attack: when.Attack, timing: Timing[C], context: C) -> C:
    """A fall or a fire has a weapon, of sorts, but nobody's skills behind it."""
    attack.arms.effects.fire(timing, context)
    return context if attack.hazard else fire(attack.table, attack.fighter, timing, context)


def fire_friends(table: Battle, names: list[str], timing: Timing[when.Nearby[C]], context: C) -> None:
    for name in names:
        bearer = table.memory.fighters[name]
        if timing in bearer.effects.hooks:
            if isinstance(context, when.Moment) and can(table, context.fighter, Can.SHUN_FRIENDS):
                return
            bearer.effects.fire(timing, when.Nearby(bearer, context))


def take_part(table: Battle, who: Fighter) -> None:
    """Whatever the rules do not know about a fighter could explain anything from here on."""
    if who.effects.unknown:
        table.unsupported(who.effects.unknown[0])


def reading(table: Battle, who: Fighter, key: str) -> when.Reading:
    return fire(
        table, who, when.READING, when.Reading(table, who, key, who.base(key), table.declared(key, who.name))
    )


def value(table: Battle, who: Fighter, key: str) -> int:
    """Movement, Strength, Attacks, or Toughness before Flesh Wounds."""
    found = reading(table, who, key)
    return max(found.base + sum([by for _, by in found.modifiers]), 0)


def toughness(table: Battle, who: Fighter) -> int:
    lost = 0 if can(table, who, Can.KEEP_TOUGHNESS) else flesh_wounds(table, who.name)
    return max(value(table, who, "T") - lost, 1)


def need_for(table: Battle, who: Fighter, key: str, modifiers: list[Modifier]) -> Need:
    """The roll for a characteristic (p. 13)."""
    if key in ("S", "T"):
        base = toughness(table, who) if key == "T" else value(table, who, key)
        return Need(base, f"{key} {base}", tuple(modifiers), under=True)
    found = reading(table, who, key)
    dice = 1 if key in ("WS", "BS", "I") else 2
    base = found.base or 6 * dice + 1
    return Need(
        base, f"{key} {base}+" if found.base else f"no {key}", (*found.modifiers, *modifiers), dice=dice
    )


def check(
    table: Battle, who: Fighter, key: str, rule: Rule, *modifiers: Modifier, purpose: str | None = None
) -> Tested:
    """A characteristic check, logged under the characteristic's own name unless `purpose` says otherwise."""
    take_part(table, who)
    checking = when.Check(table, who, key, purpose or _PURPOSES[key], rule, list(modifiers))
    others = friends(table, who)
    fire(table, who, when.CHECKING, checking)
    fire_friends(table, others, when.FRIEND_CHECKING, checking)
    if checking.result is None:
        need = need_for(
            table, fighter(table, checking.stand_in or who.name), checking.key, checking.modifiers
        )
        checking.result = table.test(checking.purpose, rule, need, who.name, reroll=checking.reroll)
    fire(table, who, when.CHECKED, checking)
    fire_friends(table, others, when.FRIEND_CHECKED, checking)
    return checking.result

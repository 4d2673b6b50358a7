"""Savant and Shooting (p. 91), and Tech (p. 95)."""

from msgspec.structs import replace

from battlelog_projections.rules.necromunda import battle, board, book, manoeuvres, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, skill
from battlelog_projections.rules.necromunda.timings import Ammo, Attack, Check, Deed, Hit, Injury, Nearby
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.catalogue.names import key

_LAS_WEAPONS = frozenset(
    map(key, ("laspistol", "lasgun", "long las", "las carbine", "las sub-carbine", "suppression laser"))
)
_GADGETS = ("Knockback", "Pulverise", "Rending", "Shock", "Rapid Fire")

MUNITIONEER = skill("Munitioneer", 91).written("`ammo 2>5`")
GUNFIGHTER = skill("Gunfighter", 91).written(
    "`second target Dace` aims the second Sidearm elsewhere, and its dice are `hit Dace 4` and so on"
)
HIP_SHOOTING = skill("Hip Shooting", 91).needs("run and gun")
HIP_SHOOTING.written('`Vex shoots Holt with lasgun at 8", run and gun 9"`, where 9" is the move')
GADGETEER = (
    skill("Gadgeteer", 95)
    .needs("gadget")
    .written("`gadget Shock` or `gadget Rapid Fire` on the weapon's first shot. It then lasts the battle")
)
skill("Mental Mastery", 95).grants(Can.KEEP_SANE, Can.DISRUPT_WHEN_TARGETED).written(
    "`disrupt Vex 5+5` on the line of a power cast on her"
)
PHOTONIC_ENGINEER = skill("Photonic Engineer", 95).needs("overcharged")
PHOTONIC_ENGINEER.written("`overcharged` on each such shot; otherwise `ammo 1>4`")
skill("Rad-Phaged", 95).grants(Can.GLOW).written(
    "`toxin 5 2` or `gas 5 2`; `rad-phage 4 -> Holt flesh wound -1`"
)
SECOND_TARGET = common.claimed_by(GUNFIGHTER, "second target", "models")
RUN_AND_GUN = common.claimed_by(HIP_SHOOTING, "run and gun", "number")
GADGET = common.claimed_by(GADGETEER, "gadget", "word")
OVERCHARGED = common.claimed_by(PHOTONIC_ENGINEER, "overcharged")


@skill("Ballistics Expert", 91).written("`Vex aims: intelligence 4+4`").at(when.ACTED)
def ballistics_expert(deed: Deed, held: Held) -> None:
    table, who, activation = deed.table, deed.fighter, deed.table.memory.activation
    tries = deed.action.verb == "aims" and table.offered(words.INTELLIGENCE, who.name)
    if tries and battle.check(table, who, "Int", held.rule).passed and activation:
        table.memory.activation = replace(activation, aim=activation.aim + 1)


@(
    skill("Medicae", 91)
    .needs(words.ASSISTS)
    .written("`Holt recovers, assists 1: injury out>flesh serious`")
    .at(when.FRIEND_RECOVERING)
)
def medicae(nearby: Nearby[Injury], held: Held) -> None:
    injury, bearer, table = nearby.of, nearby.bearer, nearby.of.table
    assisted = battle.declared_count(table, words.ASSISTS) and common.is_active(table, bearer)
    if assisted and common.may_be_near(table, bearer, injury.fighter, 1, held.rule):
        injury.reroll = (*injury.reroll, "out")


@MUNITIONEER.at(when.CHECKING_AMMO)
def keep_firing(ammo: Ammo, _: Held) -> None:
    ammo.reroll = "failed"


@MUNITIONEER.at(when.FRIEND_CHECKING_AMMO)
def keep_friends_firing(nearby: Nearby[Ammo], held: Held) -> None:
    if common.may_be_near(nearby.of.table, nearby.bearer, nearby.of.fighter, 6, held.rule):
        nearby.of.reroll = "failed"


@skill("Fast Shot", 91).at(when.DECLARING)
def fast_shot(deed: Deed, _: Held) -> None:
    if (
        deed.action.verb == "shoots"
        and deed.cost == "basic"
        and not any(a.can(Arm.TWO_HANDED) for a in deed.arms)
    ):
        deed.cost = "simple"


@GUNFIGHTER.at(when.TO_HIT)
def fire_both_steadily(attack: Attack, _: Held) -> None:
    attack.modifiers = common.without(attack.modifiers, "twin guns")


@GUNFIGHTER.at(when.AIMING)
def split_fire(attack: Attack, held: Held) -> None:
    table, fact = attack.table, battle.declared_fact(attack.table, SECOND_TARGET)
    if fact and fact.names and attack.twin and not common.use_up(table, "activation", held, str(table.seq)):
        attack.target = fact.names[0]
        start, end = (table.state.models[name].position for name in (attack.fighter.name, fact.names[0]))
        if start and end:
            attack.cover = board.cover(table.state, start, end)
        else:
            attack.cover = table.unknown(held.rule, book.NEEDS_POSITIONS, (0, 1, 2), presume=True)


@HIP_SHOOTING.at(when.DECLARING, late=True)
def run_and_gun(deed: Deed, held: Held) -> None:
    table, who, fact = deed.table, deed.fighter, deed.action.fact(RUN_AND_GUN)
    if not fact:
        return
    deed.cost, deed.statuses = "double", (words.ACTIVE,)
    most = 2 * manoeuvres.allowance(table, who, RUN_AND_GUN).inches
    if any(arms.can(Arm.TWO_HANDED) for arms in deed.arms):
        table.fault(held.rule, "An Unwieldy weapon cannot be fired on the run.")
    if fact.numbers[0] > most:
        table.fault(held.rule, f'{who.name} ran {fact.numbers[0]:g}", and could run at most {most:g}".')
    table.move(who.name, most, held.rule)


def _is_perfect_shot(hit: Hit) -> bool:
    return hit.natural == 6 and not hit.attack.melee and not hit.attack.area


@skill("Marksman", 91).grants(Can.IGNORE_TARGET_PRIORITY).at(when.HIT)
def marksman(hit: Hit, _: Held) -> None:
    if _is_perfect_shot(hit) and hit.first and hit.target.name == hit.attack.target:
        hit.add_damage(hit.damage or 0)


@skill("Precision Shot", 91).at(when.HIT)
def precision_shot(hit: Hit, _: Held) -> None:
    if _is_perfect_shot(hit):
        hit.no_save = "a Precision Shot hit on a natural 6"


@skill("Trick Shot", 91).at(when.TO_HIT)
def trick_shot(attack: Attack, held: Held) -> None:
    if not attack.melee and not attack.area:
        attack.modifiers = [
            *common.without(attack.modifiers, "target engaged"),
            (held.name, bool(attack.cover)),
        ]


_COLD = skill("Cold and Calculating", 95).written(
    "`intelligence 4+4` in place of the check. Keep the word `nerve` for a Nerve check, and `cool` in a shot"
)


@_COLD.at(when.CHECKING)
def cold_and_calculating(check: Check, held: Held) -> None:
    table, who = check.table, check.fighter
    if check.key not in ("Cl", "Wil") or table.memory.noted(held.name, who.name):
        return
    if table.offered(words.INTELLIGENCE, who.name, wise=0 < who.base("Int") < who.base(check.key)):
        check.purpose = words.INTELLIGENCE
    elif not table.choose("check Intelligence instead", (False, True)):
        return
    check.key = "Int"
    table.memory.note("round", held.name, who.name)


@GADGETEER.at(when.ARMING)
def gadgeteer(attack: Attack, held: Held) -> None:
    arms = attack.arms
    _fit_a_gadget(attack, held)
    if fitted := attack.table.memory.noted(held.name, attack.fighter.name, arms.use.weapon):
        if (gadget := _GADGETS[fitted - 1]) != "Rapid Fire":
            attack.arms = arms.changed(add=(gadget,), remove=(gadget, "Plentiful"))
        elif dice := arms.can(Arm.EXTRA_HITS):
            attack.arms = arms.changed(add=(f"{gadget} ({dice + 1})",), remove=(gadget,))


def _fit_a_gadget(attack: Attack, held: Held) -> None:
    """It is declared for the first weapon that the line names."""
    table, name, weapon = attack.table, attack.fighter.name, attack.arms.use.weapon
    fact = battle.declared_fact(table, GADGET)
    if not fact or not common.use_up(table, "round", held, name, "on line", str(table.seq)):
        return
    wanted = next((n for n, gadget in enumerate(_GADGETS, 1) if key(gadget) in map(key, fact.names)), 0)
    traded = "Rapid Fire" if wanted == len(_GADGETS) else "Plentiful"
    if not wanted or not attack.arms.effects.has(traded):
        table.fault(held.rule, f'The {weapon} cannot be given "{"".join(fact.names)}".')
    elif common.use_up(table, "game", held, name):
        table.memory.note("game", held.name, name, weapon, value=wanted)
    elif table.memory.noted(held.name, name, weapon) != wanted:
        table.fault(held.rule, f"{name} had already made a different change for this battle.")


@PHOTONIC_ENGINEER.at(when.ARMING)
def overcharge(attack: Attack, _: Held) -> None:
    arms = attack.arms
    if battle.declared_fact(attack.table, OVERCHARGED) and key(arms.name) in _LAS_WEAPONS:
        strength = (arms.number("strength") or 0) + 1
        attack.arms = arms.changed(add=("Unstable",), remove=("Unstable",), strength=strength)


@PHOTONIC_ENGINEER.at(when.CHECKING_AMMO)
def spare_the_cell(ammo: Ammo, _: Held) -> None:
    if key(ammo.arms.name) in _LAS_WEAPONS and not ammo.arms.effects.has("Unstable"):
        ammo.reroll = "failed"


@skill("Weaponsmith", 95).at(when.ARMING)
def weaponsmith(attack: Attack, _: Held) -> None:
    gained = () if attack.arms.effects.has("Scarce") else ("Plentiful",)
    attack.arms = attack.arms.changed(add=gained, remove=("Scarce", "Plentiful"))

"""Wargear that keeps its owner alive, or the owner's friends."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, casualties, close_combat, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, gear
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Fight, Hit, Injury, Nearby
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.skills.agility import DODGE

STIMM_SLUG = words.purpose("stimm-slug", also=("stimm slug",))
_SLUG = gear("stimm-slug stash", 143).needs(STIMM_SLUG)
_SLUG.written("`stimm-slug` as a fact on the first line. End phase: `Brak tests stimm-slug: stimm-slug 3`")
patterns.adjusts_once_noted(_SLUG, "M", "S", "T")
common.claimed_by(_SLUG, STIMM_SLUG)
_BOOSTER = gear("bio-booster", 216).written(
    "One `injury` die fewer the first time, or `injury out flesh` for one"
)
_CLOAK = gear("cameleoline cloak", 329).written("It works after an activation without a move")
_FALSEHOOD = gear("falsehood", None).written("An attack on its wearer is a mistake while it lasts")
GOGGLES = gear("photo-goggles", 180).grants(Can.SEE_IN_THE_DARK)
GOGGLES.written("Against Flash, the book's -1 and the usual +1 are both accepted")
gear("photo-lumens", 364).grants(Can.SEE_IN_THE_DARK, Can.GLOW)
patterns.extra_recovery_die(gear("medi-skull", None))


@gear("filter plugs", 180).at(when.STRUCK)
def filter_plugs(hit: Hit, held: Held) -> None:
    if patterns.has_trait(hit, "Gas") and common.use_up(hit.table, "game", held, hit.target.name):
        hit.toughness_bonus += 1


@gear("respirator", 180).at(when.STRUCK)
@gear("industrial respirator", None).written("Declare its air supply as an effect").at(when.STRUCK)
def respirator(hit: Hit, held: Held) -> None:
    if patterns.has_trait(hit, "Gas"):
        hit.toughness_bonus += (2 if held.name == "respirator" else 3) + hit.target.effects.has("hazard suit")


@GOGGLES.at(when.CHECKING)
def squint(check: Check, held: Held) -> None:
    if check.rule.name == "Flash":
        check.modifiers.append((held.name, check.table.choose("photo-goggles against Flash", (-1, 1))))


@_BOOSTER.at(when.FACING_INJURY)
def boost(injury: Injury, held: Held) -> None:
    table, name = injury.table, injury.fighter.name
    if injury.fatal or not injury.dice or not common.use_up(table, "game", held, name):
        return
    if injury.dice > 1:
        injury.dice -= 1
    elif table.dice_left(words.INJURY) != 1:
        injury.dice, injury.discards = 2, True
        table.memory.note("activation", held.name, name, "chooses")


@_BOOSTER.at(when.INJURY_TAKEN)
def keep_one_die(injury: Injury, held: Held) -> None:
    table, choosing = injury.table, (held.name, injury.fighter.name, "chooses")
    if table.memory.noted(*choosing) and injury.results:
        table.memory.note("activation", *choosing, value=0)
        mildest_first = sorted(dict.fromkeys(injury.results), key=casualties.SEVERITY.__getitem__)
        injury.results = [table.choose("the Injury die to keep", mildest_first)]


def _assist(nearby: Nearby[Injury], held: Held, dice: int) -> None:
    injury, table = nearby.of, nearby.of.table
    left = table.dice_left(words.INJURY)
    claimed = battle.declared_count(table, words.ASSISTS) and (left is None or left > injury.dice)
    if claimed and common.is_active(table, nearby.bearer):
        injury.dice += dice * common.may_be_near(table, nearby.bearer, injury.fighter, 1, held.rule)


@(
    gear("medicae kit", 180)
    .needs(words.ASSISTS)
    .written("`Holt recovers, assists 1` with three `injury` dice")
    .at(when.FRIEND_RECOVERING)
)
def medicae_kit(nearby: Nearby[Injury], held: Held) -> None:
    _assist(nearby, held, 1)


_SOLVENT = gear("web solvent", None).written("One more `injury` die in a Webbed fighter's `recovers`")


@_SOLVENT.at(when.RECOVERING)
def dissolve_own_web(injury: Injury, _: Held) -> None:
    left = injury.table.dice_left(words.INJURY)
    if battle.has(injury.table, injury.fighter.name, conditions.WEBBED):
        injury.dice += left is None or left > injury.dice


@_SOLVENT.at(when.FRIEND_RECOVERING)
def dissolve_a_web(nearby: Nearby[Injury], held: Held) -> None:
    if battle.has(nearby.of.table, nearby.of.fighter.name, conditions.WEBBED):
        _assist(nearby, held, 1)


@_SLUG.at(when.DECLARING)
def take_a_slug(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if not deed.action.fact(STIMM_SLUG):
        return
    if common.taken(deed) or not common.use_up(table, "game", held, who.name, "taken"):
        table.fault(held.rule, "A stimm-slug is taken once a battle, before the activation's actions.")
    common.shed_flesh_wound(table, who, held.rule)
    table.memory.note("round", held.name, who.name, value=2)
    patterns.owes(deed, held)


@patterns.end_phase_roll(_SLUG, "tests stimm-slug")
def come_down(deed: Deed) -> None:
    if deed.table.number(STIMM_SLUG, _SLUG.rule, deed.fighter.name) == 1:
        patterns.roll_injury(deed.table, deed.fighter)


@_CLOAK.at(when.DECLARING)
def keep_still(deed: Deed, held: Held) -> None:
    if not deed.interrupts:
        still = not any(verb in common.MOVING_VERBS for verb in (*common.taken(deed), deed.action.verb))
        deed.table.memory.note("game", held.name, deed.fighter.name, value=still)


@_CLOAK.at(when.ATTACKED)
def blend_in(attack: Attack, held: Held) -> None:
    table = attack.table
    if attack.melee:
        return
    still = bool(table.memory.noted(held.name, attack.target or ""))
    if not table.memory.ordered:
        still = table.unknown(
            held.rule, "the target's last activation may not be logged", (still, not still), presume=True
        )
    attack.modifiers.append((held.name, -2 * still))


@gear("lho-sticks", 217).at(when.FRIEND_CHECKING)
def lho_sticks(nearby: Nearby[Check], held: Held) -> None:
    if nearby.of.key == "Cl" and nearby.of.fighter.base("Int") >= 8:
        patterns.lend(nearby, held, 6)


@(
    gear("blind snake pouch", None)
    .written("`dodge 6`, as for the skill, which it makes a 5+")
    .at(when.WOUND_TAKEN)
)
def blind_snake_pouch(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    if not hit.attack.hazard and not hit.negated and table.offered(DODGE, who.name):
        need = Need(6 - who.effects.has("Dodge"), held.name)
        dodged = table.test(DODGE, held.rule, need, who.name).passed
        hit.negated = dodged and (
            not hit.attack.area or table.choose("dodge clear of the marker", (False, True))
        )


@_FALSEHOOD.at(when.DECLARING)
def drop_the_disguise(deed: Deed, held: Held) -> None:
    if common.is_attack(deed):
        deed.table.memory.note("game", held.name, deed.fighter.name)


@_FALSEHOOD.at(when.TARGETED)
def pass_unnoticed(deed: Deed, held: Held) -> None:
    table, name = deed.table, deed.action.target or ""
    disguised = table.memory.ordered and table.state.round <= 2 and not table.memory.noted(held.name, name)
    if disguised and common.is_attack(deed):
        table.fault(held.rule, f"{name} was disguised by a Falsehood and could not be targeted.")


_HARRIERS = gear("harrier-skulls", None).written("An attacking beast's `intelligence 4+4`")


@_HARRIERS.at(when.TARGETED)
def decoy(deed: Deed, held: Held) -> None:
    """A charging beast may check before it moves, or once it has arrived."""
    table, beast = deed.table, deed.fighter
    if not common.is_attack(deed) or not battle.can(table, beast, Can.FOLLOW_OWNER):
        return
    if deed.action.verb == "charges" and table.offered(close_combat.CHARGE, beast.name):
        table.memory.note("round", held.name, beast.name, deed.action.target or "")
    else:
        deed.stopped |= not battle.check(table, beast, "Int", held.rule).passed


@_HARRIERS.at(when.witnessed(when.FIGHTING))
def decoy_on_arrival(nearby: Nearby[Fight], held: Held) -> None:
    fight, table = nearby.of, nearby.of.table
    pair = fight.fighter.name, nearby.bearer.name
    if fight.charging and table.memory.noted(held.name, *pair):
        table.memory.note("round", held.name, *pair, value=0)
        fight.stopped |= not battle.check(table, fight.fighter, "Int", held.rule).passed

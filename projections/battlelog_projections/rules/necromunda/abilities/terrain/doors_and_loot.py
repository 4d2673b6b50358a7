"""Actions at doors, terminals, ductways, loot caskets and lifts (pp. 25-26 and 30-31)."""

import math
from functools import partial

from battlelog_projections.kernel import AbilityInstance, Rule
from battlelog_schemas.vocabulary import Verb
from ... import core, general_actions, scenario_actions, timings as when, vocabulary
from ...capabilities import WeaponCan
from ...declarations import Declarations
from ...state import Context
from ...timings import ActionContext, Attack
from .. import hooks
from . import crossing, features
from .features import feature

declare = Declarations()

FORCE, SMASH, LOOT = declare.roll("force"), declare.roll("smash"), declare.roll("loot")
OPENED, STAYS_SHUT = declare.fact("opened"), declare.fact("stays shut")
LOCKED, ACCESS_CODES = declare.fact("locked"), declare.fact("access codes")
declare.setting(
    "quick ductways",
    "House rule, p. 30: a ductway is a Basic action; Double at Strength or Toughness 4, and barred at 5.",
)
DUCTWAY_BLASTS = declare.setting(
    "ductway blasts", "House rule, p. 30: a Blast may be fired through a ductway, and lands on a 5+."
)
_RESULT = (OPENED, STAYS_SHUT)
_unprompted = partial(declare.action, prompted=False)


def _fixture(name: str, page: int, hint: str) -> Rule:
    return declare.cited("terrain", name, page).needs("that it is within reach").written(hint).rule


_DOOR = _fixture("Operate Door", 31, "`Vex operates door`. If it is `locked`, she needs `access codes`")
_FORCE = _fixture("Force Door", 30, "`Vex forces door, assists 1, opened: force 4`, or `stays shut`")
_TERMINAL = _fixture(
    "Access Terminal", 30, "`Vex accesses terminal, opened: intelligence 4+5`, or `stays shut`"
)
_BYPASS = _fixture(
    "Bypass Loot Casket Lock", 30, "`Vex bypasses lock, opened: intelligence 4+5`, and perhaps `loot 3`"
)
_SMASH = _fixture("Smash Open Loot Casket", 31, "`Vex smashes casket, opened: smash 3`, and perhaps `loot 3`")
_CARRY = _fixture("Move and Carry", 30, '`Vex carries 5"`')
_CRAWL = _fixture("Crawl Through Ductway", 30, "`Vex crawls through ductway`")
_LIFT = _fixture(
    "Lifts", 25, '`Vex rides lift 4"` costs no action. `Holt dodges lift: initiative 2, injury flesh`'
)
_CLOSING = _fixture(
    "Doors Closing on Fighters", 25, "`Holt dodges door: initiative 2`, then the `injury` dice"
)
_HATCH = _fixture(
    "Floor Hatches", 26, "`Vex leaves hatch: intelligence 4+4`. Where she comes out is taken as logged"
)
_PANEL = feature(declare, "Control Panels", 26, "`control panel` on `accesses terminal`", "control panel")
_VAULT = feature(declare, "Secure Vault", 63, "`secure vault` on `accesses terminal` or `forces door`")
_TREASURE = feature(
    declare, "Treasure Casket", 57, "`treasure casket` on opening one: `loot 2, injury flesh`"
)
_FIRE_THROUGH = feature(
    declare, "Fire Through Ductway", 30,
    "`through ductway` on a shot; a template's victims are `catching`", "through ductway",
)  # fmt: skip
_QUICK = declare.cited("setting", "Quick Ductways", 30).written("`setting: quick ductways = on`")
declare.cited("setting", "Ductway Blasts", 30).needs(_FIRE_THROUGH.facts_needed).written(
    "`setting: ductway blasts = on`. The D6 is logged as `hit`"
)
declare.cited("terrain", "Attacking Doors", 25).recorded_only(
    "a door is not a model, so its Wounds are not kept"
)
declare.cited("terrain", "Cannibalise", 31).recorded_only(
    "Starving and Lasting Injuries belong to a campaign"
)


def _as_declared(act: ActionContext, rule: Rule, opens: bool) -> bool:
    if act.action.fact(STAYS_SHUT if opens else OPENED):
        did, played = ("succeeded", "staying shut") if opens else ("failed", "opening")
        act.ctx.fault(rule, f"{act.fighter.name}'s roll {did}, and was played as it {played}.")
    return opens


@_unprompted(
    "operates door",
    Verb(facts=(LOCKED, ACCESS_CODES)),
    _DOOR,
    "simple",
    also=("opens door", "closes door", "shuts door"),
)
def operate_door(act: ActionContext) -> None:
    if act.action.fact(LOCKED) and not act.action.fact(ACCESS_CODES):
        act.ctx.fault(_DOOR, "A locked door opens only by its terminal or by force.")


@_unprompted("forces door", Verb(facts=(vocabulary.ASSISTS, *_RESULT)), _FORCE, "basic")
def force_door(act: ActionContext) -> None:
    helpers = ("friends at the door", 2 * (core.declared_count(act.ctx, vocabulary.ASSISTS) or 0))
    total = 11 if act.action.fact(_VAULT.facts_needed) else 9
    _as_declared(act, _FORCE, features.roll_plus_strength(act, FORCE, _FORCE, total, helpers))


@_unprompted("accesses terminal", Verb(facts=(_PANEL.facts_needed, *_RESULT)), _TERMINAL, "basic")
def access_terminal(act: ActionContext) -> None:
    harder = ((_VAULT.facts_needed, -4), (_PANEL.facts_needed, -2))
    modifier = next(((fact, by) for fact, by in harder if act.action.fact(fact)), ("door terminal", -1))
    _as_declared(act, _TERMINAL, core.check(act.ctx, act.fighter, "Int", _TERMINAL, modifier).passed)


def _loot(act: ActionContext, rule: Rule, less: int) -> None:
    """Rolls for a casket's contents. Only a Treasure Casket's result is checked."""
    ctx, who, treasure = act.ctx, act.fighter, act.action.fact(_TREASURE.facts_needed)
    scenario_actions.note_casket(ctx, who.name, sure=not ctx.guessing or bool(act.action.fact(OPENED)))
    if treasure or ctx.optional_roll(LOOT, who.name):
        found = ctx.number(LOOT, rule, who.name) - less
        if treasure and found <= 2:
            hooks.roll_injury(ctx, who)


@_unprompted(
    "bypasses lock",
    Verb(facts=_RESULT),
    _BYPASS,
    "basic",
    also=("bypasses casket lock", "bypasses loot casket lock", "picks lock"),
)
def bypass_lock(act: ActionContext) -> None:
    if _as_declared(act, _BYPASS, core.check(act.ctx, act.fighter, "Int", _BYPASS).passed):
        _loot(act, _BYPASS, 0)


@_unprompted(
    "smashes casket",
    Verb(facts=_RESULT),
    _SMASH,
    "basic",
    also=("smashes open casket", "smashes open loot casket", "smashes loot casket"),
)
def smash_casket(act: ActionContext) -> None:
    if _as_declared(act, _SMASH, features.roll_plus_strength(act, SMASH, _SMASH, 6)):
        _loot(act, _SMASH, 1)


@_unprompted(
    "carries",
    Verb(distance="direct"),
    _CARRY,
    "simple",
    also=("drags casket", "drags loot casket", "hauls casket", "lugs"),
)
def carry(act: ActionContext) -> None:
    general_actions.travel(act, general_actions.allowance(act.ctx, act.fighter, act.action.verb), _CARRY)


def reappear(ctx: Context, name: str, rule: Rule) -> None:
    """Moves the model any distance, ignoring walls."""
    ctx.move(name, math.inf, rule)


@_unprompted("crawls through ductway", Verb(), _CRAWL, "double")
def crawl_through(act: ActionContext) -> None:
    reappear(act.ctx, act.fighter.name, _CRAWL)


@_QUICK.at(when.DECLARING)
def squeeze(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "crawls through ductway":
        bulk = max(core.value(act.ctx, act.fighter, stat) for stat in ("S", "T"))
        act.cost = "basic" if bulk < 4 else "double"
        if bulk > 4:
            act.ctx.fault(ability.rule, f"{act.fighter.name} is too big for a ductway.")


@_FIRE_THROUGH.at(when.DECLARING)
def aim_down_the_duct(act: ActionContext, ability: AbilityInstance) -> None:
    act.any_target = act.through_walls = True
    if any(weapon.can(WeaponCan.BLAST) for weapon in act.weapons) and act.ctx.setting(DUCTWAY_BLASTS) != "on":
        act.ctx.unchecked(ability.rule, "only a house rule says how a Blast goes through a ductway")


@_FIRE_THROUGH.at(when.TO_HIT, late=True)
def hit_only_on_five(attack: Attack, _: AbilityInstance) -> None:
    attack.only_on = max(attack.only_on, 5)


@_unprompted("rides lift", Verb(distance="direct"), _LIFT, "free")
def ride_lift(act: ActionContext) -> None:
    if (act.action.distance or 0) > 4:
        act.ctx.fault(_LIFT, f'A lift moves at most 4", not {act.action.distance:g}".')


@crossing.mishap(declare, "dodges door", Verb(), _CLOSING)
@crossing.mishap(declare, "dodges lift", Verb(), _LIFT)
def dodge_machinery(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, act.ctx.default_rule
    ctx.move(who.name, 2, rule, may=True)
    if not core.check(ctx, who, "I", rule).passed or ctx.choose("no room to move", (False, True)):
        features.wound_outright(ctx, who, 3)


@crossing.mishap(declare, "leaves hatch", Verb(), _HATCH)
def leave_hatch(act: ActionContext) -> None:
    core.check(act.ctx, act.fighter, "Int", _HATCH)
    reappear(act.ctx, act.fighter.name, _HATCH)

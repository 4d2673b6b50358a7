"""The timing points at which abilities' hooks run, and the context that each hook may change."""

from collections.abc import Callable
from functools import cache
from typing import Generic, Literal

from msgspec import Struct

from battlelog_projections.kernel import C, Modifier, Reroll, Rule, Ruleset, TestResult, Timing
from battlelog_projections.replay.state import Point
from battlelog_schemas.events import Declared, Face
from .capabilities import WeaponCan
from .fighters import Fighter, WieldedWeapon
from .state import Context, NecromundaState

Cost = Literal["simple", "basic", "double", "free"]


class HookContext(Struct):
    """The base of a hook's context: the game, and the fighter concerned."""

    ctx: Context
    fighter: Fighter

    @property
    def ruleset(self) -> Ruleset[NecromundaState]:
        return self.ctx.ruleset


class StatLookup(HookContext):
    """A characteristic being looked up. A positive modifier improves it."""

    key: str
    base: int
    modifiers: list[Modifier]


class Check(HookContext):
    """A characteristic check. Setting `result` beforehand skips the roll."""

    key: str
    purpose: str
    rule: Rule
    modifiers: list[Modifier]
    stand_in: str | None = None
    reroll: Reroll = None
    result: TestResult | None = None


class ActionContext(HookContext):
    """An action about to be taken. `statuses` may take it; one that `interrupts` starts no activation; one
    that is `stopped` is paid for but comes to nothing."""

    action: Declared
    cost: Cost
    statuses: tuple[str, ...]
    weapons: list[WieldedWeapon] = []
    interrupts: bool = False
    stopped: bool = False
    when_broken: bool = False
    any_target: bool = False
    single_attack: bool = False
    extra_inches: float = 0
    """Movement that the ground costs, beyond the distance covered."""
    any_side: bool = False
    through_walls: bool = False
    touching: bool = False
    """Its blows reach the target although the two are not Engaged."""
    aim: int = 0


class Movement(HookContext):
    """How far a fighter may go, with `notes` on why. A charge `rolls` its D3 unless an ability says not."""

    verb: str
    inches: float
    notes: list[str] = []
    rolls: bool = True
    die: str | None = None
    """The purpose of a die that a charge rolls in place of its D3."""
    reroll: Reroll = None


class Attack(HookContext):
    """One weapon's attack. `fighter` is the attacker, or the victim of a `hazard` such as a fall.

    `cover` is 0, 1 (partial) or 2 (full). `modifiers` are to the hit roll, and `only_on` is a natural roll
    below which it misses. `centre` is where its Blast marker landed, and `die` which of a fight's dice it is.
    """

    weapon: WieldedWeapon
    target: str | None = None
    melee: bool = False
    charging: bool = False
    reaction: bool = False
    twin: bool = False
    hazard: bool = False
    aim: int = 0
    band: Literal["short", "long"] = "short"
    cover: int = 0
    cover_ignored: int = 0
    """How much of the cover abilities have already made up for."""
    modifiers: list[Modifier] = []
    reroll: Reroll = None
    free_reroll: bool = False
    """The re-roll uses up nothing."""
    must_reroll: bool = False
    only_on: int = 0
    firepower_reroll: tuple[Face, ...] = ()
    centre: Point | None = None
    die: int = 0
    strength_bonus: int = 0
    template_lead: int = 0
    """How far from the attacker its template may start."""
    shield: str | None = None
    """Who may take the hits in the target's place."""
    chosen_hits: int = 0
    """Setting it skips the Firepower dice."""
    result: TestResult | None = None
    """The hit roll. Setting it beforehand skips a shot's roll."""
    struck: list[str] = []
    """Who took each hit so far, and `harmed` each unsaved wound."""
    harmed: list[str] = []

    @property
    def area(self) -> bool:
        return not self.melee and any(map(self.weapon.can, (WeaponCan.BLAST, WeaponCan.TEMPLATE)))


class Fight(HookContext):
    """A fighter's close combat attacks as a whole. `bonuses` add attack dice, unless there is `only` a set
    number; `extras` are further attacks, each with its own weapon; `modifiers` are to every hit roll."""

    target: str
    weapons: list[WieldedWeapon]
    charging: bool
    reaction: bool
    stopped: bool = False
    bonuses: dict[str, int] = {}
    only: int = 0
    extras: list[WieldedWeapon] = []
    modifiers: list[Modifier] = []


class Ammo(HookContext):
    """An Ammo check. With `twice`, the lower of two dice counts."""

    weapon: WieldedWeapon
    reloading: bool
    twice: bool = False
    modifiers: list[Modifier] = []
    reroll: Reroll = None
    result: TestResult | None = None


class Hit(Struct):
    """One hit on its way to an injury. `natural` is its hit roll, if it had one; `first` marks an attack's
    first on this target; `stood` is whether the target was Standing. `wounding` replaces the wound roll and
    `harm` replaces the damage."""

    attack: Attack
    target: Fighter
    strength: int | None
    ap: int
    damage: int | None
    natural: int = 0
    first: bool = True
    cover: int = 0
    stood: bool = True
    toughness_bonus: int = 0
    wound_rolls: int = 1
    wound_roll: int = 0
    wound_reroll: Reroll = None
    """A re-roll of "passed" is the target's, and must be made."""
    single_reroll: bool = False
    """Only one of the action's failed wound rolls may be rolled again."""
    poison_bonus: int = 0
    """Added to a roll to beat Toughness."""
    negated: bool = False
    quenched: bool = False
    """It cannot set the target on fire."""
    no_save: str | None = None
    save_modifiers: list[Modifier] = []
    wounding: "Callable[[Hit], bool] | None" = None
    harm: "Callable[[Hit], None] | None" = None

    @property
    def ctx(self) -> Context:
        return self.attack.ctx

    @property
    def ruleset(self) -> Ruleset[NecromundaState]:
        return self.ctx.ruleset

    @property
    def attacker(self) -> Fighter:
        return self.attack.fighter

    def add_damage(self, extra: int) -> None:
        if self.damage is not None:
            self.damage += extra


class Pinning(HookContext):
    """An Active fighter has been hit by a ranged attack."""

    attack: Attack
    pinned: bool = True


class Save(HookContext):
    """An armour save. A `base` of 7 is no armour."""

    hit: Hit
    base: int
    armour: str
    modifiers: list[Modifier] = []
    reroll: Reroll = None


class Injury(HookContext):
    """Injury dice against `fighter`, from a hit or, without one, in a Recovery test.

    A `fatal` injury needs no dice. If an ability `discards` some, all must be rolled.
    `results` are filled in once they are rolled.
    """

    dice: int
    hit: Hit | None = None
    fatal: Rule | None = None
    discards: bool = False
    reroll: tuple[Face, ...] = ()
    single_reroll: bool = False
    results: list[Face] = []


class Casualty(HookContext):
    """`fighter` has gone down, and `onlookers` are the friends who check Nerve if they are near."""

    onlookers: list[str]


class Bottling(Struct):
    """A Bottle test. One that is `given_up` fails with no roll."""

    ctx: Context
    side: str
    modifiers: list[Modifier]
    reroll: Reroll = None
    given_up: bool = False


class Observed(Struct, Generic[C]):
    """Another fighter's hook context, `of`, passed to the `bearer` of an ability that works at range."""

    bearer: Fighter
    of: C


class Witnessed(Timing[Observed[C]]):
    """The timing point `of`, run for every other fighter on the battlefield, friend or enemy."""

    def __init__(self, of: Timing[C]) -> None:
        self.of = of


@cache
def witnessed(timing: Timing[C]) -> Timing[Observed[C]]:
    return Witnessed(timing)


# Run for the fighter: its skills, gear, special rules and conditions.
ROUND_STARTED = Timing[HookContext]()
INTERRUPTING = Timing[ActionContext]()
"""Before an action starts an activation, which an ability may prevent by setting `interrupts`."""
ACTIVATED = Timing[HookContext]()
ACTIVATION_ENDED = Timing[HookContext]()
END_PHASE = Timing[HookContext]()
STAT_LOOKUP = Timing[StatLookup]()
CHECKING = Timing[Check]()
CHECKED = Timing[Check]()
MOVING = Timing[Movement]()
RECOVERING = Timing[Injury]()
RECOVERED = Timing[Injury]()
TAKEN_OUT = Timing[HookContext]()
GAVE_COUP_DE_GRACE = Timing[HookContext]()
WOUNDS_LOST = Timing[HookContext]()
CAUSING_NERVE_CHECKS = Timing[Casualty]()

# Run for the fighter and for the weapons that it uses.
DECLARING = Timing[ActionContext]()
BEGINNING = Timing[ActionContext]()
"""After DECLARING, and only if the action's dice are logged, so a roll may be demanded here."""
ACTED = Timing[ActionContext]()
ARMING = Timing[Attack]()
"""May replace the attack's weapon with a changed one. It also precedes a reload."""
FIGHTING = Timing[Fight]()
AIMING = Timing[Attack]()
"""Before each weapon of a shot is fired, templates too. It may change the target."""
TO_HIT = Timing[Attack]()
HIT_ROLLED = Timing[Attack]()
FIRING = Timing[Attack]()
"""Before the Firepower dice."""
CHECKING_AMMO = Timing[Ammo]()
AMMO_CHECKED = Timing[Ammo]()
HIT = Timing[Hit]()
WOUNDED = Timing[Hit]()
TARGET_SAVING = Timing[Save]()
UNSAVED = Timing[Hit]()
INJURING = Timing[Injury]()
INJURED = Timing[Injury]()
AFTER_HIT = Timing[Hit]()
"""Once the attack is resolved, for each hit that was not negated, wounding or not."""

# Run for the target.
TARGETED = Timing[ActionContext]()
ACTED_AGAINST = Timing[ActionContext]()
"""Before a Shoot, Fight or Coup de Grace action, by any route: after a charge, the verb is the free one's."""
ATTACKED = Timing[Attack]()
PINNING = Timing[Pinning]()
STRUCK = Timing[Hit]()
WOUND_TAKEN = Timing[Hit]()
SAVING = Timing[Save]()
SAVE_FAILED = Timing[Hit]()
"""The last chance to negate a hit."""
AFTER_ATTACKED = Timing[Hit]()
"""Once the attack is resolved, for its first hit on this target."""
FACING_INJURY = Timing[Injury]()
INJURY_TAKEN = Timing[Injury]()

# Run for every weapon that the target carries.
WEAPON_SAVING = Timing[Save]()

# Run for every other fighter of the same gang who is still on the battlefield.
FRIEND_CHECKING = Timing[Observed[Check]]()
FRIEND_CHECKED = Timing[Observed[Check]]()
FRIEND_CHECKING_AMMO = Timing[Observed[Ammo]]()
FRIEND_RECOVERING = Timing[Observed[Injury]]()
FRIEND_TO_HIT = Timing[Observed[Attack]]()
BOTTLING = Timing[Observed[Bottling]]()

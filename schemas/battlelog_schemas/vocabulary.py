"""`Vocabulary`, the words of one game system, which drive the notation, the recorder and the warehouse."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Face, Scope

POSITIONS = "positions"
"""The verb, in every system, that places models on the board without being anyone's action."""
DOES, SCORES, CONCEDES = "does", "scores", "concedes"
"""The verbs, in every system, for an action that the rules do not know, for victory points and giving up."""
ARRIVES = "arrives"
"""The verb that brings on a model whose status is `in reserve`."""
CONVALESCES = "convalesces"
"""The verb, in a system that has them, for rolling a lasting injury after the game."""
SCENERY = (
    "door", "ladder", "stairs", "casket", "crate", "loot", "terminal", "relic", "objective", "barricade",
    "obstacle", "wall", "trap", "bomb", "marker", "lock", "pipe", "barrel", "building",
)  # fmt: skip
"""The `objects` that every system has."""
STAYING_PUT = tuple(
    f"{verb}{ending} {how}"
    for verb in ("stay", "remain")
    for ending in ("", "s")
    for how in ("put", "still", "stationary")
)
"""The `headings` of a system in which a unit with no line has not moved."""
ARRIVALS_UNCHECKED = {words: f'{DOES}, "{words}"' for words in (ARRIVES, "in reserve")}
"""The `phrases` of a system with no rules for reserves."""


class Die(Struct, frozen=True):
    """A kind of die. A face is listed as often as it appears on the die."""

    name: str
    faces: tuple[Face, ...]


def numbered(sides: int) -> Die:
    return Die(f"D{sides}", tuple(range(1, sides + 1)))


D3, D6 = numbered(3), numbered(6)
D66 = Die("D66", tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7)))


RollRole = Literal["hit", "wound", "save", "injury", "priority"]


class Purpose(Struct, frozen=True):
    """What a roll is for. `dice` lists how many dice may be added up in one such roll.

    A roll that names nobody concerns the actor, or the target if `concerns_target`. `results` are what it
    may give on a table that the rules lack: one written beside the die is a choice named like the roll.
    """

    die: Die = D6
    dice: tuple[int, ...] = (1,)
    concerns_target: bool = False
    role: RollRole | None = None
    results: tuple[str, ...] = ()


class Verb(Struct, frozen=True):
    """How an action is written. A `direct` weapon or distance follows the verb: `reloads lasgun`, `moves 5"`.

    `facts` are the facts to offer with it. `role` tells the statistics whether it is an attack, the finishing
    of a casualty, a test caused by an earlier attack, or flight. `after_the_game` lets it follow a result.

    An `object` is one of the vocabulary's `objects` in place of a target, or any text if it is required.
    `continued_by` is the verb that may finish this action on the next line, and the fact which says so.
    `roll` is what dice with no purpose are for, if the verb does not name it.
    `follows` are the verbs of the earlier lines from which an omitted target is worked out.
    `others` give the fact that takes the second name of `at Holt and Dace`: the first whose trait the weapon
    has. An empty trait fits any weapon.
    `lists_actions` is the fact that takes the verbs of `declares run, aim`.
    """

    actor: Literal["model", "side", "nobody"] = "model"
    target: Literal["none", "optional", "required"] = "none"
    weapon: Literal["none", "with", "direct"] = "none"
    distance: Literal["none", "at", "direct"] = "none"
    facts: tuple[str, ...] = ()
    role: Literal["attack", "finish", "aftermath", "flight"] | None = None
    after_the_game: bool = False
    object: Literal["none", "optional", "required"] = "none"
    continued_by: tuple[str, str] | None = None
    roll: str | None = None
    follows: tuple[str, ...] = ()
    others: tuple[tuple[str, str], ...] = ()
    lists_actions: str | None = None


FactForm = Literal["flag", "number", "point", "models", "word"]


class Setting(Struct, frozen=True):
    """A house rule or a disputed reading. The first of its `values` is the default.

    If its only value is the empty string, it takes any text that `check` accepts.
    """

    values: tuple[str, ...]
    about: str
    check: Callable[[str], object] | None = None

    def refuse_wrong(self, name: str, value: str) -> None:
        if self.values != ("",) and value not in self.values:
            raise BadInput(f'the setting "{name}" is one of: {", ".join(self.values)}.')
        if self.check:
            self.check(value)


WEAPON_FIGURES = {
    "range_short": ("short", "short range", "SR"),
    "range_long": ("long", "long range", "LR", "range"),
    "acc_short": ("short hit", "short accuracy", "accuracy short"),
    "acc_long": ("long hit", "long accuracy", "accuracy long"),
    "strength": ("S", "Str"),
    "ap": (),
    "damage": ("D", "Dmg"),
    "ammo": ("Am",),
    "lethality": ("L",),
}
"""How people spell the columns of a weapon that has a short and a long range."""


class Vocabulary(Struct, frozen=True):
    """Every word that a game system's logs may use. `synonyms` maps other spellings to these words.

    `statuses` begins with `active`. `down` lists the statuses of a casualty still on the board, `lost` of one
    removed by harm, and `gone` of any model not on the board. Of those, `absent` are neither harm nor flight.
    `rolled_against` lists the characteristics written "3+".

    For statistics, `dry` are the weapon conditions that mean no ammunition, and `lingering` the conditions,
    such as fire, whose later harm is credited to the attack that caused them.

    Pages say `distances` for the unit of length, and `force` for what a player brings, and `model` for one
    miniature. `objects` are things that can be acted on and are not models. `phrases` maps what people
    write to an action with facts, as "climbs" stands for "moves, climbing 0". `headings` begin lines
    that people write and that say nothing. Costs are in `currency`.

    `own_dice` maps a roll to the one that replaces it for a model with the rule of that name.
    `both pistols` are the two weapons with the `pistol_trait`.

    `rerolls` maps a word such as "parry" to the roll that it makes someone take again. `weapon_figures`
    gives the other spellings of each figure in a `weapon:` line. In a system with no Wounds, `damage_total`
    is the counter that `takes 8 damage` adds to.
    """

    statuses: tuple[str, ...]
    down: tuple[str, ...]
    lost: tuple[str, ...]
    gone: tuple[str, ...]
    weapon_conditions: tuple[str, ...]
    phases: tuple[str, ...]
    characteristics: tuple[str, ...]
    rolled_against: tuple[str, ...] = ()
    verbs: dict[str, Verb] = {}
    purposes: dict[str, Purpose] = {}
    facts: dict[str, FactForm] = {}
    conditions: dict[str, Scope] = {}
    counters: dict[str, Scope] = {}
    settings: dict[str, Setting] = {}
    synonyms: dict[str, str] = {}
    other_modifiers: tuple[str, ...] = ()
    dry: tuple[str, ...] = ("out of ammo",)
    lingering: tuple[str, ...] = ()
    distances: str = "inches"
    force: str = "gang"
    absent: tuple[str, ...] = ()
    model: str = "fighter"
    objects: tuple[str, ...] = ()
    phrases: dict[str, str] = {}
    headings: tuple[str, ...] = ()
    currency: str = "credits"
    rerolls: dict[str, str] = {}
    own_dice: dict[str, str] = {}
    pistol_trait: str = ""
    weapon_figures: dict[str, tuple[str, ...]] = {}
    damage_total: str | None = None

"""The words of Rogue Trader's notation. Verbs are added by `actions.action`, beside their rules."""

from battlelog_schemas.vocabulary import FactForm, Purpose, Setting, Vocabulary, numbered

ACTIVE, REMOVED, FLED, WITHDRAWN = "active", "removed", "fled", "withdrawn"
PHASES = ("movement", "shooting", "hand-to-hand", "reserves", "psionics", "rallying")
MOVEMENT, SHOOTING, COMBAT, RESERVES, PSIONICS, RALLYING = PHASES

ENGAGED, ROUTING, RALLIED, PURSUING, AWAY = "engaged", "routing", "regrouping", "pursuing", "off table"
HIDING, PRONE, SPLIT, TURNED = "hiding", "prone", "split", "changed sides"
CONFUSED, FRENZIED, HATING, AFRAID = "confused", "frenzied", "hating", "afraid"
UNIT_CONDITIONS = (ENGAGED, ROUTING, RALLIED, PURSUING, AWAY, HIDING, PRONE, SPLIT, TURNED)
MOODS = (CONFUSED, FRENZIED, HATING, AFRAID)
MINDLESS, IN_STASIS, HAMMERHAND, IMMUNE, JINXED = "mindless", "in stasis", "hammerhand", "immune", "jinxed"
WILD, HALTED, BURNING, JAMMED, CLUMSY = "out of control", "halted", "burning", "jammed", "uncoordinated"
MODEL_CONDITIONS = (MINDLESS, IN_STASIS, HAMMERHAND, IMMUNE, JINXED, WILD, HALTED, BURNING, JAMMED, CLUMSY)
PSI_USED, AURA, POWER_LOSS, PART_LOST, SLOWED = "psi used", "aura", "power loss", "system lost", "slowed"
CHARGED, BLOWN = "charged", "blown down"
TREASURE, CALLED = "has treasure", "called base"

PROFILE = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Int", "Cl", "WP")
VOCABULARY = Vocabulary(
    verbs={},
    purposes={},
    facts={},
    statuses=(ACTIVE, REMOVED, FLED, WITHDRAWN),
    down=(),
    lost=(REMOVED,),
    gone=(REMOVED, FLED, WITHDRAWN),
    conditions={
        **dict.fromkeys((*UNIT_CONDITIONS, *MOODS), "unit"),
        **dict.fromkeys(MODEL_CONDITIONS, "model"),
        **dict.fromkeys((TREASURE, CALLED), "side"),
    },
    counters=dict.fromkeys((PSI_USED, AURA, POWER_LOSS, PART_LOST, SLOWED), "model"),
    weapon_conditions=(),
    force="force",
    phases=PHASES,
    characteristics=(
        *PROFILE,
        *("Sv", "D", "Mastery", "Psi", "Speed", "Acc", "Air", "Min", "AirAcc", "TRR", "Cp", "Eq", "Mounts"),
    ),
    rolled_against=("Sv",),
    synonyms={
        **dict.fromkeys(("killed", "slain", "dead", "destroyed", "collapses", "out of action"), REMOVED),
        **dict.fromkeys(("routs", "routed"), ROUTING),
        "rallied": f"no longer {ROUTING}",
        "hidden": HIDING,
    },
    dry=(),
)


def fact(name: str, form: FactForm = "flag") -> str:
    VOCABULARY.facts[name] = form
    return name


def roll(name: str, purpose: Purpose | None = None) -> str:
    VOCABULARY.purposes[name] = purpose or Purpose()
    return name


def setting(name: str, about: str, *values: str) -> str:
    VOCABULARY.settings[name] = Setting(values, about)
    return name


TWO_DICE = Purpose(dice=(2,))
HIT, WOUND = roll("hit", Purpose(role="hit")), roll("wound", Purpose(role="wound"))
SAVE, CONFIRM = roll("save", Purpose(concerns_target=True, role="save")), roll("confirm")
DAMAGE = {
    sides: roll("damage" if sides == 6 else f"d{sides} damage", Purpose(numbered(sides)))
    for sides in (6, 3, 4, 8, 10, 12, 20)
}
ROUT, LEADERSHIP = roll("rout", TWO_DICE), roll("leadership", TWO_DICE)

MODELS, UNENGAGED, ENEMY = fact("models", "number"), fact("unengaged"), fact("enemy", "number")
IMPROVISED, CATCHING, LEAVING = fact("improvised"), fact("catching", "models"), fact("off table")
TOUGHNESS = fact("toughness", "number")

OVER_SIX = setting("shots needing 7 to 9", "The book leaves them to the gamesmaster.", "allowed", "ignored")
BOUNDARY = setting("range boundary", "Short and long range share an end point.", "short", "long")
COUNTED = setting("combat wounds", "Which wounds decide a round of combat.", "after saves", "before saves")
STRENGTH = setting(
    "current strength", "The size of which a third brings a rout test.", "start of turn", "survivors"
)
PENALTIES = setting("rally penalties", "A lone straggler has two of them.", "worst", "both")
MOUNTED = setting("mounted weapons", "Do they take the -1 for a moving vehicle?", "stabilised", "-1")
DENTED = setting("damaged machines", "Do they take the -1 for a wounded firer?", "no penalty", "-1")
POWERS = setting("powers a turn", "The book sets no clear limit for a psyker.", "any", "one")
PSYCHOLOGY = setting("psychology", "The gamesmaster may do without it.", "on", "off")
RESERVE_MOVES = setting("reserves", "The gamesmaster may do without them.", "on", "off")

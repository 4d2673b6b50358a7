"""A game's attacks, and the attack that each casualty is credited to."""

from collections.abc import Iterable

from msgspec import Struct, field

from battlelog_pipelines.build.roll_rows import chance
from battlelog_projections.audit.report import Report, RollReport, StepReport
from battlelog_projections.replay.state import GameState
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import Vocabulary


class Rolls(Struct):
    """Counts of one kind of roll: made, passed and expected to pass. A re-roll counts as another roll."""

    made: int = 0
    passed: int = 0
    expected: float = 0.0

    def add(self, judged: RollReport) -> None:
        if judged.target_number is None or judged.die is None:
            return
        odds = chance(judged.target_number, judged.die)
        self.made += 1
        self.passed += bool(judged.passed)
        self.expected += odds
        if first := judged.roll.first:
            # A success that had to be re-rolled is not in `passed`, so it is taken off `expected` too.
            lost = ev.UNNOTED not in first and judged.target_number.passes(
                sum(f for f in first if isinstance(f, int))
            )
            self.made += 1
            self.expected += odds - lost


class Attack(Struct):
    """What one weapon did in one action. `tallies` are the rules' counts of hits and wounds, by target."""

    step: StepReport
    action: ev.Declared
    use: ev.WeaponUse | None
    hit: Rolls = field(default_factory=Rolls)
    wound: Rolls = field(default_factory=Rolls)
    save: Rolls = field(default_factory=Rolls)
    tallies: dict[tuple[str, str], int] = {}
    rolled: bool = False
    wounds_lost: int = 0
    serious_injuries: int = 0
    out_of_action: int = 0
    ran_dry: bool = False

    @property
    def dice_logged(self) -> bool:
        return (
            self.step.followed_dice and self.step.checked > 0 and bool(self.step.roll_reports or self.tallies)
        )

    def total(self, what: str) -> int:
        return sum(count for (kind, _), count in self.tallies.items() if kind == what)


class AttackTracker:
    """Collects a game's attacks, and which one put each model down or set it alight."""

    def __init__(self, vocabulary: Vocabulary, report: Report) -> None:
        self.vocabulary = vocabulary
        self.state = report.state
        self.attacks: list[Attack] = []
        self.felled_by: dict[str, Attack] = {}
        self._downed_by: dict[str, Attack] = {}
        self._afflicted_by: dict[str, dict[str, Attack]] = {}
        self._hurt_by: dict[str, Attack] = {}
        self._status: dict[str, str] = {}
        for step in report.steps:
            self._follow(step)
        for attack in self.felled_by.values():
            attack.out_of_action += 1

    def _follow(self, step: StepReport) -> None:
        marker = step.step.marker
        role: str | None = None
        attacks: list[Attack] = []
        if isinstance(marker, ev.Declared):
            verb = self.vocabulary.verbs.get(marker.verb)
            role = verb.role if verb else None
            if role == "attack":
                attacks = self._attacks_in(step, marker)
                self.attacks += attacks
        elif isinstance(marker, ev.PhaseStarted | ev.RoundStarted):
            role = "aftermath"

        causes: dict[str, Attack | None] = {}
        for outcome in step.step.outcomes:
            if (model := _harmed(outcome)) is not None:
                if model not in causes:
                    causes[model] = self._cause(step, role, attacks, model)
                self._credit(outcome, model, causes[model])

    def _attacks_in(self, step: StepReport, action: ev.Declared) -> list[Attack]:
        attacks = {use.weapon: Attack(step, action, use) for use in action.weapons}
        bearers = (action.actor, *self.state.members.get(action.actor or "", ()))
        if action.actor in self.state.members:
            # The shots of a character who has joined the unit are logged in the unit's action.
            bearers += tuple(
                t.by for t in step.roll_reports if t.about == action.actor and t.weapon in action.weapons
            )

        def by(use: ev.WeaponUse | None) -> Attack:
            attack = attacks.setdefault(use.weapon if use else "", Attack(step, action, use))
            attack.use, attack.rolled = use, True
            return attack

        def is_ours(use: ev.WeaponUse | None) -> bool:
            """Whether the weapon is the attacker's. A fall during an attack is logged as a weapon too."""
            key = use.weapon if use else ""
            return key in attacks or not attacks or any(self._carries(model, key) for model in bearers)

        for judged in step.roll_reports:
            # A roll that the rules did not use has neither a weapon nor a target number.
            role = (
                self.vocabulary.purposes[judged.roll.purpose].role
                if judged.weapon or judged.target_number
                else None
            )
            if judged.by not in bearers:
                if role == "save" and judged.weapon and is_ours(judged.weapon):
                    by(judged.weapon).save.add(judged)
            elif role == "hit":
                by(judged.weapon).hit.add(judged)
            elif role == "wound" and judged.about != judged.by:
                by(judged.weapon).wound.add(judged)
        for tally in step.tallies:
            if is_ours(tally.weapon):
                counts = by(tally.weapon).tallies
                counts[tally.what, tally.target] = counts.get((tally.what, tally.target), 0) + tally.count
        for weapon in self._run_dry(step, bearers) & attacks.keys():
            attacks[weapon].ran_dry = True
        return _attacks_made(step, action, list(attacks.values()))

    def _carries(self, model: str | None, weapon: str) -> bool:
        profile = self.state.profiles.get(model or "")
        return profile is not None and weapon in profile.weapons_by_key()

    def _run_dry(self, step: StepReport, bearers: tuple[str | None, ...]) -> set[str]:
        changes = (outcome for outcome in step.step.outcomes if isinstance(outcome, ev.WeaponChanged))
        return {
            c.weapon for c in changes if c.on and c.condition in self.vocabulary.dry and c.model in bearers
        }

    def _cause(self, step: StepReport, role: str | None, attacks: list[Attack], model: str) -> Attack | None:
        """The attack to credit with harm that a model suffers in this step, if any."""
        if attacks:
            side_of = self.state.side_of
            is_enemy = side_of.get(model) != side_of.get(attacks[0].action.actor or "")
            return _most_harmful(attacks, self.state, model) if is_enemy else None
        if role == "finish":
            return self._downed_by.get(model)
        if role != "aftermath":
            return None
        afflictions = list(self._afflicted_by.get(model, {}).values())
        is_down = self._status.get(model) in self.vocabulary.down
        if is_down and not (afflictions and self._has_wound_roll(step)):
            return self._downed_by.get(model)
        return afflictions[-1] if afflictions else self._hurt_by.get(model)

    def _has_wound_roll(self, step: StepReport) -> bool:
        purposes = (self.vocabulary.purposes.get(roll.purpose) for roll in step.step.rolls)
        return any(purpose and purpose.role == "wound" for purpose in purposes)

    def _credit(self, outcome: ev.Outcome, model: str, cause: Attack | None) -> None:
        if isinstance(outcome, ev.StatusChanged):
            self._change_status(model, outcome.status, cause)
        elif isinstance(outcome, ev.ConditionChanged):
            if outcome.condition in self.vocabulary.lingering:
                afflictions = self._afflicted_by.setdefault(model, {})
                afflictions.pop(outcome.condition, None)
                if outcome.on and cause:
                    afflictions[outcome.condition] = cause
        elif cause:
            self._hurt_by[model] = cause
            if isinstance(outcome, ev.WoundsLost) and outcome.count > 0:
                cause.wounds_lost += outcome.count

    def _change_status(self, model: str, status: str, cause: Attack | None) -> None:
        before, self._status[model] = self._status.get(model), status
        if status == before:
            return
        self.felled_by.pop(model, None)
        if status in self.vocabulary.down and before in self.vocabulary.down:
            return
        self._downed_by.pop(model, None)
        if cause and status in self.vocabulary.lost:
            self.felled_by[model] = cause
        elif cause and status in self.vocabulary.down:
            self._downed_by[model] = cause
            cause.serious_injuries += 1


def _harmed(outcome: ev.Outcome) -> str | None:
    if isinstance(outcome, ev.WoundsLost | ev.StatusChanged):
        return outcome.model
    if isinstance(outcome, ev.ConditionChanged | ev.CounterChanged) and outcome.scope == "model":
        return outcome.subject
    return None


def _attacks_made(step: StepReport, action: ev.Declared, attacks: list[Attack]) -> list[Attack]:
    """Drop the declared weapons that the dice show were never used, as in a failed charge."""
    followed = step.followed_dice and step.checked and all(ev.UNNOTED not in r.faces for r in step.step.rolls)
    if not followed:
        return attacks or [Attack(step, action, None)]
    fired = {judged.weapon.weapon for judged in step.roll_reports if judged.weapon}
    return [a for a in attacks if a.rolled or a.ran_dry or (a.use and a.use.weapon in fired)]


def _most_harmful(attacks: Iterable[Attack], state: GameState, model: str) -> Attack:
    """The attack in one action that harmed a model most. The first declared wins a tie."""
    profile = state.profiles.get(model)
    names = {model, profile.unit or model} if profile else {model}

    def harm(attack: Attack) -> list[int]:
        kinds = ("unsaved", "wounds", "hits")
        return [sum(attack.tallies.get((what, name), 0) for name in names) for what in kinds]

    return max(attacks, key=harm)

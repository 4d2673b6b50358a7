"""The hit rolls of one unit's shooting."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.rules.sixth_edition import (
    charts,
    citations,
    damage,
    dice,
    notes,
    targeting,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import count_of
from battlelog_projections.rules.sixth_edition.arms import Arm, Kind
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.firers import Stance
from battlelog_projections.rules.sixth_edition.hits import HAZARD, SHOT, Hit, checkpoint
from battlelog_projections.rules.sixth_edition.line_ups import Part
from battlelog_projections.rules.sixth_edition.movement import is_flying
from battlelog_projections.rules.sixth_edition.squads import Squad, stat
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared

declare = Declarations()


FIRERS, NEAREST = declare.fact("firers", "number"), declare.fact("nearest", "number")
OFF_CENTRE = declare.fact("off centre")
OVERHEAT = declare.roll("overheat")


class Burst(NamedTuple):
    """One weapon's shots. It has one more if `sustained`."""

    trooper: Trooper
    arm: Arm
    shots: int
    sustained: bool = False


class Volley:
    """`inches` is the squad leader's distance, and `nearest` that of the closest firer."""

    def __init__(self, stance: Stance, target: Squad, declared: Declared, inches: float) -> None:
        self.stance, self.squad, self.ctx = stance, stance.squad, stance.ctx
        self.target, self.declared, self.inches = target, declared, inches
        self.nearest = min(inches, declared.number(NEAREST) or inf)
        self.exact = count_of(declared, FIRERS) is not None and not declared.fact(NEAREST)
        self.cover = targeting.cover_save(self.squad, target, declared)
        self.hated = targeting.hates(self.squad, target, declared)
        self.one_marker_rolls = not stance.defensive and self.ctx.setting(vocabulary.SALVO) == "one roll"
        self.coverings = [fact.numbers[0] for fact in declared.facts if fact.name == vocabulary.COVERING]
        self.hits: list[Hit] = []
        self.guided: list[Trooper] = []

    def bursts(self, parts: Sequence[Part]) -> list[Burst]:
        """Those in range, weapon by weapon in the order named."""
        named = [use.weapon for use in self.declared.weapons]
        named += [arm.use.weapon for part in parts for arm in part.arms]
        found = [
            Burst(trooper, arm, arm.shots, self._sustains(trooper, arm))
            for trooper, arms in parts
            for arm in arms
            if self.nearest <= arm.reach or arm.can(Can.BARRAGE)
        ]
        return sorted(found, key=lambda burst: named.index(burst.arm.use.weapon))

    def _sustains(self, trooper: Trooper, arm: Arm) -> bool:
        return arm.kind is Kind.RAPID_FIRE and self.nearest <= (
            18 if self.stance.is_relentless(trooper) else 12
        )

    def hit_dice(self, parts: Sequence[Part]) -> range:
        """Some firers may be too far for sustained fire, and some weapons may overheat."""
        bursts = self.bursts(parts)
        most = self.dice_for(bursts)
        far = 0 if self.exact else max(sum(burst.sustained for burst in bursts) - 1, 0)
        hot = sum(burst.shots + burst.sustained for burst in bursts if self._may_overheat(burst))
        return range(max(most - far - hot, 0), most + 1)

    def dice_for(self, bursts: Sequence[Burst]) -> int:
        aimed = [burst for burst in bursts if not burst.arm.can(Can.TEMPLATE)]
        salvos = {b.arm.use for b in aimed if self.one_marker_rolls and b.arm.can(Can.BLAST)}
        return len(salvos) + sum(b.shots + b.sustained for b in aimed if b.arm.use not in salvos)

    def _may_overheat(self, burst: Burst) -> bool:
        return bool(burst.arm.can(Can.OVERHEAT)) and not burst.trooper.is_vehicle

    def fire(self, parts: Sequence[Part]) -> list[Hit]:
        bursts = [burst for burst in self.bursts(parts) if not self._overheats(burst)]
        bursts = self._as_rolled(bursts, parts)
        firing = tuple(burst.arm.use for burst in bursts)
        salvos: dict[object, list[Burst]] = {}
        for index, burst in enumerate(bursts):
            salvos.setdefault(burst.arm.use if burst.arm.is_area else index, []).append(burst)
        for salvo in salvos.values():
            self.ctx.wielding = salvo[0].arm.use
            scored = self._area_hits(salvo) if salvo[0].arm.is_area else self._aimed_hits(salvo[0])
            for count in scored:
                self._score(salvo[0], count)
                if not salvo[0].arm.can(Can.REROLL_ONE_HIT):
                    checkpoint(self.ctx, self.hits, since=firing)
        self.ctx.missed = not self.hits
        return self.hits

    def _as_rolled(self, bursts: list[Burst], parts: Sequence[Part]) -> list[Burst]:
        """Carry on with the dice that the table threw."""
        ctx, due = self.ctx, self.dice_for(bursts)
        logged = ctx.dice_left(vocabulary.HIT)
        if logged is None or logged == due:
            return bursts
        if logged < due:
            near = [index for index, burst in enumerate(bursts) if burst.sustained]
            far = [] if self.exact else near[1:][::-1][: due - logged]
            return [b._replace(sustained=False) if i in far else b for i, b in enumerate(bursts)]
        short = [Burst(t, arm, 0) for t, arms in parts for arm in arms if self.nearest > arm.reach]
        if short:
            reach = f'The {short[0].arm.use.weapon} reaches {short[0].arm.reach:g}"'
            ctx.fault(citations.RANGE, f'{reach}, so at {self.nearest:g}" it misses without a roll.')
        else:
            ctx.fault(
                citations.SHOOTING, f"{self.squad.name} had {due} hit dice to roll, and rolled {logged}."
            )
        aimed = [burst for burst in short + bursts if not burst.arm.is_area]
        if not aimed:
            raise CannotFollow
        return [Burst(aimed[0].trooper, aimed[0].arm, logged - due), *bursts]

    def _rerolls(self, burst: Burst) -> bool:
        lavish = self.inches <= 6 and self.squad.can(Can.SPARE_AMMO)
        return bool(burst.arm.can(Can.REROLL_HITS) or lavish or burst.trooper in self.guided)

    def _overheats(self, burst: Burst) -> bool:
        ctx = self.ctx
        own_die = ctx.setting(vocabulary.HOT_DIE) == "own die" or burst.arm.can(Can.TEMPLATE)
        if not self._may_overheat(burst) or not own_die:
            return False
        need = dice.handful(2, "Gets Hot!", "safe", "overheated")
        reroll = self._rerolls(burst) or burst.arm.can(Can.REROLL_ONE_HIT)
        name = burst.trooper.name
        if dice.test(
            ctx, OVERHEAT, citations.SHOOTING, need, name, self.squad.name, "failed" if reroll else None
        ).passed:
            return False
        damage.wound(self.squad, Hit(name, HAZARD), burst.trooper)
        return True

    def _rolls_to_hit(self, burst: Burst, shots: int) -> Iterator[int]:
        """How many hits each shot scores."""
        ctx, (trooper, arm, *_) = self.ctx, burst
        skill = stat(ctx, trooper, "BS")
        evasion, told = targeting.evasion(self.squad, self.target, arm, self.inches)
        needed, label = charts.to_shoot(skill, evasion), f"BS {skill} against Evasion {evasion}: {told}"
        if self.hated and 3 < needed < charts.NEVER:
            needed, label = 3, "Preferred Enemy"
        hot = self._may_overheat(burst) and ctx.setting(vocabulary.HOT_DIE) == "hit roll"
        need = dice.handful(needed, label, "a hit", "a miss", coarse=not hot)
        always, once = self._rerolls(burst), bool(arm.can(Can.REROLL_ONE_HIT))
        for _ in range(shots):
            ctx.wielding = arm.use
            tested = dice.off_chart(
                ctx, vocabulary.HIT, citations.EVASION, need, trooper.name, self.target.name,
                "failed" if always or once else None,
            )  # fmt: skip
            once = once and tested.replaced is None
            if hot and tested.natural == 1:
                damage.wound(self.squad, Hit(trooper.name, HAZARD), trooper)
            yield tested.passed * (3 if tested.natural == 6 and arm.can(Can.ARC) else 1)

    def _aimed_hits(self, burst: Burst) -> Iterator[int]:
        return self._rolls_to_hit(burst, burst.shots + burst.sustained)

    def _area_hits(self, salvo: list[Burst]) -> Iterator[int]:
        ctx, arm, markers = self.ctx, salvo[0].arm, sum(burst.shots + burst.sustained for burst in salvo)
        template = arm.can(Can.TEMPLATE)
        if template and is_flying(self.target):
            ctx.fault(citations.AREA, "A template cannot hit a flyer.")
        if self.stance.defensive and template:
            for _ in range(markers):
                yield dice.number(ctx, vocabulary.TEMPLATE, citations.DEFENSIVE_FIRE, self.squad.name)
        elif self.stance.defensive:
            yield from self._rolls_to_hit(salvo[0], markers)
        else:
            rolls = 0 if template else 1 if self.one_marker_rolls else markers
            on_target = all(list(self._rolls_to_hit(salvo[0], rolls)))
            yield self._covered(markers * len(self.target.models), on_target=on_target)

    def _covered(self, most: int, *, on_target: bool) -> int:
        """How many models the markers lay over where they came to rest."""
        ctx = self.ctx
        if not self.coverings:
            if on_target and most == 1:
                return 1
            options = [*range(1, most + 1), 0] if on_target else range(most + 1)
            return ctx.unknown(
                citations.AREA, "the log does not say how many models were covered", options, presume=True
            )
        count = int(charts.within(int(self.coverings.pop(0)), 0, 1000))
        if count > most:
            ctx.fault(
                citations.AREA, f"At most {most} hits could be scored on {self.target.name}, not {count}."
            )
        return count

    def _score(self, burst: Burst, count: int) -> None:
        ctx, (trooper, arm, *_) = self.ctx, burst
        if not count:
            return
        hit = Hit(
            trooper.name,
            SHOT,
            arm,
            arm.strength(stat(ctx, trooper, "S")),
            cover=0 if arm.can(Can.TEMPLATE) else self.cover,
            close=2 * self.nearest <= arm.reach,
            shifts=(("off centre", -1),) if arm.can(Can.BLAST) and self.declared.fact(OFF_CENTRE) else (),
        )
        self.hits += [hit] * count
        ctx.wielding = arm.use
        ctx.tally("hits", self.target.name, count)
        if arm.can(Can.GUIDE):
            self.guided.append(trooper)
        if arm.can(Can.ENTANGLE):
            notes.ENTANGLED.mark(ctx, self.target.name, notes.own_turn(ctx, self.target.side, later=1))

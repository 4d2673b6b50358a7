"""The hit rolls of one unit's shooting."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from battlelog_projections.kernel import CannotFollow, Declarations, Reroll
from battlelog_schemas.events import Declared
from . import charts, citations, damage, dice, notes, targeting, vocabulary
from .actions import count_of
from .capabilities import Can
from .hits import HAZARD, SHOT, Hit, checkpoint, hits_scored, to_hit
from .models import Model
from .movement import is_flying
from .participants import Participant
from .shooting_actions import ShootingActions
from .units import Unit, stat
from .vocabulary import HIT
from .weapons import Weapon, WeaponType

declare = Declarations()

FIRERS, NEAREST = declare.fact("firers", "number"), declare.fact("nearest", "number")
OFF_CENTRE = declare.fact("off centre")
OVERHEAT = declare.roll("overheat")


class Burst(NamedTuple):
    """One weapon's shots. It has one more if `sustained`."""

    model: Model
    weapon: Weapon
    shots: int
    sustained: bool = False


class Volley:
    """One line of shooting. `inches` is the squad leader's distance, and `nearest` the closest firer's."""

    def __init__(self, allowance: ShootingActions, target: Unit, declared: Declared, inches: float) -> None:
        self.allowance, self.unit, self.ctx = allowance, allowance.unit, allowance.ctx
        self.target, self.declared, self.inches = target, declared, inches
        self.nearest = min(inches, declared.number(NEAREST) or inf)
        self.exact = count_of(declared, FIRERS) is not None and not declared.fact(NEAREST)
        self.cover = targeting.cover_save(self.unit, target, declared)
        self.hated = targeting.hates(self.unit, target, declared)
        self.one_marker_rolls = not allowance.defensive and self.ctx.setting(vocabulary.SALVO) == "one roll"
        self.coverings = [fact.numbers[0] for fact in declared.facts if fact.name == vocabulary.COVERING]
        self.hits: list[Hit] = []
        self.guided: list[Model] = []

    def bursts(self, parts: Sequence[Participant]) -> list[Burst]:
        """The weapons that are in range, in the order named."""
        named = [use.weapon for use in self.declared.weapons]
        named += [weapon.name for part in parts for weapon in part.weapons]
        found = [
            Burst(model, weapon, weapon.shots, self._sustains(model, weapon))
            for model, weapons in parts
            for weapon in weapons
            if self.nearest <= weapon.reach or weapon.can(Can.BARRAGE)
        ]
        return sorted(found, key=lambda burst: named.index(burst.weapon.name))

    def _sustains(self, model: Model, weapon: Weapon) -> bool:
        reach = 18 if self.allowance.is_relentless(model) else 12
        return weapon.kind is WeaponType.RAPID_FIRE and self.nearest <= reach

    def hit_dice(self, parts: Sequence[Participant]) -> range:
        """How many hit dice may be rolled. Some firers may be too far for sustained fire, or may overheat."""
        bursts = self.bursts(parts)
        most = self.dice_for(bursts)
        far = 0 if self.exact else max(sum(burst.sustained for burst in bursts) - 1, 0)
        hot = sum(burst.shots + burst.sustained for burst in bursts if self._may_overheat(burst))
        return range(max(most - far - hot, 0), most + 1)

    def dice_for(self, bursts: Sequence[Burst]) -> int:
        aimed = [burst for burst in bursts if not burst.weapon.can(Can.TEMPLATE)]
        salvos = {b.weapon.use for b in aimed if self.one_marker_rolls and b.weapon.can(Can.BLAST)}
        return len(salvos) + sum(b.shots + b.sustained for b in aimed if b.weapon.use not in salvos)

    def _may_overheat(self, burst: Burst) -> bool:
        return bool(burst.weapon.can(Can.GETS_HOT)) and not burst.model.is_vehicle

    def fire(self, parts: Sequence[Participant]) -> list[Hit]:
        in_range = self.bursts(parts)
        if not in_range and (weapons := [weapon for part in parts for weapon in part.weapons]):
            longest = max(weapons, key=lambda weapon: weapon.reach)
            self.ctx.explain(citations.RANGE, self._falls_short(longest))
        bursts = self._as_rolled([burst for burst in in_range if not self._overheats(burst)], parts)
        firing = tuple(burst.weapon.use for burst in bursts)
        salvos: dict[object, list[Burst]] = {}
        for index, burst in enumerate(bursts):
            salvos.setdefault(burst.weapon.use if burst.weapon.is_area else index, []).append(burst)
        for salvo in salvos.values():
            self.ctx.current_weapon = salvo[0].weapon.use
            scored = self._area_hits(salvo) if salvo[0].weapon.is_area else self._aimed_hits(salvo[0])
            for count in scored:
                self._score(salvo[0], count)
                if not salvo[0].weapon.can(Can.MASTER_CRAFTED):
                    checkpoint(self.ctx, self.hits, since=firing)
        self.ctx.missed = not self.hits
        return self.hits

    def _falls_short(self, weapon: Weapon) -> str:
        reach = f'The {weapon.name} reaches {weapon.reach:g}"'
        return f'{reach}, so at {self.nearest:g}" it misses without a roll.'

    def _as_rolled(self, bursts: list[Burst], parts: Sequence[Participant]) -> list[Burst]:
        """Adjusts the shots to the number of hit dice in the log, and reports too many."""
        ctx, due = self.ctx, self.dice_for(bursts)
        logged = ctx.dice_left(HIT)
        if logged is None or logged == due:
            return bursts
        if logged < due:
            near = [index for index, burst in enumerate(bursts) if burst.sustained]
            far = [] if self.exact else near[1:][::-1][: due - logged]
            return [b._replace(sustained=False) if i in far else b for i, b in enumerate(bursts)]
        short = [Burst(model, gun, 0) for model, guns in parts for gun in guns if self.nearest > gun.reach]
        if short:
            ctx.fault(citations.RANGE, self._falls_short(short[0].weapon))
        else:
            ctx.fault(
                citations.SHOOTING, f"{self.unit.name} had {due} hit dice to roll, and rolled {logged}."
            )
        aimed = [burst for burst in short + bursts if not burst.weapon.is_area]
        if not aimed:
            raise CannotFollow
        return [Burst(aimed[0].model, aimed[0].weapon, logged - due), *bursts]

    def _rerolls(self, burst: Burst) -> bool:
        lavish = self.inches <= 6 and self.unit.can(Can.RICH_SUPPLIES)
        return bool(burst.weapon.can(Can.TWIN_LINKED) or lavish or burst.model in self.guided)

    def _overheats(self, burst: Burst) -> bool:
        ctx = self.ctx
        own_die = ctx.setting(vocabulary.HOT_DIE) == "own die" or burst.weapon.can(Can.TEMPLATE)
        if not self._may_overheat(burst) or not own_die:
            return False
        to_pass = dice.batch_target(2, "Gets Hot!", "safe", "overheated")
        reroll: Reroll = "failed" if self._rerolls(burst) or burst.weapon.can(Can.MASTER_CRAFTED) else None
        name = burst.model.name
        if dice.test(ctx, OVERHEAT, citations.SHOOTING, to_pass, name, self.unit.name, reroll).passed:
            return False
        damage.wound(self.unit, Hit(name, HAZARD), burst.model)
        return True

    def _rolls_to_hit(self, burst: Burst, shots: int) -> Iterator[int]:
        """How many hits each shot scores."""
        ctx, (model, weapon, *_) = self.ctx, burst
        skill = stat(ctx, model, "BS")
        evasion, told = targeting.evasion(self.unit, self.target, weapon, self.inches)
        needed, label = charts.to_shoot(skill, evasion), f"BS {skill} against Evasion {evasion}: {told}"
        hot = self._may_overheat(burst) and ctx.setting(vocabulary.HOT_DIE) == "hit roll"
        to_pass = to_hit(needed, label, hated=self.hated, coarse=not hot)
        target = self.target.name
        always, once = self._rerolls(burst), bool(weapon.can(Can.MASTER_CRAFTED))
        for _ in range(shots):
            ctx.current_weapon = weapon.use
            reroll: Reroll = "failed" if always or once else None
            tested = dice.test_on_chart(ctx, HIT, citations.EVASION, to_pass, model.name, target, reroll)
            once = once and tested.replaced is None
            if hot and tested.natural == 1:
                damage.wound(self.unit, Hit(model.name, HAZARD), model)
            yield hits_scored(tested, weapon)

    def _aimed_hits(self, burst: Burst) -> Iterator[int]:
        return self._rolls_to_hit(burst, burst.shots + burst.sustained)

    def _area_hits(self, salvo: list[Burst]) -> Iterator[int]:
        ctx, weapon = self.ctx, salvo[0].weapon
        markers = sum(burst.shots + burst.sustained for burst in salvo)
        template = weapon.can(Can.TEMPLATE)
        if template and is_flying(self.target):
            ctx.fault(citations.AREA, "A template cannot hit a flyer.")
        if self.allowance.defensive and template:
            for _ in range(markers):
                yield dice.number(ctx, vocabulary.TEMPLATE, citations.DEFENSIVE_FIRE, self.unit.name)
        elif self.allowance.defensive:
            yield from self._rolls_to_hit(salvo[0], markers)
        else:
            rolls = 0 if template else 1 if self.one_marker_rolls else markers
            misses = [hits for hits in self._rolls_to_hit(salvo[0], rolls) if not hits]
            for _ in misses:
                # The die gives only a direction, so a log may leave it out.
                if ctx.optional_roll(vocabulary.SCATTER, self.unit.name, advisable=False):
                    dice.face(ctx, vocabulary.SCATTER, citations.AREA, self.unit.name)
            yield self._covered(markers * len(self.target.models), on_target=not misses)

    def _covered(self, most: int, *, on_target: bool) -> int:
        """How many models the markers lay over where they came to rest."""
        ctx, rule = self.ctx, citations.AREA
        if not self.coverings:
            if on_target and most == 1:
                return 1
            options = [*range(1, most + 1), 0] if on_target else range(most + 1)
            return ctx.unknown(
                rule, "the log does not say how many models were covered", options, presume=True
            )
        count = charts.within(int(self.coverings.pop(0)), 0, 1000)
        if count > most:
            ctx.fault(rule, f"At most {most} hits could be scored on {self.target.name}, not {count}.")
        return count

    def _score(self, burst: Burst, count: int) -> None:
        ctx, (model, weapon, *_) = self.ctx, burst
        if not count:
            return
        hit = Hit(
            model.name,
            SHOT,
            weapon,
            weapon.strength(stat(ctx, model, "S")),
            cover=0 if weapon.can(Can.TEMPLATE) else self.cover,
            close=2 * self.nearest <= weapon.reach,
            shifts=(("off centre", -1),) if weapon.can(Can.BLAST) and self.declared.fact(OFF_CENTRE) else (),
        )
        self.hits += [hit] * count
        ctx.current_weapon = weapon.use
        ctx.tally("hits", self.target.name, count)
        if weapon.can(Can.CO_AXIAL):
            self.guided.append(model)
        if weapon.can(Can.ENTANGLING):
            notes.ENTANGLED.mark(ctx, self.target.name, notes.own_turn(ctx, self.target.side, later=1))

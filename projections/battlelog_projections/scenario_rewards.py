"""Lists what each side earned from a finished game's scenario."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.disputes.as_ruled import as_ruled
from battlelog_projections.disputes.review import Review
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.scenarios import formulas, journal, results
from battlelog_projections.kernel.scenarios.definition import Payment, Tally
from battlelog_projections.kernel.scenarios.readings import Reading, readings
from battlelog_projections.post_battle import SheetLine
from battlelog_schemas.forces import IN_RESERVE
from battlelog_schemas.rewards import Reward

_MOST_TIMES = 20


def rewards(review: Review, *, first_meeting: bool = False) -> list[Reward]:
    """The rewards for the game as ruled. There are none for an unknown scenario or a void game."""
    ruleset, opened = review.ruleset, review.game.opened
    if ruleset.scenario(opened) is None:
        return []
    auditor = Auditor(ruleset, opened)
    for step in [each.step for each in as_ruled(review).steps] if review.has_rulings else review.steps:
        auditor.follow(step)
    result, sides = auditor.state.result, auditor.state.sides
    if result is None or auditor.state.void:
        return []
    ctx = ReadOnlyContext(ruleset, auditor.state, auditor.rules_state)
    ctx.doubts = auditor.doubts
    stated = {
        (side, name): formulas.exactly(holds)
        for side in sides
        for name, holds in {
            "won": side in result.winners,
            "lost": bool(result.winners) and side not in result.winners,
            "drew": not result.winners,
            "first_meeting": first_meeting,
        }.items()
    }
    beaten = [side for side in readings(ctx)[0].fleeing if stated[side, "lost"].surely]
    stated |= {(side, "conceded"): formulas.YES for side in beaten}
    guesses = [reading.taking(stated) for reading in readings(ctx)]
    # The result itself may show who had which role.
    guesses = [each for each in guesses if results.allows(results.verdicts(each), result)] or guesses
    first, *others = (Counter(_earned(reading)) for reading in guesses)
    everywhere, anywhere = first.copy(), first.copy()
    for earned in others:
        everywhere &= earned
        anywhere |= earned
    doubtful = (replace(reward, certain=False) for reward in (anywhere - everywhere).elements())
    return [*everywhere.elements(), *doubtful]


def add_to_sheet(sheet: Sequence[SheetLine], earned: Sequence[Reward]) -> list[str]:
    """Adds to the sheet the XP that is certain and needs no dice. Returns the other rewards, in words."""
    lines, others = {line.name: line for line in sheet}, []
    for reward, times in Counter(earned).items():
        line, reason = lines.get(reward.model or ""), reward.reason.partition(": ")[2]
        paid = line and reward.for_taking_part and any(why.endswith("for taking part") for why in line.earned)
        if paid or (line and not line.earns_xp):
            continue
        if line and reward.certain and reward.amount.isdigit():
            line.xp += (xp := times * int(reward.amount))
            line.earned.append(f"{xp} from the scenario ({reason})")
            continue
        what = f"{reward.amount} {'XP' if reward.currency == 'xp' else reward.currency} ({reason})"
        perhaps, up_to = ("", "") if reward.certain else ("perhaps ", "up to ")
        often = f", {up_to}{times} times" if times > 1 else ""
        others.append(f"{reward.model or reward.side}: {perhaps}{what}{often}.")
    return others


def _earned(reading: Reading) -> Iterator[Reward]:
    for side in reading.ctx.state.sides:
        for payment in reading.scenario.rewards:
            when, times = reading.value(side, payment.when), reading.value(side, payment.per)
            for time in range(min(int(times.high), _MOST_TIMES) if when.maybe else 0):
                yield from _paid(reading, side, payment, certain=when.surely and time < times.low)


def _paid(reading: Reading, side: str, payment: Payment, *, certain: bool) -> Iterator[Reward]:
    reason = f"{reading.scenario.name}: {payment.reason}"
    for currency in ("credits", "reputation", "xp"):
        if amount := getattr(payment, currency):
            recipients = _recipients(reading, side, payment.to) if currency == "xp" else [(None, True)]
            for model, sure in recipients:
                yield Reward(side, currency, str(amount), reason, model, certain and sure)


def _recipients(reading: Reading, side: str, to: str) -> list[tuple[str | None, bool]]:
    """Each model that may be meant, and whether it surely is."""
    scenario = reading.scenario
    if to == "leader":
        leaders = reading.counted(side, Tally(also=("leader",)))
        return [(next((name for name, sure in leaders.items() if sure), None), True)]
    if to in scenario.actions:
        return [(model, True) for model in reading.doers(side, to)]
    counted = reading.counted(side, scenario.tallies.get(to, Tally(unless=(IN_RESERVE,))))
    unlogged = to != "crew" and journal.logged_at(reading.ctx, "result")
    return [(model, sure and not unlogged) for model, sure in counted.items()]

"""Audits simulated games as played, and again with one mistake planted in each."""

import argparse
from collections import Counter
from multiprocessing import Pool
from random import Random

from battlelog_pipelines.simulation.fault_injection import plant
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_records, game_from_bytes
from battlelog_projections.kernel.game_results import RESULT
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.steps import steps


def examine(rules: str, number: int) -> tuple[Counter[str], list[str]]:
    records = play_game(rules, f"accuracy {number}")
    report = audit_records(records)
    same = game_from_bytes(notation_codec.to_text(records).encode(), "export.battle").records == records
    covered = all(gap.rule == RESULT for gap in report.gaps)
    counts = Counter({"games": 1, "clean": not report.violations, "fully covered": covered})
    counts.update(
        {"the same after the notation": same, **{f"as {s.gang}": 1 for s in report.state.opened.sides}}
    )
    remarks = [f"game {number}: {violation.message}" for violation in report.violations[:1]]
    if not report.violations and (planted := plant(report, Random(number))):
        found = planted.found()
        counts.update({"planted": 1, "found": found, f"planted: {planted.kind}": 1})
        if not found:
            missed = next(step for step in steps(planted.records) if step.seq == planted.seq)
            remarks.append(f"game {number}: missed {planted.kind}: {describe_step(missed)}")
    return counts, remarks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="necromunda")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with Pool(options.workers) as pool:
        results = pool.starmap(examine, [(options.rules, number) for number in range(options.games)])
    for _, remarks in results:
        for remark in remarks:
            print(remark)
    totals: Counter[str] = Counter()
    for counts, _ in results:
        totals.update(counts)
    for name, count in sorted(totals.items()):
        print(f"{count:>7,}  {name}")


if __name__ == "__main__":
    main()

"""The GM's reports beside the siege's, and how soon one can be cancelled. `python -m benchmarks.reports`"""

import tempfile
import time
from pathlib import Path

import battlebook
from battlebook import Battle, reports
from battlebook.battle.position import warm_up
from battlebook.widgets import Exports
from benchmarks.cases import SCENARIOS

FILES = [SCENARIOS / f"{name}.yaml" for name in ("dreadaxe-siege", "emberwick", "field-of-crows", "lantern-gate")]
STALEMATE = SCENARIOS.parent / "tests/data/massive-river.yml"


def seconds(work, *args):
    times = []
    for _ in range(3):
        began = time.perf_counter()
        work(*args)
        times.append(time.perf_counter() - began)
    return min(times)


def to_cancel(battle, after):
    """From the moment that Cancel is due until the panel has answered it."""
    with tempfile.TemporaryDirectory() as folder:
        exports = Exports(battle, Path(folder))
        exports.act("report", values={"edition": "gm", "format": "html"})
        due = time.perf_counter() + after
        time.sleep(after)
        exports.act("cancel")
        answered = time.perf_counter() - due
        exports.wait()
        return answered


def main():
    print("| Battle | Rounds | Report, ms | Ratio to the siege (goal 5) | Recap, ms | Slowest cancel, ms (goal 500) |")
    print("|---|---|---|---|---|---|")
    siege = None
    for path in [*FILES, STALEMATE]:
        battle = Battle(battlebook.load(path), seed=1).play()
        warm_up(battle.system)
        report = seconds(reports.report, battle)
        siege = siege or report
        cancel = max(to_cancel(battle, report * share) for share in (0.1, 0.4, 0.6, 0.8))
        times = f"{1000 * report:,.0f} | {report / siege:.1f} | {1000 * seconds(reports.recap, battle):.0f}"
        print(f"| {path.stem} | {battle.now.rounds_played} | {times} | {1000 * cancel:.0f} |", flush=True)


if __name__ == "__main__":
    main()

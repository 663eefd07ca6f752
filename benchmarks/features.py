"""Every feature through Python, the widgets and the command line, in milliseconds. `python -m benchmarks.features`

Each pair of columns is a usual battle, then a large one with its ratio to the usual.
"""

import gc
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

import ipywidgets

import battlebook
from battlebook import Battle, reports, whatif
from battlebook.battle.position import warm_up
from battlebook.files.writing import save_scenario
from battlebook.widgets import WhatIfLab
from battlebook.widgets.base import discard
from benchmarks.cases import CASES, endless_siege


def milliseconds(work, times=1):
    spent = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spent.append(1000 * (time.perf_counter() - began))
    return statistics.median(spent)


def command(*args):
    line = [sys.executable, "-m", "battlebook", *map(str, args)]
    return milliseconds(lambda: subprocess.run(line, check=True, capture_output=True))


def features(scenario, folder):
    file, save = folder / "case.yaml", folder / "case.battle"
    save_scenario(scenario, file)
    battlebook.odds(scenario, 10)
    battle, whole = Battle(scenario, seed=3), Battle(scenario, seed=3)
    battle.save(folder / "clicks.battle")
    discard(battlebook.show(scenario))
    yield "Python: load", milliseconds(lambda: battlebook.load(file), 3)
    yield "Python: one stage, saved", milliseconds(battle.next, 9)
    yield "Python: whole battle", milliseconds(whole.play)
    yield "Python: save it", milliseconds(lambda: whole.save(save))
    yield "Python: open it", milliseconds(lambda: Battle.open(save))
    yield "Python: history", milliseconds(lambda: whole.history, 3)
    yield "Python: 10,000 battles", milliseconds(lambda: battlebook.odds(scenario, 10_000))
    yield "Python: compare 10,000", milliseconds(lambda: whatif.compare(scenario, {"max_rounds": 99}, 10_000))
    yield "Python: recap", milliseconds(lambda: reports.recap(whole))
    yield "Python: fair fight", milliseconds(lambda: whatif.fair_fight(scenario, "easy"))
    yield "Widget: open the table", milliseconds(lambda: discard(battlebook.show(battle)), 3)
    screen = battlebook.show(battle)
    screen.odds.close()
    yield "Widget: click", milliseconds(lambda: screen.controls.act("next"), 9)
    yield "Widget: undo", milliseconds(lambda: screen.controls.act("undo"), 9)
    discard(screen)
    yield "Widget: open the what-if lab", milliseconds(lambda: discard(WhatIfLab(scenario, folder=folder)), 3)
    yield "Command: check", command("check", file)
    yield "Command: play", command("play", file)
    yield "Command: odds, 10,000", command("odds", file, "--battles", 10_000, "--played-well", 0)
    yield "Command: report", command("report", save, "-o", folder / "report.html")


def growth():
    """What 300 clicks with their undos, and 20 screens opened and closed, leave behind."""

    def held():
        screen.odds.worker.wait()
        gc.collect()
        return len(ipywidgets.widgets.widget._instances), tracemalloc.get_traced_memory()[0]

    def churn():
        for _ in range(150):
            screen.controls.act("next")
            screen.controls.act("undo")
        for _ in range(10):
            discard(battlebook.show(screen.battle))

    screen = battlebook.show(endless_siege())
    tracemalloc.start()
    churn()
    widgets, memory = held()
    churn()
    churn()
    more_widgets, more_memory = held()[0] - widgets, (held()[1] - memory) / 1024
    print(f"\nAfter 600 clicks and 20 re-runs: {more_widgets} more widgets, {more_memory:.0f} KB more memory.")


def interruptions():
    """How long each job goes on after a Ctrl-C, with 100 units."""
    large = CASES["Massive, 100 units"]
    warm_up(large.rule_system, commanded=True)
    jobs = {
        "odds": lambda: battlebook.odds(large, 10**9),
        "played_well": lambda: whatif.played_well(large),
        "what_matters": lambda: whatif.what_matters(large),
        "fair_fight": lambda: whatif.fair_fight(large, "easy", played_well=True),
    }
    print("\n| Job | From Ctrl-C until it stops, ms (goal 500) |\n|---|---|")
    for name, job in jobs.items():
        threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
        pressed = time.perf_counter() + 2
        with suppress(KeyboardInterrupt):
            job()
        print(f"| `{name}` | {1000 * (time.perf_counter() - pressed):.0f} |")


def main():
    columns = {}
    for name, scenario in CASES.items():
        if "24" not in name:
            with tempfile.TemporaryDirectory() as folder:
                columns[name] = dict(features(scenario, Path(folder)))
    print(f"| Milliseconds | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    found = list(columns.values())
    for feature in found[0]:
        pairs = [(usual[feature], large[feature]) for usual, large in zip(found[::2], found[1::2], strict=True)]
        print(f"| {feature} | {' | '.join(f'{a:,.0f} | {b:,.0f} (×{b / a:.1f})' for a, b in pairs)} |")
    growth()
    interruptions()


if __name__ == "__main__":
    main()

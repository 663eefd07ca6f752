"""Accidents that need a process of their own. `python -m tests.helpers.mishaps NAME ARGS` prints what came of one."""

import itertools
import json
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

from battlebook import Battle
from tests.helpers.kit import example


def kills(folder):
    """Kills a process that saves without pause. Every action that it reported must be in the file."""
    luck, scenario, whole, mid_save = random.Random(1), example("siege"), 0, 0
    Battle(scenario).save(Path(folder) / "warm.battle")
    for attempt in range(200):
        path, (reports, report) = Path(folder) / f"{attempt}.battle", os.pipe()
        if not (child := os.fork()):
            battle = Battle(scenario, seed=attempt)
            battle.save(path)
            for number in itertools.count():
                os.write(report, b".")
                battle.narrate(f"Note {number}")
        os.close(report)
        os.read(reports, 1)
        time.sleep(luck.uniform(0, 0.01))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        reported = len(os.read(reports, 10**5))
        os.close(reports)
        mid_save += Path(f"{path}-journal").exists()
        notes = [line.text for line in Battle.open(path).lines]
        whole += len(notes) in (reported, reported + 1) and notes == [f"Note {at}" for at in range(len(notes))]
    return {"whole": whole, "mid_save": mid_save}


def read_only():
    with tempfile.TemporaryDirectory() as name:
        folder, battle, user = Path(name), Battle(example("siege"), seed=1), os.geteuid()
        battle.save(folder / "a.battle")
        battle.next()
        folder.chmod(0o555)
        # Permissions do not bind root.
        os.seteuid(user or 65534)
        battle.next()
        os.seteuid(user)
        folder.chmod(0o700)
        told, kept = "not being saved" in battle.unsaved, Battle.open(battle.path).timeline.cursor
        battle.next()
        return {"told": told, "kept": kept, "caught_up": Battle.open(battle.path).timeline.cursor}


if __name__ == "__main__":
    print(json.dumps({"kills": kills, "read_only": read_only}[sys.argv[1]](*sys.argv[2:])))

"""Compiled rules are reused by a new process, until a rule is edited."""

import os
import shutil
import subprocess
import sys

from tests.kit import DATA, ROOT

ODDS = """
import sys, battlebook
from battlebook.engine.compiled import kernel
chance = battlebook.odds(battlebook.load(sys.argv[1]), 2000, seed=1).outcomes["Militia"]
print(chance, len(kernel("cinematic").stats.cache_hits))
"""


def test_a_new_process_compiles_only_after_a_rule_is_edited(tmp_path):
    shutil.copytree(ROOT / "battlebook", tmp_path / "battlebook", ignore=shutil.ignore_patterns("__pycache__"))
    env = os.environ | {"BATTLEBOOK_CACHE": str(tmp_path / "cache")}

    def odds():
        line = [sys.executable, "-c", ODDS, DATA / "skirmish.yaml"]
        chance, hits = subprocess.check_output(line, cwd=tmp_path, env=env).split()
        return float(chance), int(hits)

    chance, hits = odds()
    assert (hits, odds()) == (0, (chance, 1))
    rules = tmp_path / "battlebook/systems/cinematic/rules.py"
    rules.write_bytes(rules.read_bytes().replace(b"LOSERS_PENALTY = -2", b"LOSERS_PENALTY = -9"))
    edited, hits = odds()
    assert hits == 0
    assert edited > chance + 0.02

"""Compiled rules are reused by a new process, until a rule is edited or the cache is damaged."""

import os
import shutil
import subprocess
import sys

import pytest

from battlebook.engine.compiler import cache
from battlebook.engine.system import system_named
from tests.helpers.kit import DATA, ROOT

ODDS = """
import sys, battlebook
from battlebook.engine.compiler.cache import is_cached
from battlebook.engine.compiler.kernel import kernel
scenario = battlebook.load(sys.argv[1])
reused = is_cached(scenario.rule_system)
chance = battlebook.odds(scenario, 2000, seed=1).outcomes["Militia"]
assert kernel("cinematic").stats.cache_hits, "Another process does the compiling."
print(chance, int(reused))
"""


def test_a_new_process_compiles_only_after_a_rule_is_edited_or_the_cache_damaged(tmp_path):
    shutil.copytree(ROOT / "battlebook", tmp_path / "battlebook", ignore=shutil.ignore_patterns("__pycache__"))
    env = os.environ | {"BATTLEBOOK_CACHE": str(tmp_path / "cache")}

    def odds():
        line = [sys.executable, "-c", ODDS, DATA / "skirmish.yaml"]
        chance, hits = subprocess.check_output(line, cwd=tmp_path, env=env).split()
        return float(chance), int(hits)

    chance, hits = odds()
    assert (hits, odds()) == (0, (chance, 1))
    for path in tmp_path.glob("cache/*/*.nb[ic]"):
        path.write_bytes(path.read_bytes()[:40])
    assert [odds(), odds()] == [(chance, 0), (chance, 1)]
    rules = tmp_path / "battlebook/systems/cinematic/rules.py"
    rules.write_bytes(rules.read_bytes().replace(b"LOSERS_PENALTY = -2", b"LOSERS_PENALTY = -9"))
    edited, hits = odds()
    assert hits == 0
    assert edited > chance + 0.02


@pytest.mark.parametrize("damaged", ["nbi", "1.nbc", None])
@pytest.mark.parametrize("contents", [b"", b"compiled rulez"])
def test_any_damage_to_the_index_or_the_data_is_noticed(tmp_path, monkeypatch, damaged, contents):
    monkeypatch.setenv("BATTLEBOOK_CACHE", str(tmp_path))
    name = cache.kernel_name(system_named("story"))
    (tmp_path / "engine").mkdir()
    files = {end: tmp_path / f"engine/compiled.{name}-1.py.{end}" for end in ("nbi", "1.nbc")}
    for path in files.values():
        path.write_bytes(b"compiled rules")
    cache.record_checksum(name)
    if damaged:
        files[damaged].write_bytes(contents)
    cache.discard_damaged(name)
    assert [path.exists() for path in files.values()] == [not damaged] * 2

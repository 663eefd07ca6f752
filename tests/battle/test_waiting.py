"""Long odds give way at once, and the first ones do not wait for the compiler."""

import subprocess
import sys
import threading

import pytest

import battlebook
from battlebook.battle.position import Position
from battlebook.battle.simulation import in_batches
from battlebook.widgets import OddsBar, worker
from tests.helpers.kit import ROOT, example


def test_ctrl_c_stops_the_position_and_starts_no_more_batches():
    position = Position.of(example("siege"))
    stopped, begun = [], []
    position.stop = lambda: stopped.append(True)

    def work(first, count):
        begun.append(first)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(in_batches(work, 0, 10**9, position, threads=2))
    assert stopped and len(begun) <= 4


@pytest.mark.parametrize(("seconds_each", "batch"), [(1e-9, 10_000), (1e-4, 200), (1, 1)])
def test_batches_grow_until_each_takes_a_fiftieth_of_a_second(monkeypatch, seconds_each, batch):
    position = Position.of(example("siege"))
    clock = [0.0]
    monkeypatch.setattr("time.thread_time", lambda: clock[0])

    def work(first, count):
        clock[0] += count * seconds_each
        return range(first, first + count)

    batches = list(in_batches(work, 5, 100 * batch, position, threads=1))
    assert [battle for numbers in batches for battle in numbers] == list(range(5, 5 + 100 * batch))
    assert max(map(len, batches)) == pytest.approx(batch, rel=0.01)


def test_rough_odds_stand_in_while_the_rules_are_compiled(monkeypatch):
    compiled = threading.Event()
    compiling = threading.Thread(target=compiled.wait)
    compiling.start()
    monkeypatch.setattr(worker, "warming", lambda *_: compiling)
    monkeypatch.setattr(worker, "is_cached", lambda _: False)
    shown = threading.Event()
    bar = OddsBar(example("siege"))
    bar.observe(lambda change: change.new and shown.set(), "value")
    try:
        assert shown.wait(30)
        rough = bar.odds
    finally:
        compiled.set()
    assert rough.rough and not rough.slow
    assert rough.outcomes == battlebook.odds(bar.battle, rough.battles, rough.seed).outcomes
    bar.worker.wait()
    assert not bar.odds.rough and bar.odds.battles > rough.battles
    bar.close()


def test_a_cell_that_ends_while_numba_starts_does_not_leave_the_odds_slow():
    code = """
import builtins, battlebook, llvmlite.binding as llvm
add_symbol = llvm.add_symbol
def while_a_cell_ends(name, address):
    if name.startswith("PyExc_"):
        builtins.get_ipython = None
    add_symbol(name, address)
llvm.add_symbol = while_a_cell_ends
print(battlebook.odds(battlebook.load("scenarios/dreadaxe-siege.yaml"), 10).slow, hasattr(builtins, "get_ipython"))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "True"

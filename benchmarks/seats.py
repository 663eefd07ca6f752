"""The GM's click with eight seats and a TV, beside the same click with none. `python -m benchmarks.seats`

It is timed inside a real JupyterLab, from the event to the first frame after the last change. Each click is made
once in each setting and undone in between, so that the settings meet the same stages and the same load.
The phones are sockets on loopback that read all that they are sent.
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import cycle
from pathlib import Path

from websocket import WebSocketException

from battlebook.battle.position import warm_up
from battlebook.engine.system import system_named, system_names
from benchmarks.screen import CLICK, opened
from tests.helpers.kit import example
from tests.helpers.lab import running_lab
from tests.helpers.seats import HERE, Phone

CASES = ("dreadaxe-siege", "field-of-crows", "lantern-gate")
SEATS = 8
CLICKS = 15
TABLE = f"""
import itertools, json, pathlib, uuid
import battlebook, ipywidgets
from battlebook.engine.state import Playable
battle = battlebook.Battle(battlebook.load("case.yaml"), seed=3).play(1)
ours = [who for who in battle.now.every(Playable) if not who.side]
for who, number in zip(ours, itertools.cycle(range({SEATS}))):
    battle.edit(who.key, player=f"Player {{number}}")
battle.save(f"{{uuid.uuid4()}}.battle")
def switch(change):
    invitation = battlebook.invite(battle, host="{HERE}")
    links = [*itertools.islice(itertools.cycle(invitation.links.values()), {SEATS}), invitation.watch]
    pathlib.Path("links.json").write_text(json.dumps(links))
    if not change.new:
        invitation.close()
box = ipywidgets.Checkbox(description="Seated")
box.observe(switch, "value")
ipywidgets.VBox([battlebook.show(battle), box])
"""
# Who is thinking follows in the background, as the odds do.
TIMED = CLICK.replace(".bb-odds, ", ".bb-odds, .bb-seats, ")


@contextmanager
def running(job):
    """Does it over and over on a thread, until the block ends."""
    ended = threading.Event()

    def repeat():
        while not ended.is_set():
            with suppress(WebSocketException, OSError):
                job()
            time.sleep(0.005)

    threading.Thread(target=repeat, daemon=True).start()
    yield
    ended.set()


def pester(link):
    phone = Phone(link)
    for message in cycle([json.dumps({"ticket": "a guess", "typed": ""}), "{}"]):
        phone.socket.send(message)
        time.sleep(0.001)


@contextmanager
def seats(page, folder, pestered):
    page.get_by_label("Seated").evaluate("box => box.click()")
    page.wait_for_selector(".bb-roll-call")
    page.wait_for_timeout(200)
    links = json.loads((folder / "links.json").read_text())
    with ExitStack() as stack:
        for phone in map(Phone, links):
            stack.callback(phone.close)
            stack.enter_context(running(phone.listen))
        if pestered:
            stack.enter_context(running(lambda: pester(links[0])))
        yield
    page.get_by_label("Seated").evaluate("box => box.click()")
    page.wait_for_selector(".bb-roll-call", state="detached")


def click(page):
    page.wait_for_timeout(700)
    taken = page.evaluate(TIMED, False)
    page.locator(".bb-undo").evaluate("button => button.click()")
    return taken


def main(only=""):
    for name in system_names():
        warm_up(system_named(name))
        warm_up(system_named(name), commanded=True)
    print("| Battle | No seats, ms | Eight and a TV, ms | Ratio (goal 1.2) | One of them flooding, ms | Ratio |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        for scenario in (example(name) for name in CASES if only in name):
            page = opened(lab, TABLE, ".bb-odds b", scenario)
            rows = []
            for turn in range(CLICKS):
                home = lab.folder / "notebooks"
                settings = [nullcontext(), seats(page, home, pestered=False), seats(page, home, pestered=True)]
                rows.append(row := [0.0] * len(settings))
                # Each setting takes its turn at going first.
                for at in ((turn + place) % len(settings) for place in range(len(settings))):
                    with settings[at]:
                        row[at] = click(page)
                page.evaluate(TIMED, False)
            none, eight, flooded = map(statistics.median, zip(*rows, strict=True))
            ratio, worst = (statistics.median(row[at] / row[0] for row in rows) for at in (1, 2))
            print(
                f"| {scenario.title} | {none:.0f} | {eight:.0f} | {ratio:.2f} | {flooded:.0f} | {worst:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Click to repaint, and slider to new odds, beside stock `JupyterChart`. `python -m benchmarks.screen`

Each is timed inside a real JupyterLab, offline, from the event to the first frame after the last change.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import nbformat
import psutil

from battlebook.battle.position import warm_up
from battlebook.engine.system import system_named, system_names
from battlebook.files.writing import save_scenario
from benchmarks.cases import CASES, endless_siege
from tests.helpers.lab import running_lab

STOCK = """
import random, altair as alt, ipywidgets, pandas as pd
alt.JupyterChart.enable_offline()
def chart():
    rows = [(turn, kind, random.random()) for turn in range(10) for kind in "abcdef"]
    frame = pd.DataFrame(rows, columns=["round", "kind", "count"])
    return alt.Chart(frame, width=180, height=120).mark_bar().encode(x="round:O", y="count", color="kind")
charts = [alt.JupyterChart(chart()) for _ in range(4)]
def redraw(_):
    for each in charts:
        each.chart = chart()
button = ipywidgets.Button(description="Next").add_class("bb-next")
button.on_click(redraw)
ipywidgets.VBox([button, ipywidgets.HBox(charts)]).add_class("bb-screen")
"""
TABLE = """
import battlebook, uuid
battle = battlebook.Battle(battlebook.load("case.yaml"), seed=3).play({rounds})
battle.save(f"{{uuid.uuid4()}}.battle")
battlebook.show(battle)
"""
LAB = """
import battlebook, battlebook.widgets
battlebook.widgets.WhatIfLab(battlebook.load("case.yaml"))
"""
# The odds, their chart and the commander's tip follow in the background. The odds are timed by the slider instead.
CLICK = """async (stock) => {
  const screen = document.querySelector(".bb-screen"), began = performance.now();
  const odds = ".bb-odds, .bb-aide, .bb-page, .bb-charts > :last-child";
  const later = (node) => (node.closest ? node : node.parentElement)?.closest(odds);
  let painted = began;
  const observer = new MutationObserver((changes) => {
    if (stock || changes.some((change) => !later(change.target))) {
      requestAnimationFrame(() => setTimeout(() => (painted = performance.now())));
    }
  });
  observer.observe(screen, { subtree: true, childList: true, attributes: !stock, characterData: true });
  screen.querySelector(".bb-next").click();
  while (painted === began || performance.now() - painted < 500) await new Promise((done) => setTimeout(done, 100));
  observer.disconnect();
  return painted - began;
}"""
SLIDE = """async (turn) => {
  const sliders = [...document.querySelectorAll(".bb-knob [type=range]")];
  const slider = sliders.find((each) => /constitution|melee/i.test(each.ariaLabel));
  const table = document.querySelector(".bb-figures"), began = performance.now();
  const fresh = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (table.ariaBusy === "true") return;
      observer.disconnect();
      const text = table.closest(".bb-body").textContent;
      requestAnimationFrame(() => setTimeout(() => done([performance.now() - began, text])));
    });
    observer.observe(table, { attributeFilter: ["aria-busy"] });
  });
  // Never back to the baseline, whose figures are already known.
  slider.value = +slider.value + (turn && turn % 2 === 0 ? -1 : 1);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  const [time, text] = await fresh;
  await new Promise((done) => setTimeout(done, 400));
  return [time, +text.match(/([\\d,]+) battles/)[1].replaceAll(",", "")];
}"""


def opened(lab, code, ready, scenario=None):
    lab.reset()
    if scenario:
        save_scenario(scenario, lab.folder / "notebooks/case.yaml", overwrite=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code.strip())], metadata=kernel)
    nbformat.write(notebook, lab.folder / "notebooks/case.ipynb")
    page = lab.open("case")
    page.wait_for_selector(ready, timeout=180_000)
    page.locator(".bb-screen").scroll_into_view_if_needed()
    page.wait_for_timeout(2000)
    return page


def clicks(page, stock=False):
    return statistics.median([page.evaluate(CLICK, stock) for _ in range(11)][2:])


def first_odds():
    """From the start page of a fresh install, where nothing has been compiled."""
    print("\n| Fresh install | Click to table, s | Table to first odds, s (goal 2) |\n|---|---|---|")
    for name in system_names():
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            patch.dict(os.environ, BATTLEBOOK_CACHE=f"{folder}/cache"),
            running_lab(Path(folder)) as lab,
        ):
            page = lab.open("start")
            moments = [time.perf_counter()]
            page.get_by_role("link", name=f"Play {name.title()}").click()
            for part in (".bb-next", ".bb-odds-name b"):
                page.wait_for_selector(part)
                moments.append(time.perf_counter())
            print(f"| {name.title()} | {moments[1] - moments[0]:.1f} | {moments[2] - moments[1]:.1f} |", flush=True)
            # Or they would slow the next system.
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if "compiler.kernel" in " ".join(process.cmdline()):
                        process.parent().terminate()
                        process.kill()


def main(only=""):
    for name in system_names():
        warm_up(system_named(name))
        warm_up(system_named(name), commanded=True)
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        stock = clicks(opened(lab, STOCK, ".bb-screen canvas, .bb-screen svg.marks"), stock=True)
        print(f"Stock JupyterChart redraws four charts in {stock:.0f} ms.\n")
        print("| Battle | Click, ms | Ratio (goal 0.5) | Slider, ms | Ratio (goal 1) | Battles in that estimate |")
        print("|---|---|---|---|---|---|")
        for name, scenario in CASES.items():
            if only in name:
                click = clicks(opened(lab, TABLE.format(rounds=1), ".bb-odds b", scenario))
                page = opened(lab, LAB, ".bb-figures", scenario)
                slides = [page.evaluate(SLIDE, turn) for turn in range(9)][2:]
                slide, battles = (statistics.median(each) for each in zip(*slides, strict=True))
                row = f"{click:.0f} | {click / stock:.2f} | {slide:.0f} | {slide / stock:.2f} | {battles:,.0f}"
                print(f"| {name} | {row} |", flush=True)
        if only in "long":
            early, late = (clicks(opened(lab, TABLE.format(rounds=n), ".bb-odds b", endless_siege())) for n in (0, 200))
            print(f"\nA click in round 200 takes {late:.0f} ms, {late / early:.2f} times one in the first rounds.")
    if only in "fresh":
        first_odds()


if __name__ == "__main__":
    main(*sys.argv[1:])

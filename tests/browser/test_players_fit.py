"""Nobody can scroll the players' screen, so all of it must fit or rotate."""

import pytest

from battlebook import Battle
from battlebook.engine.secrets import secrets_of
from battlebook.reports import players_view
from tests.helpers.kit import example
from tests.helpers.players import CINEMATIC, MASSIVE, clicks, varied

SIZES = [{"width": 1366, "height": 768}, {"width": 1920, "height": 1080}]
TURN = 8000

# Measures every word on the screen, knowing nothing of how it was fitted.
LOOK = """() => {
  const tv = document.querySelector(".bb-tv"), edge = tv.getBoundingClientRect();
  const seen = { cut: [], broken: [], whole: [], rows: [], smallest: 99 };
  const inside = (box, frame) => box.left > frame.left - 2 && box.right < frame.right + 2
    && box.top > frame.top - 3 && box.bottom < frame.bottom + 3;
  const walker = document.createTreeWalker(tv, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    if (parent.closest("svg") || !parent.checkVisibility()) continue;
    for (const word of node.data.matchAll(/[\\p{L}\\d]+/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const box = range.getBoundingClientRect(), part = parent.closest(".bb-tv > *").getBoundingClientRect();
      if (range.getClientRects().length > 1) seen.broken.push(word[0]);
      seen[inside(box, part) && inside(box, edge) ? "whole" : "cut"].push(word[0]);
    }
  }
  for (const name of tv.querySelectorAll("tbody th span")) {
    if (!name.checkVisibility()) continue;
    seen.rows.push(name.textContent);
    seen.smallest = Math.min(seen.smallest, parseFloat(getComputedStyle(name).fontSize));
  }
  return seen;
}"""


def all_told(battle):
    for key, secrets in secrets_of(battle.state).items():
        for secret in secrets:
            if not secret.known:
                battle.reveal(key, secret.name)
    return battle


def mid_round(battle):
    """Orders are sealed, which adds a column."""
    clicks(8)(battle)
    return battle


def host(name, key, number):
    """The example with that many troop types or units on each side."""

    def many(prefix):
        return lambda old: [old[0] | {"name": f"{prefix} Crossbowmen {at}"} for at in range(number)]

    return Battle(varied(name, ("sides", 0, key, many("Royal")), ("sides", 1, key, many("Rebel"))), seed=1)


@pytest.fixture
def show(lab):
    """Puts a battle on the players' screen, which fills the display, and returns the page."""
    page = lab.open("players", before=lambda page: page.clock.install())
    page.locator(".bb-tv").click(timeout=90_000)
    page.wait_for_function("document.fullscreenElement")
    titles = []

    def show(battle, size):
        titles.append(f"{battle.scenario.title} {len(titles)}")
        battle = battle.branch()
        battle.scenario = battle.scenario.model_copy(update={"title": titles[-1]})
        page.set_viewport_size(size)
        battle.save(lab.folder / f"battles/{len(titles)}.battle")
        page.get_by_role("heading", name=titles[-1], exact=True).wait_for()
        assert page.locator(".bb-tv").bounding_box() == {"x": 0, "y": 0} | size
        return page

    return show


def names(battle):
    view = players_view(battle)
    return sorted(entry.name for sheet in view.sheets + view.rewards for entry in sheet.entries)


@pytest.mark.browser
@pytest.mark.slow
def test_everything_fits_or_rotates(show):
    at_once = [
        Battle(example("dreadaxe-siege"), seed=1),
        all_told(Battle(example("dreadaxe-siege"), seed=1).play(2)),
        Battle(example("heron-ford"), seed=1).play(1),
        Battle(example("field-of-crows"), seed=1),
        mid_round(Battle(example("field-of-crows"), seed=1).play(2)),
        Battle(example("lantern-gate"), seed=1),
        Battle(example("lantern-gate"), seed=1).play(4),
        Battle(example("lantern-gate"), seed=1).play(),
    ]
    in_turn = [
        all_told(Battle(example("lantern-gate"), seed=1).play(4)),
        all_told(mid_round(Battle(example("field-of-crows"), seed=1))),
        Battle(example("field-of-crows"), seed=1).play(),
        host(CINEMATIC, "troops", 100),
        host(MASSIVE, "units", 80),
    ]
    speech = Battle(example(CINEMATIC), seed=1).play(1)
    words = [f"word{number}" for number in range(600)]
    speech.narrate(" ".join(words))
    briefed = Battle(varied(CINEMATIC, ("players_briefing", " ".join(words))))

    for size in SIZES:
        for battle in at_once + in_turn:
            page, seen = show(battle, size), set()
            if battle in at_once:
                assert sorted(page.evaluate(LOOK)["rows"]) == names(battle), battle
            for _ in range(12):
                look = page.evaluate(LOOK)
                assert (look["cut"], look["broken"]) == ([], []), battle
                assert look["smallest"] >= size["height"] / 55, battle
                seen |= set(look["rows"])
                if seen == set(names(battle)):
                    break
                page.clock.fast_forward(TURN)
            assert seen == set(names(battle)), battle
        for battle in (speech, briefed):
            page, seen = show(battle, size), set()
            for _ in range(8):
                seen |= set(page.evaluate(LOOK)["whole"])
                page.clock.fast_forward(TURN)
            assert seen >= set(words)

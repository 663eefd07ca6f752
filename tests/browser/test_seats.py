"""A round of each system, with two players on their phones and a TV."""

from contextlib import contextmanager
from types import SimpleNamespace

import nbformat
import pytest

import battlebook
from battlebook import Battle
from tests.helpers.seats import HERE, seated

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect

TABLE = """
import psutil, battlebook
psutil.net_if_addrs = dict  # Loopback is then the only network to choose.
battlebook.show(battlebook.Battle.open("../battles/seats.battle"))
"""


@contextmanager
def screens(lab, links):
    """A page for each link, the last being the TV's. None may raise an error, or ask for anything but its own link."""
    context = lab.context.browser.new_context(viewport={"width": 390, "height": 844})
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url in links or faults.append(request.url))
    pages = [context.new_page() for _ in links]
    pages[-1].set_viewport_size({"width": 1280, "height": 720})
    for page, link in zip(pages, links, strict=True):
        page.goto(link)
    try:
        yield pages
    finally:
        context.close()
    assert faults == []


@contextmanager
def table(lab, battle):
    with (
        battlebook.invite(battle, host=HERE) as invitation,
        screens(lab, [*invitation.links.values(), invitation.watch]) as (ann, ben, tv),
    ):
        yield SimpleNamespace(invitation=invitation, ann=ann, ben=ben, tv=tv)


def button(page, name, label):
    own = page.get_by_role("region", name=name, exact=True)
    return own.locator("button[data-ticket]").filter(has=page.get_by_text(label, exact=True))


def type_die(page, name, face):
    box = page.get_by_role("region", name=name, exact=True).get_by_role("textbox")
    box.fill(str(face))
    box.press("Enter")


def test_massive_from_the_share_tab(lab):
    path = lab.folder / "battles" / "seats.battle"
    seated("three-a-side").save(path)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(TABLE.strip())], metadata=kernel)
    nbformat.write(notebook, lab.folder / "notebooks" / "seats.ipynb")
    gm = lab.open("seats")
    gm.get_by_role("tab", name="Share").click()
    expect(gm.get_by_label("Network")).to_have_value(HERE)
    gm.get_by_role("button", name="Invite the players").click()
    links = []
    for whose in ("Ann", "Ben", "A TV"):
        gm.get_by_role("button", name=whose, exact=True).click()
        expect(gm.get_by_role("img", name=f"QR code for {whose}")).to_be_visible()
        links.append(gm.locator(".bb-invitation a").inner_text())
    green, line = gm.locator(".bb-next"), gm.get_by_label("The players' seats")
    with screens(lab, links) as (ann, ben, tv):
        button(ann, "Pikes", "Rally").click()
        button(ben, "Bows", "Hold").click()
        ben.get_by_role("button", name="Seal").click()
        expect(line).to_contain_text("Ann thinking Ben ready TV connected", use_inner_text=True)
        assert ann.evaluate("document.documentElement.scrollWidth") == 390
        for _ in range(2):
            green.press("Enter")
        type_die(ben, "Bows", 20)
        expect(ben.get_by_text("You rolled 20")).to_be_visible()
        gm.get_by_label("Your own dice").fill("1 20 2 9 12 14")
        green.click()
        button(ben, "Bows", "Ogres").click()
        expect(button(ben, "Bows", "Ogres")).to_have_attribute("aria-pressed", "true")
        gm.get_by_role("button", name="Finish round").click()
        expect(tv.get_by_role("status")).to_contain_text("Round 2")
        expect(ann.get_by_role("status")).to_have_text("Give your orders")
    heard = " ".join(line.public for line in Battle.open(path, autosave=False).lines)
    assert "Pikes: Rally" in heard
    assert "Bows shooting at Ogres" in heard


def test_cinematic_with_a_phone_that_loses_the_table(lab):
    battle = seated("dreadaxe-siege")
    with table(lab, battle) as at:
        button(at.ann, "Sir Edward", "Shoot").click()
        at.ann.get_by_role("button", name="Ready").click()
        button(at.ben, "Sir Jacob", "Melee").click()
        at.ben.get_by_label("The rule for Heroic Feat").click()
        expect(at.ben.get_by_role("dialog")).to_contain_text("worth +10")
        at.ben.get_by_role("button", name="Close").click()
        button(at.ben, "Sir Jacob", "Heroic Feat").click()
        expect(button(at.ben, "Sir Jacob", "Heroic Feat")).to_have_attribute("aria-pressed", "true")
        type_die(at.ben, "Sir Jacob", 11)
        expect(at.ben.locator("#refusal")).to_contain_text("from 1 to 10")
        type_die(at.ben, "Sir Jacob", 7)
        expect(at.ben.get_by_text("You rolled 7")).to_be_visible()
        expect(at.ann.get_by_role("status")).to_have_text("Roll, or leave it to the GM")
        at.invitation.close()
        expect(at.ann.locator("#trouble")).to_have_text("Looking for the table…")
        battle.finish_round()
        with battlebook.invite(battle, host=HERE):
            expect(at.ann.get_by_role("status")).to_have_text("Say what you do this round")
            expect(at.tv.get_by_role("status")).to_contain_text("Round 2")
    assert battle.rolls["total"][1] == 7 + 9 + 10
    assert any(line.text.startswith("Sir Edward shoots") for line in battle.lines)


def test_story_and_a_withdrawn_link(lab):
    battle = seated("tors-creek").play(1)
    with table(lab, battle) as at:
        # The second half of a double tap must not land on the titles.
        button(at.ann, "Brann", "Easy").dblclick(delay=150)
        expect(at.ann.get_by_text("Easy: which encounter?")).to_be_visible()
        assert battle.question.what == "title"
        button(at.ann, "Brann", "Fight!").click()
        expect(at.tv.get_by_role("log")).to_contain_text("Brann takes Fight!")
        battle.choose("Brann", "Survived")
        button(at.ben, "Sela", "Rest").click()
        expect(at.ann.get_by_role("log")).to_contain_text("Sela rests")
        battle.finish_round()
        expect(at.tv.get_by_role("status")).to_contain_text("Phase 3")
        at.invitation.withdraw("Ben")
        expect(at.ben.locator("#trouble")).to_contain_text("no longer in use")
        expect(at.ben.locator("main")).to_have_text("")

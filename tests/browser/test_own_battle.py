"""A GM's own battle in a real browser: from a spreadsheet, by way of the players' screen, to the report."""

import base64
import re

import pytest
from playwright.sync_api import expect

import battlebook
from tests.helpers import drawing
from tests.helpers.kit import DATA
from tests.helpers.rosters import AWKWARD, HEAD, xlsx

NAMES = AWKWARD[:5]


@pytest.mark.browser
def test_from_a_spreadsheet_to_the_report(lab, tmp_path):
    gm = lab.open("build")
    players, frames = listen(lab)
    screen = players.locator(".bb-tv")
    expect(screen).to_contain_text("Waiting", timeout=90_000)
    gm.bring_to_front()  # A window behind another draws once a second, and every click waits for two frames.
    build(gm, tmp_path)

    gm.get_by_label("Your narration").fill("The steward is a spy")
    gm.get_by_label("secret", exact=True).check()
    gm.get_by_label("Your narration").press("Enter")
    expect(gm.locator(".bb-lines")).to_contain_text("steward")
    gm.locator(".bb-finish").click()
    expect(screen.locator("header")).to_contain_text(re.compile("Round 2|Victory|draw", re.IGNORECASE))
    expect(gm.locator(".bb-undo")).to_be_enabled()
    for name in NAMES:
        expect(gm.locator(".bb-board")).to_contain_text(name)
        expect(screen).to_contain_text(name)
    gm.get_by_role("tab", name="Share").click()
    gm.get_by_label("Number: what the players hear").fill("<b>1,000</b>")
    gm.get_by_label("Spread a rumour of Number").click()
    expect(screen.locator("tr", has_text="Warriors")).to_contain_text("<b>1,000</b> rumoured")
    received = b"".join(frames)
    assert b"Warriors" in received
    assert re.findall(rb".{0,80}(?:steward|of 150|Outnumbering|\.battle).{0,40}", received) == []

    gm.get_by_label("Edition").select_option("players")
    gm.get_by_role("button", name="Write the full report").click()
    with lab.context.expect_page() as opened:
        gm.get_by_role("link", name="uploaded-battle-report-players.html").click()
    expect(opened.value.locator("h1")).to_have_text("Uploaded battle")
    expect(opened.value.locator("svg.marks").first).to_be_visible()
    assert "steward" not in opened.value.content()
    opened.value.close()
    gm.bring_to_front()

    scenario = battlebook.load(path := lab.folder / "scenarios/uploaded-battle.yaml")
    path.unlink()
    assert [(troop.name, troop.count) for troop in scenario.sides[0].troops][3:] == [("NA", 40), ("Żołnierze", 12)]
    (save,) = lab.folder.glob("battles/*.battle")
    assert (battle := battlebook.Battle.open(save, False)).scenario == scenario and battle.can_undo
    drag_and_paste(gm)


def listen(lab):
    """The players' window, and every message that its kernel sends it."""
    frames = []

    def received(event):
        data, binary = event["response"]["payloadData"], event["response"]["opcode"] == 2
        frames.append(base64.b64decode(data) if binary else data.encode())

    def eavesdrop(page):
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.on("Network.webSocketFrameReceived", received)

    return lab.open("players", before=eavesdrop), frames


def build(gm, tmp_path):
    (sheet := tmp_path / "army.xlsx").write_bytes(xlsx([["Our army"], HEAD, *([name, 12, 3] for name in NAMES)]))
    gm.get_by_label("Title", exact=True).fill("Uploaded battle", timeout=90_000)
    gm.get_by_role("button", name="Defenders").click()
    gm.get_by_role("button", name="From a spreadsheet").first.click()
    with gm.expect_download() as download:
        gm.get_by_text("Download a template").click()
    assert download.value.path().read_text("utf-8").startswith("Name,Count")
    gm.locator("[data-upload=upload]").set_input_files(sheet)
    expect(gm.locator(".bb-preview td:first-child")).to_have_text(NAMES)
    gm.get_by_role("button", name="Use these instead").click()
    # A mistake's message moves the rows below it, but not from under a slow click.
    gm.get_by_label("Defenders: NA: Count").fill("x")
    gm.get_by_role("button", name="Add hero").click(delay=300)
    expect(gm.get_by_label("Defenders: New hero: Name")).to_be_focused()
    gm.get_by_label("Remove: Defenders: New hero").click()
    gm.get_by_label("Defenders: NA: Count").fill("40")
    gm.get_by_role("button", name="Save and play").click()
    expect(gm.locator(".bb-build-bar")).to_contain_text("saved as scenarios/uploaded-battle.yaml")


def drag_and_paste(gm):
    """The rest of what only a browser can do in the builder."""
    gm.get_by_role("button", name="Back to the builder").click()
    gm.get_by_label("What to open").select_option("new:massive")
    gm.get_by_role("button", name="Open", exact=True).click()
    drawing.open_drawing(gm)
    drawing.draw_wood(gm, (0.4, 0.1), (0.6, 0.3))
    drawing.close_drawing(gm)
    gm.get_by_role("button", name="Map", exact=True).click()
    gm.locator(".bb-aside .bb-area").drag_to(gm.locator(".bb-aside .bb-ground"), force=True)
    expect(gm.get_by_label("Wood: Centre (ft), down")).to_have_value(re.compile(r"^4[45]\d$"))
    gm.get_by_role("button", name="Raiders", exact=True).click()
    gm.get_by_role("button", name="From a spreadsheet").click()
    gm.get_by_label("Paste cells").fill((DATA / "creatures.csv").read_text("utf-8").replace(",", "\t"))
    gm.get_by_role("button", name="Use these instead").click()
    expect(gm.locator(".bb-aside .bb-name")).to_have_text(["Spears", "Bows", "Horde", "Levy", "Brutes"])
    gm.get_by_role("button", name="From a spreadsheet").click()
    gm.locator("[data-upload=upload]").set_input_files(DATA / "sheets/bestiary.csv")
    gm.get_by_label("How many: Ogre").press_sequentially("125", delay=20)
    gm.get_by_role("button", name="Use these instead").click()
    expect(gm.locator(".bb-made-of")).to_have_text(["125 Ogres"])

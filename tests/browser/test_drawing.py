"""What only a browser can show of drawing the field: the pointer, the keys and a picture's file."""

import json
import random
import re
import struct

import pytest
from playwright.sync_api import expect

from tests.helpers import drawing


def bitmap(wide, high):
    """Noise, in a format that a scenario cannot hold."""
    pixels = random.Random(1).randbytes(3 * wide * high)
    sizes = struct.pack("<IIIIiiHH", 54 + len(pixels), 0, 54, 40, wide, high, 1, 24)
    return b"BM" + sizes + bytes(24) + pixels


@pytest.mark.browser
@pytest.mark.slow
def test_slips_of_the_hand_while_drawing(lab, tmp_path):
    page = lab.open("build")
    page.get_by_label("What to open").select_option("new:massive", timeout=90_000)
    page.get_by_role("button", name="Open", exact=True).click()
    drawing.open_drawing(page)
    assert page.locator(drawing.MAP).bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    areas, corners = page.locator(".bb-area"), page.locator(".bb-corner")
    before = areas.count()

    (picture := tmp_path / "scan.bmp").write_bytes(bitmap(1600, 800))
    drawing.use_picture(page, picture)
    expect(page.locator(".bb-key")).to_contain_text("1,800 by 900 ft")

    # A stray point is taken back, and a double click ends the wall without beginning another.
    drawing.take(page, "Wall")
    for point in [(0.3, 0.4), (0.9, 0.9)]:
        drawing.click(page, point)
    page.keyboard.press("Control+z")
    drawing.click(page, (0.4, 0.6))
    page.mouse.dblclick(*drawing.on_screen(page, (0.3, 0.8)))
    expect(areas).to_have_count(before + 1)
    expect(page.locator(".bb-dots")).to_have_attribute("d", "")

    page.keyboard.press("Escape")
    expect(corners).to_have_count(0)
    drawing.click(page, (0.35, 0.5))
    expect(corners).to_have_count(3)
    drawing.drag(page, (0.4, 0.6), (0.5, 0.6))
    expect(corners.nth(1)).to_have_attribute("cx", re.compile(r"^(89[89]|90[012])"))
    page.keyboard.press("Control+z")
    expect(corners.nth(1)).to_have_attribute("cx", re.compile(r"^(71[89]|72[012])"))
    corners.nth(1).dblclick()
    expect(corners).to_have_count(2)
    drawing.click(page, (0.3, 0.5))
    page.keyboard.press("Delete")
    expect(areas).to_have_count(before)
    page.get_by_label("Undo on the map").click()
    expect(areas).to_have_count(before + 1)
    drawing.close_drawing(page)

    latest = max(lab.folder.glob("battles/drafts/*.json"), key=lambda path: path.stat().st_mtime_ns)
    draft = json.loads(latest.read_bytes())["data"]
    assert draft["map"]["image"].startswith("data:image/jpeg")
    assert draft["terrain"][-1]["path"] == [pytest.approx(end, abs=3) for end in ([540, 360], [540, 720])]
    assert lab.errors == []

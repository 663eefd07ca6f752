"""Draws on the builder's map with the mouse, as a GM would.

A point is `(east, south)` in shares of the field, from 0 to 1. Each helper waits for its result, and returns how many
times it pressed the mouse's button, so that a test can add them up.
"""

from playwright.sync_api import expect

MAP = ".bb-builder .bb-map"


def open_drawing(page):
    page.get_by_role("button", name="Draw the field").click()
    expect(page.locator(f"{MAP}:popover-open .bb-tools")).to_be_visible()
    return 1


def close_drawing(page):
    page.locator(MAP).get_by_role("button", name="Done").click()
    expect(page.locator(".bb-easel")).to_have_count(0)
    return 1


def use_picture(page, path):
    """Two clicks: the button, and the file."""
    page.get_by_label("Picture of the field").set_input_files(path)
    expect(page.locator(f"{MAP} .bb-pictured")).to_be_visible()
    return 2


def set_scale(page, start, end, feet):
    clicks = take(page, "Scale") + drag(page, start, end)
    expect(page.get_by_label("Length of the line")).to_be_focused()
    page.keyboard.type(f"{feet}\n")
    expect(page.get_by_label("Length of the line")).to_have_count(0)
    return clicks


def draw_wall(page, points, closed=False):
    return draw_line(page, "Wall", [*points, points[0]] if closed else points)


def draw_river(page, points):
    """Traced in one drag."""
    return _making(page, "River", lambda: drag(page, *points))


def draw_wood(page, corner, opposite):
    return draw_area(page, "Wood", corner, opposite)


def put_gate(page, point):
    return _making(page, "Gate", lambda: click(page, point))


def put_bridge(page, point):
    return _making(page, "Bridge", lambda: click(page, point))


def let_it_be_broken_in(page):
    """For the gate that has just been put in."""
    button = page.get_by_role("button", name="break it in")
    button.click()
    expect(button).to_have_count(0)
    return 1


def draw_line(page, tool, points):
    """One click at each corner."""

    def stroke():
        clicks = sum(click(page, point) for point in points)
        if points[0] != points[-1]:
            page.keyboard.press("Enter")
        return clicks

    return _making(page, tool, stroke)


def draw_area(page, tool, corner, opposite):
    return _making(page, tool, lambda: drag(page, corner, opposite))


def move_unit(page, name, point):
    clicks = take(page, "Move")
    token = page.locator(f"{MAP} .bb-token[data-unit$='/{name}']")
    before = token.get_attribute("transform")
    token.locator(".bb-counter").hover(force=True)
    page.mouse.down()
    page.mouse.move(*on_screen(page, point), steps=2)
    page.mouse.up()
    expect(token).not_to_have_attribute("transform", before)
    return clicks + 1


def take(page, tool):
    """Picks up a tool, unless it is in hand."""
    radio = page.locator(f".bb-tool [value='{tool}']")
    if radio.is_checked():
        return 0
    radio.locator("..").click()
    return 1


def on_screen(page, point):
    box = page.locator(f"{MAP} .bb-ground").bounding_box()
    return box["x"] + point[0] * box["width"], box["y"] + point[1] * box["height"]


def click(page, point):
    page.mouse.click(*on_screen(page, point))
    return 1


def drag(page, start, *rest):
    page.mouse.move(*on_screen(page, start))
    page.mouse.down()
    for point in rest:
        page.mouse.move(*on_screen(page, point), steps=2)
    page.mouse.up()
    return 1


def _making(page, tool, stroke):
    areas = page.locator(f"{MAP} .bb-area")
    before = areas.count()
    clicks = take(page, tool) + stroke()
    expect(areas).not_to_have_count(before)
    return clicks

"""In a real JupyterLab: widgets."""

import pytest

from battlebook import Battle
from tests.helpers.cinematic import PUBLISHED_DICE
from tests.helpers.kit import standing


def in_kernel(page, expression):
    script = """async (expression) => {
      const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
      const reply = await kernel.requestExecute({ code: "", silent: true, user_expressions: { expression } }).done;
      return reply.content.user_expressions.expression.data["text/plain"];
    }"""
    return page.evaluate(script, expression)


@pytest.mark.browser
def test_the_siege_in_a_browser(lab):
    from playwright.sync_api import expect

    def survivors(*numbers):
        for field, number in zip(page.locator(".bb-troops [data-field=count]").all(), numbers, strict=True):
            expect(field).to_have_value(str(number))

    page = lab.open("cinematic")
    dice = page.get_by_label("Your own dice")
    dice.fill("12")
    assert page.evaluate("[...document.styleSheets].filter(s => /bb-hero /.test(s.ownerNode.innerHTML)).length") == 1
    dice.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("A d10 cannot show 12")
    dice.fill("")
    for face in PUBLISHED_DICE:
        page.keyboard.type(f"{face}\n")
    expect(page.locator(".bb-next")).to_have_text("Take losses, check morale")
    page.click(".bb-next")
    survivors(27, 18, 10, 405, 50, 22)
    casualties, totals, chances = page.locator(".bb-charts .bb-chart").all()
    expect(casualties.locator(".mark-rect.role-mark path")).to_have_count(6)
    expect(totals.locator(".mark-symbol.role-mark path")).to_have_count(2)
    expect(chances.locator(".mark-rect.role-mark path")).to_have_count(6, timeout=90_000)
    expect(page.locator(".bb-screen")).to_be_in_viewport(ratio=0.98)
    for theme in ("Dark", "Light"):
        lab.theme(page, theme)
        page.wait_for_function(
            "[...document.querySelectorAll('.bb-charts .bb-chart')]"
            ".every((chart) => Math.abs(chart.querySelector('svg').clientWidth - chart.clientWidth) < 3)"
        )

    page.click(".bb-undo")
    survivors(30, 20, 10, 450, 50, 25)
    lab.restart(page)
    expect(page.locator(".bb-next")).to_have_text("Take losses, check morale")
    page.click(".bb-redo")
    survivors(27, 18, 10, 405, 50, 22)

    # The first note ends an edit, and so takes away the box above its own.
    page.get_by_label("Castle: Drama Points").fill("1")
    page.get_by_label("Your narration").click()
    expect(page.get_by_label("Reason for that change")).to_be_visible()
    page.get_by_label("secret", exact=True).check()
    page.get_by_label("Your narration").click()
    for count, text in enumerate(["The cook is a traitor", "He opens the gate"], 1):
        page.keyboard.type(f"{text}\n")
        expect(page.locator(".bb-narration .bb-tag", has_text="secret")).to_have_count(count)

    in_kernel(page, "(held := table.screen)")
    old = page.locator(".bb-screen").element_handle()
    lab.command(page, "notebook:run-all-cells")
    old.wait_for_element_state("hidden")
    expect(page.locator(".bb-round")).to_have_text("Round 2")
    expect(page.get_by_label("secret", exact=True)).to_be_checked()
    # The old screen is still open, but no longer drawn.
    assert in_kernel(page, "bool(held.controls.comm), held.controls.asleep, held.odds.asleep") == "(True, True, True)"
    assert in_kernel(page, "table.screen.controls.asleep") == "False"

    (save,) = (lab.folder / "battles").iterdir()
    before = Battle.open(save, autosave=False)
    page.evaluate("for (let n = 0; n < 20; n++) document.querySelector('.bb-next').click()")
    for _ in range(20):
        before.next()
    expect(page.locator(".bb-ask")).to_have_text(before.prompt)
    expect(page.locator(".bb-round")).to_have_text(f"Round {before.round}")
    lab.command(page, "docmanager:save")
    page.reload()
    expect(page.locator(".bb-round")).to_have_text(f"Round {before.round}")
    expect(totals.locator(".mark-symbol.role-mark path").first).to_be_visible()
    assert standing(Battle.open(save, autosave=False)) == standing(before)
    if not before.over:
        page.click(".bb-to-end")
        expect(page.get_by_role("tab", name="Log", exact=True)).to_be_focused()
    expect(page.locator(".bb-next")).to_have_text("Battle over")

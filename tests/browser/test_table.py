"""The table screen with the GM's own dice, a hasty mouse, and a kernel that goes away."""

import re

import pytest

from battlebook import Battle

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect


def saved(lab):
    (path,) = (lab.folder / "battles").glob("*.battle")
    return Battle.open(path, autosave=False)


def type_over(box, text):
    box.fill(str(text))
    box.press("Enter")


@pytest.mark.slow
def test_the_siege_with_typed_dice_and_a_correction_in_every_round(lab):
    page = lab.open("cinematic")
    dice, log, green = page.get_by_label("Your own dice"), page.get_by_role("log"), page.locator(".bb-next")
    type_over(page.get_by_label("Castle: Willpower"), 1)
    for round_ in range(1, 7):
        type_over(dice, "1")
        expect(green).to_have_text("Roll Constitution")
        type_over(page.get_by_label("Castle: Influence"), 4 - round_)
        page.get_by_role("button", name="Forgot it?").click()
        expect(log.locator(".bb-line").last).to_contain_text("1 change now counted")
        # Castle fails every roll, and the spare 1 waits for its morale check.
        type_over(dice, "1 1 1 10 10 10 1")
        expect(green).to_have_text("Take losses, check morale")
        expect(dice).to_have_value("1")
        green.click()
        if round_ == 1:
            expect(green).to_have_text("Fight on")
            green.click()
        if round_ < 6:
            expect(page.locator(".bb-round")).to_have_text(f"Round {round_ + 1}")
    expect(green).to_have_text("Battle over")
    battle = saved(lab)
    assert (battle.outcome, battle.forces["count"].tolist()) == ("Dreadaxe", [0, 0, 0, 450, 50, 25])
    # 1 on the die, Intelligence 3, Influence as corrected, the walls, and each one-use modifier in its round.
    totals = battle.rolls.query("name == 'Castle' and roll == 'battle_test'")["total"].tolist()
    assert totals == [11, 10, 11, 6, 5, 4]


@pytest.mark.slow
def test_a_hasty_mouse_and_a_kernel_that_goes_away(lab):
    page = lab.open("cinematic")
    dice, green, log = page.get_by_label("Your own dice"), page.locator(".bb-next"), page.get_by_role("log")
    type_over(page.get_by_label("Justin: Life Points"), 6)
    page.get_by_label("Heal Justin").dblclick(delay=120)
    expect(page.get_by_label("Justin: Life Points")).to_have_value("26")
    green.dblclick(delay=120)
    expect(green).to_have_text("Roll Constitution")
    type_over(dice, "11")
    expect(page.get_by_role("alert")).to_contain_text("A d10 cannot show 11")
    assert [step.stage for step in saved(lab).steps] == ["Battle Test"] * 3

    page.wait_for_timeout(500)
    page.get_by_role("tab", name="Dice").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Dice to roll").fill("3d8+")
    page.get_by_role("button", name="Roll", exact=True).click(delay=400)
    expect(page.get_by_role("alert")).to_contain_text("nothing follows")
    expect(page.locator(".bb-tabs [role=status] h2")).to_have_count(0)

    lab.command(page, "docmanager:save")
    page.reload()
    lab.until_awake(page)
    expect(dice).to_have_value("")
    green.click()
    expect(green).to_have_text("Take losses, check morale")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("not answering.*Run All", re.DOTALL))
    assert page.evaluate("Boolean(document.querySelector('.bb-controls').closest('[inert]'))")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.changeKernel({name: 'python3'}).then(() => null)")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(log).to_contain_text("Goblins")

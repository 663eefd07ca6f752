"""In a real JupyterLab: story screen."""

import pytest
from playwright.sync_api import expect


def words_broken(page):
    """The words on the board that run over two lines."""
    return page.evaluate("""() => {
      const broken = [];
      const walker = document.createTreeWalker(document.querySelector(".bb-story-board"), NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[A-Za-z]+/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, word.index);
          range.setEnd(walker.currentNode, word.index + word[0].length);
          if (range.getClientRects().length > 1) broken.push(word[0]);
        }
      }
      return broken;
    }""")


@pytest.mark.browser
@pytest.mark.slow
def test_tors_creek_with_typed_dice_and_a_correction_in_every_phase(lab):
    page = lab.open("story")
    board, ask, log = page.locator(".bb-story-board"), page.locator(".bb-ask"), page.locator(".bb-lines")
    box = page.get_by_label("Your own dice", exact=True)

    def click(*labels):
        for label in labels:
            board.get_by_role("button", name=label, exact=False).first.click()

    def dice(faces):
        box.fill(faces)
        box.press("Enter")

    def turn(name, *labels):
        expect(ask).to_contain_text(f"{name}: choose what to do")
        click(*labels)

    def correct(label, value, line):
        board.get_by_label(label).fill(value)
        board.get_by_label(label).press("Enter")
        expect(log).to_contain_text(line)

    def roll(way, faces):
        expect(board.locator(".bb-settle")).to_be_visible()
        box.fill(faces)
        click(way)

    expect(ask).to_contain_text("Battle Factor", timeout=90_000)
    dice("20")
    click("Battle Plan")
    roll("Roll it", "10 10")
    click("Begin the battle")

    turn("Brann", "Front Line Clash!", "Died")
    board.get_by_label("Brann, phase 1: change this result").select_option("survived")
    expect(board.get_by_label("Brann: hit points")).to_have_value("34")
    turn("Wick", "Easy", "Fight!")
    roll("Quick combat", "6 4 13 5 10 1")
    expect(board.get_by_label("Wick: hit points")).to_have_value("16")
    turn("Ilya", "Rest")
    turn("Dorn", "Flank Attack!")
    roll("By chance", "100")

    turn("Brann", "Rest")
    turn("Sela", "Problematic", "En Masse!", "Quick combat, with your own dice")
    expect(ask).to_contain_text("round 1")
    dice("2 20 8 20 7")
    expect(board.get_by_label("Sela: hit points")).to_have_value("12")
    correct("Sela: hit points", "15", "12 → 15")
    dice(" ".join(["1"] * 13))
    turn("Wick", "Rest")
    expect(ask).to_contain_text("Medical Aid")
    dice("10 4")
    turn("Ilya", "Average", "Skirmish", "Survived")
    turn("Dorn", "Problematic", "En Masse!", "Died")

    expect(board.locator(".bb-deadline")).to_have_text("Save now")
    turn("Brann", "Problematic")
    expect(board.get_by_role("button", name="Powerful Foe!")).to_be_focused()
    page.keyboard.press("Enter")
    click("Survived")
    expect(board.locator(".bb-wanted")).to_be_visible()
    correct("value of the foe's goods", "300", "0 → 300")
    turn("Sela", "Heal Dorn", "Survived")
    expect(ask).to_contain_text("revival")
    dice("2")
    turn("Wick", "Easy", "Rally!")
    roll("By chance", "100 10")
    turn("Ilya", "Rest")

    turn("Brann", "Rest")
    turn("Sela", "Easy", "Blessings", "Survived")
    turn("Wick", "Easy", "Fight!", "Survived")
    board.get_by_label("Wick, phase 4: change this result").select_option("failed")
    expect(log).to_contain_text("Wick is fallen")
    turn("Ilya", "Average", "Skirmish", "Survived")
    # Brann 15 + 15, Sela 18 + 10, Wick 15 + 5 + 5 - 5, Ilya 10 + 10, Dorn 25 - 10, and the Battle Factor.
    expect(board.locator(".bb-sum")).to_contain_text("= 133")
    page.click(".bb-next")
    expect(ask).to_contain_text("loot")
    dice("50 5 10 1 1 2 2 3 3")
    expect(board.get_by_label("Brann: money")).to_have_value(str(50 + 5 + 200 + 30 + 30))
    correct("Wick: money", "777", "777 silver crowns")
    click("Wick: back to what was earned")
    expect(board.get_by_label("Wick: money")).to_have_value("204")
    expect(page.locator(".bb-charts .bb-chart:has(.mark-rect.role-mark path)")).to_have_count(3)
    expect(page.locator(".bb-charts")).to_contain_text("Win 130")
    expect(page.locator(".bb-error")).to_have_count(0)
    assert board.evaluate("board => board.scrollHeight - board.clientHeight") <= 1
    assert words_broken(page) == []

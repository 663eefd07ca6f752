"""In a real JupyterLab: lessons."""

import pytest
from playwright.sync_api import expect


@pytest.mark.browser
def test_a_lesson_in_the_browser(lab):
    page = lab.open("lessons/cinematic")
    expect(page.get_by_role("heading", name="Learn Cinematic Battle")).to_be_in_viewport()
    bench, quiz = page.locator(".bb-bench").first, page.locator(".bb-quiz").first
    bench.get_by_role("button", name="7", exact=True).click()
    expect(bench).to_contain_text("The round is tied at 18")
    quiz.get_by_label("Your answer").fill("13")
    quiz.get_by_label("Your answer").press("Enter")
    expect(quiz).to_contain_text("That leaves out the die")
    chart = page.locator(".bb-bench .bb-chart").first
    chart.scroll_into_view_if_needed()
    expect(chart).to_contain_text("450 of 450")
    page.locator(".bb-next").first.click()
    expect(page.locator(".bb-coach").first).to_contain_text("Each troop type rolls")
    page.get_by_role("button", name="Start again").first.click()
    expect(page.locator(".bb-coach").first).to_contain_text("The catapult bombs are set")
    assert not (lab.folder / "battles").exists()
    assert lab.errors == []

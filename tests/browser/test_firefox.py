"""A round of each system in Firefox, which Playwright cannot drive."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from battlebook import Battle

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def firefox():
    browser, driver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (browser and driver):
        (pytest.fail if os.environ.get("BATTLEBOOK_NEEDS_BROWSER") else pytest.skip)("no Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # So that it is offline.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        firefox.set_window_size(1366, 860)
        yield firefox


@pytest.mark.parametrize(("system", "second"), [("cinematic", "Round 2"), ("massive", "Round 2"), ("story", "Phase 2")])
def test_a_round_in_firefox(lab, firefox, system, second):
    wait = WebDriverWait(firefox, 60, 0.1, [WebDriverException])

    def part(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(selector):
        log = part("[role=log]").get_attribute("textContent")
        wait.until(lambda _: part(selector).click() is None)
        wait.until(lambda _: part("[role=log]").get_attribute("textContent") != log)

    firefox.get(lab.address(system))
    try:
        wait.until(lambda _: part(".bb-next") and part("[data-reveal]").location_once_scrolled_into_view["y"] >= 0)
        press(".bb-next")
        while part(".bb-round").text != second:
            press(".bb-finish")
        wait.until(lambda _: "%" in part(".bb-odds-names").text and part(".bb-charts .role-mark path"))
        assert not firefox.find_elements(By.CSS_SELECTOR, ".bb-error")
        (save,) = lab.folder.glob("battles/*.battle")
        assert Battle.open(save, autosave=False).round == 2
    finally:
        firefox.execute_script("return jupyterapp.serviceManager.sessions.shutdownAll()")

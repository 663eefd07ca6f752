"""In a real JupyterLab: names."""

import pytest

from battlebook import Battle
from tests.helpers.names import renamed


@pytest.mark.browser
@pytest.mark.slow
def test_the_odds_bar_cuts_off_no_name_or_figure(lab):
    long = {"Militia": "Wardens of the Western Marches", "Raiders": "The Fen host of Old Grimmelshausen"}
    Battle(renamed("skirmish", **long), seed=1).save(lab.folder / "battles/long.battle")
    names = lab.open("cinematic").locator(".bb-odds-names")
    names.locator("b").first.wait_for(timeout=90_000)
    assert all(name in names.inner_text() for name in long.values())
    assert names.evaluate("bar => [bar, ...bar.children].every(box => box.scrollWidth <= box.clientWidth)")

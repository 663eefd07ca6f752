import os

import pytest
from hypothesis import HealthCheck, settings

from battlebook.engine import house_rules, system
from battlebook.engine.compiler.cache import compile_all

# Errors in widget callbacks are raised, where a GM would see a banner.
os.environ["BATTLEBOOK_RAISE"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    # Otherwise each worker would compile the same rules.
    if session.config.getoption("numprocesses", None):
        compile_all(os.cpu_count())


@pytest.fixture(scope="session")
def _lab(tmp_path_factory):
    from tests.helpers.lab import CHROMIUM, LESS_SHARP, running_lab

    if not CHROMIUM:
        (pytest.fail if os.environ.get("BATTLEBOOK_NEEDS_BROWSER") else pytest.skip)("no Chromium on PATH")
    # So that no test's wait depends on whether the rules were compiled before.
    compile_all(os.cpu_count())
    with running_lab(tmp_path_factory.mktemp("lab"), startup=LESS_SHARP) as lab:
        yield lab


@pytest.fixture
def lab(_lab):
    """JupyterLab on a fresh copy of the kit. The test fails if the page reaches for the network."""
    _lab.blocked.clear()
    yield _lab
    _lab.reset()
    assert _lab.blocked == []


@pytest.fixture
def own_definitions(monkeypatch):
    """Whatever system or house rule the test defines is forgotten afterwards."""
    monkeypatch.setattr(system, "_systems", dict(system._systems))
    monkeypatch.setattr(house_rules, "_defined", {})

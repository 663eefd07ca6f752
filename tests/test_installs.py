"""battlebook installed outside the checkout plays a battle in the browser.

These fetch packages and take minutes, so they run only on request: `pytest -m installs`.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.helpers.kit import ROOT
from tests.helpers.lab import running_lab

pytestmark = pytest.mark.installs


def run(*line, **options):
    subprocess.run([*map(str, line)], check=True, **options)


def venv(folder, *requirements):
    run(sys.executable, "-m", "venv", folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "-m", "pip", "install", "-q", "--no-compile", *requirements)
    return python


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT)
    return venv(folder / "env", next(folder.glob("*.whl")))


def git_url(folder):
    return venv(folder / "env", f"git+{ROOT.as_uri()}")


def lowest_versions(folder):
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return venv(folder / "env", ROOT, *(need.replace(">=", "==") for need in needs))


def micromamba(folder):
    if not shutil.which("micromamba"):
        pytest.skip("no micromamba on PATH")
    run("micromamba", "create", "-y", "-q", "-p", folder / "env", "-f", "environment.yml", cwd=ROOT)
    return folder / "env" / ("python.exe" if os.name == "nt" else "bin/python")


@pytest.mark.parametrize("install", [wheel, git_url, lowest_versions, micromamba])
def test_an_installed_kit_plays_every_system(install, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    python = install(tmp_path)
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("BATTLEBOOK_CACHE", str(tmp_path / "cache"))
    with running_lab(tmp_path / "game night", python) as lab:
        for system in ("cinematic", "massive", "story"):
            page = lab.open(system)
            page.click(".bb-next")
            page.click(".bb-finish")
            expect(page.locator(".bb-odds")).to_contain_text(re.compile(r"\d%"), timeout=180_000)
            expect(page.locator(".bb-charts .role-mark path").first).to_be_attached()
            page.click(".bb-to-end")
            expect(page.locator(".bb-next")).to_be_disabled()
            expect(page.locator(".bb-error")).to_have_count(0)
        page = lab.open("what-if")
        expect(page.locator(".bb-figures")).to_be_visible()
        page = lab.open("build")
        expect(page.locator(".bb-panel").first).to_be_visible()
        assert lab.blocked == []
    (save, *_) = (tmp_path / "game night/battles").glob("*.battle")
    run(python, "-m", "battlebook", "report", save, "-o", tmp_path / "report.html", cwd=tmp_path)
    assert "<svg" in (tmp_path / "report.html").read_text()

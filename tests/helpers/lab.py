"""Drives a real JupyterLab, started by `battlebook lab`, in Chromium with the network blocked."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from battlebook.files.folder import KIT

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Otherwise every open table would spend a minute of the processor on sharpening its odds.
LESS_SHARP = """
import sys
sys.modules["rfc3987_syntax"] = None  # An optional check of jsonschema's, which takes a second to import.
from battlebook.widgets import well_played, worker
worker.SHARP = 2 * worker.QUICK
well_played.MOST_BATTLES = 2 * well_played.LEAST_BATTLES
"""
PATIENCE = 90_000
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
SCREEN = {"width": 1366, "height": 768}
EMPTY_THE_WINDOW = """async () => {
  if (document.fullscreenElement) await document.exitFullscreen();
  for (const tab of [...jupyterapp.shell.widgets("main")]) if (tab.context) tab.dispose();
  await jupyterapp.serviceManager.sessions.shutdownAll();
}"""
expect.set_options(timeout=PATIENCE // 3)


class Lab:
    def __init__(self, folder, url, token, context):
        self.folder, self.url, self.token, self.context = folder, url, token, context
        self.blocked, self.errors = [], []
        self._spare = None
        context.set_default_timeout(PATIENCE // 3)
        # Routing would do as well, but turns off the browser's cache.
        context.on("request", self._note)

    def _note(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self.blocked.append(request.url)

    def open(self, notebook, before=None):
        """A window on `notebooks/<notebook>.ipynb`, once it has run. `before` is given a new, blank page."""
        if self._spare and not before:
            page, self._spare = self._spare, None
            self.command(page, "docmanager:open", path=f"notebooks/{notebook}.ipynb")
            self._until_idle(page)
        else:
            page = self.context.new_page()
            page.on("pageerror", lambda error: self.errors.append(str(error)))
            if before:
                before(page)
            page.goto(self.address(notebook))
            self._until_idle(page)
        if (KIT / f"notebooks/{notebook}.ipynb").exists():
            self.until_awake(page)
        else:
            self.command(page, "notebook:run-all-cells")
        return page

    def _until_idle(self, page):
        page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'", timeout=PATIENCE)
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    def address(self, notebook):
        return f"{self.url}/lab/workspaces/{secrets.token_hex(4)}/tree/notebooks/{notebook}.ipynb?token={self.token}"

    def until_awake(self, page):
        """Waits until one of the kit's notebooks has run by itself."""
        page.wait_for_function(f"{NOTEBOOK}?.hasClass('bb-awake')", timeout=PATIENCE)

    def settle(self, page):
        """Waits until the screen has scrolled itself into view, which would spoil a drag."""
        page.wait_for_function("document.querySelector('[data-reveal]')?.getBoundingClientRect().y < 200")

    def command(self, page, name, **args):
        page.evaluate("([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)", [name, args])

    def restart(self, page):
        """Restarts the kernel, and waits for one of the kit's notebooks to run again."""
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        self.until_awake(page)

    def theme(self, page, name):
        """`Light` or `Dark`."""
        self.command(page, "apputils:change-theme", theme=f"JupyterLab {name}")
        page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {name}']", state="attached")
        page.wait_for_selector("#jupyterlab-splash", state="detached")

    def reset(self):
        """Ends every kernel, and forgets every battle. One empty window is kept, since JupyterLab is slow to load."""
        for page in self.context.pages[1:]:
            page.close()
        for page in self.context.pages:
            page.evaluate(EMPTY_THE_WINDOW)
            page.set_viewport_size(SCREEN)
            page.bring_to_front()
            self._spare = page
        for name in ("battles", ".battlebook_cache"):
            shutil.rmtree(self.folder / name, ignore_errors=True)


@contextmanager
def running_lab(folder, python=sys.executable, startup=""):
    """`startup` is code for each kernel to begin with."""
    folder, token = Path(folder), secrets.token_hex(16)
    folder.mkdir(parents=True, exist_ok=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    private = {f"JUPYTER{name}_DIR": str(folder / ".jupyter") for name in ("_CONFIG", "_RUNTIME")}
    private["IPYTHONDIR"] = str(folder / ".ipython")
    (profile := folder / ".ipython/profile_default/startup").mkdir(parents=True, exist_ok=True)
    # JupyterLab asks each kernel for its history, which would bring one test's code into the next one's window.
    (profile.parent / "ipython_config.py").write_text("c.HistoryManager.enabled = False")
    (profile / "tests.py").write_text(startup)
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--LabApp.expose_app_in_browser=True"]
    options += ["--KernelManager.shutdown_wait_time=0.2", "--LanguageServerManager.autodetect=False"]
    url = f"http://127.0.0.1:{port}"
    with (folder / ".server.log").open("w") as log:
        server = subprocess.Popen(
            [python, "-m", "battlebook", "lab", ".", "--", *options],
            cwd=folder,
            env=os.environ | private | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        _until_up(url, server, folder / ".server.log")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, OFFLINE])
            yield Lab(folder, url, token, browser.new_context(viewport=SCREEN))
    finally:
        server.terminate()
        server.wait(30)


def _until_up(url, server, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(PATIENCE // 200):
        with suppress(OSError):
            return direct.open(f"{url}/api", timeout=5).close()
        if server.poll() is not None:
            break
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")

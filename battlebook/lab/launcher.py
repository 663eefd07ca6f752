"""Starts JupyterLab with the kit's settings."""

import os
import threading
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

from battlebook.engine.compiler.cache import compile_all
from battlebook.files.folder import Folder
from battlebook.lab.upgrading import upgrade_notebooks
from battlebook.lab.waking import kit_code


def open_lab(folder: Path, arguments: list[str]) -> None:
    """Brings the folder up to date, and serves it until stopped. `arguments` go to JupyterLab, and overrule ours."""
    Folder(folder).fill()
    upgrade_notebooks(folder)
    os.chdir(folder)
    threading.Thread(target=compile_all, daemon=True).start()
    settings = {
        "LabApp.default_url": "/lab/tree/notebooks/start.ipynb",
        "LabApp.news_url": "None",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extra_labextensions_path": str(Path(__file__).parent / "extensions"),
        "ServerApp.root_dir": str(Path.cwd()),
        "ServerApp.allow_root": "True",
    }
    theirs = " ".join(arguments).replace("-", "_").replace("notebook_dir", "root_dir")
    ours = [f"--{name}={value}" for name, value in settings.items() if name.split(".")[1] not in theirs]
    hooks = {"page_config_hook": page_settings}
    LabApp.initialize_server([*ours, *arguments], tornado_settings=hooks).start()  # type: ignore[no-untyped-call]


def page_settings(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    # Its pop-up would cover a corner of the table screen.
    news = "@jupyterlab/apputils-extension:announcements"
    disabled = [*page.get("disabledExtensions", []), news]
    return page | {"disabledExtensions": disabled, "kitCode": kit_code(Path(handler.serverapp.root_dir))}

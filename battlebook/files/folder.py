"""A GM's folder: `notebooks/`, `scenarios/` and `battles/`, side by side."""

import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from battlebook.battle.saves import Caption, Save
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.scenarios import load
from battlebook.files.writing import save_scenario

PACKAGE = Path(__file__).parent.parent
# A wheel carries the notebooks and scenarios inside the package; a checkout has them beside it.
KIT = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parent


@dataclass(frozen=True)
class Folder:
    root: Path

    @staticmethod
    def here() -> "Folder":
        """The nearest folder with `scenarios/` in it, from the notebook upwards; failing that, the notebook's."""
        start = Path.cwd()
        return Folder(next((each for each in (start, *start.parents) if (each / "scenarios").is_dir()), start))

    def fill(self) -> None:
        """Adds the kit's notebooks and scenarios, overwriting nothing."""
        for source in [*KIT.glob("notebooks/**/*"), *KIT.glob("scenarios/**/*")]:
            name = source.relative_to(KIT)
            target = self.root / name
            if source.is_file() and not any(part.startswith(".") for part in name.parts) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)

    def scenarios(self) -> dict[Path, Scenario | BattlebookError]:
        """Every scenario file, with what it holds or why it cannot be read."""
        home = self.root / "scenarios"
        found: dict[Path, Scenario | BattlebookError] = {}
        for path in sorted((home if home.is_dir() else KIT / "scenarios").glob("*")):
            if path.suffix.lower() in (".yaml", ".yml"):
                try:
                    found[path] = load(path)
                except BattlebookError as error:
                    found[path] = error
        return found

    def battles(self) -> dict[Path, Caption | BattlebookError]:
        """Every save, the latest first, with its caption or why it cannot be read."""
        found: dict[Path, Caption | BattlebookError] = {}
        with suppress(FileNotFoundError):
            for path in sorted(self.root.glob("battles/*.battle"), key=lambda path: -path.stat().st_mtime_ns):
                try:
                    found[path] = Save(path).caption()
                except BattlebookError as error:
                    found[path] = error
        return found

    def keep(self, scenario: Scenario, like: Path | None = None) -> Path:
        """Saves a scenario under a file name that is still free, with the comments of the file `like`."""
        path = unused(self.root / "scenarios" / f"{slug(scenario.title)}.yaml")
        save_scenario(scenario, path, like)
        return path

    def new_save(self, title: str) -> Path:
        return self.root / "battles" / f"{slug(title)}-{datetime.now():%Y-%m-%d}-{secrets.token_hex(3)}.battle"


def unused(path: Path) -> Path:
    """That path or, if it is taken, the first numbered one that is not."""
    numbered = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in numbered if not each.exists())


def slug(title: str) -> str:
    """A title as a file name that every system accepts."""
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:50] or "battle"

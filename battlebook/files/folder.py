"""A GM's folder: `notebooks/`, `scenarios/` and `battles/`, side by side."""

import re
import secrets
import shutil
import unicodedata
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from battlebook.battle import Battle
from battlebook.battle.saves import Caption, Save
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.scenarios import gm_folder, load
from battlebook.files.writing import save_scenario

PACKAGE = Path(__file__).parent.parent
# A wheel carries the notebooks and scenarios inside the package; a checkout has them beside it.
KIT = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parent
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")


@dataclass(frozen=True)
class Folder:
    root: Path

    @staticmethod
    def here() -> Folder:
        return Folder(gm_folder())

    @staticmethod
    def at(root: Path | None) -> Folder:
        """That folder, or else the notebook's. Ask each time: the notebook's can be renamed while it runs."""
        return Folder(root) if root else Folder.here()

    @property
    def preview(self) -> Path:
        """A battle that is set up but has no save yet is put here, for the players' screen."""
        return self.root / ".battlebook_cache" / "preview.battle"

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
        for path in sorted((home if home.is_dir() else KIT / "scenarios").glob("[!.]*")):
            if path.suffix.lower() in (".yaml", ".yml"):
                try:
                    found[path] = load(path)
                except BattlebookError as error:
                    found[path] = error
        return found

    def saves(self) -> list[Path]:
        # Hidden files are other programs', such as the `._name` that macOS puts beside a file.
        return sorted(self.root.glob("battles/[!.]*.battle"))

    def battles(self) -> dict[Path, Caption | BattlebookError]:
        """Every save with its caption, the latest first; then those that cannot be read, with the reason."""
        return latest_first(self.saves())

    def set_preview(self, scenario: Scenario | None) -> None:
        # The table must open in a folder that cannot be written to.
        with suppress(OSError, BattlebookError):
            self.preview.unlink(missing_ok=True)
            if scenario:
                Battle(scenario).save(self.preview)

    def keep(self, scenario: Scenario, like: Path | None = None) -> Path:
        """Saves a scenario under a file name that is still free, with the comments of the file `like`."""
        path = unused(self.root / "scenarios" / f"{slug(scenario.title)}.yaml")
        save_scenario(scenario, path, like)
        return path

    def new_save(self, title: str) -> Path:
        return self.root / "battles" / f"{slug(title)}-{datetime.now():%Y-%m-%d}-{secrets.token_hex(3)}.battle"


def latest_first(paths: list[Path]) -> dict[Path, Caption | BattlebookError]:
    captions: dict[Path, Caption] = {}
    unreadable: dict[Path, BattlebookError] = {}
    for path in paths:
        try:
            captions[path] = Save(path).caption()
        except BattlebookError as error:
            unreadable[path] = error
    # Only saves of format 1, which do not say when they were played, are left to the file's time.
    order = sorted(captions, key=lambda path: (captions[path].aside, -captions[path].played, -file_time(path)))
    return {**{path: captions[path] for path in order}, **unreadable}


def file_time(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def last_played(path: Path, caption: Caption | BattlebookError) -> datetime:
    return datetime.fromtimestamp(getattr(caption, "played", 0) or file_time(path))


def labels(found: Mapping[Path, Scenario | Caption | BattlebookError]) -> dict[Path, str]:
    """What a list calls each scenario or save. Any that would read alike have their files' names added."""

    def label(path: Path, held: Scenario | Caption | BattlebookError) -> str:
        if isinstance(held, BattlebookError):
            return f"{path.name} (cannot be read)"
        if isinstance(held, Caption):
            return f"{held.text} ({last_played(path, held):%d %b, %H:%M})"
        return " ".join(held.title.split())

    plain = {path: label(path, held) for path, held in found.items()}
    uses = Counter(plain.values())
    return {path: f"{text} · {path.name}" if uses[text] > 1 else text for path, text in plain.items()}


def save_elsewhere(battle: Battle) -> None:
    """In a new file: beside the old one, or in the notebook's folder if that has gone, or else in the user's home."""
    assert battle.path
    path = Folder.here().new_save(battle.scenario.title)
    try:
        battle.save(battle.path.with_name(path.name) if battle.path.parent.is_dir() else path)
    except BattlebookError:
        battle.save(Path.home() / path.name)


def unused(path: Path) -> Path:
    """That path or, if it is taken, the first numbered one that is not."""
    numbered = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(free for free in numbered if not free.exists())


def slug(title: str) -> str:
    """A title as a file name that every system accepts."""
    signs = unicodedata.normalize("NFC", title.lower())
    # Letters, the marks that some scripts put on them, and numbers.
    words = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in signs).split()
    name = "-".join(words)[:50].rstrip("-") or "battle"
    return f"{name}-battle" if WINDOWS_DEVICE.fullmatch(name) else name

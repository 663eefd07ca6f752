"""A system's one-page reference, from its rulebook. `python -m battlebook.lessons.reference docs/rules` writes them."""

import sys
from pathlib import Path

from battlebook.engine.markup import render
from battlebook.engine.system import system_named, system_names


def page(name: str) -> str:
    system = system_named(name)
    usual = system.scenario.model_fields["house_rules"].get_default(call_default_factory=True)
    return render("lessons/reference.md", name=name, book=system.rulebook, usual=dict(usual))


def write(folder: Path) -> None:
    for name in system_names():
        (folder / f"{name}.md").write_text(page(name), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]))

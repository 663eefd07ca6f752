"""From one battle to the next. What is carried over is each system's own affair, in its `campaign.py`."""

from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from pathlib import Path

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.scenario import Scenario
from battlebook.files.scenarios import load, validate
from battlebook.files.writing import save_scenario


@dataclass(frozen=True)
class Sequel:
    scenario: Scenario
    notes: list[str]  # What was carried over, a line each.
    like: Path

    def save(self, path: str | PathLike[str]) -> None:
        """To a new file, with the comments of the scenario that it was made from."""
        save_scenario(self.scenario, Path(path), like=self.like)

    def __repr__(self) -> str:
        return "\n".join([self.scenario.title, *(f"  {note}" for note in self.notes)])


def carry_over(
    battle: Battle, into: str | PathLike[str], recovered: float | None = None, enemy: bool = False, title: str = ""
) -> Sequel:
    """The scenario in the file `into`, with the players' side as this battle left it, and with `enemy` the other too.

    `recovered` is the share of casualties who are fit to fight again, from 0 to 1.
    """
    rules, into = battle.system.campaign, Path(into)
    if not rules:
        raise BattlebookError(f"{battle.system.rulebook.title} carries nothing over from one battle to the next.")
    recovered = rules.recovered if recovered is None else recovered
    if not battle.over:
        raise BattlebookError("This battle is not over. Play it to the end, or call it, and then carry it over.")
    if not 0 <= recovered <= 1:
        raise BattlebookError("The share who recover should be from 0% to 100%.")
    following = load(into)
    if following.system != battle.system.name:
        raise BattlebookError(f"{into.name} is a {following.system} scenario, but this battle is {battle.system.name}.")
    data = following.model_dump(mode="json", exclude_unset=True)
    with battle.lock:
        notes = rules.carry(battle.scenario, battle.now, data, Fraction(str(recovered)), enemy)
    data["title"] = title.strip() or f"{following.title[:95]}, after {battle.scenario.title[:95]}"
    return Sequel(validate(data, lambda _: f"{into.name}, with the survivors", into.parent), notes, into)

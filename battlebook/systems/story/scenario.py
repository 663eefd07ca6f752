"""The keys of a Story scenario, and the checks that its lists agree with one another."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Self, get_args

from pydantic import AfterValidator, Field, PrivateAttr, model_validator

from battlebook.engine.errors import did_you_mean
from battlebook.engine.events.setup import EventfulScenario
from battlebook.engine.model import MAX_LIST, Amount, Name, Unique, Whole, keyword, problem
from battlebook.engine.scenario import Scenario
from battlebook.systems.story.entries import (
    HEALING,
    MAX_PHASES,
    MAX_SCOUTS,
    REST,
    Character,
    DiceText,
    Encounter,
    Foe,
    Grade,
    Honour,
    Mission,
    Outcome,
    Risks,
)
from battlebook.systems.story.switches import HouseRules

USUAL_FOES = [Foe(name="Normal"), Foe(name="Skilled", attack=4, damage="1d12", armor_class=12, hit_points=32)]
# Outcomes whose names say which is the better, worst first.
LADDERS = (("lose", "loss", "defeat", "draw", "win", "victory"), get_args(Grade))


def _worst_first(outcomes: list[Outcome]) -> list[Outcome]:
    seen: dict[tuple[int | None, int], str] = {}
    for index, outcome in enumerate(outcomes):
        if outcome.name.casefold() == "undecided":
            raise problem("an outcome cannot be called 'undecided'", index, "name")
        band = outcome.at, outcome.min_encounters if outcome.at is not None else 0
        if band in seen:
            raise problem(f"{outcome.name} needs an 'at' of its own, to tell it from {seen[band]}", index)
        seen[band] = outcome.name
    # Any order but these two is kept, so that it can be pointed out.
    return outcomes[::-1] if outcomes[::-1] == ranked(outcomes) else outcomes


def ranked(outcomes: list[Outcome]) -> list[Outcome]:
    """Worst first, by what each needs."""
    return sorted(outcomes, key=lambda outcome: (outcome.at is not None, outcome.at or 0, outcome.min_encounters))


def _misplaced(outcomes: list[Outcome]) -> list[str]:
    """Warns of an outcome that needs less than one which its name, or else the listed order, makes worse."""
    orders = []
    for ladder in LADDERS:
        rungs = {outcome.grade or keyword(outcome.name): outcome for outcome in outcomes}
        orders.append([rungs[name] for name in ladder if name in rungs])
    for order in [*orders, outcomes]:
        for worse, better in pairwise(order):
            if ranked([worse, better])[0] is better:
                return [f"{better.name} needs less than {worse.name}, so it counts as the worse. Check each 'at'."]
    return []


def _known(name: str | None, known: dict[str, str], kind: str, *at: str | int) -> None:
    if name is not None and name.casefold() not in known:
        raise problem(f"there is no {kind} called '{name}'. {did_you_mean(name, known.values())}", *at)


def _names(names: Iterable[str]) -> dict[str, str]:
    return {name.casefold(): name for name in names}


class _StoryKeys(Scenario):
    phases: Annotated[int, Field(ge=1, le=MAX_PHASES), Whole]
    battle_factor: DiceText = "0"
    reported_battle_factor: Name | None = None  # What the players believe it to be.
    outcomes: Annotated[list[Outcome], Field(min_length=1, max_length=20), Unique, AfterValidator(_worst_first)]
    foregone: Name | None = None
    min_offensive: Amount = 0
    kill_points: Amount = 0
    risk: Risks = Field(default_factory=Risks)
    foes: Annotated[list[Foe], Field(min_length=1, max_length=MAX_LIST), Unique] = USUAL_FOES
    encounters: Annotated[list[Encounter], Field(min_length=1, max_length=MAX_LIST), Unique]
    missions: Annotated[list[Mission], Field(max_length=MAX_LIST), Unique] = []
    npc_runners: bool = True
    honours: Annotated[list[Honour], Field(max_length=MAX_LIST), Unique] = []
    coin: Name = "silver crowns"
    berserk_booty: Amount = 0
    superiority_award: Amount = 1
    party: Annotated[list[Character], Field(min_length=1, max_length=MAX_LIST), Unique]
    _too_few_rounds: bool = PrivateAttr(default=False)

    @model_validator(mode="after")
    def _every_phase_is_played(self) -> Self:
        """A Story battle always ends, so the limit that stops an endless one must never cut it short."""
        self._too_few_rounds |= self.max_rounds < self.phases
        vars(self)["max_rounds"] = max(self.max_rounds, MAX_PHASES)
        return self

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        foes, missions, party, outcomes = (
            _names(entry.name for entry in items) for items in (self.foes, self.missions, self.party, self.outcomes)
        )
        titles = _names([REST, HEALING, *(encounter.title for encounter in self.encounters)])
        _known(self.foregone, outcomes, "outcome", "foregone")
        for index, encounter in enumerate(self.encounters):
            _known(encounter.foe, foes, "foe", "encounters", index, "foe")
            _known(encounter.replaced_by, foes, "foe", "encounters", index, "replaced_by")
        for index, character in enumerate(self.party):
            _known(character.runner, party, "character", "party", index, "runner")
            for at, title in enumerate(character.plan):
                _known(title, titles, "encounter", "party", index, "plan", at)
            for at, name in enumerate(character.missions):
                _known(name, missions, "mission", "party", index, "missions", at)
        return self

    @model_validator(mode="after")
    def _scouting_is_possible(self) -> Self:
        taken: set[str] = set()
        scouts = [(index, character) for index, character in enumerate(self.party) if character.missions]
        if len(scouts) > MAX_SCOUTS:
            raise problem(f"at most {MAX_SCOUTS} characters may scout", "party", scouts[MAX_SCOUTS][0], "missions")
        late = _names(character.name for character in self.party if character.comes_late)
        for index, scout in scouts:
            if (scout.runner or "").casefold() in late:
                raise problem(f"{scout.runner} arrives after the scouting is over", "party", index, "runner")
            if (scout.runner or "").casefold() == scout.name.casefold():
                raise problem("a scout cannot be their own runner", "party", index, "runner")
            if twice := [name for name in scout.missions if name.casefold() in taken]:
                raise problem(f"'{twice[0]}' already has a scout", "party", index, "missions")
            taken |= _names(scout.missions).keys()
        return self


# In this order the names are checked first, and only then is a battle set up to check the events.
class StoryScenario(EventfulScenario, _StoryKeys):
    house_rules: HouseRules = Field(default_factory=HouseRules)

    def warnings(self) -> list[str]:
        notes = _misplaced(self.outcomes) + super().warnings()
        if self._too_few_rounds:
            notes.append(f"'max_rounds' is below 'phases', so it is ignored: all {self.phases} phases are played.")
        lowest = ranked(self.outcomes)[0]
        if lowest.at is not None or lowest.min_encounters:
            notes.append(f"{lowest.name} is the lowest outcome, so it also applies when its own conditions are unmet.")
        if self.house_rules.first_phase == "first_only" and not any(encounter.first for encounter in self.encounters):
            notes.append("No encounter is marked 'first', so everyone rests in phase 1.")
        for hero in self.party:
            if 0 < len(hero.lacks) < 4:
                notes.append(f"{hero.name} has no {' or '.join(hero.lacks)}, so chance stands in for quick combat.")
            if len(hero.plan) > self.phases:
                notes.append(f"{hero.name}'s plan covers {len(hero.plan)} of {self.phases} phases.")
        return notes

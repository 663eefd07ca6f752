"""What the GM can do in a Massive Battle, beside changing a number."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import ROUT, Moment, Said, openly, quoted, signed
from battlebook.engine.model import Amount, Keyword, Leads, Name, Stat, explain, problem
from battlebook.engine.scenario import DRAW
from battlebook.engine.state import words
from battlebook.systems.massive import by_hand, combat, muster, settling, turns
from battlebook.systems.massive import scenario as spec
from battlebook.systems.massive.army_list import EXAMPLE, read_list
from battlebook.systems.massive.bestiary import bestiary_for, plural
from battlebook.systems.massive.movement import gap
from battlebook.systems.massive.state import FOR_GOOD, MODES, Area, Massive, Phase, Side, Status, Unit
from battlebook.systems.massive.wording import in_view, now, told, verdict

PRESETS: dict[str, Literal["both", "melee"]] = {"Higher ground": "both", "Flanking": "melee", "Ambush": "both"}
RATINGS = ("melee", "ranged", "range", "speed")


class Move(Edit):
    """Deploy a unit, or make its move by hand. A move that the rules forbid is refused, with the reason."""

    label = "Move a unit"
    rule = "movement"

    unit: Annotated[str, Pick(Unit)]
    x: spec.Feet
    y: spec.Feet
    overrule: bool = False

    def apply(self, battle: Massive) -> Said:
        unit = _unfinished(battle).find(self.unit, Unit)
        if its_move := by_hand.may_move(battle, unit):
            unit.x, unit.y = battle.from_x, battle.from_y
            battle.moved = True
        unit.x, unit.y = (self.x, self.y) if self.overrule else by_hand.checked(battle, unit, self.x, self.y)
        how = "placed by the GM at" if self.overrule else "moved to" if its_move else "deployed at"
        return in_view(unit, f"{unit.name}: {how} {unit.x:.0f}, {unit.y:.0f}.")


class AddCircumstance(Edit, spec.Circumstance):
    """Something that favours a unit, such as higher ground, flanking or an ambush. Its hits cost 1 more."""

    label = "Add a circumstance"
    rule = "circumstances"
    amends = True

    unit: Annotated[str, Pick(Unit)]
    lasting: bool = False

    def apply(self, battle: Massive) -> Said:
        unit = battle.find(self.unit, Unit)
        new = muster.new_circumstance(unit.key, unit.side, self)
        new.round = FOR_GOOD if self.lasting else battle.round
        unit.circumstances = [old for old in unit.circumstances if old.name.casefold() != self.name.casefold()]
        joining(new, unit.circumstances)
        attacks = "all its attacks" if self.applies == "both" else f"its {self.applies} attacks"
        return told(unit, f"{unit.name}: {self.name} favours {attacks}{'' if self.lasting else ' this round'}.")


class ZoomIn(Edit):
    """Pause the battle to play out a spell, a hero's deed or an event. Then enter what it did to the units."""

    label = "Enter a spell or deed"
    rule = "zoom"

    unit: Annotated[str, Pick(Unit)]
    what_happened: Name
    rating_change: Stat = 0
    morale_change: spec.MoraleChange = 0
    fate: Annotated[Literal["fights_on", "routs", "leaves"], Keyword] = "fights_on"
    within: Annotated[Amount | None, Field(title="And its friends within (ft)")] = None
    tell_the_players: Annotated[bool, Field(title="Tell the players what happened")] = False

    def apply(self, battle: Massive) -> Said:
        unit = _unfinished(battle).find(self.unit, Unit)
        if unit.status != Status.ON_THE_FIELD:
            raise BattlebookError(f"{unit.name} is {'no longer' if unit.has_come else 'not yet'} on the field.")
        friends = [other for other in battle.sides[unit.side].units if other is not unit and not other.status]
        struck = [unit, *(other for other in friends if self.within is not None and gap(unit, other) <= self.within)]
        deed = f"{self.what_happened.rstrip('.')}."
        lines = [openly(deed) if self.tell_the_players else Said(deed)]
        for other in struck:
            combat.affect(battle, other, self.rating_change, self.morale_change)
            other.status = {"routs": Status.ROUTED, "leaves": Status.LEFT}.get(self.fate, other.status)
            lines.append(told(other, f"{other.name}: {now(other)}."))
            if other.status:
                lines.append(in_view(other, f"{other.name}: {words(other.status)}."))
        said = Said(" ".join(line.text for line in lines), " ".join(line.public for line in lines if line.public))
        return said.marking(quoted(deed, ROUT)) if self.tell_the_players else said


class NewCommander(Edit):
    """Someone else takes command. The Leader Rating is their Charisma modifier, or 0 if nobody does."""

    label = "Replace a commander"
    rule = "leader"

    unit: Annotated[str, Pick(Unit)]
    name: Name | None = None
    charisma_modifier: Stat = 0

    def apply(self, battle: Massive) -> Said:
        unit = battle.find(self.unit, Unit)
        if self.charisma_modifier and not self.name:
            raise BattlebookError("Name the new commander. A unit with none has a Leader Rating of 0.")
        unit.commander, unit.leader = self.name or "", self.charisma_modifier
        leads = unit.commander.casefold()
        unit.creatures = muster.by_death(
            [kind._replace(commander=kind.name.casefold() == leads) for kind in unit.creatures]
        )
        text = f"{unit.name}: {self.name or 'nobody'} takes command, for a Leader Rating of {signed(unit.leader)}."
        return told(unit, text)


class Reinforce(Edit, spec.Company):
    """A new unit arrives. List its creatures, as in "12 ogres and Mira (level 7)", or give a headcount and ratings.

    If initiative has been rolled, it first acts next round.
    """

    label = "Reinforcements"
    rule = "reinforcements"

    side: Annotated[str, Pick(Side)]
    # A form has no lists, so these say the same as `creatures` and `modes`.
    roll_call: Annotated[str, Field(title="Creatures"), Leads()] = ""
    fly: Annotated[bool, Field(title="It flies")] = False
    swim: Annotated[bool, Field(title="It swims")] = False
    climb: Annotated[bool, Field(title="It climbs")] = False
    burrow: Annotated[bool, Field(title="It burrows")] = False

    @model_validator(mode="before")
    @classmethod
    def _name_and_creatures(cls, keys: dict[str, Any]) -> dict[str, Any]:
        """Either can stand for the other: "600 goblins" are called Goblins, and 600 Goblins are goblins."""
        if not keys.get("name") and (listed := _creatures(str(keys.get("roll_call", "")))):
            name = listed[0]["name"]
            return keys | {"name": name if str(listed[0].get("count", 1)) == "1" else plural(name)}
        described = any(keys.get(key) not in (None, "", []) for key in ("roll_call", "creatures", *RATINGS))
        if not described and (name := bestiary_for(None).spelling(str(keys.get("name", "")))):
            return keys | {"size": None, "creatures": [{"name": name, "count": keys.get("size")}]}
        return keys

    @model_validator(mode="after")
    def _typed_or_built(self) -> Self:
        try:
            self._company()
        except ValidationError as error:
            raise problem(explain(error.errors()[0])[1]) from None
        return self

    def _company(self) -> spec.Company:
        keys = self.model_dump(include=set(spec.Company.model_fields))
        keys["creatures"] += [spec.Creature.model_validate(kind).model_dump() for kind in _creatures(self.roll_call)]
        for mover in keys["creatures"] or [keys]:
            mover["modes"] += [mode for mode in MODES if getattr(self, mode) and mode not in mover["modes"]]
        return spec.Company.model_validate(keys)

    def exact(self, battle: Massive) -> Self:
        """With its creatures' figures, so that a later change to a bestiary cannot alter it."""
        return self.model_copy(update={"creatures": self._company().creatures, "roll_call": ""})

    def apply(self, battle: Massive) -> Said:
        side = _unfinished(battle).find(self.side, Side)
        unit = muster.new_unit(battle, side, self._company(), 0.5)
        if not battle.holds(unit.x, unit.y):
            raise BattlebookError(f"{unit.name} would be off the map.")
        joining(unit, side.units)
        battle.queue.append(0)
        settling.take_the_field(battle, unit)
        return in_view(unit, f"{side.name}: {unit.name} arrives on the field.")


class AddTerrain(Edit, spec.Area):
    """The ground changes: a wall of stone, a flood, a fire."""

    label = "Add terrain"
    rule = "terrain"

    def apply(self, battle: Massive) -> Said:
        if len(battle.terrain) >= spec.MAX_AREAS:
            raise BattlebookError(f"There is no room for {self.name}: the limit is {spec.MAX_AREAS} areas.")
        joining(muster.new_area(self), battle.terrain)
        return openly(f"New terrain: {self.name}.")


class RemoveTerrain(Edit):
    """A gate is opened or broken, a wall falls, a fire goes out."""

    label = "Open a gate, or remove terrain"
    rule = "walls"

    area: Annotated[str, Pick(Area)]

    def apply(self, battle: Massive) -> Said:
        area = battle.find(self.area, Area)
        if area.removed:
            raise BattlebookError(f"{area.name} has already been removed.")
        area.removed = True
        said = openly(f"Gone from the field: {area.name}.")
        return said.marking(Moment("{who} gave way", area.name, weight=6)) if area.is_wall else said


class Call(Edit):
    """End the fighting now, and go on to count the dead. With no winner it is a draw."""

    label = "Call the battle"
    rule = "end"

    winner: Annotated[str | None, Pick(Side)] = None

    def apply(self, battle: Massive) -> Said:
        if battle.over:
            raise BattlebookError("The dead have been counted. Undo that first.")
        turns.end_fighting(battle, battle.find(self.winner, Side).side if self.winner else DRAW)
        return openly(f"The GM calls the battle. {verdict(battle)}")


def _creatures(typed: str) -> list[dict[str, Any]]:
    """As a scenario would list them, under the bestiary's names."""
    creatures = []
    for entry in read_list(typed).entries:
        if entry.unit:
            raise problem("the list is for creatures alone. They arrive now, and there is a box to tick for hiding")
        name = entry.name[0].upper() + entry.name[1:]
        if not entry.creature.keys() & {"cr", "level"}:
            bestiary = bestiary_for(None)
            name = bestiary.spelling(name) or name
            if "count" not in entry.creature and not bestiary.find(name) and not bestiary.nearest(name):
                raise problem(f"'{entry.name[:40]}' was not understood. Write creatures like this: {EXAMPLE}")
        creature = entry.creature | {"name": name}
        creatures.append(bestiary_for(None).filled_in(creature) if "cr" in creature else creature)
    return creatures


def _unfinished(battle: Massive) -> Massive:
    if battle.phase == Phase.DEAD:
        raise BattlebookError("The fighting is over. Undo to go back to it.")
    return battle

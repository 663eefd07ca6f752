"""What the GM can do in a Massive Battle, beside changing a number."""

from typing import Annotated, Literal

from pydantic import Field

from battlebook.engine.edits import Edit, Pick, joining
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Said, openly, signed
from battlebook.engine.model import Keyword, Name, Stat, Whole
from battlebook.engine.scenario import DRAW
from battlebook.engine.state import words
from battlebook.systems.massive import by_hand, muster, rules, settling
from battlebook.systems.massive import scenario as spec
from battlebook.systems.massive.state import FOR_GOOD, Massive, Phase, Side, Status, Unit
from battlebook.systems.massive.wording import now, told, verdict

PRESETS: dict[str, Literal["both", "melee"]] = {"Higher ground": "both", "Flanking": "melee", "Ambush": "both"}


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
            unit.x, unit.y, battle.moved = battle.from_x, battle.from_y, True
        unit.x, unit.y = (self.x, self.y) if self.overrule else by_hand.checked(battle, unit, self.x, self.y)
        how = "placed by the GM at" if self.overrule else "moved to" if its_move else "deployed at"
        return openly(f"{unit.name}: {how} {unit.x:.0f}, {unit.y:.0f}.")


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
        unit.circumstances = [each for each in unit.circumstances if each.name.casefold() != self.name.casefold()]
        joining(new, unit.circumstances)
        attacks = "all its attacks" if self.applies == "both" else f"its {self.applies} attacks"
        return told(unit, f"{unit.name}: {self.name} favours {attacks}{'' if self.lasting else ' this round'}.")


class ZoomIn(Edit):
    """Pause the battle to play out a spell, a hero's deed or an event. Then enter what it did to a unit."""

    label = "Zoom in"
    rule = "zoom"

    unit: Annotated[str, Pick(Unit)]
    what_happened: Name
    rating_change: Stat = 0
    morale_change: Annotated[int, Field(ge=-2 * spec.MAX_MORALE, le=2 * spec.MAX_MORALE), Whole] = 0
    fate: Annotated[Literal["fights_on", "routs", "leaves"], Keyword] = "fights_on"
    tell_the_players: Annotated[bool, Field(title="Tell the players what happened")] = False

    def apply(self, battle: Massive) -> Said:
        unit = _unfinished(battle).find(self.unit, Unit)
        if unit.status != Status.ON_THE_FIELD:
            raise BattlebookError(f"{unit.name} is no longer on the field.")
        if self.rating_change < 0:
            rules.lose_rating(battle, unit, -self.rating_change)
            unit.worn = True
        else:
            unit.melee += self.rating_change if unit.has_melee else 0
            unit.ranged += self.rating_change if unit.range else 0
        rules.shift_morale(unit, self.morale_change)
        unit.status = {"routs": Status.ROUTED, "leaves": Status.LEFT}.get(self.fate, unit.status)
        deed = [f"{self.what_happened.rstrip('.')}."]
        numbers = [f"{unit.name}: {now(unit)}."]
        gone = [f"{unit.name}: {words(unit.status)}."] if unit.status else []
        heard = (deed if self.tell_the_players else []) + ([] if unit.side else numbers) + gone
        return Said(" ".join(deed + numbers + gone), " ".join(heard))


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
            [each._replace(commander=each.name.casefold() == leads) for each in unit.creatures]
        )
        text = f"{unit.name}: {self.name or 'nobody'} takes command, for a Leader Rating of {signed(unit.leader)}."
        return told(unit, text)


class Reinforce(Edit, spec.Company):
    """A new unit arrives. If initiative has been rolled, it first acts next round."""

    label = "Reinforcements"
    rule = "reinforcements"

    side: Annotated[str, Pick(Side)]

    def apply(self, battle: Massive) -> Said:
        side = _unfinished(battle).find(self.side, Side)
        unit = muster.new_unit(battle, side, self, 0.5)
        if not battle.holds(unit.x, unit.y):
            raise BattlebookError(f"{unit.name} would be off the map.")
        joining(unit, side.units)
        battle.queue.append(0)
        settling.take_the_field(battle, unit)
        return openly(f"{side.name}: {unit.name} arrives on the field.")


class AddTerrain(Edit, spec.Area):
    """The ground changes: a wall of stone, a flood, a fire."""

    label = "Add terrain"
    rule = "terrain"

    def apply(self, battle: Massive) -> Said:
        if len(battle.terrain) >= spec.MAX_AREAS:
            raise BattlebookError(f"There is no room for {self.name}: the limit is {spec.MAX_AREAS} areas.")
        joining(muster.new_area(self), battle.terrain)
        return openly(f"New terrain: {self.name}.")


class Call(Edit):
    """End the fighting now, and go on to count the dead. With no winner it is a draw."""

    label = "Call the battle"
    rule = "end"

    winner: Annotated[str | None, Pick(Side)] = None

    def apply(self, battle: Massive) -> Said:
        if battle.over:
            raise BattlebookError("The dead have been counted. Undo that first.")
        battle.winner, battle.phase = battle.find(self.winner, Side).side if self.winner else DRAW, Phase.DEAD
        return openly(f"The GM calls the battle. {verdict(battle)}")


def _unfinished(battle: Massive) -> Massive:
    if battle.phase == Phase.DEAD:
        raise BattlebookError("The fighting is over. Undo to go back to it.")
    return battle

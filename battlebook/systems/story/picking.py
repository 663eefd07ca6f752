"""Encounters by title, whether or not the menu asks for a level first."""

from battlebook.systems.story import actions
from battlebook.systems.story.basics import level_of, on_offer
from battlebook.systems.story.menus import menu
from battlebook.systems.story.state import IN_A_FIGHT, Encounter, Part, Story


def taken(battle: Story) -> Encounter | None:
    """The encounter that the acting character has taken, until it is settled."""
    action = battle.party[battle.turn].deeds[battle.round].action
    return battle.encounters[action] if battle.part in IN_A_FIGHT and actions.is_encounter(action) else None


def open_to_take(battle: Story) -> list[Encounter]:
    """A character who has named a level, or taken an encounter, is held to it."""
    if under_way := taken(battle):
        return [under_way]
    offered = [encounter for encounter in menu(battle).values() if on_offer(battle, encounter)]
    if battle.part == Part.TITLE:
        return [encounter for encounter in offered if level_of(encounter.points) == battle.fight.level]
    if battle.part != Part.ACTION:
        return []
    return [battle.encounters[battle.vigil]] if battle.party[battle.turn].guarding else offered

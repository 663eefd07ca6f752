"""What a player decides in a Story battle: a level, and then a title. The result is the GM's to enter."""

from battlebook.engine.seating import Menu, Offer, Seating
from battlebook.systems.story.actions import REST, is_encounter, is_level, level_named
from battlebook.systems.story.basics import level_of
from battlebook.systems.story.cues import level_name
from battlebook.systems.story.menus import uses_left
from battlebook.systems.story.state import Part, Story

POINTS = ("Up to 4", "5 to 9", "10 to 14", "15 to 19", "20 to 24", "25 or more")  # At each level.


def action(battle: Story, offers: list[Offer]) -> Menu:
    return Menu("What do you take on?", [_told(battle, offer) for offer in offers])


def title(battle: Story, offers: list[Offer]) -> Menu:
    heading = f"{level_name(battle.fight.level)}: which encounter?"
    return Menu(heading, [_told(battle, offer) for offer in offers])


def _told(battle: Story, offer: Offer) -> Offer:
    """On a blind menu, what an encounter is worth is a secret until it is taken."""
    if is_level(offer.value):
        return offer._replace(detail=f"{POINTS[level_named(offer.value)]} points")
    if not is_encounter(offer.value):
        return offer._replace(rule="rest" if offer.value == REST else "healing")
    encounter = battle.encounters[offer.value]
    if battle.open_menu or encounter.told.get("Encounter") == "":
        return offer._replace(rule="stamina")
    level = level_name(level_of(encounter.points)) if battle.part == Part.ACTION else ""
    parts = [level, "First" if encounter.first else "", uses_left(encounter)]
    return offer._replace(detail=", ".join(filter(None, parts)), rule="limits" if encounter.limit else "menu")


SEATING = Seating(
    menus={"action": action, "title": title},
    rolls=(
        "stealth",
        "scouting",
        "risk",
        "finer_risk",
        "perception",
        "conviction",
        "attack",
        "damage",
        "deed",
        "revival",
        "medical_aid",
        "healing",
        "loot",
        "berserk",
    ),
)

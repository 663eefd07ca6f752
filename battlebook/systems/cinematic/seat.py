"""What a player decides in a Cinematic battle: their hero's stance and Drama Points."""

from battlebook.engine.log import counted
from battlebook.engine.seating import Deed, Menu, Offer, Seal, Seating
from battlebook.systems.cinematic.edits import Heal
from battlebook.systems.cinematic.state import Cinematic, Hero, fielded


def stance(battle: Cinematic, offers: list[Offer]) -> Menu:
    return Menu("Where do you fight?", offers, needs_seal=True, shows_suggestion=True)


def hero_feat(battle: Cinematic, offers: list[Offer]) -> Menu:
    return Menu("Spend a Drama Point?", offers, needs_seal=True, shows_suggestion=True)


def deeds(battle: Cinematic, hero: Hero) -> list[Deed]:
    healed = (hero.full_life - hero.life_points) // 2
    if healed < 1 or not hero.drama_points or not fielded(hero):
        return []
    return [Deed("I Think I'm Okay", f"A Drama Point heals {counted(healed, 'Life Point')}", Heal(hero=hero.key))]


SEATING = Seating(
    menus={"stance": stance, "hero_feat": hero_feat},
    early_rolls=("hero",),
    deeds=deeds,
    seal=Seal("Ready", "Say what you do this round", "You are ready"),
)

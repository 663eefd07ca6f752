"""How the recap of a Story battle begins and ends."""

from battlebook.engine.log import Line
from battlebook.engine.players import Telling
from battlebook.engine.prose import called, listed, sentence, spelt
from battlebook.systems.story.state import Character, Status, Story

FATES = {
    Status.DEAD: "died",
    Status.WOUNDED: "will carry the scars for life",
    Status.SAVED: "came back from the brink of death",
    Status.FALLEN: "had to be carried from the field",
}


def telling(start: Story, battle: Story, heard: list[Line]) -> Telling:
    people = {hero.name for hero in battle.party}

    def named(heroes: list[Character]) -> str:
        return listed((called(hero.name, people) for hero in heroes), 8)

    ending = []
    if battle.over and (description := battle.outcomes[battle.outcome].description.strip()):
        ending.append(f"“{sentence(' '.join(description.split()))}”")
    most = max(hero.points for hero in battle.party)
    if battle.encounters_won:
        best = [hero for hero in battle.party if hero.points == most]
        foremost = f", and {named(best)} did the most" if len(best) < len(battle.party) else ""
        ending.append(f"the party won {spelt(battle.encounters_won, 'encounter')}{foremost}")
    for status, fate in FATES.items():
        if heroes := [hero for hero in battle.party if _fate(hero) == status]:
            ending.append(f"{named(heroes)} {fate}")
    if battle.over and not any(hero.dead for hero in battle.party):
        ending.append("nobody in the party died")
    opening = f"{named([hero for hero in start.party if hero.status != Status.TO_COME])} went into battle"
    return Telling(sentence(opening), " ".join(map(sentence, ending)), people)


def _fate(hero: Character) -> Status:
    return Status.FALLEN if hero.overrun else hero.status

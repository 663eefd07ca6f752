"""What the commander may try in a Story battle, and what it values."""

from battlebook.engine.command import Choice, Command, Offers, offer
from battlebook.engine.verbs import rule
from battlebook.systems.story import scouting
from battlebook.systems.story.actions import REST, healing, is_healing, is_level, level_named, naming_level, patient_of
from battlebook.systems.story.basics import can_be_saved, hurt, level_of, on_offer
from battlebook.systems.story.cues import level_name
from battlebook.systems.story.ending import party_total
from battlebook.systems.story.state import NOBODY, Character, Part, Status, Story

A_POINT = 1
A_FALL = 40
A_DEATH = 120


@rule
def actions(battle: Story, hero: Character, offers: Offers) -> None:
    if hero.guarding:
        return
    offer(offers, REST)
    for index, other in enumerate(battle.party):
        needy = other.status == Status.FALLEN or (hurt(other) and not other.down) or can_be_saved(battle, other)
        if needy and other is not hero and (other.down or 2 * other.hit_points <= other.full_hit_points):
            offer(offers, healing(index))
    for index, encounter in enumerate(battle.encounters):
        if on_offer(battle, encounter):
            by_name = battle.open_menu or encounter.first
            offer(offers, index if by_name else naming_level(level_of(encounter.points)))


@rule
def titles(battle: Story, hero: Character, offers: Offers) -> None:
    for index, encounter in enumerate(battle.encounters):
        if level_of(encounter.points) == battle.fight.level and on_offer(battle, encounter):
            offer(offers, index)


@rule
def missions(battle: Story, _: Story, offers: Offers) -> None:
    offer(offers, NOBODY)
    for index, mission in enumerate(battle.missions):
        if not mission.tried and scouting.manned(battle, mission) and scouting.usual_scout(battle, mission) != NOBODY:
            offer(offers, index)


@rule
def worth(battle: Story, side: int) -> int:
    points = party_total(battle) + battle.factor
    if len(battle.outcomes) > 1:  # Nobody is risked for points that no outcome needs.
        points = min(points, battle.outcomes[len(battle.outcomes) - 1].at)
    total = A_POINT * points
    for hero in battle.party:
        if hero.dead:
            total -= A_DEATH
        elif hero.fell:
            total -= A_FALL
    return total


@rule
def still_open(battle: Story) -> bool:
    return battle.part == Part.TITLE


def _action(battle: Story, hero: Character, action: int) -> str:
    if is_healing(action):
        return f"{hero.name} heals {battle.party[patient_of(action)].name}"
    if is_level(action):
        return f"{hero.name} takes an encounter that is {level_name(level_named(action))}"
    return f"{hero.name} {'rests' if action == REST else f'takes {battle.encounters[action].name}'}"


def _mission(battle: Story, _: Story, mission: int) -> str:
    return "The scouting stops" if mission == NOBODY else f"A scout is sent for {battle.missions[mission].name}"


COMMAND = Command(
    choices={
        "action": Choice(actions, _action),
        "title": Choice(titles, _action),
        "mission": Choice(missions, _mission),
    },
    worth=worth,
    still_open=still_open,
    trials=1536,
)

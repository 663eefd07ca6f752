"""What events mean in a Story battle."""

from battlebook.engine.events.rules import EventRules, Marks, round_end
from battlebook.engine.verbs import note, rule
from battlebook.systems.story.basics import beaten, become, book_points, go_down, remeasure_stamina
from battlebook.systems.story.ending import party_total
from battlebook.systems.story.state import Character, Encounter, Status, Story


@rule
def lost(battle: Story, side: int) -> tuple[int, int]:
    casualties = present = 0
    for hero in battle.party:
        if not hero.absent:
            present += 1
        if hero.casualty:
            casualties += 1
    return casualties, present


@rule
def follow(battle: Story) -> None:
    for hero in battle.party:
        book_points(hero, battle.round)
        remeasure_stamina(hero)
        hero.full_superiority = max(hero.full_superiority, hero.superiority)
        hero.hit_points = min(hero.hit_points, 0 if hero.dead else hero.full_hit_points)
        if hero.dead:
            hero.status = Status.DEAD  # Being removed does not undo it.
        elif hero.status == Status.FALLEN and hero.hit_points > 0:
            become(battle, hero, Status.FIGHTING)
        elif hero.down or hero.status != Status.FIGHTING:
            become(battle, hero, hero.status)


@rule
def fell_the_beaten(battle: Story) -> None:
    """Whoever an event has left with no hit points falls, as if the GM had typed it."""
    for hero in battle.party:
        if not hero.down and beaten(hero):
            go_down(battle, hero, False, False)
            note(battle, "fell", hero)


@rule
def end(battle: Story, outcome: int) -> None:
    """The outcome is still to be announced, and its rewards rolled."""
    battle.foregone = outcome
    battle.called = True


EVENTS = EventRules(
    lost=lost,
    follow=follow,
    end=end,
    points=party_total,
    marks={
        Character: Marks(
            fallen=("casualty", True), removed=("status", Status.WITHDRAWN), awaited=("status", Status.TO_COME)
        ),
        Encounter: Marks(removed=("closed", True)),
    },
    fixed=frozenset({"phases", "full_hit_points", "full_superiority"}),
    last_round=lambda scenario: int(scenario.phases),
)
play_event = round_end(EVENTS)

"""What events mean in a Cinematic battle."""

from battlebook.engine.events.rules import EventRules, Marks, round_end
from battlebook.engine.verbs import rule
from battlebook.systems.cinematic.state import Cinematic, Hero, Modifier, Troop


@rule
def lost(battle: Cinematic, side: int) -> tuple[int, int]:
    casualties = starting = 0
    for troop in battle.sides[side].troops:
        if not troop.awaited:
            casualties += troop.casualties
            starting += troop.starting
    return casualties, starting


@rule
def follow(battle: Cinematic) -> None:
    """A count that an event lowers is casualties, unless those troops have yet to arrive."""
    for side in battle.sides:
        for troop in side.troops:
            if troop.awaited or troop.count > troop.starting:
                troop.starting = max(1, troop.count + troop.casualties)
            troop.casualties = troop.starting - troop.count
        for hero in side.heroes:
            hero.life_points = min(hero.life_points, hero.full_life)
            hero.down = hero.life_points <= 0


@rule
def end(battle: Cinematic, outcome: int) -> None:
    battle.outcome = outcome


WITHDRAWN, AWAITED = ("withdrawn", True), ("awaited", True)
EVENTS = EventRules(
    lost=lost,
    follow=follow,
    end=end,
    marks={
        Troop: Marks(fallen=("count", 0), removed=WITHDRAWN, awaited=AWAITED),
        Hero: Marks(fallen=("down", True), removed=WITHDRAWN, awaited=AWAITED),
        Modifier: Marks(removed=("retired", True)),
    },
    fixed=frozenset({"starting", "losses", "round"}),
)
play_event = round_end(EVENTS)

"""Makes a Cinematic battle consistent again after the GM has changed it."""

from battlebook.engine.errors import BattlebookError
from battlebook.engine.state import MAX_COUNT
from battlebook.systems.cinematic.rules import lose
from battlebook.systems.cinematic.state import Cinematic, Hero, Phase, Troop


def settle(battle: Cinematic, was: Cinematic) -> None:
    for side, before in zip(battle.sides, was.sides, strict=True):
        for place, (troop, old) in enumerate(zip(side.troops, before.troops, strict=False)):
            _settle_count(troop, old)
            _settle_losses(battle, troop, old, place)
        for hero, old_hero in zip(side.heroes, before.heroes, strict=False):
            _settle_hero(hero, old_hero)


def _settle_count(troop: Troop, was: Troop) -> None:
    """Only a count within the starting number says how many casualties there are. Otherwise the force changes size."""
    if troop.count == was.count:
        troop.count = troop.starting - was.casualties
    elif troop.count > troop.starting:
        troop.starting = troop.count + was.casualties
    if troop.count < 0:
        raise BattlebookError(f"{troop.name} have lost {was.casualties:,}, so they cannot have started with fewer.")
    if troop.starting > MAX_COUNT:
        raise BattlebookError(f"{troop.name} would have started with more than the limit of {MAX_COUNT:,}.")
    troop.casualties = troop.starting - troop.count


def _settle_losses(battle: Cinematic, troop: Troop, was: Troop, place: int) -> None:
    if troop.losses != was.losses:
        rolled = battle.phase == Phase.CONSTITUTION and (troop.side, place) < (battle.turn, battle.troop)
        if battle.over or troop.withdrawn or not (rolled or battle.phase == Phase.LOSSES):
            raise BattlebookError(f"{troop.name} have no losses waiting. Change their count instead.")
        if troop.losses > troop.count:
            raise BattlebookError(f"{troop.name} cannot lose {troop.losses:,}: there are only {troop.count:,}.")
    troop.losses = min(troop.losses, troop.count)
    if troop.withdrawn or battle.over:
        lose(troop)


def _settle_hero(hero: Hero, was: Hero) -> None:
    if hero.full_life != was.full_life:
        hero.life_points = min(hero.life_points, hero.full_life)
    hero.full_life = max(hero.full_life, hero.life_points)
    hero.down = hero.life_points <= 0
    if hero.withdrawn:
        hero.bonus = 0

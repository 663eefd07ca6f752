"""What a player decides in a Massive Battle: each unit's order and, in its turn, how that is carried out."""

from collections.abc import Callable

from battlebook.engine.seating import Menu, Offer, Seal, Seating
from battlebook.engine.state import words
from battlebook.systems.massive.combat import in_range
from battlebook.systems.massive.movement import enemies, gap
from battlebook.systems.massive.state import NOBODY, Massive, Order, Phase, Status
from battlebook.systems.massive.turns import acting

ORDERS = {
    Order.CHARGE: "Move and attack",
    Order.ATTACK: "Shoot and strike",
    Order.HOLD: "Stand and fight",
    Order.MARCH: "Move double",
    Order.RALLY: "Raise Morale",
    Order.RETREAT: "Get away",
}
HEADINGS = {
    "move": "How does it move?",
    "weapon": "Which attack?",
    "power": "Use a power?",
    "power_target": "On whom?",
    "leave": "It is clear of the enemy. Does it leave?",
}


def order(battle: Massive, offers: list[Offer]) -> Menu:
    worded = [offer._replace(detail=ORDERS[Order(offer.value)], rule=words(Order(offer.value))) for offer in offers]
    return Menu("Its order", worded, needs_seal=True)


def target(battle: Massive, offers: list[Offer]) -> Menu:
    unit = acting(battle)

    def worded(offer: Offer) -> Offer:
        stands = unit.order in (Order.ATTACK, Order.HOLD) and offer.value != NOBODY
        too_far = stands and not in_range(battle, unit, gap(unit, enemies(battle, unit)[offer.value]))
        return offer._replace(detail=f"{offer.detail}, too far" if too_far else offer.detail, rule=words(unit.order))

    heading = f"{words(unit.order).title()}: {'towards' if unit.order == Order.MARCH else 'against'} whom?"
    return Menu(heading, [*map(worded, offers)])


def headed(heading: str) -> Callable[[Massive, list[Offer]], Menu]:
    return lambda battle, offers: Menu(heading, offers)


def blindfold(battle: Massive) -> None:
    """Otherwise a player could find hidden units, or measure an enemy's speed, by trying one move after another."""
    if battle.phase != Phase.ACTION or acting(battle).side:
        return
    for enemy in battle.sides[1].units:
        enemy.speed = acting(battle).speed
        if enemy.hidden:
            enemy.status = Status.CALLED_OFF


SEATING = Seating(
    menus={"order": order, "target": target} | {what: headed(heading) for what, heading in HEADINGS.items()},
    # Not the roll-off, which may be against a hidden unit.
    rolls=("attack", "defence", "rally"),
    early_rolls=("initiative", "morale", "deaths"),
    seal=Seal("Seal", "Give your orders", "Your orders are sealed"),
    blindfold=blindfold,
)

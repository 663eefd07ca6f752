"""What a player decides in a Massive Battle: each unit's order and, in its turn, how that is carried out."""

from collections.abc import Callable

from battlebook.engine.seating import Menu, Offer, Seal, Seating
from battlebook.engine.state import words
from battlebook.systems.massive.state import Massive, Order, Phase, Status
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
    order = acting(battle).order
    heading = f"{words(order).title()}: {'towards' if order == Order.MARCH else 'against'} whom?"
    return Menu(heading, [offer._replace(rule=words(order)) for offer in offers])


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

"""Battlefield Superiority Points: what each use costs, when it is on offer, and what it does."""

from battlebook.engine.log import counted
from battlebook.systems.story import combat
from battlebook.systems.story.state import Character, Part, Story

PRICES = {
    "nimble_footwork": combat.NIMBLE_PRICE,
    "sure_strike": combat.SURE_PRICE,
    "precision_attack": 2,
    "rally_resolve": 3,
}
ALLIES = 4  # The fewest that Rally Resolve is shared among.


def use_name(use: str) -> str:
    return use.replace("_", " ").title()


def on_offer(battle: Story, hero: Character) -> dict[str, int]:
    return {use: price for use, price in PRICES.items() if not why_useless(battle, hero, use)}


def why_useless(battle: Story, hero: Character, use: str, allies: int = ALLIES) -> str:
    """Empty if it could have an effect. Until the kit is asked to roll, the encounter is taken to be at the table."""
    if use == "rally_resolve":
        if hero.charisma_score < allies:
            return f"a Charisma of {hero.charisma_score} gives {allies} allies nothing each"
        return "" if battle.part == Part.RESULT or _rallied(battle, hero, allies) else "no comrade would gain by it"
    if battle.part == Part.RESULT:
        return ""
    if battle.part != Part.COMBAT:
        return "no attack is being made"
    if use == "precision_attack":
        return "quick combat has no critical hits"
    acting = hero is battle.party[battle.turn]
    if use == "sure_strike":
        encounter = battle.encounters[battle.fight.encounter]
        if not acting or encounter.defend_only:
            return f"{hero.name} makes no attack here"
        return "it is already waiting for a near miss" if hero.keen else ""
    if not (hero.quick and (acting or hero.standing_in or _just_hit(battle, hero))):
        return f"no attack is coming at {hero.name}"
    return "it is already waiting for a narrow hit" if hero.nimble else ""


def spend(battle: Story, hero: Character, use: str, allies: int) -> str:
    """Takes the points, and says what they do."""
    hero.superiority -= PRICES[use]
    if use == "rally_resolve":
        return _rally(battle, hero, allies)
    _stake(battle, hero, use)
    if use == "precision_attack":
        return "one attack is a critical hit on 1 less"
    if use == "sure_strike":
        hero.keen = True
        if battle.part == Part.COMBAT and combat.near_miss(battle):
            combat.strike_surely(battle, hero)
            return "the miss becomes a hit"
        return f"+{combat.EDGE} on one attack that would just miss"
    hero.nimble = True
    if _just_hit(battle, hero):
        combat.dodge(battle, hero)
        return "the hit becomes a miss"
    return f"+{combat.EDGE} armour class against one attack that would just hit"


def _just_hit(battle: Story, hero: Character) -> bool:
    return battle.part == Part.COMBAT and combat.narrow_hit(battle) and hero is battle.party[battle.fight.target]


def _stake(battle: Story, hero: Character, use: str) -> None:
    hero.staked += PRICES[use]
    battle.fight.staked = True


def _rallied(battle: Story, hero: Character, allies: int) -> list[Character]:
    """The comrades who would gain, weakest first."""
    share = hero.charisma_score // allies
    standing = [other for other in battle.party if other is not hero and not other.down and other.full_hit_points]
    gaining = [other for other in standing if other.temporary < share]
    return sorted(gaining, key=lambda other: other.hit_points)[:allies]


def _rally(battle: Story, hero: Character, allies: int) -> str:
    share = hero.charisma_score // allies
    text = f"{counted(share, 'temporary hit point')} each for {allies} allies within 30 ft"
    comrades = _rallied(battle, hero, allies)
    if not comrades:
        _stake(battle, hero, "rally_resolve")
        return text
    for other in comrades:
        other.temporary = share
    return f"{text}, among them {', '.join(other.name for other in comrades)}"

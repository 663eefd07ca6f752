"""What the players may see of a Cinematic battle: all of their own side, and who stands against them."""

from battlebook.engine.log import minus, signed
from battlebook.engine.players import NEVER_TOLD, Entry, Figure, Secret, Sheet, details, figure
from battlebook.engine.state import Actor
from battlebook.systems.cinematic.state import Cinematic, Hero, Modifier, Side, Troop

TO_COME = "still to come"


def sheets(battle: Cinematic) -> list[Sheet]:
    return [
        sheet
        for side in battle.sides
        for sheet in (
            Sheet(side.name, side.side, [_troop(troop) for troop in _known(side.troops)], charted="Number"),
            Sheet("Leader", side.side, [_leader(side)]),
            Sheet("Heroes", side.side, [_hero(hero) for hero in _known(side.heroes)]),
            Sheet("Modifiers", side.side, [_modifier(battle, modifier) for modifier in side.modifiers]),
        )
    ]


def _known[Fighter: (Troop, Hero)](listed: list[Fighter]) -> list[Fighter]:
    return [who for who in listed if not (who.awaited and who.side)]


def _troop(troop: Troop) -> Entry:
    figures = [
        figure(troop, "Number", f"{troop.count:,} of {troop.starting:,}", troop.count, troop.starting),
        figure(troop, "Constitution", troop.constitution),
    ]
    gone = troop.withdrawn or not (troop.side or troop.count)
    # Losses that the log has told, but that a Drama Point may yet cancel.
    note = f"losing {troop.losses:,}" if troop.losses and not troop.side else ""
    note = TO_COME if troop.awaited else note
    return Entry(troop.name, figures, "withdrawn" if troop.withdrawn else note, gone, unseen=troop.withdrawn)


def _leader(side: Side) -> Entry:
    command = f"Brains {side.brains}" if side.has_brains else f"Int {side.intelligence}, Infl {side.influence}"
    figures = {"Command": command, "Willpower": side.willpower, "Drama Points": side.drama_points}
    return Entry(side.leader, [figure(side, *each) for each in figures.items()], "fighting on" * side.fighting_on)


def _hero(hero: Hero) -> Entry:
    life = f"{minus(hero.life_points)} of {hero.full_life:,}"
    figures = [
        figure(hero, "Life Points", life, hero.life_points, hero.full_life),
        figure(hero, "Drama Points", hero.drama_points),
        *details(hero, {"Melee": hero.melee, "Ranged": hero.ranged, "Armour": hero.armor}),
    ]
    note = "withdrawn" if hero.withdrawn else "down" * hero.down
    return Entry(hero.name, figures, TO_COME if hero.awaited and not note else note, bool(note), unseen=hero.withdrawn)


def _modifier(battle: Cinematic, modifier: Modifier) -> Entry:
    note = ("spent" if modifier.once else "ended") if modifier.retired else "one use" * modifier.once
    # A lasting modifier that starts in a later round is an event that the GM has in store.
    in_store = not modifier.once and modifier.round > battle.round
    secret = Secret(modifier, "Value") if modifier.side or in_store else None
    value = Figure("Value", signed(modifier.value), modifier.value, secret=secret)
    if modifier.side:
        return Entry(modifier.name, [value], unseen=True)
    return Entry(modifier.name, [value], note, modifier.retired, unseen=in_store)


def aftermath(start: Cinematic, battle: Cinematic) -> list[Sheet]:
    found = []
    for was, side in zip(start.sides, battle.sides, strict=True):
        found.append(
            Sheet(f"Losses: {side.name}", side.side, [_losses(troop) for troop in side.troops if not troop.awaited])
        )
        found.append(
            Sheet(f"Heroes: {side.name}", side.side, [_fate(hero) for hero in side.heroes if not hero.awaited])
        )
        before = {each.key: each.drama_points for each in was.heroes} | {was.key: was.drama_points}
        holders: list[tuple[str, Side | Hero]] = [(side.leader, side), *((hero.name, hero) for hero in side.heroes)]
        spent = [
            _resource(holder, f"{name}: Drama Points", before.get(holder.key, "–"), holder.drama_points)
            for name, holder in holders
            if before.get(holder.key) or holder.drama_points
        ]
        spent += [_resource(each, each.name, 1, int(not each.retired)) for each in side.modifiers if each.once]
        found.append(Sheet(f"Resources: {side.name}", side.side, spent))
    return found


def _losses(troop: Troop) -> Entry:
    figures = {"At the start": troop.starting, "Casualties": troop.casualties, "Left": troop.count}
    listed = [figure(troop, label, number, under="Number") for label, number in figures.items()]
    return Entry(troop.name, listed, unseen=True)


def _fate(hero: Hero) -> Entry:
    fate = Figure("Fate", "down" if hero.down else "withdrawn" if hero.withdrawn else "standing")
    left = figure(hero, "Life Points left", f"{minus(hero.life_points)} of {hero.full_life:,}", under="Life Points")
    return Entry(hero.name, [fate, left], unknown=bool(hero.side and hero.withdrawn))


def _resource(holder: Actor, name: str, before: object, left: int) -> Entry:
    figures = {"At the start": before, "Left": left}
    return Entry(name, [figure(holder, *each, under=NEVER_TOLD) for each in figures.items()], unseen=True)

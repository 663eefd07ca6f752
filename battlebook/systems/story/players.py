"""What the players may see of a Story battle: the party's grid, and whatever they have found out."""

from battlebook.engine.log import counted, signed
from battlebook.engine.players import REWARDS, Entry, Figure, Secret, Sheet, figure
from battlebook.engine.state import Actor
from battlebook.systems.story.actions import NOTHING
from battlebook.systems.story.cues import foe_attack
from battlebook.systems.story.ending import party_total
from battlebook.systems.story.rewards import slip
from battlebook.systems.story.rows import status
from battlebook.systems.story.state import VIGIL, Character, Deed, Part, Result, Story
from battlebook.systems.story.wording import action_name

RECENT = 6  # How many phases the screen has room for.
ENDINGS = {
    Result.FAILED: " (fell)",
    Result.DIED: " (died)",
    Result.UNREWARDED: " (no points)",
    Result.BROKEN_OFF: " (broken off)",
}


def sheets(battle: Story) -> list[Sheet]:
    totals = [figure(battle, "Points", party_total(battle)), figure(battle, "Encounters won", battle.encounters_won)]
    return [
        Sheet("The party", 0, [_character(battle, hero) for hero in battle.party], charted="Points"),
        Sheet("In all", 0, [Entry("The party", totals)]),
        Sheet("What is known", 1, _intelligence(battle)),
    ]


def _character(battle: Story, hero: Character) -> Entry:
    # Only phases that have begun: how many there will be is a secret.
    scouted = any(other.scout or other.deeds[0].points for other in battle.party)
    figures = [
        Figure(f"Phase {at}" if at else "Scouting", _deed(battle, hero.deeds[at]), detail=at <= battle.round - RECENT)
        for at in range(0 if scouted else 1, battle.round + 1)
    ]
    figures += [figure(hero, "Points", hero.points), figure(hero, "Stamina", hero.stamina, full=hero.constitution)]
    if hero.full_hit_points:
        figures.append(figure(hero, "Hit points", hero.hit_points, full=hero.full_hit_points))
    return Entry(hero.name, figures, status(hero) if hero.down or hero.overrun or hero.dying else "")


def _deed(battle: Story, deed: Deed) -> str:
    done = "" if deed.action == NOTHING else action_name(battle, deed.action) + ENDINGS.get(deed.result, "")
    points = signed(deed.points) if deed.points else ""
    return f"{done}{ENDINGS.get(deed.mishap, '')} {points}".strip() or "–"


def _intelligence(battle: Story) -> list[Entry]:
    def secret(keeper: Actor, label: str, name: str, text: object, scouted: bool = False) -> Entry:
        # They share one column, which needs no heading.
        return Entry(name, [Figure("", str(text), secret=Secret(keeper, label, scouted))], unseen=True)

    entries = [
        secret(battle, label, label, text, scouted)
        for label, text, scouted in (
            (
                "Battle Factor",
                "not yet rolled" if battle.part == Part.OPENING else battle.factor,
                battle.knows_battle_factor,
            ),
            ("Phases", battle.phases, battle.knows_plan),
            ("Offensive encounters needed", battle.min_offensive, battle.knows_offensive),
            ("Foes", ", ".join(foe.name for foe in battle.foes), battle.knows_foes),
        )
    ]
    for outcome in battle.outcomes[1:]:
        text = counted(outcome.at, "point")
        entries.append(secret(outcome, "Points needed", outcome.name, text, battle.knows_thresholds))
        if needed := outcome.min_encounters:
            text = counted(needed, "encounter")
            entries.append(secret(outcome, "Encounters needed", outcome.name, text, battle.knows_plan))
    for foe in battle.foes:
        attack = foe_attack(foe) if foe.outmatches else f"attack {foe_attack(foe)}"
        text = f"{attack}, {foe.damage}, armour class {foe.armor_class}, {foe.hit_points} hit points"
        entries.append(secret(foe, "Statistics", foe.name, text))
    for offer in battle.encounters[VIGIL + 1 :]:
        text = f"{counted(offer.points, 'point')}, {counted(offer.rounds, 'round')}"
        entries.append(secret(offer, "Encounter", offer.name, text))
    for mission in battle.missions:
        if mission.secret:
            entries.append(secret(mission, "Finding", mission.name, mission.secret, mission.learnt))
    return entries


def aftermath(start: Story, battle: Story) -> list[Sheet]:
    found = [Sheet("Losses and resources", 0, [_cost(start, hero) for hero in battle.party if not hero.absent])]
    if battle.over:
        slips = [(hero.name, slip(battle, hero).summary(battle.coin)) for hero in battle.party]
        found.append(Sheet(REWARDS, 0, [Entry(name, [Figure("", text)]) for name, text in slips]))
    return found


def _cost(start: Story, hero: Character) -> Entry:
    before = next((fresh.hit_points for fresh in start.party if fresh.key == hero.key), hero.full_hit_points)
    figures = [Figure("Fate", status(hero) if hero.down or hero.overrun else "standing")]
    if hero.full_hit_points:
        figures.append(figure(hero, "Hit points lost", max(0, before - hero.hit_points)))
    figures.append(figure(hero, "Stamina left", hero.stamina))
    if hero.full_superiority:
        figures.append(figure(hero, "Superiority Points spent", hero.full_superiority - hero.superiority))
    if hero.wounds:
        figures.append(Figure("Lasting wounds", "; ".join(hero.wounds)))
    return Entry(hero.name, figures)

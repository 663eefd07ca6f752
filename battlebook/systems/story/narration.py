"""Story's log. The players hear what their characters would know: never a foe's numbers, a risk or a threshold."""

from battlebook.engine.log import FALL, Moment, Said, counted, minus, openly, signed
from battlebook.engine.state import UNDECIDED
from battlebook.systems.story import ending
from battlebook.systems.story.actions import is_encounter
from battlebook.systems.story.basics import DEATH, FAILURE, HELP, penalty
from battlebook.systems.story.cues import ATTACKS, check_name, level_name, secret
from battlebook.systems.story.rewards import QUALIFIERS, slip
from battlebook.systems.story.state import NOBODY, NPC, Beat, Character, Encounter, Foe, Mission, Result, Story
from battlebook.systems.story.wording import action_name, faces_of, wording


def _points(value: int) -> str:
    return f"{minus(value)} {'point' if abs(value) == 1 else 'points'}"


@wording.note("battle_factor")
def factored(battle: Story, _: Story) -> Said:
    return Said(f"The Battle Factor is {minus(battle.factor)}. It is added at the end.")


# Scouting


@wording.note("scouting")
def sent(battle: Story, mission: Mission) -> Said:
    text = f"{battle.party[mission.scout].name} scouts: {mission.name}"
    if mission.runner == NPC:
        return openly(f"{text}, with an NPC as runner.")
    absent = battle.party[mission.scout if mission.runner == NOBODY else mission.runner]
    who = "With no runner, they" if mission.runner == NOBODY else f"{absent.name} is the runner, and"
    return openly(f"{text}. {who} will join the battle in phase {absent.ready}.")


@wording.note("guards")
def sneaked(battle: Story, scout: Character, guards: int) -> Said:
    if not guards:
        return openly(f"{scout.name} gets close unseen.")
    said = openly(f"{scout.name} is seen, and must fight {counted(guards, 'guard')}.")
    return said.marking(Moment("{who} ran into the enemy's guards", scout.name, weight=3))


@wording.note("guards")
def fought_free(battle: Story, scout: Character) -> Said:
    return openly(f"{scout.name} gets away from the guards.")


@wording.note("scouting")
def reported(battle: Story, scout: Character, mission: Mission, success: bool, points: int) -> Said:
    if not success:
        said = openly(f"{scout.name} learns nothing: {_points(points)}.")
        return said.marking(Moment("{who} came back from scouting empty-handed", scout.name, weight=2))
    party = f"The party gains {_points(mission.party_points)}." if mission.party_points else ""
    parts = [f"{scout.name} succeeds: {_points(points)}.", secret(battle, mission.reveals), mission.secret, party]
    moment = Moment("{who} pulled off the mission “{what}”", scout.name, what=mission.name, weight=5)
    return openly(" ".join(filter(None, parts))).marking(moment)


# Encounters


@wording.note("stamina")
def entered(battle: Story, hero: Character, encounter: Encounter) -> Said:
    text = f"{hero.name} takes {encounter.name} ({level_name(battle.fight.level)}). "
    text += f"Stamina {minus(hero.stamina + encounter.points)} − {encounter.points} = {minus(hero.stamina)}"
    return openly(text + (f": fatigue {signed(-penalty(hero.stamina))}." if penalty(hero.stamina) else "."))


@wording.note("by_chance")
def chanced(battle: Story, hero: Character) -> Said:
    return Said(f"{hero.name}, by chance: {faces_of(battle, hero)}.").in_passing()


@wording.note("points")
def survived(battle: Story, hero: Character, points: int) -> Said:
    fight = battle.fight
    bounty = fight.kills * battle.kill_points
    terms = {"+ {} for fatigue": fight.bonus, "− {} for help": min(HELP * fight.helps, fight.points + fight.bonus)}
    working = " ".join(words.format(value) for words, value in (terms | {"+ {} for kills": bounty}).items() if value)
    encounter = battle.encounters[fight.encounter]
    text = f"{hero.name} survives {encounter.name}"
    text += f" and scores {points}" + (f" ({fight.points} {working})." if working else ".")
    said = openly(text)
    if encounter.booty_percent and not encounter.booty_value:
        said = Said(f"{text} Enter the value of the foe's goods: {encounter.booty_percent}% is theirs.", text)
    # The harder the encounter, the more is made of it.
    weight = min(2 + fight.points // 4, 8)
    how = "triumphed in" if weight >= 7 else "fought through" if weight >= 5 else "came through"
    return said.marking(Moment(f"{{who}} {how} “{{what}}”", hero.name, what=encounter.name, weight=weight))


@wording.note("encounters")
def unrewarded(battle: Story, hero: Character) -> Said:
    check = check_name(battle.encounters[battle.fight.encounter].check)
    return openly(f"{hero.name} survives, but fails the {check} check and scores nothing.")


@wording.note("falling")
def fell(battle: Story, hero: Character) -> Said:
    deed = hero.deeds[battle.round]
    in_their_own = battle.round and is_encounter(deed.action) and deed.mishap not in (Result.DIED, Result.FAILED)
    title = action_name(battle, deed.action) if in_their_own else ""
    clause = ("{who} died" if hero.dead else "{who} fell") + (" attempting “{what}”" if title else "")
    moment = Moment(clause, hero.name, what=title, weight=12 if hero.dead else FALL)
    if not hero.dead:
        return openly(f"{hero.name} falls: {_points(FAILURE)}, and out until healed.").marking(moment)
    text = f"{hero.name} dies: {_points(DEATH)}."
    # The players are not told whether there is a next phase.
    hope = f"A healer can try to save them in phase {battle.round + 1}." if battle.round < battle.phases else ""
    return Said(f"{text} {hope}".strip(), text).marking(moment)


@wording.note("phases")
def phase_ended(battle: Story, _: Story) -> Said:
    won = counted(battle.encounters_won, "encounter")
    return openly(f"Phase {battle.round} ends. The party has {_points(ending.party_total(battle))}, and {won} won.")


# Quick combat


@wording.note("quick_combat")
def looked_out(battle: Story, hero: Character) -> Said:
    return openly(f"{hero.name} is ambushed." if battle.fight.ambush else f"{hero.name} sees an ambush coming.")


@wording.note("quick_combat")
def invoked(battle: Story, hero: Character, degree: int) -> Said:
    text = f"{hero.name}'s Conviction is of degree {degree}"
    return Said(f"{text}: {counted(battle.fight.press, 'attack')} a round.", f"{text}.")


@wording.note("quick_combat")
def swung(battle: Story, hero: Character, foe: Foe, helped: bool) -> Said:
    start = f"Round {battle.fight.round}: {hero.name}"
    if battle.fight.missed_by:
        return Said(f"{start} misses {foe.name} (AC {foe.armor_class}).", f"{start} misses.").in_passing()
    if helped:
        return openly(f"{start} turns a miss into a hit with Sure Strike.")
    return Said(f"{start} gets a blow through (AC {foe.armor_class}).").in_passing()


@wording.note("quick_combat")
def struck(battle: Story, hero: Character, foe: Foe, damage: int) -> Said:
    start = f"Round {battle.fight.round}: {hero.name} hits"
    left = foe.hit_points - battle.fight.wounds
    if left > 0:
        return Said(f"{start} {foe.name} for {damage}: {left} hp left.", f"{start} for {damage}.")
    return Said(f"{start} {foe.name} for {damage}: it falls.", f"{start} for {damage}: the foe falls.")


def _by_foe(battle: Story, foe: Foe, end: str) -> Said:
    start = f"Round {battle.fight.round}:"
    kind = f"'s {ATTACKS[battle.fight.cue]}" if battle.fight.cue in ATTACKS else ""
    return Said(f"{start} {foe.name}{kind} {end}", f"{start} a foe{kind} {end}")


@wording.note("quick_combat")
def assailed(battle: Story, hero: Character, foe: Foe, dodged: bool) -> Said:
    if battle.fight.beat == Beat.FOE_DAMAGE:
        return Said(
            _by_foe(battle, foe, f"gets past {hero.name}'s guard (AC {battle.fight.needed}).").text
        ).in_passing()
    why = ", thanks to Nimble Footwork." if dodged else f" (AC {battle.fight.needed})."
    return _by_foe(battle, foe, f"misses {hero.name}{why}").in_passing(not dodged)


@wording.note("quick_combat")
def attacked(battle: Story, hero: Character, foe: Foe, damage: int) -> Said:
    return _by_foe(battle, foe, f"hits {hero.name} for {damage}: {minus(hero.hit_points)} hp left.")


@wording.note("helping")
def turned_aside(battle: Story, helper: Character) -> Said:
    said = openly(f"Round {battle.fight.round}: {helper.name} turns an attack aside.")
    return said.marking(Moment("{who} shielded {whom}", helper.name, battle.party[battle.turn].name, weight=5))


# Rest and healing


@wording.note("rest")
def rested(battle: Story, hero: Character) -> Said:
    return openly(f"{hero.name} rests. Stamina is back to {hero.stamina}.")


@wording.note("rest")
def treated(battle: Story, hero: Character, works: bool) -> Said:
    return openly(f"{hero.name}'s Medical Aid {'works' if works else 'fails'}.")


@wording.note("rest")
def recovered(battle: Story, hero: Character, healed: int) -> Said:
    return openly(f"Medical Aid heals {healed}: {hero.name} has {hero.hit_points} hp.")


@wording.note("healing")
def tending(battle: Story, healer: Character) -> Said:
    return openly(f"{healer.name} breaks away to heal {battle.party[battle.fight.patient].name}, and draws an attack.")


@wording.note("healing")
def healed(battle: Story, healer: Character, patient: Character, healed: int, raised: bool) -> Said:
    text = f"{healer.name} heals {patient.name}" + (f" by {healed}, to {patient.hit_points} hp." if healed else ".")
    if not raised:
        return openly(text).marking(Moment("{who} healed {whom}", healer.name, patient.name, weight=3))
    moment = Moment("{who} got {whom} back into the fight", healer.name, patient.name, weight=6)
    return openly(f"{text} {patient.name} is back on their feet.").marking(moment)


@wording.note("revival")
def fought_death(battle: Story, healer: Character, patient: Character) -> Said:
    if patient.dead:
        said = openly(f"{healer.name} cannot bring {patient.name} back.")
        return said.marking(Moment("{who} could not save {whom}", healer.name, patient.name, weight=FALL))
    said = openly(f"{healer.name} saves {patient.name}, and will stand guard over them for the rest of the battle.")
    return said.marking(Moment("{who} brought {whom} back from death", healer.name, patient.name, weight=12))


# The end


def reckoning(battle: Story) -> str:
    """The sum, and whatever kept it from deciding the outcome."""
    party = ending.party_total(battle)
    total = party + battle.factor
    parts = [
        f"{_points(party)} {'−' if battle.factor < 0 else '+'} Battle Factor {abs(battle.factor)} = {minus(total)}."
    ]
    for event in battle.events:
        if event.happened and event.win != UNDECIDED and event.win == battle.foregone:
            return f"{parts[0]} The outcome follows from “{event.name}”, whatever the points."
    if battle.foregone != NOBODY:
        return f"{parts[0]} The GM has fixed the outcome."
    parts += [
        f"{outcome.name} needs {counted(outcome.min_encounters, 'encounter')}; the party has {battle.encounters_won}."
        for outcome in battle.outcomes[1:]
        if total >= outcome.at and battle.encounters_won < outcome.min_encounters
    ]
    if shirkers := [hero.name for hero in battle.party if ending.shirked(battle, hero)]:
        parts.append(f"One level lower for too few offensive encounters: {', '.join(shirkers)}.")
    return " ".join(parts)


@wording.note("outcome")
def reckoned(battle: Story, _: Story) -> Said:
    outcome = battle.outcomes[battle.verdict]
    parts = [f"The outcome is {outcome.name}.", outcome.description.strip(), QUALIFIERS.get(outcome.grade)]
    told = " ".join(filter(None, parts))
    text = f"{reckoning(battle)} {told}"
    if lapsed := [hero.name for hero in battle.party if hero.changed_for not in (NOBODY, battle.verdict)]:
        text += f" Rewards that were typed for another outcome no longer count: {', '.join(lapsed)}."
    return Said(text, told)


@wording.note("rewards")
def looted(battle: Story, hero: Character) -> Said:
    return Said(f"{hero.name}'s loot is {hero.loot:,} {battle.coin}, before any berserker's booty.")


@wording.note("rewards")
def rewarded(battle: Story, hero: Character) -> Said:
    return openly(f"{hero.name}: {slip(battle, hero).summary(battle.coin)}.")

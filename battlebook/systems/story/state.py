"""A Story battle between two steps."""

from dataclasses import dataclass, field
from enum import IntEnum

from battlebook.engine.events.state import Eventful
from battlebook.engine.state import Actor, Playable, editable
from battlebook.systems.story.actions import NOTHING
from battlebook.systems.story.entries import MAX_COMBAT_ROUNDS, MAX_FOES, MAX_PHASES
from battlebook.systems.story.switches import Switches

NOBODY = -1
UNKNOWN = -1
NPC = -2  # A runner from outside the party.
# The encounters that every battle has. They come first in its list, and are never on the menu.
HEALING, GUARDS, VIGIL = 0, 1, 2

# Each is an IntEnum, so that compiled rules can hold it.
Level = IntEnum("Level", "SIMPLE EASY AVERAGE PROBLEMATIC DIFFICULT FORMIDABLE", start=0)
Check = IntEnum(
    "Check", "NONE STEALTH PERCEPTION INTELLIGENCE REASON CONVICTION PERSUADE MEDICAL_AID CHARISMA ATHLETICS", start=0
)
Secret = IntEnum("Secret", "NONE BATTLE_FACTOR FOES PLAN OFFENSIVE THRESHOLDS", start=0)


class Part(IntEnum):
    """What the next step does."""

    OPENING = 0
    MISSION = 1
    SEND = 2
    SPY = 3
    ACTION = 4
    TITLE = 5
    RESULT = 6
    COMBAT = 7
    CONCLUDE = 8
    NEXT = 9  # Between turns. A battle waits here only if nobody can act.
    VERDICT = 10
    REWARDS = 11
    CHANCE = 12
    FIRST_AID = 13
    MENDING = 14
    BOOTY = 15  # A berserker's check.
    EVENTS = 16


IN_A_FIGHT = (Part.RESULT, Part.COMBAT, Part.CHANCE, Part.CONCLUDE)
RESTING = (Part.FIRST_AID, Part.MENDING)
ENDING = (Part.VERDICT, Part.REWARDS, Part.BOOTY)


class Beat(IntEnum):
    """What the next step of a quick combat does."""

    NEW_ROUND = 0
    PERCEPTION = 1
    CONVICTION = 2
    STRIKE = 3
    DAMAGE = 4
    FOE_ATTACK = 5
    FOE_DAMAGE = 6
    REVIVAL = 7


class Status(IntEnum):
    FIGHTING = 0
    FALLEN = 1
    DEAD = 2
    SAVED = 3  # From death, by a healer.
    WOUNDED = 4  # For life, in place of death.
    WITHDRAWN = 5
    TO_COME = 6


CASUALTIES = (Status.FALLEN, Status.DEAD, Status.SAVED, Status.WOUNDED)


class Result(IntEnum):
    """How an encounter ended or, for the first three, that it has yet to."""

    OPEN = 0
    QUICK_COMBAT = 1
    BY_CHANCE = 2
    SURVIVED = 3
    UNREWARDED = 4  # Survived, but missed the check that earns the points.
    FAILED = 5
    DIED = 6
    BROKEN_OFF = 7  # By the GM, for no points either way.


class Cue(IntEnum):
    MELEE = 0
    REPLACEMENT = 1
    PRESS = 2
    EXPOSED = 3
    OPPORTUNITY = 4
    RETURN_FIRE = 5
    ARRIVAL = 6


@dataclass
class Pool:
    """Part of a roll such as 1d8+2d6+3."""

    sign: int
    number: int
    sides: int
    keep: int
    bonus: int


@dataclass
class RoundCue:
    """Something that an encounter brings in one of its rounds."""

    round: int
    cue: Cue


@dataclass
class Deed:
    """One character's phase."""

    action: int = NOTHING
    result: Result = Result.OPEN
    points: int = 0
    award: int = UNKNOWN  # What surviving paid, or would have.
    ruled: bool = False  # The award counts the GM's own rules, whatever the result is changed to.
    mishap: Result = Result.OPEN  # A fall outside their own encounter.
    health: int = 0  # Their hit points before they fell.


@dataclass(kw_only=True, eq=False)
class Risk(Actor):
    fail: float = editable("chance to fail", 0, 1)
    die: float = editable("chance to die", 0, 1)


@dataclass(kw_only=True, eq=False)
class Foe(Actor):
    attack: int = editable("attack")
    outmatches: bool = editable("adds the character's attack")
    damage: str = editable("damage")
    armor_class: int = editable("armour class", 0)
    hit_points: int = editable("hit points", 1)
    damage_dice: list[Pool] = field(default_factory=list)


@dataclass(kw_only=True, eq=False)
class Encounter(Actor):
    points: int = editable("points", 0)
    rounds: int = editable("rounds", 1, MAX_COMBAT_ROUNDS)
    limit: int = editable("limit (0 for none)", 0)
    used: int = editable("uses taken", 0, default=0, result=True)
    first: bool = editable("first phase only")
    closed: bool = editable("off the menu", default=False)
    foes: int = editable("foes", 0, MAX_FOES)
    ambush: int = editable("exposed attacks if ambushed", 0, MAX_FOES)
    press: int = editable("attacks a round, less Conviction", 0, MAX_FOES)
    exposed_edge: int = editable("extra bonus of exposed attacks")
    guarded: bool = editable("attacked at disadvantage")
    defend_only: bool = editable("defence only")
    offensive: bool = editable("offensive")
    check: Check = editable("check that earns the points")
    booty_percent: int = editable("booty, per cent", 0, 100)
    booty_value: int = editable("value of the booty", 0, result=True)
    description: str
    foe: int
    replacement: int  # NOBODY if the fallen are not replaced.
    events: list[RoundCue]
    returning: int = 0  # Uses to hand back when the phase ends.


@dataclass(kw_only=True, eq=False)
class Mission(Actor):
    danger: int = editable("danger factor (0 for weak)", 0, 20)
    check: Check = editable("check")
    party_points: int = editable("points for the party")
    tried: bool = editable("tried", default=False, result=True)
    learnt: bool = editable("its secret is known", default=False, result=True)
    reveals: Secret
    description: str
    secret: str
    scout: int  # As planned, until someone is sent.
    runner: int


@dataclass(kw_only=True, eq=False)
class Outcome(Actor):
    at: int = editable("points needed")
    min_encounters: int = editable("encounters needed", 0)
    money: str = editable("money")
    fame: int = editable("fame")
    all_fall: bool
    grade: str
    description: str
    experience: str
    rewards: list[str]
    money_dice: list[Pool] = field(default_factory=list)


@dataclass(kw_only=True, eq=False)
class Honour(Actor):
    at: int = editable("personal points needed")
    money: int = editable("money", 0)
    fame: int = editable("fame")
    rewards: list[str]


@dataclass(kw_only=True, eq=False)
class Character(Playable):
    points: int = editable("points", default=0, result=True)
    stamina: int = editable("stamina")
    hit_points: int = editable("hit points", result=True)  # Below 0, the damage past zero.
    status: Status = editable("status", default=Status.FIGHTING, result=True)
    constitution: int = editable("Constitution", 1)
    full_hit_points: int = editable("full hit points", 0)  # 0 if they are not tracked.
    temporary: int = editable("temporary hit points", 0, default=0, result=True)
    quick: bool = editable("uses quick combat")
    armor_class: int = editable("armour class", 0)
    exposure: int = editable("armour class lost when exposed")
    attack: int = editable("attack")
    damage: str = editable("damage")
    healing: str = editable("healing")
    healer: bool = editable("healer")
    stealth: int = editable("Stealth")
    perception: int = editable("Perception")
    intelligence: int = editable("Intelligence")
    reason: int = editable("Reason")
    conviction: int = editable("Conviction")
    persuade: int = editable("Persuade")
    medical_aid: int = editable("Medical Aid")
    charisma: int = editable("Charisma check")
    athletics: int = editable("Athletics")
    charisma_score: int = editable("Charisma score", 0)
    danger_sense: bool = editable("danger sense")
    berserk: bool = editable("berserk")
    bandages: bool = editable("bandages")
    salve: bool = editable("salve or poultice")
    superiority: int = editable("Superiority Points left", 0, result=True)
    full_superiority: int = editable("Superiority Points", 0)
    ready: int = editable("next acts in phase", 1, default=1, result=True)
    guarding: bool = editable("guards a saved comrade", default=False, result=True)
    loot: int = editable("loot", default=0, result=True)
    withheld: bool = False  # Their rewards, except experience.
    plan: list[int]
    deeds: list[Deed]  # Scouting, then each phase.
    damage_dice: list[Pool] = field(default_factory=list)
    healing_dice: list[Pool] = field(default_factory=list)
    rested: int  # The Constitution that stamina was last measured against.
    offensives: int = 0
    scout: bool = False
    strong_runner: bool = False
    dying: bool = False  # Out of hit points, with the revival check still to make.
    down: bool = False  # Out of the battle, for whatever reason.
    casualty: bool = False  # Down by the enemy's doing.
    absent: bool = False  # Has never taken the field.
    dead: bool = False
    died_in: int = 0
    fell: bool = False  # At any time.
    overrun: bool = False  # Fell only because the outcome says that everyone does.
    paid: bool = False  # Their loot has been rolled.
    tested: bool = False  # Has made the berserker's check.
    frenzied: bool = False  # Earned the berserker's booty.
    standing_in: int = 0  # Attacks still to take for a comrade.
    nimble: bool = False  # Nimble Footwork is paid for and waiting.
    keen: bool = False  # So is Sure Strike.
    staked: int = 0  # Superiority Points paid in this encounter for what the kit has not yet made happen.
    superiority_spent: list[str] = field(default_factory=list)  # In which rounds.
    wounds: list[str]
    changed_rewards: dict[str, int | str] = field(default_factory=dict)
    set_aside: dict[str, int | str] = field(default_factory=dict)  # Changed rewards, while they are withheld.
    changed_for: int = NOBODY  # The outcome that those two belong to, once it has been overturned.

    def __post_init__(self) -> None:
        self.casualty = self.status in CASUALTIES  # An older save does not say.


@dataclass(kw_only=True, eq=False)
class Fight(Actor):
    """The encounter that is under way."""

    points: int = editable("award", 0, default=0, result=True)
    bonus: int = editable("fatigue bonus", 0, default=0, result=True)
    helps: int = editable("times helped", 0, default=0, result=True)
    kills: int = editable("foes felled", 0, 10_000, default=0, result=True)
    foes: int = editable("foes standing", 0, 10 * MAX_FOES, default=0, result=True)
    wounds: int = editable("damage on the nearest foe", 0, default=0, result=True)
    encounter: int = 0
    first_foes: int = 0
    level: int = 0  # Also the level that has been committed to, before a title is chosen.
    patient: int = NOBODY
    result: Result = Result.OPEN
    round: int = 0
    replaced: bool = False  # A replacement stands, beside `foes`.
    press: int = 0
    ambush: int = 0
    covered: int = 0  # Attacks that helpers have yet to take.
    needed: int = 0  # By the attack that is being rolled.
    beat: Beat = Beat.NEW_ROUND
    cue: Cue = Cue.MELEE  # The kind of attack that the foes have got to in this round.
    cued: bool = True  # False if the encounter is known to have no cue for this round.
    next_cued: int = 0  # No round before this one has a cue.
    made: int = 0  # Attacks of that kind so far.
    target: int = 0  # Whom the latest was aimed at.
    margin: int = 0  # By how much it hit.
    missed_by: int = 0  # The character's own attack, until the next die falls.
    staked: bool = False  # Someone has Superiority Points at stake.


@dataclass(kw_only=True, eq=False)
class Story(Eventful, Switches):
    round: int = 0  # The phase; 0 is scouting.
    phases: int = editable("phases", 1, MAX_PHASES)
    factor: int = editable("Battle Factor", default=0, result=True)
    factor_roll: str = editable("Battle Factor roll")
    party_points: int = editable("points for the party as a whole", default=0, result=True)
    encounters_won: int = editable("scoring encounters survived", 0, default=0, result=True)
    min_offensive: int = editable("offensive encounters needed of each", 0)
    kill_points: int = editable("points for a kill", 0)
    berserk_booty: int = editable("berserk booty for each point", 0)
    superiority_award: int = editable("Superiority Points awarded", 0)
    npc_runners: bool = editable("NPCs may be runners")
    knows_battle_factor: bool = editable("players know the Battle Factor", default=False, result=True)
    knows_foes: bool = editable("players know the foes", default=False, result=True)
    knows_plan: bool = editable("players know the phases and encounters needed", default=False, result=True)
    knows_offensive: bool = editable("players know the offensive minimum", default=False, result=True)
    knows_thresholds: bool = editable("players know the thresholds", default=False, result=True)
    party: list[Character]
    encounters: list[Encounter]
    missions: list[Mission]
    outcomes: list[Outcome]
    honours: list[Honour]
    foes: list[Foe]
    risks: list[Risk]
    fight: Fight
    coin: str
    factor_dice: list[Pool] = field(default_factory=list)
    vigil: int  # The encounter that a healer takes while guarding the saved.
    foregone: int  # The outcome, if the points do not decide it.
    part: Part = Part.OPENING
    turn: int = 0  # Whose it is.
    mission: int = 0
    errands: int = 0  # Missions finished.
    owed: bool = False  # Some encounter has a use to hand back.
    called: bool = False  # The GM or an event has ended the fighting.
    events_tested: int = 0  # The latest phase whose events have been.
    verdict: int = NOBODY  # The outcome, while loot is still to roll.

    @property
    def fighting_over(self) -> bool:
        return self.part in ENDING

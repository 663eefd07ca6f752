"""How a scenario becomes a battle."""

from collections.abc import Iterable
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import Model, keyword
from battlebook.engine.notation import parse
from battlebook.engine.state import MAX_STAT, key_of
from battlebook.engine.verbs import ADVANTAGE, DISADVANTAGE
from battlebook.systems.story import entries as spec
from battlebook.systems.story.actions import HEAL_ANYONE, REST
from battlebook.systems.story.scenario import StoryScenario, ranked
from battlebook.systems.story.state import (
    NOBODY,
    NPC,
    VIGIL,
    Character,
    Check,
    Cue,
    Deed,
    Encounter,
    Fight,
    Foe,
    Honour,
    Mission,
    Outcome,
    Pool,
    Risk,
    RoundCue,
    Secret,
    Story,
)

EXPOSURE = 2
STRONG_DEFENCE = ("strong_defense", "strong_defence")
# In the order of HEALING, GUARDS and VIGIL. Unvalidated, since no scenario could list the first two.
BUILT_IN = [
    spec.Encounter.model_construct(title=spec.HEALING, points=0, rounds=1, foes=0, opportunity=[1], guarded=True),
    spec.Encounter.model_construct(title="The enemy's guards", points=0, rounds=3),
    spec.Encounter.model_construct(title="Standing guard", points=3, rounds=4, guarded=True),
]
CUES = {"arrivals": Cue.ARRIVAL, "exposed": Cue.EXPOSED, "opportunity": Cue.OPPORTUNITY, "return_fire": Cue.RETURN_FIRE}


def start(scenario: StoryScenario) -> Story:
    outcomes = ranked(scenario.outcomes)
    foes = [Foe(**_named("foes", foe.name), side=1, **foe.model_dump(exclude={"name"})) for foe in scenario.foes]
    encounters = [new_encounter(given, foes) for given in [*BUILT_IN, *scenario.encounters]]
    for built_in in encounters[: len(BUILT_IN)]:
        built_in.key = key_of("duties", built_in.name)
        built_in.closed = True
    actions = _indexes(encounters) | {"rest": REST, spec.HEALING.casefold(): HEAL_ANYONE}
    defences = [index for index, encounter in enumerate(encounters) if keyword(encounter.name) in STRONG_DEFENCE]
    battle = Story(
        name=scenario.title,
        **_same(scenario, "phases min_offensive kill_points berserk_booty superiority_award npc_runners coin"),
        factor_roll=scenario.battle_factor,
        told={"Battle Factor": reported} if (reported := scenario.reported_battle_factor) else {},
        party=[new_character(given, scenario.phases, actions) for given in scenario.party],
        encounters=encounters,
        missions=_missions(scenario),
        outcomes=[_outcome(given) for given in outcomes],
        honours=[Honour(key=key_of("honours", given.name), **given.model_dump()) for given in scenario.honours],
        foes=foes,
        risks=[Risk(**_named("risk", level.title()), **risk.model_dump()) for level, risk in scenario.risk],
        fight=Fight(key="fight", name="The encounter under way"),
        vigil=defences[0] if defences else VIGIL,
        foregone=_indexes(outcomes).get((scenario.foregone or "").casefold(), NOBODY),
    )
    read_dice(battle)
    return battle


def new_character(given: spec.Character, phases: int, actions: dict[str, int]) -> Character:
    armor_class = given.armor_class or 0
    exposed = given.exposed_armor_class
    return Character(
        **_named("party", given.name),
        **_same(given, "constitution healing healer danger_sense berserk bandages salve wounds"),
        **given.checks.model_dump(),
        player=given.player or "",
        stamina=given.constitution,
        rested=given.constitution,
        hit_points=given.current_hit_points or given.hit_points or 0,
        full_hit_points=given.hit_points or 0,
        quick=not given.lacks,
        armor_class=armor_class,
        exposure=EXPOSURE if exposed is None else armor_class - exposed,
        attack=given.attack or 0,
        damage=given.damage or "0",
        charisma_score=given.charisma,
        superiority=given.superiority_points,
        full_superiority=given.superiority_points,
        plan=[actions[title.casefold()] for title in given.plan],
        deeds=[Deed() for _ in range(phases + 1)],
    )


def new_encounter(given: spec.Encounter, foes: list[Foe]) -> Encounter:
    kinds = _indexes(foes)
    foe = kinds[given.foe.casefold()] if given.foe else 0
    defensive = given.guarded or given.defend_only or given.points < 5
    return Encounter(
        **_named("encounters", given.title),
        **_same(given, "points rounds first description foes ambush press guarded defend_only"),
        **_same(given, "booty_percent booty_value"),
        limit=given.limit or 0,
        foe=foe,
        replacement=kinds[given.replaced_by.casefold()] if given.replaced_by else NOBODY,
        events=[RoundCue(round_, cue) for key, cue in CUES.items() for round_ in getattr(given, key)],
        exposed_edge=0 if given.exposed_attack is None else given.exposed_attack - foes[foe].attack,
        offensive=not defensive if given.offensive is None else given.offensive,
        check=Check[(given.check or "none").upper()],
    )


def read_dice(battle: Story) -> None:
    """Rules cannot read text, so each roll that the GM can edit has a twin that they can."""
    battle.factor_dice = _pools(battle.factor_roll)
    for character in battle.party:
        character.damage_dice = _pools(character.damage)
        character.healing_dice = _pools(character.healing)
    for foe in battle.foes:
        foe.damage_dice = _pools(foe.damage)
    for outcome in battle.outcomes:
        outcome.money_dice = _pools(outcome.money)


def _pools(text: str) -> list[Pool]:
    try:
        expression = parse(spec.rollable(text))
    except ValueError as error:
        raise BattlebookError(str(error).rstrip(".") + ".") from None
    pools = [
        Pool(sign, number, sides, 0 if keep == number else DISADVANTAGE if lowest else ADVANTAGE, 0)
        for sign, number, sides, keep, lowest in expression.pools
    ]
    if expression.bonus:
        if not pools or pools[-1].sign < 0:
            pools.append(Pool(1, 0, 0, 0, 0))
        pools[-1].bonus = expression.bonus
    return pools


def _missions(scenario: StoryScenario) -> list[Mission]:
    party = _indexes(scenario.party)
    planned = {
        name.casefold(): (at, party[scout.runner.casefold()] if scout.runner else NPC)
        for at, scout in enumerate(scenario.party)
        for name in scout.missions
    }
    return [
        Mission(
            **_named("missions", given.name),
            **_same(given, "danger party_points description secret"),
            check=Check[given.check.upper()],
            reveals=Secret[(given.reveals or "none").upper()],
            scout=planned.get(given.name.casefold(), (NOBODY, NPC))[0],
            runner=planned.get(given.name.casefold(), (NOBODY, NPC))[1],
        )
        for given in scenario.missions
    ]


def _outcome(given: spec.Outcome) -> Outcome:
    return Outcome(
        **_named("outcomes", given.name),
        **_same(given, "min_encounters money fame description experience rewards"),
        at=-MAX_STAT if given.at is None else given.at,
        grade=given.grade,
        all_fall=given.grade == "total_loss",
    )


def _named(kind: str, name: str) -> dict[str, Any]:
    return {"key": key_of(kind, name), "name": name}


def _same(given: Model, keys: str) -> dict[str, Any]:
    return given.model_dump(include=set(keys.split()))


def _indexes(named: Iterable[Any]) -> dict[str, int]:
    return {entry.name.casefold(): index for index, entry in enumerate(named)}

"""Carrying a battle's survivors into the next scenario."""

import pytest

import battlebook
from battlebook import Battle, BattlebookError
from battlebook.reports import carry_over
from battlebook.systems.cinematic import edits as cinematic
from battlebook.systems.massive import edits as massive
from battlebook.systems.story import edits as story
from battlebook.widgets import Campaign
from tests.helpers.campaign import filed
from tests.helpers.kit import ROOT, example, scenario
from tests.helpers.players import STORY, varied

SIEGE = ROOT / "scenarios" / "dreadaxe-siege.yaml"


def counts(side):
    return {troop.name: troop.count for troop in side.troops}


@pytest.fixture
def siege():
    battle = Battle(battlebook.load(SIEGE))
    for name, left in {"Swordsmen": 23, "Archers": 20, "Knights": 0, "Orcs": 350}.items():
        battle.edit(name, count=left)
    battle.edit("Sir Jacob", life_points=12, drama_points=1)
    battle.edit("Ericka", life_points=-4)
    battle.edit("Castle", drama_points=1)
    battle.do(cinematic.Call(winner="Castle"))
    return battle


@pytest.mark.parametrize(
    ("recovered", "wanted"),
    [
        (None, {"Swordsmen": 26, "Archers": 20, "Knights": 5}),
        (0, {"Swordsmen": 23, "Archers": 20}),
        (1, {"Swordsmen": 30, "Archers": 20, "Knights": 10}),
    ],
)
def test_a_share_of_the_casualties_recover(siege, recovered, wanted):
    ours, theirs = carry_over(siege, SIEGE, recovered).scenario.sides
    assert counts(ours) == wanted
    assert counts(theirs)["Orcs"] == 450


def test_the_share_is_exact(siege):
    # In floating point, 29% of 100 is a little under 29.
    assert counts(carry_over(siege, SIEGE, 0.29, enemy=True).scenario.sides[1])["Orcs"] == 379


def test_heroes_bring_their_wounds_and_points_to_another_scenario(siege, tmp_path):
    following = ROOT / "scenarios" / "boarding-action.yaml"
    carry_over(siege, following).save(tmp_path / "next.yaml")
    side = battlebook.load(tmp_path / "next.yaml").start().sides[0]
    heroes = {hero.name: (hero.life_points, hero.full_life, hero.drama_points, hero.down) for hero in side.heroes}
    assert heroes["Sir Jacob"] == (12, 62, 1, False)
    assert heroes["Ericka"] == (-4, 30, 2, True)
    assert counts(side) == counts(battlebook.load(following).sides[0]) | {"Swordsmen": 26, "Archers": 20, "Knights": 5}
    assert carry_over(siege, SIEGE).scenario.sides[0].leader.drama_points == 1


def test_massive_units_are_mustered_again_from_their_survivors(tmp_path):
    creatures = [{"name": "Guards", "count": 80, "cr": "1/8"}, {"name": "Knights", "count": 20, "cr": 3}]
    typed = {"name": "Bows", "size": 100, "melee": 4, "ranged": 20, "range": 300}
    ours = [{"name": "Foot", "creatures": creatures, "leader": 2}, typed]
    sides = [{"name": "Us", "units": ours}, {"name": "Them", "units": [typed]}]
    battle = Battle(scenario(system="massive", sides=sides))
    battle.edit("Us/Bows", ranged=3, morale=-5)
    battle.do(massive.Reinforce(side="Us", name="Horse", size=50, melee=10), massive.Call(winner="Us"))
    battle.play(dice=[10, 5, 5, 1])  # 15%, 10% and 10% die.
    sides[0]["units"] = [typed | {"at": [5, 5], "morale": 2}]
    following = filed(scenario(system="massive", sides=sides), tmp_path)

    bows, foot, horse = carry_over(battle, following).scenario.sides[0].units
    assert {each.name: each.count for each in foot.creatures} == {"Guards": 65, "Knights": 20}
    assert foot.leader == 2
    assert (bows.size, bows.melee, bows.ranged, bows.at, bows.morale) == (90, 3, 18, (5, 5), 2)
    assert (horse.size, horse.melee, horse.ranged) == (45, 9, None)
    assert carry_over(battle, following, recovered=0.5).scenario.sides[0].units[0].size == 95


def test_the_party_brings_wounds_and_rewards_and_leaves_its_dead(tmp_path):
    party = [
        {"name": "Ada", "constitution": 10, "hit_points": 30, "money": 5, "superiority_points": 2},
        {"name": "Bo", "constitution": 10},
        {"name": "Cy", "constitution": 10},
    ]
    outcomes = [{"name": "Win", "money": "100", "fame": 2, "rewards": ["A horse"]}]
    first = varied(STORY, ("party", party), ("outcomes", outcomes), ("title", "The ford"))
    battle = Battle(first)
    battle.edit("Ada", hit_points=9, points=15)
    for name in ("Bo", "Cy"):
        battle.edit(name, status="dead")
    battle.do(story.Wound(character="Cy", wound="A limp"), story.Call())
    ada, cy = carry_over(battle.play(), filed(first, tmp_path)).scenario.party
    assert (ada.current_hit_points, ada.money, ada.fame, ada.superiority_points) == (19, 105, 2, 3)
    assert ada.rewards == ["The ford: 15 points; A horse"]
    assert (cy.name, cy.wounds) == ("Cy", ["A limp"])


@pytest.mark.parametrize("name", ["dreadaxe-siege", "toll-road", "tors-creek"])
def test_a_campaign_runs_for_three_battles(name, tmp_path):
    following = example(name)
    for number in range(2):
        battle = Battle(following, seed=number).play()
        carry_over(battle, ROOT / "scenarios" / f"{name}.yaml", enemy=True).save(tmp_path / f"{number}.yaml")
        following = battlebook.load(tmp_path / f"{number}.yaml")
    assert Battle(following, seed=2).play().over


def test_what_cannot_be_carried_over_is_refused(siege):
    with pytest.raises(BattlebookError, match="not over"):
        carry_over(Battle(siege.scenario), SIEGE)
    with pytest.raises(BattlebookError, match="is a story scenario"):
        carry_over(siege, ROOT / "scenarios" / "tors-creek.yaml")
    with pytest.raises(BattlebookError, match="from 0% to 100%"):
        carry_over(siege, SIEGE, recovered=50)
    for name in ("Swordsmen", "Archers"):
        siege.edit(name, count=0)
    with pytest.raises(BattlebookError, match="Castle would have nobody left"):
        carry_over(siege, SIEGE, recovered=0)


def test_the_widget_saves_a_new_file_each_time_with_the_comments(siege, tmp_path):
    (tmp_path / "scenarios").mkdir()
    (original := tmp_path / "scenarios" / "day-two.yaml").write_bytes(SIEGE.read_bytes())
    campaign, values = Campaign(siege, tmp_path), {"file": "day-two.yaml", "title": "Day two", "recovered": "30%"}
    assert not campaign.act("carry", values=values | {"recovered": "half"})
    assert campaign.act("carry", values=values)
    assert original.read_bytes() == SIEGE.read_bytes()
    assert campaign.written.name == "day-two-2.yaml"
    assert counts(battlebook.load(campaign.written).sides[0]) == {"Swordsmen": 25, "Archers": 20, "Knights": 3}
    assert campaign.written.read_text().startswith("# The forces")

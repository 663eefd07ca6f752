"""Party sheets, bestiaries and army lists, in the shapes that GMs keep them."""

import json

import pytest
import yaml

from battlebook.engine.errors import BattlebookError
from battlebook.files.rosters import Several, Uncounted, find_table, forces, roster_of
from tests.helpers.kit import DATA, command
from tests.helpers.rosters import HEAD, delimited, xlsx

SHEETS = DATA / "sheets"


def read(data, system="cinematic", **answers):
    table = find_table(data.encode() if isinstance(data, str) else data, "roster", *forces(system))
    return roster_of(table, **answers)


def sheet(name, system, **chosen):
    return read((SHEETS / name).read_bytes(), system, **chosen)


def flat(row):
    return row | {f"{check} check": bonus for check, bonus in (row.get("checks") or {}).items()}


def column(roster, key):
    return [flat(row).get(key) for row in roster.rows]


# For each file: its system, the values of some columns, and part of a note.
KEPT = {
    "intelligence-score.csv": ("story", {"intelligence check": [3], "charisma": [12], "charisma check": [1]}, "scores"),
    "con-modifier.csv": ("story", {"constitution": [14], "charisma": [10]}, "modifiers"),
    "passive.csv": ("story", {"perception check": [3]}, "passive"),
    "hp-brackets.csv": ("story", {"current_hit_points": [7], "hit_points": [30]}, ""),
    "statblock-party.csv": (
        "story",
        {
            "constitution": [14] * 6,
            "hit_points": [20, 27, 20, 20, 20, 30],
            "current_hit_points": [None] * 5 + [7],
            "armor_class": [15, 15, 16, 16, 16, 16],
            "damage": ["1d8", "1d8", "1d8", "1d8+3", "1d8+3", "1d8"],
        },
        "",
    ),
    "average.csv": ("story", {"name": ["Ada", "Bo"]}, "is an average"),
    "metres.csv": ("massive", {"speed": [30], "range": [600]}, ""),
    "speeds.csv": ("massive", {"speed": [80, 40, 40, 30], "modes": [["fly"], None, ["fly"], ["swim"]]}, "Row 5"),
    "speed-columns.csv": ("massive", {"speed": [80, 60], "modes": [["fly"], None]}, ""),
    "cr-2024.csv": ("massive", {"cr": ["2"]}, ""),
    "cr-rounded.csv": ("massive", {"cr": ["1/8"]}, ""),
    "size-as-count.csv": ("massive", {"count": [100, 10], "cr": ["1/2", "2"]}, "how many"),
    "rated-speed.csv": ("massive", {"size": [100], "speed": [300]}, "stat block's speed"),
    "army-total.csv": ("massive", {"name": ["Orc", "Ogre"]}, "is a total"),
    "hidden-row.xlsx": ("massive", {"name": ["Orc", "Ogre"], "cr": ["1/2", "2"]}, "Row 3 is hidden"),
    "total-per-side.csv": ("cinematic", {"side": ["Red", "Red", "Blue"], "count": [100, 300, 50]}, "is a total"),
    "row-numbers.csv": ("cinematic", {"count": [400, 80]}, "number the rows"),
}


@pytest.mark.parametrize("name", KEPT)
def test_a_sheet_as_it_is_kept(name):
    system, values, note = KEPT[name]
    roster = sheet(name, system, both_sides=True)
    assert {key: column(roster, key) for key in values} == values
    assert note in " ".join(roster.notes) if note else roster.notes == []


@pytest.mark.parametrize(
    ("heading", "cells", "key", "values"),
    [
        ("INT", [17, 9, 10], "intelligence check", [3, -1, 0]),
        ("Intelligence", [3, -1, 9], "intelligence check", [3, -1, 9]),
        ("Intelligence", ["17 (+3)", "+3 (17)", "8 (−1)", "+9"], "intelligence check", [3, 3, -1, 9]),
        ("Int mod", [9], "intelligence check", [9]),
        ("Intelligence check", [9], "intelligence check", [9]),
        ("Intelligence (score)", [4], "intelligence check", [-3]),
        ("Passive Perception", [13, 9], "perception check", [3, -1]),
        ("Stealth bonus", [11], "stealth check", [11]),
        ("Persuasion", ["+4"], "persuade check", [4]),
        ("CHA", [3, 0, -1], "charisma", [16, 10, 8]),
        ("CHA", [3, 0, -1], "charisma check", [3, 0, -1]),
        ("HP", ["7 of 30", "30 hp"], "hit_points", [30, 30]),
        ("Armour class (AC)", ["12 (15 with mage armor)", "17 natural armour"], "armor_class", [12, 17]),
        ("Attack", ["+5 to hit", "−1 (club)"], "attack", [5, -1]),
        ("Damage", ["7 (1d6 + 4) Piercing damage plus 3 (1d6) fire damage"], "damage", ["1d6 + 4 + 1d6"]),
    ],
)
def test_a_characters_figures(heading, cells, key, values):
    rows = [["Name", "Con", heading], *([f"Hero {at}", 12, cell] for at, cell in enumerate(cells))]
    assert column(read(delimited(rows), "story"), key) == values


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Name,Con\nAda,2", {"constitution": 14}),
        ("Name,Con score\nAda,2", {"constitution": 2}),
        ("Name,Constitution mod,CON\nAda,2,15", {"constitution": 15}),
        ("Name,Con,CHA,CHA mod\nAda,10,15,4", {"charisma": 15, "charisma check": 4}),
        ("Name,Con,Charisma,Charisma check\nAda,10,15,0", {"charisma": 15, "charisma check": 0}),
        ("Name,Con,Passive perception,Perception\nAda,10,20,5", {"perception check": 5}),
        ("Name,Con,HP (temp),HP left,HP\nAda,10,5,7,30", {"current_hit_points": 7, "hit_points": 30}),
    ],
)
def test_headings_are_read_together(text, found):
    assert flat(read(text, "story").rows[0]).items() >= found.items()


@pytest.mark.parametrize(
    ("headings", "cells", "found"),
    [
        (["Speed"], ["Speed 10 ft., Fly 90 ft. (hover)"], {"speed": 90, "modes": ["fly"]}),
        (["Speed"], ["40 ft. climb 40 ft. fly 30 ft."], {"speed": 40, "modes": ["fly", "climb"]}),
        (["Speed"], ["10 ft., swim 40 ft."], {"speed": 10, "modes": ["swim"]}),
        (["Speed"], ["0 ft., swim 40 ft."], {"speed": 40, "modes": ["swim"]}),
        (["Speed"], ["30, 60 (fly)"], {"speed": 60, "modes": ["fly"]}),
        (["Speed"], ["fly, swim"], {"speed": 30, "modes": ["fly", "swim"]}),
        (["Speed"], ["30 ft. (fly 60 ft.)"], {"speed": 60, "modes": ["fly"]}),
        (["Speed"], ["0 ft."], {"speed": 0}),
        (["Speed", "Range"], ["7,5 m", "24/96 m"], {"speed": 25, "range": 320}),
        (["Speed in metres", "Range (squares)"], ["10.5", 12], {"speed": 35, "range": 60}),
        (["Speed (m)"], ["30 ft."], {"speed": 30}),
        (["Speed (m)", "Speed (ft)"], [10, 30], {"speed": 30}),
        (["Speed (walk)", "Speed (fly)", "Swim speed"], [20, 60, 0], {"speed": 60, "modes": ["fly"]}),
        (["Speed", "Flies", "Modes"], [50, "yes", "climb"], {"speed": 50, "modes": ["fly", "climb"]}),
        (["Short range", "Long range"], [80, 320], {"range": 320}),
    ],
)
def test_speeds_and_ranges(headings, cells, found):
    (row,) = read(delimited([["Name", "Count", "CR", *headings], ["Orc", 9, 1, *cells]]), "massive").rows
    assert row == {"unit": "Orc", "name": "Orc", "count": 9, "cr": "1"} | found


def test_units_under_the_headings_count():
    assert column(read("Name,Count,CR,Speed\n,,,(m)\nOrc,9,1,9", "massive"), "speed") == [30]


def test_a_rated_units_speed_is_in_feet_a_round():
    speeds = ["300", "300 ft.", "30", "9 m", "fly 120 ft.", "50 ft/round"]
    rows = [["Name", "Size", "Speed"], *([f"Unit {at}", 10, speed] for at, speed in enumerate(speeds))]
    assert column(read(delimited(rows), "massive"), "speed") == [300, 300, 30, 300, 1200, 50]


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("Grand total:,400,5", False),
        ("Total,390,5", False),  # Out of date.
        ("Total of the host,400,5", False),
        ("Mean,200,2.5", False),
        (",400,5", False),
        ("Total Carnage,500,3", True),
        ("Average Joes,150,3", True),
    ],
)
def test_totals_and_averages_are_told_from_troops(last, kept):
    roster = read(f"Name,Count,Con\nLevy,100,2\nGuard,300,3\n{last}")
    assert len(roster.rows) == (3 if kept else 2) and "Row 4" in roster.notes[0]


@pytest.mark.parametrize("name", ["bestiary.csv", "row-numbers-gap.csv"])
def test_a_list_with_no_counts_is_picked_from(name):
    with pytest.raises(Uncounted, match="needs a Count column"):
        sheet(name, "massive")
    assert sheet(name, "massive", counts={3: "12"}).rows == [{"unit": "Ogre", "name": "Ogre", "count": 12, "cr": "2"}]


def test_only_the_picked_rows_of_a_large_bestiary_are_read():
    rows = [["Name", "CR"], *(["Oddity", "varies"] for _ in range(3000)), ["Orc", "1/2"]]
    assert column(read(delimited(rows), "massive", counts={3002: "1,200"}), "count") == [1200]


def test_a_number_sign_may_head_the_counts():
    assert column(read("#,Name,CR\n100,Orc,1\n8,Ogre,2", "massive"), "count") == [100, 8]
    assert column(read("Name,#,CR\nDragon,1,9\nOrc,80,1", "massive"), "count") == [1, 80]


@pytest.mark.parametrize(
    ("system", "text", "cause"),
    [
        ("massive", "Name,Count,CR,Speed (km/h)\nOrc,9,1,5", r"'Speed \(km/h\)', 'km h' is not understood"),
        ("cinematic", "Name,Count (hundreds),Con\nLevy,4,2", "'hundreds' is not understood"),
        ("massive", "Name,Count,CR,Speed\nOrc,9,1,3 mph", "cell D2.*should be a distance"),
        ("massive", "Name,Count,CR,Speed\nOrc,9,1,30/40", "cell D2.*two speeds"),
        ("massive", "Name,Size\nOrc,Medium", "words such as 'Medium'"),
        ("story", "Name,Con,Int\nAda,10,17\nBo,10,1", "cell C2.*a score among modifiers"),
        ("story", "Name,Con,HP\nAda,10,7 (30)", "cell C2"),
        ("story", "Name,Con,Damage\nAda,10,1d8+3 (1d10+3)", "cell C2"),
        ("story", "Name,Con,Damage\nAda,10,2d6 fire and ice", "cell C2"),
        ("massive", '[\n {"name": "Orc", "count": 9, "cr": 1}\n]', "is JSON"),
        ("massive", '{"name": "Orc"}\n{"name": "Ogre"}', "is JSON"),
        ("massive", "Name,Anzahl,HG\nOrk,9,1", "no column is headed 'count' or 'cr'"),
        ("story", "Nom,Vie\nAda,9", "starts with 'Nom, Vie'"),
        ("story", "\n\n", "is empty"),
        ("cinematic", "Side,Name,Count,Con\n,Levy,4,2\nRed,Guard,4,2", "cell A2.*'side' is missing"),
    ],
)
def test_a_refusal_names_the_right_cause(system, text, cause):
    with pytest.raises(BattlebookError, match=cause):
        read(text, system)


def test_a_formula_with_no_value_on_another_sheet_does_no_harm():
    book = xlsx([[*HEAD, "reported"], ["Levy", 4, 2, None]], formulas=True, Sums=[[], [1, 2, 3, "=A2+B2"]])
    assert column(read(book), "reported") == [None]


def test_three_sides_need_a_choice():
    with pytest.raises(Several, match="Red, Blue, Green"):
        read("Side,Name,Count,Con\nRed,A,1,1\nBlue,A,1,1\nred,B,1,1\nGreen,A,1,1", both_sides=True)


def test_the_command_prints_both_sides_and_asks_for_counts():
    both = ("roster", SHEETS / "total-per-side.csv", "--system", "cinematic")
    sides = yaml.safe_load(command(*both).stdout)["sides"]
    assert [(side["name"], len(side["troops"])) for side in sides] == [("Red", 2), ("Blue", 1)]
    assert json.loads(command(*both, "--side", "Blue", "--json").stdout) == [
        dict(zip(HEAD, ["Orcs", 50, 2], strict=True))
    ]
    refused = command("roster", SHEETS / "bestiary.csv", "--system", "massive")
    assert refused.returncode == 2 and "needs a Count column" in refused.stderr


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
class TestWrittenByLibreOffice:
    def test_armies(self, kind):
        """Merged cells, formulas, a comment, a hidden row, a CR that became a date, and an error on another sheet."""
        roster = sheet(f"libreoffice/armies.{kind}", "massive", both_sides=True)
        assert [tuple(row.values()) for row in roster.rows] == [
            ("Defenders", "Watch", "Guard", 120, "1/8", 30, None, None),
            ("Defenders", "Watch", "Scout", 20, "1/2", 30, 600, None),
            ("Raiders", "Horde", "Orc", 1200, "1/2", 30, None, None),
            ("Raiders", "Wings", "Wyvern", 2, "6", 80, None, ["fly"]),
        ]
        assert "Row 6 is hidden, so it is left out." in roster.notes

    def test_a_party(self, kind):
        roster = sheet(f"libreoffice/party.{kind}", "story")
        keys = ["hit_points", "current_hit_points", "damage", "intelligence check", "perception check"]
        assert [column(roster, key) for key in keys] == [[30, 27], [7, None], ["1d8+3"] * 2, [3, -1], [3, 0]]

    def test_a_failed_formula(self, kind):
        with pytest.raises(BattlebookError, match=r"sheet Troops, row 2 \(cell B2\).*formula has no value"):
            sheet(f"libreoffice/failed.{kind}", "cinematic")

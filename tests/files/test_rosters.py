"""Rosters, as people and spreadsheets save them."""

import csv
import io
import json
import zipfile
from datetime import date, datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import battlebook
from battlebook.engine.errors import BattlebookError
from battlebook.files.rosters import Several, forces, read_roster
from battlebook.files.words import screen_file
from battlebook.reports.spreadsheets import as_csv, tables
from tests.helpers.kit import DATA, command, example
from tests.helpers.rosters import AWKWARD, HEAD, delimited, xlsx

CELLS = [["Guerrières", 30, 3], ["Señores", 1200, 2], ["Knights", 10, 4]]
TROOPS = [dict(zip(HEAD, row, strict=True)) for row in CELLS]
PLAIN = "name,count,constitution\nGuerrières,30,3\nSeñores,1200,2\nKnights,10,4\n"


def read(data, system="cinematic", **chosen):
    return read_roster(data.encode() if isinstance(data, str) else data, "roster", *forces(system), **chosen)


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ods(rows, after=""):
    def cell(value):
        if isinstance(value, str):
            text = value.replace("<", "&lt;")
            return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        kind, key = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}"/>'

    # LibreOffice pads each sheet out to its full size.
    pad = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{pad}</table:table-row>" for row in rows) + after
    body += f'<table:table-row table:number-rows-repeated="1048000">{pad}</table:table-row>'
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="Army">{body}</table:table></office:spreadsheet>'
    sheet = f"<office:body>{sheet}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{sheet}</office:document-content>",
        }
    )


SAME = {
    "plain": (DATA / "troops.csv").read_bytes(),
    "excel": (DATA / "troops-excel.csv").read_bytes(),
    "byte order mark": PLAIN.encode("utf-8-sig"),
    "unicode text": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac": PLAIN.replace("\n", "\r"),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "quoted": delimited([HEAD, *CELLS], quoting=csv.QUOTE_ALL).replace("1200", "1,200").replace('","', '", "'),
    "decimal commas": PLAIN.replace(",", ";").replace("1200", "1.200,00").replace(";3\n", ";3,0\n"),
    "exponent": PLAIN.replace("1200", "1.2E+03"),
    "other order": delimited([row[::-1] for row in [["Troop Type:", "Qty", "Con (score)"], *CELLS]]),
    "numbered": delimited([["#", *HEAD], *([n, *row] for n, row in enumerate(CELLS, 1))]),
    "markdown": "```\n" + delimited([["", *row, ""] for row in [HEAD, ["---"] * 3, *CELLS]], delimiter="|") + "```",
    "units row": PLAIN.replace("\n", "\n,(men),-\n", 1),
    "total": PLAIN + "Total,1240,9\n",
    "footer": PLAIN + "\nPrinted on Tuesday\n",
    "headings again": PLAIN.replace("Knights", "name,count,constitution\nKnights"),
    "xlsx": xlsx([HEAD, *CELLS]),
    "xlsx with a title": xlsx([["Garrison"], [], *([None, *row] for row in [HEAD, *CELLS])], Notes=[["Bring dice"]]),
    "ods": ods([HEAD, *CELLS]),
}


@pytest.mark.parametrize("way", SAME)
def test_every_usual_way_of_saving_reads_the_same(way):
    assert read(SAME[way]).rows == TROOPS


@pytest.mark.parametrize("save", [delimited, lambda rows: delimited(rows, delimiter="\t"), xlsx, ods])
def test_names_stay_text(save):
    assert [row["name"] for row in read(save([HEAD, *([name, 5, 2] for name in AWKWARD)])).rows] == AWKWARD


@given(st.text("Żołnierzéñ⅛–’名", min_size=1, max_size=12), st.sampled_from(",;\t"))
def test_utf_8_is_never_taken_for_another_encoding(name, delimiter):
    assert read(delimited([HEAD, [name, 1, 1]], delimiter=delimiter)).rows[0]["name"] == name


def test_creatures_gather_into_units():
    roster = read((DATA / "creatures.csv").read_bytes(), "massive")
    assert [row["cr"] for row in roster.rows] == ["1/2", "1/4", "1/8", "1/2", "2"]
    assert [(row["speed"], row["range"]) for row in roster.rows[::2]] == [(30, 120), (30, None), (40, None)]
    assert [(unit["name"], len(unit["creatures"])) for unit in roster.entries] == [
        ("Horde", 2),
        ("Levy", 2),
        ("Brutes", 1),
    ]


def test_a_unit_is_named_once_and_a_stat_block_is_understood():
    roster = read(
        "Unit,Monster,Qty,CR,Size,Range,Morale\nHorde,Orc,9,1/2 (100 XP),Medium,30/120 ft.,4\n,Ogre,1,2,Large,—,\n",
        "massive",
    )
    creatures = [{"name": "Orc", "count": 9, "cr": "1/2", "range": 120}, {"name": "Ogre", "count": 1, "cr": "2"}]
    assert roster.entries == [{"name": "Horde", "morale": 4, "creatures": creatures}]
    assert "'Size'" in roster.notes[0] and "120 ft" in roster.notes[1]


@pytest.mark.parametrize(
    ("cr", "typed"),
    [
        ("1/2", [date(2026, 1, 2), datetime(2026, 2, 1), "1-Feb", "01/02/2026", "2026-01-02 00:00:00", "0,5", 46024]),
        ("1/4", [date(2026, 4, 1), "Jan-04", "01. Apr", "4 janv.", "1.4.26", "¼", 0.25, "CR 1/4"]),
        ("1/8", [date(2026, 1, 8), "August 1", "1-ago", "0,125", "'1/8"]),
        ("12", [12.0, "12"]),
    ],
)
def test_challenge_ratings_that_a_spreadsheet_has_changed(cr, typed):
    rows = [["name", "count", "cr"], *([f"Orc {n}", 1, each] for n, each in enumerate(typed))]
    for save in (xlsx, delimited):
        assert [row["cr"] for row in read(save(rows), "massive").rows] == [cr] * len(typed)


@pytest.mark.parametrize("typed", [date(2026, 3, 1), date(2026, 2, 4), "03-Jan", "2-Mar", "1/3", "31"])
def test_any_other_date_is_refused_by_its_cell(typed):
    with pytest.raises(BattlebookError, match=r"cell C2.*not a Challenge Rating"):
        read(xlsx([["name", "count", "cr"], ["Orc", 1, typed]]), "massive")


def test_a_party():
    sheet = (
        "Character;Player;CON;HP;AC;To hit;Dmg;Stealth;Healer;Plan;Race\n"
        "Sela;Kim;12;20;14;+5;1d8 + 3;−1;x;Fight!, Rest;Elf\n"
    )
    roster = read(sheet, "story")
    assert roster.entries == [
        {"name": "Sela", "constitution": 12, "hit_points": 20, "armor_class": 14, "attack": 5, "damage": "1d8 + 3"}
        | {"player": "Kim", "checks": {"stealth": -1}, "healer": True, "plan": ["Fight!", "Rest"]}
    ]
    assert roster.notes == ["Column K ('Race') is not needed, or not known, so it is left out."]


@pytest.mark.parametrize(
    ("way", "note"),
    [("total", "is a total"), ("footer", "Tuesday"), ("xlsx with a title", "'Notes'"), ("numbered", "Column A")],
)
def test_what_is_left_out_is_reported(way, note):
    assert note in " ".join(read(SAME[way]).notes)


def test_troops_called_total_are_kept():
    assert read(PLAIN + "Total,7,1\n").rows[-1] == {"name": "Total", "count": 7, "constitution": 1}


REFUSED = {
    r"row 3 \(cell B3\).*thousands or a fraction": PLAIN.replace("1200", "1.200"),
    r"row 3: it has more cells": PLAIN.replace("1200", "1,200"),
    r"row 4 \(cell B4\): 'count' is missing": PLAIN.replace(",10,", ",,"),
    r"row 5 \(cell B5\): 'count' is missing": PLAIN + "Pikes\n",
    r"cell B2.*whole number, not '30.5'": PLAIN.replace("30", "30.5"),
    r"row 5.*'knights' is also in row 4": PLAIN + "knights,1,1\n",
    r"row 1: two columns are headed 'Count'": "name,count,constitution,Count\nA,1,1,2\n",
    r"'constitutoin' meant to be 'constitution'": PLAIN.replace("tion", "toin"),
    r"no column is headed 'constitution'": "name,count\nA,1\n",
    r"row 3: a quotation mark": PLAIN.replace("Señ", '"Señ'),
    r"no row of headings": "Pikes,1,1\n",
    r"no troops below": "name,count,constitution\n",
    r"cell A2.*a date": xlsx([HEAD, [date(2026, 5, 1), 1, 1]]),
    r"cell B2.*formula has no value": xlsx([HEAD, ["A", "=2*3", 1]], formulas=True),
    r"cell C2.*formula has no value": xlsx([HEAD, ["A", 1, "#REF!"]]),
    r"limit is 1,000": delimited([HEAD, *([f"T{n}", 1, 1] for n in range(1001))]),
    r"limit is 5 MB": PLAIN + " " * 5 * 1024 * 1024,
    r"too many rows": PLAIN + "\n" * 1_000_000,
    r"cell XFD1048576: this is too far out": xlsx([HEAD, *CELLS], cells={"XFD1048576": "x"}),
    r"cell A900001: this is too far out": ods(
        [HEAD],
        '<table:table-row table:number-rows-repeated="900000">'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>',
    ),
    r"too much text": ods([HEAD, ["SPACES", 1, 1]], '<table:table-row><text:s text:c="2000000000"/></table:table-row>'),
    r"too large once unpacked": zipped({"xl/workbook.xml": b" " * 41 * 1024 * 1024}),
    r"damaged": xlsx([HEAD, *CELLS])[:-300],
    r"not an XLSX or ODS": zipped({"word/document.xml": "<a/>"}),
    r"old Excel file": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(BattlebookError, match=cause):
        read(REFUSED[cause])


@given(st.data(), st.sampled_from(["excel", "quoted", "xlsx", "ods"]))
def test_a_damaged_file_is_read_or_refused(data, way):
    damaged = bytearray(SAME[way].encode() if isinstance(SAME[way], str) else SAME[way])
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        assert 1 <= len(read(bytes(damaged)).rows) <= 3
    except BattlebookError as refusal:
        assert str(refusal).startswith("roster")


def test_several_sheets_or_sides_need_a_choice():
    book = xlsx(
        [HEAD, *CELLS],
        Foes=[["side", *HEAD], ["Orcs", "Grunts", 9, 3], [None, "Chiefs", 1, 4], ["Dead", "Grunts", 5, 1]],
    )
    for chosen, names in [({}, ["Sheet", "Foes"]), ({"sheet": "Foes"}, ["Orcs", "Dead"])]:
        with pytest.raises(Several) as refusal:
            read(book, **chosen)
        assert refusal.value.names == names
    assert [row["count"] for row in read(book, sheet="Foes", side="Orcs").rows] == [9, 1]


@pytest.mark.parametrize("system", ["cinematic", "massive", "story"])
def test_templates_import_unchanged(system):
    data = screen_file(system, f"{forces(system)[0]}.csv").read_bytes()
    roster = read(data, system)
    assert (len(roster.rows), roster.notes) == (len(data.splitlines()) - 1, [])


def test_exported_forces_import():
    data = example("siege").model_dump()
    data["sides"][0]["troops"] = troops = [{"name": name, "count": 5, "constitution": -1} for name in AWKWARD]
    battle = battlebook.Battle(type(example("siege")).model_validate(data))
    assert read(as_csv(tables(battle)["forces"]), side="Castle").rows == troops


@pytest.mark.parametrize("name", ["heron-ford", "field-of-crows"])
def test_exported_units_import_before_and_after_the_battle(name):
    battle = battlebook.Battle(example(name), seed=1)
    for _ in range(2):
        exported = as_csv(tables(battle)["forces"])
        for side in battle.state.sides:
            found = [
                (each["name"], each["size"], each["morale"])
                for each in read(exported, "massive", side=side.name).entries
            ]
            assert found == [(unit.name, unit.size, unit.morale) for unit in side.units]
        battle.play()


def test_an_exported_party_keeps_its_statistics_and_its_wounds():
    battle = battlebook.Battle(example("lantern-gate"))
    battle.edit("Osric", hit_points=9)
    battle.edit("Finch", hit_points=-4)
    roster = read(as_csv(tables(battle)["forces"]), "story")
    for key in ("name", "constitution", "hit_points", "armor_class", "attack", "damage"):
        assert [each.get(key) for each in roster.entries] == [getattr(each, key) for each in battle.scenario.party]
    assert [each["current_hit_points"] for each in roster.entries[:4]] == [58, 9, 34, 1]
    assert "Row 5 has no hit points left, so starts on 1." in roster.notes


def test_hit_points_beside_a_maximum_are_those_left():
    (ann,) = read("Name,Con,HP,Max HP\nAnn,12,7,20", "story").entries
    assert (ann["current_hit_points"], ann["hit_points"]) == (7, 20)


def test_the_command(tmp_path):
    (path := tmp_path / "army.csv").write_text(
        delimited([[*HEAD, "Banner"], *([name, 5, 2, "Red"] for name in AWKWARD)]), "utf-8"
    )
    printed = command("roster", path, "--system", "cinematic")
    assert [each["name"] for each in yaml.safe_load(printed.stdout)["troops"]] == AWKWARD
    assert "'Banner'" in printed.stderr
    rows = json.loads(command("roster", DATA / "creatures.csv", "--system", "massive", "--json").stdout)
    assert rows[0] == {"unit": "Horde", "name": "Orc", "count": 100, "cr": "1/2", "speed": 30, "range": 120}
    refused = command("roster", path, "--system", "massive")
    assert (refused.returncode, refused.stdout) == (2, "") and "no column is headed 'cr'" in refused.stderr


def test_a_level_stands_in_for_a_cr():
    roster = read("Unit,Name,Count,CR,Level\nWatch,Guard,30,1/8,\nWatch,Mira,1,,7\nWatch,Mage,1,6,9", "massive")
    found = [(creature.get("cr"), creature.get("level")) for creature in roster.entries[0]["creatures"]]
    assert found == [("1/8", None), (None, 7), ("6", None)]
    assert "goes by its CR" in roster.notes[0]

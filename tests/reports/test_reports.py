"""The after-action report, its exports, and the list of past battles."""

import csv
import io
from html.parser import HTMLParser

import mistune
import pytest

from battlebook import Battle, BattlebookError, cli, reports, whatif
from battlebook.files import rosters
from battlebook.reports.spreadsheets import as_csv
from battlebook.widgets import Campaign, Exports, PastBattles, PlayersScreen, Secrets
from tests.helpers.kit import example
from tests.helpers.players import CINEMATIC, MASSIVE, STORY, varied

AWKWARD = ["<b>Bows</b>", "=1+1", "a.b[0]", "NA", "Żołnierze"]


class Page(HTMLParser):
    """What a browser would make of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.addresses = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.addresses += [value for name, value in attributes if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def from_markdown(text):
    return Page(mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "math", "url"])(text))


def rows_of(table):
    return list(csv.DictReader(io.StringIO(as_csv(table).decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def fought():
    changes = ("house_rules", {"roll_brains": True}), ("briefing", "The well is dry.")
    battle = Battle(varied(CINEMATIC, *changes), seed=1).play(1)
    battle.narrate("The gate groans.")
    battle.narrate("The steward is a spy.", secret=True)
    battle.edit("Archers", count=11, reason="Plague")
    return battle.play()


@pytest.mark.parametrize("markdown", [False, True])
def test_the_gms_report_tells_everything(fought, markdown):
    text = reports.report(fought, markdown=markdown)
    page = from_markdown(text) if markdown else Page(text)
    told = " ".join(page.texts)
    assert all(line.text in told for line in fought.lines if not line.routine)
    assert not any(routine in told for routine in ("no losses", "cannot fail"))
    assert whatif.turning_points(fought)["text"][0] in told
    wanted = f"Victory for {fought.outcome}", "The well is dry.", "Roll brains", "Losses: Dreadaxe", "Drama Points"
    assert all(each in told for each in wanted)
    assert all(address.startswith("data:") for address in page.addresses)
    assert (len(page.addresses) if markdown else text.count("<svg")) == 3


def test_the_players_edition_has_the_story_and_no_odds(fought):
    told = " ".join(Page(reports.report(fought, players=True)).texts)
    assert all(each in told for each in ("The gate groans.", "Losses: Castle", "Roll brains", "Turning points"))
    assert not any(each in told for each in ("steward", "Plague", "well is dry", "450", "Chance of", "Seed"))


def test_the_players_turning_point_is_their_own_worst_round():
    battle = Battle(example(CINEMATIC), seed=1).play(1)
    battle.edit("Swordsmen", count=1)
    left = battle.play(2).history.query("side == 'Castle'").groupby("round")["count"].sum()
    assert f"<ol><li>Round 2: your strength fell from {left[1]} to {left[2]}." in reports.report(battle, players=True)


@pytest.mark.parametrize("name", [CINEMATIC, MASSIVE, STORY])
def test_a_battle_that_has_not_begun_has_a_report(name):
    for players in (False, True):
        assert "Still undecided" in reports.report(Battle(example(name)), players)
        assert reports.tables(Battle(example(name)), players)["log"].empty


def awkward(name):
    """The example with the awkward names on both sides."""
    data = example(name).model_dump(exclude_unset=True)
    if name == STORY:
        return varied(name, ("title", AWKWARD[0]), ("party", [data["party"][0] | {"name": each} for each in AWKWARD]))
    key = "troops" if name == CINEMATIC else "units"
    lists = [("sides", at, key, [data["sides"][at][key][0] | {"name": each} for each in AWKWARD]) for at in (0, 1)]
    return varied(name, ("title", AWKWARD[0]), *lists)


@pytest.mark.parametrize("name", [CINEMATIC, MASSIVE, STORY])
def test_awkward_names_stay_text(name, tmp_path):
    battle = Battle(awkward(name), seed=1).play(2)
    pages = [reports.report(battle), reports.report(battle, True), reports.briefing(battle), PlayersScreen(battle).html]
    for page in [*map(Page, pages), from_markdown(reports.report(battle, True, markdown=True))]:
        assert all(any(text.startswith(each) for text in page.texts) for each in AWKWARD)
    assert set(AWKWARD) <= set(Page(pages[1].split("<svg")[1].split("</svg>")[0]).texts)
    assert not any("<b>Bows" in page for page in [*pages, Secrets(battle).html, Campaign(battle.play(), tmp_path).html])
    for players in (False, True):
        names = {row["name"] for row in rows_of(reports.tables(battle, players)["forces"])}
        assert names >= {"<b>Bows</b>", "'=1+1", "a.b[0]", "NA", "Żołnierze"}


@pytest.mark.parametrize(
    "text",
    ["# a *b* _c_ `d`", "1. a | b", "- [x](y) ![z](w)", "$1 and $2 ~~3~~", "a\\*b &amp; <i>", "http://a.example"],
)
def test_narration_is_not_markdown(text):
    battle = Battle(varied(CINEMATIC, ("players_briefing", text)))
    battle.narrate(text)
    assert from_markdown(reports.report(battle, True, markdown=True)).texts.count(text) == 2


def test_csv_keeps_numbers_as_numbers_and_formulas_as_text():
    battle = Battle(example(MASSIVE), seed=1)
    battle.edit(battle.state.units[0].key, morale=-3)
    for text in ("=A1", "+1", "-1", "@x", "'=1", 'a,"b"\nc'):
        battle.narrate(text)
    tables = reports.tables(battle)
    assert [row["text"] for row in rows_of(tables["log"])[1:]] == ["'=A1", "'+1", "'-1", "'@x", "''=1", 'a,"b"\nc']
    assert rows_of(tables["forces"])[0]["morale"] == "-3"


@pytest.mark.parametrize("name", [CINEMATIC, MASSIVE, STORY])
def test_exported_forces_can_be_read_as_a_roster(name):
    battle = Battle(awkward(name))
    side = "" if name == STORY else battle.state.sides[0].name
    exported = as_csv(reports.tables(battle)["forces"])
    found = rosters.read_roster(exported, "forces.csv", *rosters.forces(battle.system.name), side=side)
    assert [entry["name"] for entry in found.entries] == AWKWARD


def test_the_buttons_overwrite_nothing_and_say_where(fought, tmp_path):
    exports = Exports(fought, tmp_path)
    for _ in range(2):
        exports.act("briefing")
        for ending in ("md", "csv"):
            exports.act("report", values={"edition": "players", "format": ending})
            exports.wait()
    kinds = ["briefing.html", "briefing-2.html", "report-players.md", "report-players-2.md"]
    kinds += ["tables-players", "tables-players-2"]
    stem = exports.written[0].parent.name.removesuffix("tables-players-2")
    assert {path.name for path in (tmp_path / "reports").iterdir()} == {stem + kind for kind in kinds}
    assert "tables-players-2/log.csv" in exports.html


def test_the_command(fought, tmp_path, monkeypatch, capsys):
    def command(*args):
        """In this process, which has the chart libraries loaded already."""
        monkeypatch.setattr("sys.argv", ["battlebook", *map(str, args)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, capsys.readouterr().err

    save = tmp_path / "a.battle"
    fought.branch().save(save)
    before = save.read_bytes()
    assert command("report", save, "--players", "-o", tmp_path / "a.md") == (0, "")
    assert (tmp_path / "a.md").read_text() == reports.report(fought, players=True, markdown=True)
    refused = command("report", save, "-o", save)
    assert refused == (2, "That would overwrite a.battle. Choose another name.\n")
    assert save.read_bytes() == before


def test_a_wrong_name_is_refused(fought, tmp_path):
    with pytest.raises(BattlebookError, match=r"ends in \.html or \.md"):
        reports.write_report(fought, tmp_path / "a.pdf")
    with pytest.raises(BattlebookError, match="no table called 'rolls'"):
        reports.write_table(fought, tmp_path / "a.csv", "rolls", players=True)
    assert list(tmp_path.iterdir()) == []


def test_past_battles_lists_every_system_and_reopens_any(fought, tmp_path):
    fought.branch().save(tmp_path / "battles" / "a.battle")
    Battle(awkward(STORY)).save(tmp_path / "battles" / "b.battle")
    (tmp_path / "battles" / "c.battle").write_text("damaged")
    past = PastBattles(tmp_path)
    texts = Page(past.saves.html).texts
    assert {fought.scenario.title, fought.outcome, "<b>Bows</b>", "Story"} <= set(texts)
    assert any("c.battle is damaged" in text for text in texts)
    assert past.saves.act("open", file="a.battle")
    assert past.screen.battle.lines == fought.lines
    assert not past.saves.act("open", file="c.battle")
    past.saves.act("shut")
    assert past.children == (past.saves,)

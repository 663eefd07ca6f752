"""The recap, and what the full report makes of the same moments."""

import re
import threading

import pytest

from battlebook import Battle, BattlebookError, reports
from battlebook.engine.prose import called, listed, spelt
from battlebook.reports import pages, turning
from battlebook.systems.massive.edits import Call
from battlebook.widgets import Exports
from tests.helpers.kit import DATA, example
from tests.helpers.massive import field, unit
from tests.helpers.players import CINEMATIC, MASSIVE, varied
from tests.helpers.seats import press

PARTY = [{"name": "Knight", "count": 8, "cr": 3}, {"name": "Mira", "level": 7}, {"name": "Pip", "level": 1}]


@pytest.fixture(scope="module")
def town():
    return Battle(example("emberwick"), seed=1).play()


@pytest.mark.parametrize("name", ["grain-elevator", "field-of-crows", "lantern-gate"])
def test_a_long_battle_takes_about_200_words_in_whole_sentences(name):
    battle = Battle(example(name), seed=1).play()
    title, *paragraphs = reports.recap(battle).split("\n\n")
    text = " ".join(paragraphs)
    assert title == battle.scenario.title
    assert 160 <= len(text.split()) <= 225
    assert all(re.fullmatch(r"[A-Z“].*[.!?]”?", paragraph) for paragraph in paragraphs)
    assert not re.search(r"initiative|d20|Morale|[{}]|\bthe the\b", text)
    assert battle.outcome.casefold() in paragraphs[-1].casefold()


def test_the_dragon_the_ambush_the_gate_and_the_heroes_are_in_it(town):
    text = reports.recap(town)
    wanted = "the Red dragon joined the battle", "Worgs came out of hiding", "The bar splits", "Mira", "Fire breath"
    assert [words for words in wanted if text.count(words) < 1] == []
    assert text.count("joined the battle") == 1
    assert f"{sum(each.dead for each in town.state.sides[0].units)} dead" in text


def test_a_small_battle_is_told_as_it_happened():
    battle = Battle(
        field([unit("Knights", order="charge", leader=20)], [unit("Ogres", 50, melee=3, order="rally")]), seed=1
    )
    battle.next(), battle.next(), battle.next([20, 1])
    battle.narrate("The horns sound")
    battle.next([20, 20, 1])
    battle.play()
    dead = spelt(battle.state.units[0].dead)
    assert reports.recap(battle).split("\n\n")[1:] == [
        "Blue, 100 strong, took the field against Red. “The horns sound.” "
        "In the first round, the Knights routed the Ogres.",
        f"After one round, victory went to Blue. Your side counted {dead} dead.",
    ]


def test_what_the_gm_does_by_hand_is_told_too():
    battle = Battle(field([unit("Pikes")], [unit("Orcs", 9000), unit("Wolves", 9000)]), seed=1).play(1)
    battle.edit("Wolves", status="routed")
    assert "In the second round, the Wolves fought no more." in reports.recap(battle.play(1))


def test_nothing_hidden_secret_or_still_to_come_is_in_it():
    def fought(*enemies, **keys):
        orcs = unit("Orcs", 300, size=keys.pop("size", 100))
        battle = Battle(field([unit("Pikes", melee=30, morale=9)], [orcs, *enemies], **keys), seed=1).play(1)
        if enemies:
            battle.narrate("The steward is a spy.", secret=True)
            battle.reveal("Orcs", "number")
            battle.hide("Orcs", "number")
        battle.do(Call(winner="Blue"))
        return battle.play()

    lurking = unit("Assassins", 5000, hidden=True, order="rally"), unit("Dragon", 5000, arrives=9)
    plot = [{"name": "The plot", "when": {"round": 1}, "change": {"Assassins/melee": 2}, "secret": True}]
    plain, schemed = fought(), fought(*lurking, events=plot, size=7777)
    assert reports.recap(schemed) == reports.recap(plain)
    assert reports.recap_chart(schemed) == reports.recap_chart(plain)
    schemed.reveal("Orcs", "dead")
    assert f"and Red {schemed.state.sides[1].units[0].dead:,}." in reports.recap(schemed)


def test_the_losses_say_who_died():
    battle = Battle(field([unit("The party", creatures=PARTY)], [unit("Orcs", 900)]), seed=1)
    battle.edit("The party", status="routed")
    battle.next([5])  # 15% of ten is one, and the lowest CR dies first.
    battle.play()
    assert "among them Pip. Mira lived." in reports.recap(battle)
    table = reports.tables(battle, players=True)["aftermath"]
    assert list(table.query("figure == 'Who died'")["text"]) == ["Pip. Mira lived."]


def test_the_report_drops_routine_lines_and_keeps_their_dice(town):
    page = reports.report(town)
    assert not re.search(r"initiative \d|orders are sealed|Order of action|out of range|: steady", page)
    attack = next(line for line in town.lines if line.what == "struck")
    assert attack.rolls[0].arithmetic in page
    assert "Red dragon" in page.split("<ol>")[1].split("</ol>")[0]


def test_a_save_keeps_the_moments(town, tmp_path):
    town.branch().save(tmp_path / "a.battle")
    assert reports.recap(Battle.open(tmp_path / "a.battle")) == reports.recap(town)


@pytest.mark.parametrize("system", ["cinematic", "massive", "story"])
def test_an_old_save_has_a_recap(system):
    battle = Battle.open(DATA / f"saves-0.1.0/{system}.battle", autosave=False)
    assert reports.recap(battle).split("\n\n")[-1].startswith("After ")


def test_names_read_well():
    names = ["Ogres", "Red dragon", "The dead", "Dreadaxe", "Grukk's raiders", "Sir Giles", "Iron Legion", "Marcus"]
    assert listed(map(called, names), 8) == (
        "the Ogres, the Red dragon, the dead, Dreadaxe, Grukk's raiders, Sir Giles, the Iron Legion and Marcus"
    )
    assert (called("James", {"James"}), listed("ABCDEF")) == ("James", "A, B, C and three others")


def test_a_name_is_never_taken_for_a_blank_or_for_markup(tmp_path):
    battle = Battle(varied(MASSIVE, ("sides", 0, "name", "<b>{whom}"), ("sides", 0, "units", 0, "name", "{what}")), 1)
    reports.write_recap(battle.play(), tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert ("&lt;b&gt;{whom}" in page, "{what}" in page, page.count("<svg")) == (True, True, 1)
    with pytest.raises(BattlebookError, match=r"ends in \.txt"):
        reports.write_recap(battle, tmp_path / "a.pdf")


def test_the_button_shows_the_recap_until_the_battle_moves_on(tmp_path):
    battle = Battle(example(CINEMATIC), seed=1).play(3)
    exports = Exports(battle, tmp_path)
    exports.act("recap")
    exports.wait()
    text, chart = (path.read_bytes() for path in exports.written)
    assert (text.decode(), chart[:4]) == (reports.recap(battle), b"\x89PNG")
    assert "After three rounds, the battle is still undecided." in exports.html
    battle.next()
    assert "undecided" not in exports.html


def test_a_report_leaves_the_table_free_and_can_be_cancelled(tmp_path, monkeypatch):
    begun, go_on, drawn = threading.Event(), threading.Event(), []

    def slow_chart(chart, width):
        drawn.append(chart)
        begun.set()
        go_on.wait(20)

    monkeypatch.setattr(pages, "_svg", slow_chart)
    battle = Battle(example(CINEMATIC), seed=1).play(1)
    exports = Exports(battle, tmp_path)
    exports.act("report", values={"edition": "gm", "format": "html"})
    assert begun.wait(120)
    assert battle.play(1).round == 3
    assert "<progress" in exports.html
    exports.act("cancel")
    assert "<progress" not in exports.html
    go_on.set()
    exports.wait()
    assert (len(drawn), exports.error, list(tmp_path.rglob("*.html"))) == (1, "", [])


@pytest.mark.parametrize(("seconds", "most"), [(1e-3, 800), (1e-4, 8000), (1.0, 0)])
def test_the_odds_of_a_report_keep_to_their_budget(monkeypatch, seconds, most):
    fought = []
    chance_of = turning.whatif.hindsight.chance_of
    monkeypatch.setattr(turning, "_cost", lambda position: seconds)
    monkeypatch.setattr(
        turning.whatif.hindsight, "chance_of", lambda *args, pulse: fought.append(args[2]) or chance_of(*args)
    )
    turns = turning.swings_in_the_odds(Battle(example("grain-elevator"), seed=1).play(), lambda *_: None)
    assert most / 4 <= sum(fought) <= most
    assert sum(turns["round"] - turns["first"] + 1) == (15 if most else 0)


def test_the_same_deed_by_two_is_told_once_and_the_report_leaves_out_the_players_taps():
    ours = [unit(name, order="charge", player="Ann") for name in ("Knights", "Pikes")]
    battle = Battle(field(ours, [unit("Ogres", 50, melee=14, order="rally", morale=10)]), seed=1)
    press(battle, "Ann", "Pikes", "Charge")
    battle.next(), battle.next(), battle.next([20, 15, 1])
    battle.next([8, 8, 1]), battle.next([8, 8, 1])
    assert "the Knights and the Pikes charged into the Ogres" in reports.recap(battle)
    assert "Ann chose" not in reports.report(battle, markdown=True)

"""nbval runs the lessons, which check their stated results. These tests cover what Run All never touches."""

import re
from functools import partial
from itertools import groupby

import nbformat
import pytest

from battlebook import Battle, BattlebookError
from battlebook.engine.system import system_named, system_names
from battlebook.lessons import Lesson, example, reference
from battlebook.lessons.bench import Bench, bands
from battlebook.lessons.coach import AT_THE_END, USUAL, coaching
from battlebook.lessons.panels import Quiz
from battlebook.systems.cinematic import rules
from battlebook.systems.massive.screen import lesson as massive
from battlebook.systems.story.screen import lesson as story
from battlebook.widgets.base import discard
from tests.helpers.kit import ROOT

LINK = r'(?:\]\(|href=")([^)"]*)'
NOTEBOOKS = [ROOT / "notebooks/start.ipynb", *sorted(ROOT.glob("notebooks/lessons/*.ipynb"))]
SYSTEMS = ["cinematic", "massive", "story"]
# These start odds in the background.
WITH_ODDS = {"battle", "challenge", "bridge", "house_rules", "volleys", "creek"}


def part(system, name):
    return Lesson(system).show(name).children[0]


def parts(system, kind):
    made = [make() for name, make in Lesson(system).course.parts.items() if name not in WITH_ODDS]
    return [each for each in made if isinstance(each, kind)]


def cells(path):
    return nbformat.read(path, 4).cells


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_result_in_bold_is_checked_by_the_cell_below_it(system):
    course, bold, shown = Lesson(system).course, [], []
    for cell in cells(ROOT / f"notebooks/lessons/{system}.ipynb"):
        if cell.cell_type == "markdown":
            bold += re.findall(r"\*\*(−?\d+%?)\*\*", cell.source)
            continue
        name, says = re.search(r'show\("(\w+)"(?:, says="(.*)")?\)', cell.source).groups("")
        assert says.split() == bold
        assert bool(says) == (name in course.facts)
        assert cell.metadata.jupyter.source_hidden
        bold, shown = [], [*shown, name]
    assert (bold, sorted(shown)) == ([], sorted(course.parts))


def test_a_changed_rule_fails_the_lesson(monkeypatch):
    Lesson("cinematic").show("casualties", says="3 70% 50%")
    monkeypatch.setattr(rules, "LOSERS_PENALTY", -3)
    with pytest.raises(BattlebookError, match="it says 3 70% 50%, but the rules give 3 80% 50%"):
        Lesson("cinematic").show("casualties", says="3 70% 50%")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_ship_clean_and_their_links_lead_somewhere(path):
    assert not any(cell.get("outputs") for cell in cells(path))
    prose = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    anchors = {"#" + title.replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose, re.MULTILINE)}
    links = re.findall(LINK, prose)
    assert links
    assert [link for link in links if link not in anchors and not (path.parent / link).is_file()] == []


def test_the_start_page_leads_to_every_other_notebook():
    linked = set(re.findall(LINK, cells(NOTEBOOKS[0])[0].source))
    home = ROOT / "notebooks"
    others = {path.relative_to(home).as_posix() for path in [*home.glob("*.ipynb"), *NOTEBOOKS]}
    assert linked == others - {"start.ipynb"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_control_works_at_both_ends_and_resets(system):
    for bench in parts(system, Bench):
        dials, first = bench.dials, bench.dials.html
        for end in (0, -1):
            for name, control in dials.controls.items():
                assert dials.act("set", control=name, value=str(list(control.options)[end]))
                assert (dials.html == first) == (dials.values == dials.start)
            assert bool(bench.chart) == bool(dials.shown.bars)
        dials.act("reset")
        assert dials.html == first


@pytest.mark.parametrize(
    ("play", "sides"),
    [
        (massive.attack, 20),
        (partial(massive.morale, spirit=3), 20),
        (partial(story.outcome, points=85, survived=8), 50),
    ],
)
def test_the_bands_under_a_die_match_playing_every_face(play, sides):
    by_hand = [(key, list(faces)) for key, faces in groupby(range(1, sides + 1), lambda face: play(face).verdict)]
    assert [(shown.verdict, list(faces)) for shown, faces in bands(play, sides)] == by_hand


def test_flipping_a_house_rule_changes_the_result_the_chart_and_the_quotation():
    bench = part("story", "readings")
    assert "20 + 30 + 30 + 30 = 110" in bench.dials.html
    assert "every time" not in bench.dials.html
    bench.dials.act("set", control="fatigue_bonus", value="whole_deficit")
    assert "20 + 35 + 50 + 65 = 170" in bench.dials.html
    assert "every time" in bench.dials.html
    assert [row["height"] for row in bench.chart.rows if row["marked"]] == [170]


ANSWERS = {  # Worked by hand from the rules.
    "cinematic": [[16, 20, 17], [12, 3, 0, 24], [60, 48, 34], ["Holds", "Fails", "Holds"]],
    "massive": [[3, 7, 2], [5, 0, 5, 4], ["Rout", "Weakened", "Weakened", "Some flee"], [33, 7, 0]],
    "story": [[-5, 10, -10], [13, 20, 10], ["Draw", "Draw", "Lose", "Win"]],
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_exercise_marks_its_answer_and_names_its_slips(system):
    for quiz, answers in zip(parts(system, Quiz), ANSWERS[system], strict=True):
        assert len(quiz.cases) == len(answers)
        for answer in answers:
            assert "bb-line" not in quiz.html
            for guess in [*quiz.exercise.slips, answer]:
                if quiz.exercise.options:
                    quiz.act("choose", value=guess)
                else:
                    quiz.act("answer", values={"guess": str(guess)})
                assert ("✓ Right" in quiz.html) == (guess == answer)
                assert "bb-line" in quiz.html
            quiz.act("another")


def test_a_wrong_answer_gets_the_slip_and_the_arithmetic():
    quiz = part("cinematic", "predict_losses")
    assert not quiz.act("answer", values={"guess": "a dozen"})
    assert "whole number" in quiz.error
    assert quiz.guess is None
    quiz.act("answer", values={"guess": " 5 "})
    assert "a share of those who are left" in quiz.html
    assert "7 on d10 + 3 Constitution − 2 for losing the round = 8" in quiz.html


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_coach_follows_a_battle_that_is_never_saved(system, monkeypatch):
    monkeypatch.setattr("battlebook.lessons.coach.Battle", partial(Battle, seed=1))
    guided = part(system, "battle")
    battle, heard = guided.battle, []
    for _ in range(12):
        heard.append(guided.coach.tip)
        battle.next()
    assert len(set(heard) - {USUAL}) >= 3
    battle.play()
    assert (battle.path, guided.coach.tip) == (None, AT_THE_END)
    guided.coach.act("again")
    assert (guided.battle.steps, guided.coach.tip) == ([], heard[0])
    discard(guided)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_tip_is_for_a_question_or_a_rule_that_exists(system):
    known = system_named(system)
    tips = coaching(known.folder)
    keys = {key for name, tip in tips.items() for key in (tip if name.isdigit() else [name])}
    assert keys <= {*known.asks, *known.rulebook.rules}


def test_examples_ignore_the_readers_own_scenarios(tmp_path, monkeypatch):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios/toll-road.yaml").write_text("spoilt")
    monkeypatch.chdir(tmp_path)
    assert example.__wrapped__("toll-road").title == "The toll road"
    with pytest.raises(BattlebookError, match="toll-road"):
        example("tol-road")


@pytest.mark.parametrize("system", system_names())
def test_the_rule_references_match_the_rulebooks(system):
    page = (ROOT / f"docs/rules/{system}.md").read_text()
    assert page == reference.page(system), "Run: python -m battlebook.lessons.reference docs/rules"
    for key in system_named(system).scenario.model_fields["house_rules"].annotation.model_fields:
        assert f"| `{key}` |" in page

"""A GM who interrupts at any point, in every system, through whatever the screen offers.

Buttons, boxes and lists are found in the panels' own HTML, so a new one is tried without a change here.
"""

import random
import tempfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import battlebook
from battlebook import Battle
from battlebook.battle.commander import open_choices
from battlebook.battle.position import Position
from battlebook.battle.run import edit_kinds
from battlebook.engine.interpreter import Interpreter
from battlebook.engine.state import Actor, Playable, editables
from battlebook.engine.system import system_names
from battlebook.reports import players_view
from battlebook.seats.pages import Pages
from battlebook.seats.seat import Refused
from battlebook.widgets import ModifierSliders, PlayersScreen
from battlebook.widgets.base import discard, within
from battlebook.widgets.battle_panel import BattlePanel
from battlebook.widgets.chart import LiveChart
from tests.helpers.kit import SCENARIOS, SMALL, ending, form_values, standing
from tests.helpers.seats import Tickets, seat

LUCK = st.integers(0, 2**32).map(random.Random)
# These go back on purpose, or rewrite the edit that was just made.
REWRITING = {"undo", "redo", "amend", "reason", "slide"}
PLAYERS = ["Ann", "Ann", "Ben", "Ben", ""]


class Buttons(HTMLParser):
    """Each enabled button that tells Python something, as its action and its arguments."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        data = {name.removeprefix("data-"): value for name, value in attributes if name.startswith("data-")}
        if tag == "button" and "do" in data and "disabled" not in dict(attributes):
            data.pop("key", None)
            if "rolls" in data:
                del data["rolls"]
                data["dice"] = ""
            self.found.append((data.pop("do"), data))


def faces(battle):
    """Every die on show: in the log, or in the prompt while its roll needs more."""
    return [face for line in battle.lines for roll in line.rolls for face in roll.faces] + battle.outlook.so_far


def numbers(battle):
    return battle.timeline.snapshot()


class GameMaster(RuleBasedStateMachine):
    system = ""

    @initialize(luck=LUCK)
    def sit_down(self, luck):
        self.folder = tempfile.TemporaryDirectory()
        battle = Battle(
            luck.choice([scenario for scenario in SMALL if scenario.system == self.system]), luck.randrange(99)
        )
        self.seen = {0: standing(battle)}
        with battle.as_one_action():
            for who in battle.now.every(Playable):
                battle.edit(who.key, player=luck.choice(PLAYERS))
        battle.save(Path(self.folder.name) / "game.battle")
        self.seen[battle.timeline.cursor] = standing(battle)
        self.old_tickets = []
        self.show(battle)
        for _ in range(luck.randrange(8)):
            self.act(self.screen.controls, "next")

    def show(self, battle):
        self.battle = battle
        self.screen, self.players = battlebook.show(battle), PlayersScreen(battle)
        self.screen.odds.close()
        self.screen.part(ModifierSliders).sleep(False)
        self.stale = None

    def teardown(self):
        if hasattr(self, "screen"):
            discard(self.screen)
            discard(self.players)
            self.folder.cleanup()

    def panels(self):
        parts = [*within(self.screen.board), self.screen.controls, self.screen.lines, self.screen.events]
        parts.append(self.screen.part(ModifierSliders))
        return [part for part in parts if isinstance(part, BattlePanel)]

    def act(self, panel, action, /, **data):
        """What was shown stands, and a refusal has a reason and changes nothing."""
        battle = self.battle
        before, lines = standing(battle), battle.lines
        done = panel.act(action, **data)
        self.screen.controls.aide.worker.wait()
        if not done:
            assert panel.error
            assert standing(battle) == before
        elif action in ("undo", "redo"):
            assert standing(battle) == self.seen[battle.timeline.cursor]
        elif action not in REWRITING:
            assert battle.lines[: len(lines)] == lines
        self.seen[battle.timeline.cursor] = standing(battle)
        return done

    def any_number(self, luck):
        """Mostly one that is on the board, and otherwise any in the GM tab."""
        fields = [
            (actor, name)
            for actor in self.battle.now.every(Actor)
            for name in editables(type(actor))
            if type(getattr(actor, name)) is int
        ]
        board = "".join(panel.html for panel in self.panels())
        shown = [(actor, name) for actor, name in fields if f'data-who="{actor.key}" data-field="{name}"' in board]
        return luck.choice(shown if shown and luck.random() < 0.7 else fields)

    def type_number(self, actor, name, value):
        done = self.act(self.screen.tools, "change", who=actor.key, field=name, value=str(value))
        # Fewer dice may now be enough for the roll under way, which then goes on to have its own effects.
        if done and self.battle.last_edits:
            assert getattr(self.battle.now.find(actor.key, Actor), name) == value
            assert f"→ {value}" in self.battle.lines[-1].text
        return done

    @rule(luck=LUCK)
    def type_dice(self, luck):
        for _ in range(luck.randint(1, 6)):
            battle, controls = self.battle, self.screen.controls
            question, shown, before = battle.question, faces(battle), standing(battle)
            sides = question.roll.dice.sides if question and question.roll else 6
            typed = [luck.randint(1, sides), *[1] * luck.choice([0, 0, 0, 1, 9])]
            assert self.act(controls, "enter", dice=" ".join(map(str, typed)))
            assert faces(battle) + controls.reply == shown + typed
            if not (question and question.roll):
                assert standing(battle) == before or controls.aide.runs_the_enemy
                return

    @rule(luck=LUCK)
    def press_the_green_button(self, luck):
        self.act(self.screen.header, "teach", value=luck.random() < 0.5)
        self.act(self.screen.controls, "next", dice="")

    @rule(luck=LUCK)
    def press_any_button(self, luck):
        for _ in range(luck.randint(1, 3)):
            offered = [(panel, *button) for panel in self.panels() for button in Buttons(panel.html).found]
            panel, action, data = luck.choice([button for button in offered if button[1] != "to_end"])
            if "dice" in data and luck.random() < 0.5:
                data["dice"] = "1 1"
            shown = faces(self.battle)
            if self.act(panel, action, **data) and data.get("dice"):
                used = 2 - len(panel.reply)
                rolled = faces(self.battle)[len(shown) :]
                assert rolled[:used] == [1] * used
                assert used == 2 or len(rolled) == used
            if "question" in data:
                self.stale = panel, action, data

    @rule()
    def click_what_is_no_longer_there(self):
        if self.stale and self.stale[2]["question"] not in {choice.key for choice in self.battle.choices}:
            (panel, action, data), before = self.stale, standing(self.battle)
            assert self.act(panel, action, **data)
            assert standing(self.battle) == before

    def on_offer(self, player):
        """The tickets on that player's page, each with whether it wants a die."""
        battle = self.battle
        pages = Pages(players_view(battle, 1), battle.scenario, battle.system.seating.seal)
        return Tickets(pages.seated(seat(battle, player))["own"]).found

    @rule(luck=LUCK)
    def players_answer(self, luck):
        """Each answer is one action, rolls no die but the one typed, and settles no choice of anyone else's."""
        battle = self.battle
        for player in luck.choices(["Ann", "Ben"], k=4):
            if not (offered := self.on_offer(player)):
                continue
            ticket = luck.choice([*offered, *[ticket for ticket, die in offered.items() if die] * 3])
            self.old_tickets.append((player, luck.choice(list(offered))))
            lines, shown, cursor = battle.lines, faces(battle), battle.timeline.cursor
            theirs = {card.who.key for card in seat(battle, player).cards}
            others = {ask.key: ask.suggestion for ask in battle.choices if ask.who.key not in theirs}
            seat(battle, player).answer(ticket, "2")
            self.screen.controls.aide.worker.wait()
            assert battle.timeline.cursor in (cursor, cursor + 1)
            assert battle.lines[: len(lines)] == lines
            assert faces(battle) in (shown, shown + [2] * offered[ticket])
            assert others.items() <= {ask.key: ask.suggestion for ask in battle.choices}.items()
            self.seen[battle.timeline.cursor] = standing(battle)

    @rule()
    def a_stale_phone_or_the_wrong_one_answers(self):
        before = standing(self.battle)
        for player, ticket in self.old_tickets[-3:]:
            for sender in ("Ann", "Ben"):
                if (own := seat(self.battle, sender)) and (sender != player or ticket not in self.on_offer(player)):
                    with pytest.raises(Refused):
                        own.answer(ticket, "2")
        assert standing(self.battle) == before

    @precondition(lambda self: self.battle.now.every(Playable))
    @rule(luck=LUCK)
    def give_to_another_player(self, luck):
        who, player = luck.choice(self.battle.now.every(Playable)), luck.choice(PLAYERS)
        assert self.act(self.screen.share.invite, "change", who=who.key, field="player", value=player)
        for name in ("Ann", "Ben"):
            own = seat(self.battle, name)
            assert (who.key in [card.who.key for card in own.cards] if own else False) == (name == player)

    @precondition(lambda self: self.battle.system.two_sided)
    @rule()
    def switch_run_the_enemy(self):
        """The commander then leaves none of the enemy's choices open, and no pick of the players' is touched."""
        controls = self.screen.controls
        assert self.act(controls, "run_the_enemy", value=not controls.aide.runs_the_enemy)
        if controls.aide.runs_the_enemy:
            cursor, picks = self.battle.timeline.cursor, self.battle.given
            ours = {ask.key: picks[ask.key] for ask in open_choices(self.battle, 0) if ask.key in picks}
            assert self.act(controls, "next", dice="")
            played = {key: value for step in self.battle.steps if step.played for key, value in step.answers.items()}
            assert all(played.get(key, value) == value for key, value in ours.items())
            assert not open_choices(self.battle, 1, picked_too=False)
            assert self.battle.timeline.cursor <= cursor + 1

    @rule(luck=LUCK)
    def change_a_number(self, luck):
        actor, name = self.any_number(luck)
        shown = faces(self.battle)[: -len(self.battle.outlook.so_far) or None]
        self.type_number(actor, name, luck.choice([0, 1, getattr(actor, name) + luck.randint(-5, 15)]))
        assert faces(self.battle)[: len(shown)] == shown

    @rule(luck=LUCK)
    def slip_and_correct_it(self, luck):
        actor, name = self.any_number(luck)
        meant = getattr(actor, name)
        if self.battle.outlook.so_far or not self.type_number(actor, name, meant):
            return
        before = numbers(self.battle)
        if self.type_number(actor, name, luck.choice([0, 10 * meant + 1])):
            self.act(self.screen.lines, "edit", kind="Narrate", values={"text": "Meanwhile."})
            assert self.type_number(actor, name, meant)
            assert numbers(self.battle) == before

    @rule(luck=LUCK)
    def fill_in_a_form(self, luck):
        kinds = edit_kinds(self.battle.system)
        kind = luck.choice([name for name in kinds if name not in ("Change", "Call") or luck.random() < 0.2])
        self.act(self.screen.tools, "edit", kind=kind, values=form_values(kinds[kind], self.battle.now, luck))

    @rule()
    def forgot_it(self):
        battle = self.battle
        offered = 'data-do="amend"' in self.screen.lines.html
        dice = {key: value for step in battle.steps for key, value in step.answers.items()}
        edits = sum(bool(step.edit) for step in battle.steps)
        if self.act(self.screen.lines, "amend"):
            assert offered
            said = battle.lines[-1].text
            assert "now counted" in said
            assert sum(bool(step.edit) for step in battle.steps) + said.count("was left out") == edits
            for step in battle.steps:
                for key, value in step.answers.items():
                    assert key.split("|")[-2] not in battle.system.wording.rolls or dice.get(key, value) == value

    @rule(action=st.sampled_from(["undo", "undo", "redo"]))
    def go_back_or_forward(self, action):
        self.act(self.screen.controls, action)

    @rule()
    def reopen(self):
        before, path = standing(self.battle), self.battle.path
        discard(self.screen)
        discard(self.players)
        self.show(Battle.open(path))
        assert standing(self.battle) == before

    @rule()
    def odds_start_from_here(self):
        line = self.battle.branch()
        # Odds know the present, but not the dice that are set aside for later.
        line.timeline.actions[-1:] = [
            type(action)(
                **vars(action) | {"drafts": {key: action.drafts[key] for key in line.given & action.drafts.keys()}}
            )
            for action in line.timeline.actions[-1:]
        ]
        assert Position.of(line).fight(line.seed, 0, 1)[:, 0].tolist() == ending(line.play())

    @invariant()
    def everything_shows_one_moment(self):
        for panel in [*self.panels(), self.players]:
            shown = panel.html
            panel.redraw()
            assert panel.html == shown
        for chart in self.screen.charts.children:
            if isinstance(chart, LiveChart):
                chart.sleep(False)  # Behind Massive's map, it catches up only when it is shown.
                assert chart.rows == chart._plot.rows(self.battle)
        assert self.battle.system.snapshot(self.battle.now) == self.battle.system.snapshot(self.battle.state)


@pytest.mark.parametrize("system", system_names())
def test_the_gm_is_in_charge(system):
    machine = type("GameMaster", (GameMaster,), {"system": system})
    # Each move is drawn from a seed, so shrinking a failure would take long and gain little.
    chosen = settings(max_examples=settings().max_examples // 5, stateful_step_count=35, phases=[Phase.generate])
    run_state_machine_as_test(machine, settings=chosen)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_nothing_is_asked_between_a_roll_and_its_result(path):
    """The screen shows the state between steps. So a step that paused after a whole roll would be hiding it."""
    scenario, luck = battlebook.load(path), random.Random(1)

    def answer(question):
        rolled = {roll.what for line in table.lines for roll in line.rolls} | {roll.what for roll in table.rolls}
        if not question.quiet:
            assert not any(line.rolls for line in table.lines), question.what
            assert rolled <= {question.what} or question.what == "finer_risk", question.what
        options = [option.value for option in question.options if not option.locked]
        return luck.choice(options) if options and luck.random() < 0.3 else question.suggestion

    for seed in range(4):
        state = scenario.start()
        while not state.over and state.round <= 12:
            table = state.interpreter = Interpreter(scenario.rule_system.wording, seed, answer)
            scenario.rule_system.step(state)

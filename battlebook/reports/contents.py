"""What goes into an after-action report, in the GM's edition and in the players'."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from battlebook import whatif
from battlebook.battle import Battle
from battlebook.battle.position import Position
from battlebook.charts import whatif as whatif_charts
from battlebook.engine.house_rules import missing, title_of
from battlebook.engine.log import counted, percent
from battlebook.engine.players import Sheet, disclosed
from battlebook.engine.state import editables
from battlebook.reports.players_charts import fortunes, swings
from battlebook.reports.view import Heard, PlayersView, players_view, progress
from battlebook.whatif.hindsight import LEAST_SWING, MOST_ROUNDS

TURNING_POINTS = 3
CHARTED_ROUNDS = 40


@dataclass(frozen=True)
class Account:
    edition: str
    rules: str
    credit: str
    length: str
    view: PlayersView
    aftermath: list[Sheet]
    house_rules: list[str]
    charts: list[Any]
    turning_points: list[str]
    luck: list[str] = field(default_factory=list)
    seed: int | None = None


def players_account(battle: Battle) -> Account:
    book, word = battle.system.rulebook, battle.system.round_word
    course = progress(battle, most=CHARTED_ROUNDS)
    return Account(
        edition="Players' edition",
        rules=book.title,
        credit=book.credit,
        length=counted(battle.now.rounds_played, word),
        view=players_view(battle),
        aftermath=disclosed(aftermath(battle), hearsay=False),
        house_rules=_house_rules(battle),
        charts=fortunes(course, word),
        turning_points=swings(course, word)[:TURNING_POINTS],
    )


def gm_account(battle: Battle) -> Account:
    public, scenario = players_account(battle), battle.scenario
    lines = [
        Heard(
            battle.system.round_name(line.round),
            line.side,
            f"GM: {line.text}" if line.what == "edit" else line.text,
            narration=line.what == "narration",
            secret=line.secret,
            dice="; ".join(f"{roll.name}: " * (len(line.rolls) > 1) + roll.arithmetic for roll in line.rolls),
        )
        for line in battle.lines
    ]
    briefing = scenario.briefing.strip() or public.view.briefing
    turns = _turning_points(battle)
    charts = [plot.chart(battle) for plot in battle.system.plots()]
    return replace(
        public,
        edition="GM's edition, with every secret",
        view=replace(public.view, briefing=briefing, sheets=battle.system.players.sheets(battle.now), lines=lines),
        aftermath=[sheet for sheet in aftermath(battle) if sheet.entries],
        charts=charts + ([whatif_charts.turning_points(turns)] if turns["swing"].any() else []),
        turning_points=list(turns[turns["swing"].abs() >= LEAST_SWING]["text"][:TURNING_POINTS]),
        luck=[
            f"{side} rolled {dice:,} dice, with better luck than {percent(share)} of players would have."
            for side, dice, _, share in whatif.luck(battle).itertuples(index=False)
        ],
        seed=battle.seed,
    )


def _turning_points(battle: Battle) -> pd.DataFrame:
    """There are none if the odds need a house rule that is not defined here."""
    if any(missing(battle.state_after(steps)) for steps in battle.rounds(MOST_ROUNDS).values()):
        return pd.DataFrame({"swing": [], "text": []})
    # A large battle is slow to simulate, so its swings are measured more roughly.
    battles = min(10_000, max(1000, 100 * Position.of(battle).sample))
    turns = whatif.turning_points(battle, None, battles)
    if battle.outcome and not turns["swing"].any():
        # The best outcome was never in reach, so the one that came about is the story.
        return whatif.turning_points(battle, battle.outcome, battles)
    return turns


def aftermath(battle: Battle) -> list[Sheet]:
    return battle.system.players.aftermath(battle.state_after(0), battle.now)


def _house_rules(battle: Battle) -> list[str]:
    scenario, start, state = battle.scenario, battle.state_after(0), battle.now
    texts = {name: text for rule in battle.system.rulebook.rules.values() for name, text in rule.house_rules.items()}
    found = [
        f"{name} ({value})".replace("_", " ").capitalize() + f": {texts[name].replace('`', '')}"
        for name, value in scenario.house_rules
        if name in scenario.switched
    ]
    used = [own for was, own in zip(start.own_rules, state.own_rules, strict=True) if was.value or own.value]
    found += [f"{title_of(own.name)} (the GM's own). {own.text}".strip() for own in used]
    kind: type = type(state)
    return found + [
        f"Changed during the battle: {editable.label.removeprefix('house rule: ')}."
        for name, editable in editables(kind).items()
        if editable.label.startswith("house rule: ") and getattr(start, name) != getattr(state, name)
    ]

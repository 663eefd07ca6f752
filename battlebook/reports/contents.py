"""What goes into an after-action report, in the GM's edition and in the players'."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from battlebook import whatif
from battlebook.battle import Battle
from battlebook.charts import whatif as whatif_charts
from battlebook.engine.house_rules import title_of
from battlebook.engine.log import counted, percent
from battlebook.engine.players import Sheet, disclosed
from battlebook.engine.state import editables
from battlebook.reports.hiding import Hidden
from battlebook.reports.players_charts import fortunes, swings
from battlebook.reports.retelling import Recap
from battlebook.reports.turning import swings_in_the_odds
from battlebook.reports.view import Heard, PlayersView, players_view, progress
from battlebook.whatif.trials import Progress

TURNING_POINTS = 3
CHARTED_ROUNDS = 40
NO_ODDS = "This battle's odds cannot be worked out quickly, so these are the greatest changes in the players' side."


@dataclass(frozen=True)
class Account:
    edition: str
    rules: str
    credit: str
    length: str
    view: PlayersView
    recap: list[str]
    aftermath: list[Sheet]
    house_rules: list[str]
    charts: list[Any]
    turning_points: list[str]
    luck: list[str] = field(default_factory=list)
    seed: int | None = None


def players_account(battle: Battle, recap: Recap) -> Account:
    book, word = battle.system.rulebook, battle.system.round_word
    course = progress(battle, most=CHARTED_ROUNDS)
    lines = [
        Heard(battle.system.round_name(line.round), line.side, line.public, line.what == "narration")
        for line in Hidden(battle).heard()
        if not line.routine
    ]
    return Account(
        edition="Players' edition",
        rules=book.title,
        credit=book.credit,
        length=counted(battle.now.rounds_played, word),
        view=replace(players_view(battle, lines=0), lines=lines),
        recap=recap.paragraphs(),
        aftermath=disclosed(aftermath(battle), hearsay=False),
        house_rules=_house_rules(battle),
        charts=fortunes(course, word),
        turning_points=_explained(swings(course, word), recap),
    )


def gm_account(battle: Battle, recap: Recap, advance: Progress) -> Account:
    """If the odds cannot be had, its turning points are the players'."""
    public, scenario = players_account(battle, recap), battle.scenario
    briefing = scenario.briefing.strip() or public.view.briefing
    sheets = battle.system.players.sheets(battle.now)
    turns = swings_in_the_odds(battle, advance)
    clear = [*turns.loc[turns["clear"], ["first", "round", "text"]].itertuples(index=False)]
    charts = [plot.chart(battle) for plot in battle.system.plots()]
    return replace(
        public,
        edition="GM's edition, with every secret",
        view=replace(public.view, briefing=briefing, sheets=sheets, lines=_gms_lines(battle)),
        aftermath=[sheet for sheet in aftermath(battle) if sheet.entries],
        charts=charts + ([whatif_charts.turning_points(turns)] if clear else []),
        turning_points=public.turning_points if turns.empty else _explained(clear, recap),
        luck=([NO_ODDS] if turns.empty and public.turning_points else [])
        + [
            f"{side} rolled {dice:,} dice, with better luck than {percent(share)} of players would have."
            for side, dice, _, share in whatif.luck(battle).itertuples(index=False)
        ],
        seed=battle.seed,
    )


def _explained(turns: Sequence[tuple[int, int, str]], recap: Recap) -> list[str]:
    """The greatest swings, each with what happened in its rounds."""
    return [f"{text} {recap.of_rounds(first, last)}".strip() for first, last, text in turns[:TURNING_POINTS]]


def _gms_lines(battle: Battle) -> list[Heard]:
    """A routine line's dice go with the next, if that tells what came of them."""
    found = []
    for before, line in pairwise([None, *battle.lines]):
        if line and not line.routine and line.what != "seat":
            led_to_it = before and before.routine and before.rule == line.rule and before.who == line.who
            rolls = [*(before.rolls if before and led_to_it else []), *line.rolls]
            found.append(
                Heard(
                    battle.system.round_name(line.round),
                    line.side,
                    f"GM: {line.text}" if line.what == "edit" else line.text,
                    narration=line.what == "narration",
                    secret=line.secret,
                    dice="; ".join(f"{roll.name}: " * (len(rolls) > 1) + roll.arithmetic for roll in rolls),
                )
            )
    return found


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

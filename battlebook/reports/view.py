"""A battle as the players know it. Whatever is shown or written for them is made from this, never from the battle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from battlebook.battle.readable import ReadableBattle
from battlebook.engine.players import REWARDS, Sheet, Sketch, disclosed
from battlebook.engine.scenario import DRAW
from battlebook.reports.hiding import Hidden


class Heard(NamedTuple):
    """A line of the story."""

    round: str
    side: int | None
    text: str
    narration: bool
    secret: bool = False  # This and `dice` are for the GM's edition.
    dice: str = ""


@dataclass(frozen=True)
class PlayersView:
    title: str
    briefing: str
    sketch_map: str | None
    round: str
    stage: str
    result: str  # Empty until the end.
    sheets: list[Sheet]
    sketch: Sketch | None
    lines: list[Heard]
    begun: bool  # Whether the players have seen anything happen, besides what the GM has told them.
    rewards: list[Sheet]


def players_view(battle: ReadableBattle, lines: int | None = None) -> PlayersView:
    """What the players may know now, with that many of the latest lines, or all."""
    with battle.lock:
        state, scenario = battle.now, battle.scenario
        allowed = battle.system.players
        return PlayersView(
            title=scenario.title,
            briefing=scenario.players_briefing.strip(),
            sketch_map=scenario.sketch_map,
            round=battle.system.round_name(battle.round),
            stage=allowed.stage(state) or battle.stage.name,
            result=_result(battle),
            sheets=disclosed(allowed.sheets(state)),
            sketch=allowed.sketch(scenario, state),
            lines=list(islice(_newest_first(battle), lines))[::-1],
            begun=battle.over or any(line.public for step in battle.steps if not step.edit for line in step.lines),
            rewards=_rewards(battle),
        )


def _newest_first(battle: ReadableBattle) -> Iterator[Heard]:
    hidden = Hidden(battle)
    for at in reversed(range(len(battle.steps))):
        if hidden.covers(at):
            continue
        for line in reversed(battle.steps[at].lines):
            if line.public:
                yield Heard(battle.system.round_name(line.round), line.side, line.public, line.what == "narration")


def _rewards(battle: ReadableBattle) -> list[Sheet]:
    if not battle.over:
        return []
    sheets = battle.system.players.aftermath(battle.state_after(0), battle.now)
    return disclosed(sheet for sheet in sheets if sheet.title == REWARDS)


def _result(battle: ReadableBattle) -> str:
    if not battle.outcome:
        return ""
    if not battle.system.two_sided:
        return f"The outcome: {battle.outcome}"
    return "A draw" if battle.now.outcome == DRAW else f"Victory for {battle.outcome}"


def progress(battle: ReadableBattle, most: int | None = None) -> list[tuple[int, Sheet]]:
    """The players' sheets that are charted, at the start and after each whole round. Thinned to about `most` rounds."""
    # Not `battle.rounds()`: a secret edit would open a round there before the players have seen any of it.
    last, allowed = battle.now.rounds_played, battle.system.players
    hidden = Hidden(battle)
    found = []
    for round_ in [*range(0, last, 1 + last // most if most else 1), last]:
        sheets = allowed.sheets(hidden.state_after(battle.timeline.through(round_)))
        found += [(round_, sheet) for sheet in disclosed(sheets) if sheet.charted]
    return found

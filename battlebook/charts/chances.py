"""The chance of each outcome after each round."""

import altair as alt

from battlebook.battle import Odds
from battlebook.battle.readable import ReadableBattle
from battlebook.charts.style import ROWS, outcome_colours
from battlebook.engine.system import Row

ROUNDS = 30  # A longer battle is thinned to about this many.
ROW_LETTERS = 18  # The most that a row of a legend below the chart has room for.
# A long name goes on to a second line, between words.
WRAPPED = r"split(trim(replace(datum.label, regexp('(.{1,24})( +|$)', 'g'), '$1\n')), '\n')"


def draw(battle: ReadableBattle) -> alt.Chart:
    colours, word = outcome_colours(battle), battle.system.round_word
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    names = [name for name in colours if name != "undecided"]
    legend = alt.Legend(values=names, labelLimit=0, labelExpr=WRAPPED, **_placing([len(name) for name in names]))
    chart: alt.Chart = (
        alt.Chart(ROWS, title=f"Chances after each {word}")
        .mark_bar()
        .encode(
            x=alt.X("round:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4)),
            y=alt.Y(
                "chance:Q", title=None, axis=alt.Axis(format="%", values=[0, 0.5, 1]), scale=alt.Scale(domain=[0, 1])
            ),
            color=alt.Color("outcome:N", title=None, scale=scale, legend=legend),
            order="place:Q",
            tooltip=[alt.Tooltip("round:O", title=word), "outcome:N", alt.Tooltip("shown:N", title="chance")],
        )
    )
    return chart


def _placing(letters: list[int]) -> Row:
    """Below the chart, in one row or two; or else beside it."""
    if len(letters) <= 3 and sum(letters) <= ROW_LETTERS:
        return {"orient": "bottom"}
    if len(letters) == 3 and max(letters[0], letters[2]) + letters[1] <= ROW_LETTERS:
        return {"orient": "bottom", "columns": 2}
    return {"orient": "right"}


def rows(battle: ReadableBattle, odds_by_round: dict[int, Odds]) -> list[Row]:
    places = {name: at for at, name in enumerate(outcome_colours(battle))}
    return [
        {"round": round_, "outcome": name, "chance": round(chance, 4), "shown": odds.shown(chance)}
        | {"place": places.get(name, len(places))}
        for round_, odds in sorted(odds_by_round.items())
        for name, chance in odds.outcomes.items()
    ]

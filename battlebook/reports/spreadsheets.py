"""The log and the tables of a battle, as CSV files."""

from os import PathLike
from pathlib import Path

import pandas as pd

from battlebook.battle import Battle
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.players import Sheet, disclosed
from battlebook.files.writing import write_whole
from battlebook.reports.contents import aftermath
from battlebook.reports.players_charts import figure_rows
from battlebook.reports.view import players_view, progress


def tables(battle: Battle, players: bool = False) -> dict[str, pd.DataFrame]:
    """By name: `log`, `forces`, `history` and `aftermath`, and for the GM `rolls`."""
    battle = battle.branch()
    if not players:
        rolls = battle.rolls
        rolls["faces"] = [" ".join(map(str, faces)) for faces in rolls["faces"]]
        found = {"log": battle.log, "forces": battle.forces, "history": battle.history, "rolls": rolls}
        return found | {"aftermath": _frame(aftermath(battle))}
    view = players_view(battle)
    return {
        "log": pd.DataFrame([(line.round, line.text) for line in view.lines], columns=["round", "text"]),
        "forces": _frame(view.sheets),
        "history": pd.DataFrame(figure_rows(progress(battle))),
        "aftermath": _frame(disclosed(aftermath(battle), hearsay=False)),
    }


def write_table(battle: Battle, path: str | PathLike[str], table: str = "log", players: bool = False) -> None:
    found = tables(battle, players)
    if table not in found:
        raise BattlebookError(f"There is no table called '{table}'. {did_you_mean(table, found)}")
    write_whole(Path(path), as_csv(found[table]))


def as_csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula, and the byte order mark tells it UTF-8."""
    safe = frame.convert_dtypes().replace(r"^(?='*[=+\-@\t\r])", "'", regex=True)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _frame(sheets: list[Sheet]) -> pd.DataFrame:
    rows = [
        (sheet.title, entry.name, entry.note, figure.label, figure.text, figure.value, figure.reported)
        for sheet in sheets
        for entry in sheet.entries
        for figure in entry.figures
    ]
    return pd.DataFrame(rows, columns=["table", "name", "note", "figure", "text", "number", "reported"])

"""Rosters from spreadsheets: troops, creatures, parties, or any other list of a scenario."""

from pathlib import Path

from battlebook.files.rosters.layouts import forces
from battlebook.files.rosters.reader import Several, Uncounted, find_table, read_roster, roster_of
from battlebook.files.rosters.roster import Roster

TEMPLATES = Path(__file__).parent / "templates"

__all__ = ["TEMPLATES", "Roster", "Several", "Uncounted", "find_table", "forces", "read_roster", "roster_of"]

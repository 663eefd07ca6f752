"""Rosters from spreadsheets: troops, creatures, parties, or any other list of a scenario."""

from pathlib import Path

from battlebook.files.rosters.layouts import forces
from battlebook.files.rosters.reader import Several, Uncounted, read_roster
from battlebook.files.rosters.roster import Roster

TEMPLATES = Path(__file__).parent / "templates"

__all__ = ["TEMPLATES", "Roster", "Several", "Uncounted", "forces", "read_roster"]

"""Rosters from spreadsheets: troops, creatures, parties, or any other list of a scenario."""

from battlebook.files.rosters.layouts import forces
from battlebook.files.rosters.reader import Several, Uncounted, find_table, read_roster, roster_of
from battlebook.files.rosters.roster import Roster

__all__ = ["Roster", "Several", "Uncounted", "find_table", "forces", "read_roster", "roster_of"]

"""What leaves the GM's screen: the players' view, briefings, recaps, reports, spreadsheets and the next battle."""

from battlebook.reports.campaign import carry_over
from battlebook.reports.pages import briefing, recap, recap_chart, report, write_briefing, write_recap, write_report
from battlebook.reports.spreadsheets import tables, write_table
from battlebook.reports.view import players_view

__all__ = [
    "briefing",
    "carry_over",
    "players_view",
    "recap",
    "recap_chart",
    "report",
    "tables",
    "write_briefing",
    "write_recap",
    "write_report",
    "write_table",
]

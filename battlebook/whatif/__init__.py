"""What each choice is worth. Every tool takes a scenario or a battle, and most return a DataFrame.

All variants meet the same dice, so a difference is much sharper than either of its two figures.
`battlebook.charts.whatif` has a chart for each tool, under the same name.
"""

from battlebook.whatif.balancing import balance
from battlebook.whatif.choices import advice
from battlebook.whatif.comparison import compare, what_matters
from battlebook.whatif.deciding import what_decides
from battlebook.whatif.fairness import fair_fight
from battlebook.whatif.hindsight import compare_lines, luck, turning_points
from battlebook.whatif.playing_well import played_well
from battlebook.whatif.rewinding import rewind
from battlebook.whatif.sweeps import sweep
from battlebook.whatif.variants import knobs, variant

__all__ = [
    "advice",
    "balance",
    "compare",
    "compare_lines",
    "fair_fight",
    "knobs",
    "luck",
    "played_well",
    "rewind",
    "sweep",
    "turning_points",
    "variant",
    "what_decides",
    "what_matters",
]

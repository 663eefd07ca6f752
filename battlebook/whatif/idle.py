"""Why a sweep came out flat."""

import pandas as pd

from battlebook.whatif.knob import Knob
from battlebook.whatif.variants import Subject

# By system and field: the numbers that look decisive, but that the rules hardly use.
REASONS = {
    ("cinematic", "count"): (
        "A troop type loses tenths of its starting number, so a small force lasts as long as a large one. "
        "Numbers count through a modifier such as Outnumbering, which does not follow the count: vary that too."
    ),
    ("massive", "size"): "Ratings decide a unit's fights, and typed ratings do not follow its size: vary those too.",
}


def why_idle(subject: Subject, knobs: list[Knob], points: pd.DataFrame) -> str:
    """Says which of the knobs do less than one would think, and why. It is empty if none does."""
    notes = []
    for knob in knobs:
        others = [other.name for other in knobs if other is not knob]
        chances = points["chance"]
        usual = points.groupby(others)["chance"].transform("median") if others else chances.median()
        level = (chances - usual).abs() <= points["margin"]
        reason = REASONS.get((subject.baseline.system, str(knob.place[-1])))
        if points[knob.name].nunique() < 2:
            continue
        if level.all():
            notes.append(f"{knob.title} makes no difference here. {reason or _general_reason(points)}")
        elif reason:
            # Rounding can still make a few values differ.
            notes.append(reason)
    return " ".join(dict.fromkeys(notes))


def _general_reason(points: pd.DataFrame) -> str:
    if points["chance"].max() < 0.01:
        return "The outcome is out of reach at every value."
    if points["chance"].min() > 0.99:
        return "The outcome is all but certain at every value."
    return "With the assumed tactics, it seldom or never comes into a roll or a choice that decides the battle."

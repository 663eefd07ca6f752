"""Why a sweep came out flat."""

import pandas as pd

from battlebook.whatif.knob import Knob
from battlebook.whatif.variants import Subject


def why_idle(subject: Subject, knobs: list[Knob], points: pd.DataFrame) -> str:
    """Says which of the knobs do less than one would think, and why. It is empty if none does."""
    notes = []
    for knob in knobs:
        others = [other.name for other in knobs if other is not knob]
        chances = points["chance"]
        usual = points.groupby(others)["chance"].transform("median") if others else chances.median()
        level = (chances - usual).abs() <= points["margin"]
        reason = subject.words["idle"].get(knob.place[-1])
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

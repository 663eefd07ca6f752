"""What a character does with a phase, as one whole number, which is how choices and saves hold it.

An encounter is its index in the battle's list. Everything else is below zero, and is read only through these names.
"""

from battlebook.engine.verbs import rule

REST = -1
NOTHING = -2
HEAL_ANYONE = -3  # In a plan.
_FIRST_LEVEL = -10
_FIRST_PATIENT = -20


@rule
def is_encounter(action: int) -> bool:
    return action >= 0


@rule
def naming_level(level: int) -> int:
    """Commits to a level, before its titles are heard."""
    return _FIRST_LEVEL - level


@rule
def is_level(action: int) -> bool:
    return _FIRST_PATIENT < action <= _FIRST_LEVEL


@rule
def level_named(action: int) -> int:
    return _FIRST_LEVEL - action


@rule
def healing(patient: int) -> int:
    """Heals whoever has that place in the party."""
    return _FIRST_PATIENT - patient


@rule
def is_healing(action: int) -> bool:
    return action <= _FIRST_PATIENT


@rule
def patient_of(action: int) -> int:
    return _FIRST_PATIENT - action

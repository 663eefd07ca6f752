"""Loose dice: faces that someone typed, and rolls that are no part of a battle."""

import random
import re
from collections import deque
from collections.abc import Iterable

lazy import icepool

from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.engine.notation import Expression, Throw

Faces = str | Iterable[int]
# Past this much work, an exact distribution would keep the table waiting.
MAX_WORK = 1_500_000


def read_faces(faces: Faces) -> deque[int]:
    """Dice as typed, such as `4 4, 6`."""
    typed = re.findall(r"[^\s,;]+", faces) if isinstance(faces, str) else [str(face) for face in faces]
    if wrong := [face for face in typed if not re.fullmatch(r"[0-9]{1,7}", face)]:
        raise BattlebookError(f"'{wrong[0][:20]}' is not a die face. Type the numbers that you rolled, such as 4 7.")
    return deque(map(int, typed))


def on_die(typed: int, sides: int, rolled_for: str) -> int:
    """The face meant by what was typed: 0 is the top face of a d10 or a d100."""
    if typed == 0 and sides in (10, 100):
        return sides
    if not 1 <= typed <= sides:
        raise BattlebookError(f"A d{sides} cannot show {typed} ({rolled_for}). Type a number from 1 to {sides}.")
    return typed


def roll(expression: Expression, dice: Faces = (), seed: int | None = None) -> Throw:
    """The given faces are used first; the kit rolls the rest."""
    faces, luck = read_faces(dice), random.Random(seed)
    if len(faces) > (wanted := sum(pool.number for pool in expression.pools)):
        raise BattlebookError(f"That roll has {counted(wanted, 'die', 'dice')}, but {len(faces)} were typed.")
    return expression.throw(lambda sides: on_die(faces.popleft(), sides, "typed") if faces else luck.randint(1, sides))


def exact_chances(expression: Expression) -> dict[int, float] | None:
    """The chance of each total, or None if there are too many to work out at once."""
    kept = [pool for pool in expression.pools if pool.keep < pool.number]
    work = (expression.highest - expression.lowest) ** 2 + sum((p.number * p.sides) ** 2 * p.keep**2 for p in kept)
    if work > MAX_WORK:
        return None
    total = icepool.Die([expression.bonus])
    for pool in expression.pools:
        die = icepool.d(pool.sides)
        if pool in kept:
            total += pool.sign * (die.lowest if pool.lowest else die.highest)(pool.number, pool.keep)
        else:
            total += pool.sign * (pool.number @ die)
    return {outcome: ways / total.denominator() for outcome, ways in total.items()}

"""Keyed dice: a face is a hash of seed, battle, round, roller, purpose and number of earlier such rolls.

So undo is no free re-roll, threads cannot change a result, and two variants of a battle meet the same luck.
The arithmetic keeps to 63 bits, where Python's integers and compiled ones agree.
"""

from functools import lru_cache
from hashlib import blake2b

from battlebook.engine.verbs import rule

BITS = 2**63 - 1
ASKS_A_ROUND = 2**24
GOLDEN = 0x4F1BBCDCBFA53E0B


@lru_cache(maxsize=2**14)
def salt(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()) & BITS


def times(a: int, b: int) -> int:
    """A product that wraps round. It has a compiled twin, because Numba takes `*` never to overflow."""
    return a * b & BITS


@rule
def mix(x: int) -> int:
    """SplitMix64's finaliser, less one bit."""
    x = times(x ^ x >> 30, 0x3F58476D1CE4E5B9)
    x = times(x ^ x >> 27, 0x14D049BB133111EB)
    return x ^ x >> 31


@rule
def stream(seed_salt: int, battle: int) -> int:
    """One battle's luck. The battle at the table is number 0."""
    return mix(seed_salt ^ times(battle, GOLDEN))


@rule
def serial(tally: int, round_: int) -> int:
    """Numbers the asks of one kind by one actor, afresh each round."""
    return max(tally + 1, round_ * ASKS_A_ROUND)


@rule
def ticket(who: int, what: int, number: int) -> int:
    """What tells one ask from every other in a battle."""
    return who ^ what ^ times(number, GOLDEN)


@rule
def face(luck: int, ticket_: int, sides: int) -> int:
    return ((mix(luck ^ ticket_) >> 31) * sides >> 32) + 1


@rule
def kept(so_far: int, shown: int, keep: int) -> int:
    """The worth of the dice once another has fallen. `so_far` is 0 before the first."""
    if keep == 0 or so_far == 0:
        return so_far + shown
    return max(so_far, shown) if keep > 0 else min(so_far, shown)

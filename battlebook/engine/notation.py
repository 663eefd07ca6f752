"""Dice as people write them: `2d6+1d4-1`, `2d20kh1`, `d%`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from battlebook.engine.errors import BattlebookError

MAX_DICE = 1000
MAX_SIDES = 1_000_000
MAX_LENGTH = 10_000
TERM = re.compile(r"([+\-\s]*)(?:([0-9]*)d([0-9]+|%)(?:(kh|kl|k)([0-9]*))?|([0-9]+))\s*")


class Pool(NamedTuple):
    sign: int
    number: int
    sides: int
    keep: int  # How many count.
    lowest: bool

    def kept(self, faces: list[int]) -> int:
        return self.sign * sum(sorted(faces, reverse=not self.lowest)[: self.keep])


class Throw(NamedTuple):
    total: int
    faces: list[int]
    arithmetic: str


@dataclass(frozen=True)
class Expression:
    pools: tuple[Pool, ...]
    bonus: int

    @property
    def lowest(self) -> int:
        return self.bonus + sum(min(pool.sign * pool.keep, pool.sign * pool.keep * pool.sides) for pool in self.pools)

    @property
    def highest(self) -> int:
        return self.bonus + sum(max(pool.sign * pool.keep, pool.sign * pool.keep * pool.sides) for pool in self.pools)

    def throw(self, die: Callable[[int], int]) -> Throw:
        """`die(sides)` gives each face in turn."""
        thrown = [(pool, [die(pool.sides) for _ in range(pool.number)]) for pool in self.pools]
        parts = []
        for pool, faces in thrown:
            kept = f", {'lowest' if pool.lowest else 'highest'} {pool.keep}" if pool.keep < pool.number else ""
            parts.append(f"{'+−'[pool.sign < 0]} [{', '.join(map(str, faces))} on d{pool.sides}{kept}]")
        if self.bonus or not parts:
            parts.append(f"{'+−'[self.bonus < 0]} {abs(self.bonus)}")
        total = self.bonus + sum(pool.kept(faces) for pool, faces in thrown)
        arithmetic = f"{' '.join(parts).removeprefix('+ ')} = {total}"
        return Throw(total, [face for _, faces in thrown for face in faces], arithmetic)


def parse(typed: str) -> Expression:
    def refusal(cause: str) -> BattlebookError:
        return BattlebookError(f"'{typed[:60]}' is not a roll: {cause}.")

    text = re.sub("[−–—]", "-", typed.strip().lower())
    if not text or len(text) > MAX_LENGTH or re.search("[0-9]{13}", text):
        raise refusal("it is too long" if text else "type one such as 2d6+3")
    pools, bonus, at = [], 0, 0
    while at < len(text):
        term = TERM.match(text, at)
        if not term or (at and not term[1]):
            rest = text[at:][:30]
            raise refusal(f"'{rest}' was not understood" if rest.strip("+- ") else f"nothing follows '{rest}'")
        signs, number, sides, kind, keep, constant = term.groups()
        sign, at = -1 if signs.count("-") % 2 else 1, term.end()
        if constant:
            bonus += sign * int(constant)
            continue
        count = int(number or 1)
        pool = Pool(sign, count, 100 if sides == "%" else int(sides), int(keep or 1) if kind else count, kind == "kl")
        if not 1 <= pool.sides <= MAX_SIDES:
            raise refusal(f"a die has from 1 to {MAX_SIDES:,} sides")
        if not 1 <= pool.keep <= count:
            raise refusal(f"it cannot keep {pool.keep} of {count} dice" if count else "it rolls no dice")
        pools.append(pool)
    if sum(pool.number for pool in pools) > MAX_DICE:
        raise refusal(f"the limit is {MAX_DICE:,} dice")
    return Expression(tuple(pools), bonus)

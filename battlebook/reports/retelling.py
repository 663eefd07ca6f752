"""A battle in about 200 words, for the players. It is made from what they heard and saw, so it knows no secret.

Each line of the log may carry moments, with a weight. The weightiest are told, in order, until the words run out.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from battlebook.battle.readable import ReadableBattle
from battlebook.engine.log import ARRIVAL, FALL, QUOTE, Line, Moment, quoted
from battlebook.engine.prose import called, listed, nth, sentence, spelt
from battlebook.engine.scenario import DRAW
from battlebook.reports.hiding import Hidden
from battlebook.reports.view import progress

WORDS = 200
LEAST_STORY = 90  # The words that are kept for the middle, however long the opening and the ending are.
LONGEST_QUOTE = 45
MOST_ROUNDS = 200  # In a longer battle, the forces are looked over every few rounds.
NARRATION = 6  # The weight of what the GM has read out.
# What a moment's weight is multiplied by, for each like it that has been chosen: by the same hand, or by any.
REPEATED, ECHOED = 0.35, 0.88
FOLLOWED = 2  # Added for a newcomer's deeds, for a fall at the very end, and for someone who has yet to be named.
SLIGHT = 1.6  # Anything lighter is not worth telling, even if there is room.


@dataclass
class Passage:
    """Moments of one round that can be told as one: the same deed by several, or done to several."""

    round: int
    place: int
    text: str
    what: str
    weight: float
    who: list[str] = field(default_factory=list)
    whom: list[str] = field(default_factory=list)


class Clause(NamedTuple):
    subject: str  # Empty if the clause does not begin with one.
    rest: str
    last: Passage

    def __str__(self) -> str:
        return f"{self.subject} {self.rest}".strip()


class Recap:
    def __init__(self, battle: ReadableBattle) -> None:
        self.battle = battle
        heard = Hidden(battle).heard()
        self.telling = battle.system.players.telling(battle.state_after(0), battle.now, heard)
        self.passages = _merged(_with_the_untold(battle, [*_moments(heard)]))

    def paragraphs(self) -> list[str]:
        opening, ending = self.telling.opening, f"{self._result()} {self.telling.ending}".strip()
        story = self._told(self._chosen(self.passages, max(WORDS - _words([opening, ending]), LEAST_STORY)))
        half = (len(story) + 1) // 2 if _words(story) > LEAST_STORY else len(story)
        parts = [" ".join([opening, *story[:half]]).strip(), " ".join(story[half:]), ending]
        return [part for part in parts if part]

    def of_rounds(self, first: int, last: int, words: int = 30) -> str:
        """The chief things that happened in those rounds."""
        deeds = [passage for passage in self.passages if first <= passage.round <= last and passage.text != QUOTE]
        return " ".join(self._told(self._chosen(deeds, words), dated=False))

    def _result(self) -> str:
        battle = self.battle
        rounds = battle.now.rounds_played
        after = f"After {spelt(rounds, battle.system.round_word)}"
        if not battle.outcome:
            return f"{after}, the battle is still undecided." if rounds else "The battle is still to be decided."
        if not battle.system.two_sided:
            return sentence(f"{after}, the outcome was “{battle.outcome}”")
        if battle.now.outcome == DRAW:
            return f"{after}, the battle ended in a draw."
        return sentence(f"{after}, victory went to {called(battle.outcome)}")

    def _chosen(self, passages: list[Passage], words: int) -> list[Passage]:
        chosen: list[Passage] = []
        left = [passage for passage in passages if passage.weight >= SLIGHT]
        while left and _words(self._told(chosen)) < words - 4:
            worth = _Worth(chosen, self.telling.people)
            left.remove(best := max(left, key=worth.of))
            if worth.of(best) < SLIGHT:
                break
            chosen.append(best)
        return chosen

    def _told(self, passages: list[Passage], dated: bool = True) -> list[str]:
        """The sentences of each round that has any."""
        rounds: list[str] = []
        told: set[tuple[str, ...]] = set()
        previous = None
        for round_, group in groupby(sorted(passages, key=lambda it: (it.round, it.place)), lambda it: it.round):
            when = self._when(round_, previous, len(rounds)) if dated else ""
            sentences = []
            for is_quote, run in groupby(group, lambda passage: passage.text == QUOTE):
                if is_quote:
                    sentences += [f"“{sentence(passage.what)}”" for passage in run]
                    continue
                for at, text in enumerate(_paired(_clauses(_together(run), self.telling.people, told))):
                    sentences.append(sentence((when or ("Then " if at % 2 else "")) + text))
                    when, previous = "", round_
            rounds.append(" ".join(sentences))
        return rounds

    def _when(self, round_: int, previous: int | None, told: int) -> str:
        word = self.battle.system.round_word
        if not round_:
            return "Before the battle, "
        if previous and self.battle.over and round_ == self.battle.now.rounds_played:
            return f"In the last {word}, "
        if previous and round_ == previous + 1 and told % 2:
            return f"A {word} later, "
        return f"In {nth(round_, word)}, "


class _Worth:
    """What another passage would add to those that have been chosen."""

    def __init__(self, chosen: list[Passage], people: Collection[str]) -> None:
        self._deeds = Counter((passage.text, passage.what, name) for passage in chosen for name in passage.who)
        self._texts = Counter(passage.text for passage in chosen)
        self._unnamed = set(people) - {name for passage in chosen for name in passage.who}

    def of(self, passage: Passage) -> float:
        weight = passage.weight + (FOLLOWED if self._unnamed.intersection(passage.who) else 0)
        repeats = max((self._deeds[passage.text, passage.what, name] for name in passage.who), default=0)
        return weight * REPEATED**repeats * ECHOED ** self._texts[passage.text]


def _words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def _moments(heard: list[Line]) -> Iterator[tuple[int, Moment]]:
    for line in heard:
        for moment in [quoted(line.public, NARRATION)] if line.what == "narration" else line.moments:
            if moment.text != QUOTE or _words([moment.what]) <= LONGEST_QUOTE:
                yield line.round, moment._replace(what=" ".join(moment.what.split()))


def _with_the_untold(battle: ReadableBattle, moments: list[tuple[int, Moment]]) -> list[tuple[int, Moment]]:
    """Adds whoever came or went without a word in the log, as after a change that the GM made by hand."""
    forces: dict[int, dict[tuple[int | None, str], bool]] = {}
    for round_, sheet in progress(battle, MOST_ROUNDS):
        forces.setdefault(round_, {}).update({(sheet.side, entry.name): entry.gone for entry in sheet.entries})
    great = [(round_, moment) for round_, moment in moments if moment.weight >= FALL]
    came, went = [], []
    for (first, before), (last, after) in pairwise(forces.items()):
        # An arrival is announced as the next round begins.
        named = {name for round_, moment in great if first < round_ <= last + 1 for name in (moment.who, moment.whom)}
        for (side, name), gone in after.items():
            if name in named or before.get((side, name)) == gone:
                continue
            if gone:
                went.append((last, Moment("{who} fought no more", name, weight=FALL)))
            else:
                came.append((last, Moment("{who} joined the battle", name, weight=ARRIVAL)))
    return [*came, *moments, *went]


def _merged(moments: list[tuple[int, Moment]]) -> list[Passage]:
    passages: dict[tuple[object, ...], Passage] = {}
    newcomers = {moment.who for _, moment in moments if moment.weight == ARRIVAL}
    last = max((round_ for round_, _ in moments), default=0)
    for place, (round_, (text, who, whom, what, weight)) in enumerate(moments):
        weight += FOLLOWED if weight and newcomers & {who, whom} else 0
        weight += FOLLOWED if round_ == last and weight >= FALL else 0
        passage = passages.setdefault(
            (round_, text, what, who if whom else ""), Passage(round_, place, text, what, weight)
        )
        passage.weight = max(passage.weight, weight)
        passage.who += [who] if who and who not in passage.who else []
        passage.whom += [whom] if whom and whom not in passage.whom else []
    return list(passages.values())


def _together(passages: Iterable[Passage]) -> list[Passage]:
    """The same thing done to the same target by one after another is told once."""
    joined = []
    for _, run in groupby(passages, lambda passage: (passage.text, passage.what, passage.whom)):
        first, *rest = run
        joined.append(replace(first, who=first.who + [name for passage in rest for name in passage.who]))
    return joined


def _clauses(passages: list[Passage], people: Collection[str], told: set[tuple[str, ...]]) -> list[Clause]:
    """Deeds that follow one another, by the same hand, share their subject. `told` gains each deed."""
    clauses = []
    for _, run in groupby(passages, lambda passage: passage.who if passage.text.startswith("{who} ") else object()):
        deeds: list[str] = []
        means = ""
        for passage in run:
            words = {
                "who": listed(called(name, people) for name in passage.who),
                "whom": listed(called(name, people) for name in passage.whom),
                "what": "it" if passage.what == means and passage.text.endswith("with {what}") else passage.what,
            }
            deed = (passage.text, passage.what, *passage.who, *passage.whom)
            deeds.append(_filled(passage.text.removeprefix("{who} "), words) + (" again" if deed in told else ""))
            told.add(deed)
            means = passage.what
        subject = words["who"] if passage.text.startswith("{who} ") else ""
        rest = ", then ".join(deeds) if len(deeds) == 2 and " and " in " ".join(deeds) else listed(deeds, len(deeds))
        clauses.append(Clause(subject, rest, passage))
    return clauses


def _paired(clauses: list[Clause]) -> Iterator[str]:
    """Two to a sentence, where that is not too much for one breath."""
    while clauses:
        first = clauses.pop(0)
        second = clauses[0] if clauses else None
        if not second or " and " in f"{first} {second}":
            yield str(first)
            continue
        clauses.pop(0)
        if second.subject and first.rest.endswith(f" {second.subject}"):
            yield f"{first}, who {second.rest}"
        else:
            yield f"{first}, {'while' if first.last.text == second.last.text else 'and'} {second}"


def _filled(text: str, words: dict[str, str]) -> str:
    # Not `format`, since the text comes from a save.
    return re.sub(r"\{(whom|who|what)\}", lambda blank: words[blank[1]], text)

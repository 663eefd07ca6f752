"""An army as people write it: `600 goblins, 12 ogres and a young red dragon`."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import printable, whole

EXAMPLE = "600 goblins, 12 ogres and Grub (level 7, range 120)"
MAX_LETTERS = 20_000
MAX_KINDS = 100

ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate([*ONES.split(), "eighteen", "nineteen"], 1)}
NUMBERS |= {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
TIMES = {"pair": 2, "couple": 2, "dozen": 12, "score": 20, "hundred": 100, "thousand": 1000}
NUMBER_WORD = rf"(?:{'|'.join([*NUMBERS, *TIMES])})\b"
ONE_EYED = r"(?!-(?!" + NUMBER_WORD + "))"  # A number that is joined to another word is part of a name.
SPELT_OUT = (
    rf"(?:half an? |an? |\d{{1,3}} (?={'|'.join(TIMES)}))?{NUMBER_WORD}"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){NUMBER_WORD})*{ONE_EYED}(?: of\b)?(?= [^\W\d])"
)
DIGITS = r"\d+(?:[.,'’ ]\d{3}(?!\d))*"
HEDGE = r"(?:(?:about|around|roughly|some|another|also|then|and) |~ ?)*"
# Not inside brackets, nor in a number such as 1,200.
BETWEEN = r"(?:;|,(?!\d{3})|(?<!\d),|(?<!ft)\. | (?:and|&|\+|plus|with|led by) )(?![^()]*\))"
# What may be said of a creature, or of its unit.
DETAILS = {
    "cr": r"\bcr[ :]*(\d*[./]?\d+)",
    "level": r"\b(?:level|lvl)[ :-]*(\d+)|\b(\d+)(?:st|nd|rd|th)[ -]level\b",
    "speed": r"\bspeed[ :]*(\d+)(?: ?(?:ft|feet)\b\.?)?",
    "range": r"\brange[ :]*(?:\d+/)?(\d+(?:,\d{3})?)(?: ?(?:ft|feet)\b\.?)?",
    "arrives": r"\b(?:(?:that |who )?arriv\w+ )?(?:in |on |from )?round (\d+)",
    "hidden": r"\b(hidden)\b",
}
MODES = {"fly": "fly|flies|flying", "swim": "swims?", "climb": "climbs?", "burrow": "burrows?"}


@dataclass
class Entry:
    """One kind of creature in the list. Its values are as typed, under a scenario's keys."""

    creature: dict[str, Any]
    unit: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.creature["name"])

    def add(self, details: dict[str, Any]) -> None:
        for key, value in details.items():
            home = self.unit if key in ("arrives", "hidden") else self.creature
            if key == "modes":
                home[key] = home.get(key, []) + value
            elif home.setdefault(key, value) != value:
                raise BattlebookError(f"{self.name} is given two values for '{key}': {home[key]} and {value}.")


@dataclass
class ArmyList:
    entries: list[Entry] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # They are left out.


def read_list(typed: str) -> ArmyList:
    if len(typed) > MAX_LETTERS:
        raise BattlebookError(f"That list is too long: the limit is {MAX_LETTERS:,} characters.")
    army = ArmyList()
    for line in map(_tidied, typed.splitlines()):
        if heading := re.match(rf"([^\d:,;()]+):(?:$|(?= {HEDGE}(?:{DIGITS} ?x?|an?) [^\W\d]))", line, re.IGNORECASE):
            army.headings.append(heading[1])
            line = line[heading.end() :]
        for phrase in re.split(BETWEEN, line, flags=re.IGNORECASE):
            _read_phrase(phrase, army.entries)
            if len(army.entries) > MAX_KINDS:
                raise BattlebookError(f"That list is too long: the limit is {MAX_KINDS} kinds of creature.")
    return army


def _tidied(line: str) -> str:
    """Without bullets, emphasis or odd spaces, and with its numbers in figures."""
    line = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", line)).replace("⁄", "/").replace("×", " x ")
    line = " ".join(printable(re.sub("[*`\ufeff\u200b]", "", line)).split())
    line = re.sub(r"^(?:[-–—•·▪◦>#+]+ ?(?!\d+/)|\d{1,2}[.)] )", "", line).replace("[", "(").replace("]", ")")
    return re.sub(rf"(?<![\w-]){SPELT_OUT}", lambda found: str(_value(found[0])), line, flags=re.IGNORECASE)


def _value(spelt: str) -> int:
    """`two hundred and fifty`, `a dozen` or `3 thousand`."""
    words = re.split("[ -]", spelt.casefold())
    thousands = rest = 0
    for word in words:
        if word == "thousand":
            thousands, rest = 1000 * (rest or 1), 0
        elif word in TIMES:
            rest = TIMES[word] * (rest or 1)
        else:
            rest += int(word) if word.isdecimal() else NUMBERS.get(word, 0)
    return (thousands + rest) // (2 if "half" in words else 1)


def _read_phrase(phrase: str, entries: list[Entry]) -> None:
    """A phrase with nothing but details, such as `CR 2`, belongs to the creature before it."""
    if len(phrase) > 300:
        raise BattlebookError(f"'{phrase[:40]}…' was not understood. Write creatures like this: {EXAMPLE}.")
    rest, details = _details(phrase)
    if rest:
        entries.append(Entry(_counted(rest)))
    if details and not entries:
        raise BattlebookError(f"'{phrase.strip()}' should come after the creature that it describes.")
    if details:
        entries[-1].add(details)


def _details(phrase: str) -> tuple[str, dict[str, Any]]:
    details: dict[str, Any] = {}
    for key, pattern in DETAILS.items():
        if found := re.search(pattern, phrase, re.IGNORECASE):
            details[key] = True if key == "hidden" else next(filter(None, found.groups()))
            phrase = phrase.replace(found[0], " ", 1)
    for mode, words in MODES.items():
        # Only by itself, because a Flying Snake has it in its name.
        phrase, said = re.subn(rf"(^|[(,;])\s*(?:{words})\s*(?=$|[),;.])", r"\1", phrase, flags=re.IGNORECASE)
        if said:
            details.setdefault("modes", []).append(mode)
    rest = " ".join(re.sub(r"\([\s,;]*\)", " ", phrase).split()).strip(' .:-–—"“”')
    return re.sub(f"^{HEDGE}", "", rest, flags=re.IGNORECASE), details


def _counted(phrase: str) -> dict[str, Any]:
    """`600 goblins`, `600x goblin`, `a dragon`, `Goblins: 600`, `Goblin x600` or `Goblin (600)`."""
    before = rf"(?P<count>{DIGITS}|an?|the)(?: ?[x:–—-] | )(?P<name>\D.*)"
    after = rf"(?P<name>[^\W\d].*?)(?: ?[:=(–—-] ?x? ?| x ?| )(?!2014\)|2024\))(?P<count>{DIGITS})\)?"
    found = re.fullmatch(before, phrase, re.IGNORECASE) or re.fullmatch(after, phrase, re.IGNORECASE)
    name = found["name"] if found else phrase
    if re.search(r"^\W*\d|\s\d[\d,]* ?[^\W\d]", name):
        raise BattlebookError(f"'{phrase[:60]}' was not understood. Give each creature one number, as in {EXAMPLE}.")
    if not found:
        return {"name": name}
    try:
        return {"name": name, "count": whole(found["count"]) if found["count"][0].isdecimal() else 1}
    except ValueError as error:
        raise BattlebookError(f"{name}: {error}.") from None

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlebook import BattlebookError
from battlebook.battle.dice import exact_chances, roll
from battlebook.engine.chances import needs
from battlebook.engine.log import Roll
from battlebook.engine.notation import parse
from battlebook.engine.verbs import Dice


@pytest.mark.parametrize(
    ("typed", "lowest", "highest"),
    [
        ("1d4 − 1", 0, 3),
        ("3d6+10", 13, 28),
        ("1d6 + -1", 0, 5),
        ("D6+D4", 2, 10),
        ("+d4", 1, 4),
        ("2d6+1d4", 3, 16),
        ("2d20kh1+5", 6, 25),
        ("2d20kl1", 1, 20),
        ("d%", 1, 100),
        ("10-2d4", 2, 8),
        ("1000d6", 1000, 6000),
    ],
)
def test_dice_as_people_type_them(typed, lowest, highest):
    assert (parse(typed).lowest, parse(typed).highest) == (lowest, highest)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1d0", "sides"),
        ("2d6+", "nothing follows"),
        ("2d6 fire and ice", "'fire and ice'"),
        ("5000d6", "1,000 dice"),
        ("600d6+600d4", "1,000 dice"),
        ("2d6 3", "'3'"),
        ("2d6kh3", "keep 3 of 2"),
        ("", "such as"),
        ("9" * 5000, "too long"),
    ],
)
def test_what_is_not_a_roll_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BattlebookError, match=cause):
        parse(typed)


def test_typed_faces():
    assert roll(parse("2d6+10"), "3,5").total == 18
    assert roll(parse("4d6kh3 - d10"), "1 6 2 5 0").total == 3
    with pytest.raises(BattlebookError, match="cannot show 7"):
        roll(parse("2d6"), "7")
    with pytest.raises(BattlebookError, match="2 dice, but 3"):
        roll(parse("2d6"), "1 2 3")


def test_the_distribution_is_exact():
    faces = product(range(1, 7), range(1, 7), range(1, 7), range(1, 5))
    ways = Counter(sum(sorted(each[:3])[1:]) - each[3] + 2 for each in faces)
    assert exact_chances(parse("3d6kh2-d4+2")) == pytest.approx({total: n / 864 for total, n in ways.items()})
    assert exact_chances(parse("1000d1000")) is None


@settings(max_examples=400)
@given(st.text("0123456789dDkhl%+-− ,", max_size=12) | st.text(max_size=8))
def test_any_text_is_a_roll_within_its_range_or_a_refusal(typed):
    with suppress(BattlebookError):
        expression = parse(typed)
        assert expression.lowest <= roll(expression, seed=1).total <= expression.highest


@pytest.mark.parametrize(
    ("dice", "fallen", "chance"),
    [(Dice(2, 20, -1), 3, "cannot succeed"), (Dice(2, 20, -1), 15, "50%"), (Dice(2, 6, 0), 5, "17%")],
)
def test_what_a_roll_needs_counts_the_dice_that_have_fallen(dice, fallen, chance):
    assert needs(Roll("attack", "", "", 0, dice, [], [fallen]), 11).endswith(chance)

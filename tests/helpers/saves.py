"""What several files of tests share: saves."""

import os

import pytest

from battlebook import Battle
from tests.helpers.kit import standing

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX permissions")


def on_disk(battle):
    return standing(Battle.open(battle.path, autosave=False))

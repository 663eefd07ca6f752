"""What several files of tests share: massive map."""

import base64

import pytest

from tests.helpers.massive import get

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


def area(kind, x, y, width, height, **keys):
    return {"name": f"{kind} {x} {y}", "kind": kind, "at": [x, y], "size": [width, height]} | keys


def spot(battle, name="A"):
    return pytest.approx((get(battle, name).x, get(battle, name).y), abs=0.05)

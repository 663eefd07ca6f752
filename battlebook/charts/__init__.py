"""Altair charts. A system's module lists its own in `PLOTS`."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

# Altair imports jsonschema, which would spend 1 to 6 seconds on parsers for a format that no chart uses.
# This puts that off until somebody checks such a format.
_SLOW = "rfc3987_syntax"
if _SLOW not in sys.modules and find_spec(_SLOW):
    sys.modules[_SLOW] = ModuleType(_SLOW)
    vars(sys.modules[_SLOW])["is_valid_syntax"] = lambda *args: import_module(_SLOW).is_valid_syntax(*args)
    try:
        import_module("jsonschema")
    finally:
        del sys.modules[_SLOW]

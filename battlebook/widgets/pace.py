"""Teaching pace, which the header switches, the main button obeys and the log explains, wherever each is put."""

from collections.abc import Callable
from weakref import WeakKeyDictionary, WeakMethod

import traitlets

from battlebook.battle import Battle


class Pace(traitlets.HasTraits):
    teaching = traitlets.Bool(False)

    def tell(self, method: Callable[[], object]) -> None:
        """Calls it at each change. It is held weakly, or neither its widget nor the battle could ever be freed."""
        held = WeakMethod(method)
        self.observe(lambda _: (alive := held()) and alive())


_paces: WeakKeyDictionary[Battle, Pace] = WeakKeyDictionary()


def pace_of(battle: Battle) -> Pace:
    return _paces.setdefault(battle, Pace())

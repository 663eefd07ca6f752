"""Teaching pace, which the header switches, the main button obeys and the log explains, wherever each is put."""

from weakref import WeakKeyDictionary

import traitlets

from battlebook.battle import Battle


class Pace(traitlets.HasTraits):
    teaching = traitlets.Bool(False)


_paces: WeakKeyDictionary[Battle, Pace] = WeakKeyDictionary()


def pace_of(battle: Battle) -> Pace:
    return _paces.setdefault(battle, Pace())

"""What the GM has told the players and then hidden again. It is left out of their past as well as their present."""

from contextlib import suppress
from typing import Any

from battlebook.battle.readable import ReadableBattle
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import Line
from battlebook.engine.secrets import Reveal
from battlebook.engine.state import Actor


class Hidden:
    def __init__(self, battle: ReadableBattle) -> None:
        self.battle = battle
        hidings = [at for at, step in enumerate(battle.steps) if step.edit and step.edit[1].get("hide")]
        self._last_hidden = {secret: at for at in hidings if (secret := self._secret_in(at))}

    def covers(self, step: int) -> bool:
        """Whether that step told a secret that was hidden afterwards."""
        return bool(self._last_hidden) and step < self._last_hidden.get(self._secret_in(step), 0)

    def heard(self) -> list[Line]:
        """The lines of which the players have heard something."""
        steps = (step for at, step in enumerate(self.battle.steps) if not self.covers(at))
        return [line for step in steps for line in step.lines if line.public]

    def state_after(self, steps: int) -> Any:
        """The state then, as if whatever was hidden afterwards had never been told."""
        state = self.battle.state_after(steps)
        for actor in state.every(Actor) if self._last_hidden else ():
            for name in list(actor.told):
                if steps <= self._last_hidden.get(f"{actor.key}|{name}", -1):
                    del actor.told[name]
        return state

    def _secret_in(self, at: int) -> str:
        step = self.battle.steps[at]
        if not step.edit or step.edit[0] != Reveal.__name__:
            return ""
        if step.lines and step.lines[0].tells:
            return step.lines[0].tells
        # The lines of a format 1 save do not say which.
        with suppress(BattlebookError):
            return Reveal(**step.edit[1]).apply(self.battle.state_after(at)).tells
        return ""

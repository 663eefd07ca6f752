"""Keeping a widget in step with a battle, at no cost while nobody can see it."""

from typing import Any

import traitlets

from battlebook.battle import Battle
from battlebook.widgets.live import HasLive


class Follower(HasLive):
    """For a widget with a `battle`. After `keep_in_step`, it is told to `catch_up` after each change.

    One whose cell has been cleared or run again stays open, since the user may hold it, but rests until shown again.
    """

    battle: Battle  # Missing if it follows something else, or was never finished.
    comm: Any
    _behind_a_tab = False
    _off_the_page = False

    # The browser counts the views of any widget for which this is a number.
    _view_count = traitlets.Int(0).tag(sync=True)

    @property
    def asleep(self) -> bool:
        return self._behind_a_tab or self._off_the_page

    def keep_in_step(self) -> None:
        self.battle.watch(self._followed)

    def catch_up(self) -> None:
        raise NotImplementedError

    def sleep(self, asleep: bool) -> None:
        was_asleep = self.asleep
        self._behind_a_tab = asleep
        self._wake(was_asleep)

    def close(self) -> None:
        if hasattr(self, "battle"):
            self.battle.unwatch(self._followed)
        super().close()  # type: ignore[misc]

    @traitlets.observe("_view_count")
    def _counted(self, change: Any) -> None:
        was_asleep = self.asleep
        self._off_the_page = change.new < 1
        self._wake(was_asleep)

    def _wake(self, was_asleep: bool) -> None:
        if was_asleep and not self.asleep and hasattr(self, "battle"):
            with self.battle.lock:
                self._followed()

    def _followed(self) -> None:
        if self.comm and not self.asleep:
            self.catch_up()
        self.announce()

"""Telling the players a secret."""

from typing import cast

from battlebook.engine.edits import Edit
from battlebook.engine.errors import BattlebookError, did_you_mean
from battlebook.engine.log import Said
from battlebook.engine.model import Name, keyword
from battlebook.engine.players import Figure, Secret
from battlebook.engine.state import Actor, State
from battlebook.engine.system import system_of


def secrets_of(state: State) -> dict[str, dict[Secret, Figure]]:
    """Every secret that can be told now, with its true figure, by its keeper's key."""
    found: dict[str, dict[Secret, Figure]] = {}
    for sheet in system_of(state).players.sheets(state):
        for figure in (figure for entry in sheet.entries for figure in entry.figures):
            if figure.secret:
                found.setdefault(figure.secret.keeper.key, {})[figure.secret] = figure
    return found


class Reveal(Edit):
    """Tell the players one secret, give them a figure that may be wrong in its place, or hide it again."""

    label = "Reveal"
    has_form = False

    who: str  # Or the name of a secret of the whole battle.
    what: str = ""  # By default, the first of its secrets.
    reported: Name | None = None
    hide: bool = False

    def apply(self, state: State) -> Said:
        secrets, what = secrets_of(state), keyword(self.what)
        if not what and keyword(self.who) in (keyword(each.name) for each in secrets.get(state.key, ())):
            actor, what = cast(Actor, state), keyword(self.who)
        else:
            actor = state.find(self.who, Actor)
        if not (kept := secrets.get(actor.key)):
            raise BattlebookError(f"{actor.name} has no secret to tell just now.")
        found = [each for each in kept if what in ("", keyword(each.name), keyword(kept[each].label))]
        if not found:
            hint = did_you_mean(self.what, (each.name for each in kept))
            raise BattlebookError(f"{actor.name} has no secret called '{self.what}'. {hint}")
        secret, truth = found[0], kept[found[0]]
        about = secret.name if actor is state else f"{actor.name}, {secret.name}"
        if secret.scouted:
            raise BattlebookError(f"{about}: a scout has already found that out.")
        tells = f"{actor.key}|{secret.name}"
        if self.hide:
            actor.told.pop(secret.name, None)
            return Said(f"Hidden from the players: {about}.", tells=tells)
        actor.told[secret.name] = self.reported or ""
        text = f"{'Reported' if self.reported else 'Revealed'}: {about}: {(self.reported or truth.text).rstrip('.')}."
        return Said(text, text, tells)

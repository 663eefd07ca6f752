"""Players give their own orders, from their phones."""

from battlebook.seats.invitation import Invitation, invitation_of, invite, resume

__all__ = ["Invitation", "invitation_of", "invite", "resume"]

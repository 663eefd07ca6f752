"""The rule systems that come with the kit. Each registers itself."""

from battlebook.systems import cinematic, massive, story

__all__ = ["cinematic", "massive", "story"]

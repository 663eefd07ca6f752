"""The old home of `forces`."""

from battlebook.files.rosters import forces

__all__ = ["forces"]

"""Altair charts. A system's module lists its own in `PLOTS`."""

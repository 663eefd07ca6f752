"""Cinematic on screen: its widgets, charts, starter and lesson."""

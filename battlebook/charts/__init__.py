"""The Altair charts that all systems share."""

"""Compiles a system's rules for odds."""

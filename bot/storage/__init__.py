"""Battles, replies and saved things, in one SQLite database."""

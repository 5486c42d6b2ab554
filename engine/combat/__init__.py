"""Sight, arcs, range bands, modifiers and the resolution of attacks."""

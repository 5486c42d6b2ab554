"""Everything between a line of chat and the engine."""

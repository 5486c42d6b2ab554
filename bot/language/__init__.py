"""From what a player typed to the actions that it means."""

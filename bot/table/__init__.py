"""The way from a message to its saved reply: one queue a channel."""

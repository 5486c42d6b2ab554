"""The Discord adapter: events become messages for the tables, and replies become posts."""

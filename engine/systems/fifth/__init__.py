"""Fifth edition: the combat chapter of the System Reference Document 5.1."""

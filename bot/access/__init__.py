"""Who may act, and who may know."""

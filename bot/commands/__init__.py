"""Every command, defined once and free of any chat platform."""

"""Opening a battle and getting it ready."""

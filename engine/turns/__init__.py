"""Initiative, turn order, action economies and timed effects."""

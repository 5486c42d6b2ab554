"""NPCs: distances, ways to move, choices of target, and the traits that are made of them."""

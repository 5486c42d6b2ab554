"""Each game's own checks, written as BCDice writes them."""

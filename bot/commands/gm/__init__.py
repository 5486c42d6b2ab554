"""Running and correcting a battle."""

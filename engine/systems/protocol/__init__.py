"""What a game system provides, with the behaviour that it has unless it says otherwise."""

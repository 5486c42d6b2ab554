"""What each action costs and does, checked without dice."""

"""Step costs, zones of control and the one path search."""

"""The game systems, a module or folder each. Other code reaches them through `registry`."""

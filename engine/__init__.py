"""The rules: no I/O, clock, chat platform or human language."""

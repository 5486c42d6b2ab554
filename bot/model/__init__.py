"""The values that pass between the layers: messages, sessions, calls and outcomes."""

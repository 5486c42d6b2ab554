"""Team phases, and troops that fight without dice."""

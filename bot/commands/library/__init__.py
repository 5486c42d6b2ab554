"""What users and servers keep between battles."""

"""Thin adapters between a place where people talk and the tables."""

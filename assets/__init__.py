"""Shipped data: rulesets, terrain, arenas, templates, scenarios, vocabulary and locales."""

from pathlib import Path

ROOT = Path(__file__).parent

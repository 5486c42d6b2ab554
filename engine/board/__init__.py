"""Square and hex geometry, terrain and the map."""

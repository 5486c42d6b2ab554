"""Draws a scene as a picture, an animation or a text board."""

"""Views and outcomes as text, controls, highlights and data for programs."""

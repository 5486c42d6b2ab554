"""A battle as one web page, to keep or publish."""

"""Maps from the Tiled editor.

The libraries for these files open the paths that a map names, and unpack layers of any size.
"""

"""Fifth edition stat blocks. Each layout is read into a `Block`, and that into a sheet."""

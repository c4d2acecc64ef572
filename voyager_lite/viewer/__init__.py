"""Showing a run: in a browser, as one HTML file, or as a GIF. Only `play/` writes to a run."""

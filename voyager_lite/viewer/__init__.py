"""Showing a run: in a browser, as one HTML file, or as a GIF. It only reads the run."""

"""The learning loop. Start with `loop.py`."""

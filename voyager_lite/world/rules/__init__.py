"""Rulebooks: their format, and how they are read, checked and generated."""

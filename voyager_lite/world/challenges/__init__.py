"""Challenges: rooms whose answer is a procedure or a layout. Each family of rooms is one file."""

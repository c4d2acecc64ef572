"""Inventing a policy by practice: hill climbing on decision lists, and polishing what is found."""

"""Runs as training data for language models."""

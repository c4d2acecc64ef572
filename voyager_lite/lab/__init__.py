"""Experiments: a spec is expanded into trials, a sweep runs them, and a report compares them."""

"""Experiments: a spec gives a plan of trials, a sweep does them, and a report compares them."""

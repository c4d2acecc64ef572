"""From settings and a run folder to an agent that is ready to work."""

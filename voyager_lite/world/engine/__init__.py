"""The compiled simulation. `step.step` is the one transition function."""

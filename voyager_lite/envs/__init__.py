"""Gymnasium environments. `import voyager_lite` registers them; see docs/gymnasium.md."""

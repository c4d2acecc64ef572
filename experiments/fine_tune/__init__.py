"""Fine-tuning a small language model on the built-in learner's runs. See docs/results.md."""

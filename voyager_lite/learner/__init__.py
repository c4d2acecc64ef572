"""The built-in coder, which writes programs from the facts alone."""

from voyager_lite.learner.coder import Learner

__all__ = ["Learner"]

"""The one loop, with the critic and the gate that judge what it does."""

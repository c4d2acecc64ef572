"""The roles that a language model plays. Only `endpoint` imports litellm, and only when called."""

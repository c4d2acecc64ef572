"""The Bot: controllers that turn calls such as `mine` into the actions of the step function."""

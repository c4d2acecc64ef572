"""`solve`: the Initializer, the feature list as a curriculum, and the verifier."""

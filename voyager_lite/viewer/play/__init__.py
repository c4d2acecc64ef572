"""The server's side of `play`. Unlike the rest of the viewer, it writes to its run."""

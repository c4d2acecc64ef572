"""Times every command and public Python call, at the usual size and at ten times that."""

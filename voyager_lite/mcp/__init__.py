"""A world, its sandbox and its gate, offered to any client of the Model Context Protocol."""

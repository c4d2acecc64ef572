"""Practice: running policies on copies of a room, in compiled code, over the one step function."""

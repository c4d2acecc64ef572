"""What many families use, to draw their rooms and to solve them."""

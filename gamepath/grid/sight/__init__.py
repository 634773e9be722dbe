"""What can be seen from a cell."""

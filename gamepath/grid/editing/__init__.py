"""Changing cells: the local repair of each table, and the log of changes."""

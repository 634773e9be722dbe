"""Searches for one path: the spaces that the search loop runs on, and its memory."""

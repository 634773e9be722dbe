"""The one search loop, the two states that it runs on, and the built-in heuristics."""

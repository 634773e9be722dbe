"""Agents with gravity. The physics and the graph that they plan on are in level/side_view."""

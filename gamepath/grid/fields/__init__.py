"""Distances to many cells at once, by Dijkstra's algorithm with a bucket queue."""

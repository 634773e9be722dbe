"""Tiled's files, read into one small model."""

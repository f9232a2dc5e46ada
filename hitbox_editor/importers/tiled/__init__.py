"""Tiled tilesets."""

"""Tiled tilesets, in files of their own or embedded in a map."""

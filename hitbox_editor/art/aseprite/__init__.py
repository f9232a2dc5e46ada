"""Decoding and drawing binary Aseprite files."""

"""Pixels to shapes."""

"""Convex pieces within an engine's limits."""

"""Tracing a mask as a polygon with a budget of vertices."""

"""Fitting outlines, boxes and circles to a sprite's pixels. `frame.py` is the entry point."""

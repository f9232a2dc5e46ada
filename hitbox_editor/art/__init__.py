"""Image files, and each frame's pixels and their hash."""

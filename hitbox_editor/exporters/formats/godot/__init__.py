"""Godot 3 and Godot 4."""

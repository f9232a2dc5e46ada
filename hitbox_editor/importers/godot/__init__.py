"""Godot 4's SpriteFrames."""

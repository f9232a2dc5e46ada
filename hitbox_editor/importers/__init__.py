"""Readers of sheets and atlases."""

"""Aseprite's binary files, and the sheets that it exports."""

"""Widgets, icons and the theme, shared by the whole interface."""

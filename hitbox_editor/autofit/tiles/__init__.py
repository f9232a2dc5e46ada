"""Fitting tiles, whose shapes must meet those of their neighbours."""

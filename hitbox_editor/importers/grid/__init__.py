"""Cutting a sheet into equal cells, and guessing their size."""

"""Cutting a sheet into equal cells or by its islands, and guessing how."""

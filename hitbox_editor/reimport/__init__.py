"""Merging changed art into a document."""

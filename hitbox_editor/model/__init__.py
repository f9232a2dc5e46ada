"""The immutable document."""

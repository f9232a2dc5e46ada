"""The optional back end on numba."""

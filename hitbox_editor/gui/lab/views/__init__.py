"""A view for each of the lab's experiments."""

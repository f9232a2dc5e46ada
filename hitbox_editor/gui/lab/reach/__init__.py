"""The lab's view of a move's reach."""

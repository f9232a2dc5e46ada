"""Canvas tools: one class each, listed in `table`."""

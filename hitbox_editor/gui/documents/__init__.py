"""Open documents: their sessions, undo history, file watching and recovery."""

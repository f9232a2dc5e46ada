"""Every change to a document, as pure functions."""

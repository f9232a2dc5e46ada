"""What the menu entries do, as functions of a `Context`."""

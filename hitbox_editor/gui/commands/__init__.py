"""What the menu entries do, as functions of the window."""

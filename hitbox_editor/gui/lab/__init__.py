"""The lab's window."""

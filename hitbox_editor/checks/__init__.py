"""The problems that the editor and the command list."""

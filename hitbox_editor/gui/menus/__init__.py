"""A table of actions for each menu. Shortcuts, buttons, the palette and the help come from these."""

"""Files of collision shapes that were drawn in other tools."""

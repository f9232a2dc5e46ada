"""From how far each frame of a move connects: `stance` stands the characters up, and `ranges` measures."""

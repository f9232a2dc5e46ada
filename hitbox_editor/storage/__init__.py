"""Files: the hitbox file, images, atomic writes and recovery."""

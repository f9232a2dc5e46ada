"""Reading and validating a hitbox file."""

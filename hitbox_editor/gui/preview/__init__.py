"""The live preview: the hull against a second body, collided by the runtime."""

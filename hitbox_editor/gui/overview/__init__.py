"""All frames at once, to review and to select from."""

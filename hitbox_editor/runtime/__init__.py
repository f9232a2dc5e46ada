"""What games import."""

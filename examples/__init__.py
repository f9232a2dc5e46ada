"""Small programs that use the runtime."""

"""The broad phase in plain Python: which bodies are near each other."""

"""A small game on pygame-ce. Run it from the project's folder: `python -m examples.asteroids`."""

"""A side-view brawler: `python -m examples.brawler`."""

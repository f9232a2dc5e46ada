"""One module or package for each export format."""

"""The lab's experiments, free of Qt."""

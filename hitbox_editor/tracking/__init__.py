"""Following the art from one frame to the others."""

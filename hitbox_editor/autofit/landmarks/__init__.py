"""From clicked landmarks to the triangles of a zone that keeps to the art."""

"""Pure functions on shapes and meshes."""

"""The narrow phase: overlap, rays, contact and sweeps between two shapes."""

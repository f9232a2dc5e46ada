"""Writers for engines."""

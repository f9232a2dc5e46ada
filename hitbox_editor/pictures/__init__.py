"""Contact sheets and GIFs."""

"""The drawing surface: the view, what is painted, and what lies under the cursor."""

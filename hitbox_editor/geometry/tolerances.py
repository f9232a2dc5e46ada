"""Named tolerances for authoring. All are in pixels unless they say otherwise."""

EDIT_DECIMALS = 3
"""Edits round positions to this many decimals: too fine to see, and short in the file."""

GRID = 10.0**-EDIT_DECIMALS
"""The step of that rounding."""

FILE_DECIMALS = 6
"""Positions in a file are read and written to this many decimals, so that a change of scale round-trips."""

ON_EDGE = 0.75 * GRID
"""A point this near an edge lies on it: rounding moves a point by at most 0.71 of a step."""

ZERO_AREA = 1e-9
"""Square pixels. A triangle no larger has collinear corners, and only float error gives it an area."""

SAME_AREA = 1e-6
"""Square pixels. Two ways to sum the same area differ by less."""

CIRCLE_ERROR = 0.05
"""How far inside a circle its polygon approximation may lie."""

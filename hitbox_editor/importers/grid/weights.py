"""What each piece of evidence adds to a grid's score, in log odds.

`python -m tests.benchmarks.grid_fit` fits the numbers to public art and rewrites them here.
"""

WEIGHTS = {
    # On each axis: what artists choose.
    "cut": -1.0,  # more than one cell
    "multiple of 8": -0.1,
    "multiple of 16": 2.7,
    "multiple of 10": 1.3,
    "power of two": 0.9,
    "empty cells": -3.6,  # as a fraction
    "spare room": -4.9,  # after the last cell
    "gutters": 0.3,  # any margin or spacing
    "gutter width": -1.9,
    "extruded": 1.4,  # gutters that copy the art beside them
    # On each axis: where the cuts fall.
    "clear cuts": 1.4,  # in gaps, or where the art narrows
    "rare gaps": 1.9,  # in gaps that a chance cut would miss
    "worst cut": -1.2,  # the most art that one cut crosses
    "seams": 0.2,  # where the picture changes more than nearby
    "no seam": -2.1,  # through art that runs on unchanged
    # On each axis: how alike the cells are.
    "specks": -2.3,  # most cells hold far less art than the fullest
    "drift": -2.3,  # the art's centre moves from cell to cell
    "gaps within cells": -6.0,
    "detail repeats": 1.2,  # edges recur one cell on
    "detail peak": 1.2,  # and less so a little before or after
    "shape peak": 0.4,  # likewise for the silhouette
    "repeats sooner": -4.4,  # edges recur within a cell
    # Both axes together.
    "named": 4.9,  # the file's name has this size or count
    "square": 3.7,
    "wide": -0.4,
    "tall": -1.8,
    "uneven gutters": -2.6,
    # The image as a single sprite.
    "whole": 2.6,
    "whole and long": -0.2,
    "whole and square": 5.0,
    "whole and round": -1.4,  # both sides are multiples of 16
    "whole and cropped": -2.1,  # the art reaches its edges
}

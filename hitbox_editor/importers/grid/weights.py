"""What each piece of evidence adds to a grid's score, in log odds.

`python -m tests.benchmarks.grid_fit` fits the numbers to public art and rewrites them here.
"""

WEIGHTS = {
    # On each axis: what artists choose.
    "cut": -1.6,  # more than one cell
    "cut for nothing": -1.0,  # all the art is in one of them
    "cells": -0.7,  # the log of the number that hold art
    "multiple of 16": 2.1,
    "multiple of 10": 1.0,
    "power of two": 0.9,
    "empty cells": -4.1,  # as a fraction
    "holes": -2.6,  # empty cells between others
    "spare room": -5.2,  # after the last cell
    "gutters": 0.2,  # any margin or spacing
    "gutter width": -1.6,
    "extruded": 0.9,  # gutters that copy the art beside them
    # On each axis: where the cuts fall.
    "clear cuts": 3.1,  # in gaps, or where the art narrows
    "rare gaps": 1.6,  # in gaps that a chance cut would miss
    "seams": 0.4,  # where the picture changes more than nearby
    "no seam": -1.3,  # through art that runs on unchanged
    # On each axis: how alike the cells are.
    "centred": 1.7,  # the art has as much room on one side as on the other
    "drift": -4.2,  # the art's centre moves from cell to cell
    "gaps within cells": -3.4,
    "detail repeats": 4.4,  # edges recur one cell on
    "detail peak": 0.5,  # and less so a little before or after
    "shape peak": 0.3,  # likewise for the silhouette
    "repeats sooner": -1.9,  # edges recur within a cell
    # Both axes together.
    "named": 4.7,  # the file's name has this size or count
    "square": 3.3,
    "wide": -0.5,
    "tall": -2.4,
    "uneven gutters": -3.2,
    # The image as a single sprite.
    "whole": 2.7,
    "whole and square": 5.3,
    "whole and round": -1.1,  # both sides are multiples of 16
    "whole and cropped": -2.5,  # the art reaches its edges
}

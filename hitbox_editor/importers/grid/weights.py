"""What each piece of evidence adds to a grid's score, in log odds.

`python -m tests.benchmarks.grid_fit` fits the numbers to public art and rewrites them here.
"""

WEIGHTS = {
    # On each axis: what artists choose.
    "cut": -1.2,  # more than one cell
    "cut for nothing": -1.4,  # all the art is in one of them
    "cells": -0.6,  # the log of the number that hold art
    "multiple of 8": -0.1,
    "multiple of 16": 2.4,
    "multiple of 10": 1.0,
    "power of two": 0.8,
    "empty cells": -3.3,  # as a fraction
    "holes": -2.2,  # empty cells between others
    "spare room": -4.5,  # after the last cell
    "gutters": 0.5,  # any margin or spacing
    "gutter width": -1.8,
    "extruded": 1.1,  # gutters that copy the art beside them
    # On each axis: where the cuts fall.
    "clear cuts": 2.8,  # in gaps, or where the art narrows
    "rare gaps": 1.6,  # in gaps that a chance cut would miss
    "worst cut": -0.7,  # the most art that one cut crosses
    "seams": 0.5,  # where the picture changes more than nearby
    "no seam": -1.2,  # through art that runs on unchanged
    # On each axis: how alike the cells are.
    "drift": -3.0,  # the art's centre moves from cell to cell
    "gaps within cells": -3.5,
    "detail repeats": 4.1,  # edges recur one cell on
    "detail peak": 0.6,  # and less so a little before or after
    "shape peak": 0.3,  # likewise for the silhouette
    "repeats sooner": -2.4,  # edges recur within a cell
    # Both axes together.
    "named": 4.1,  # the file's name has this size or count
    "square": 3.5,
    "wide": -0.5,
    "tall": -1.9,
    "uneven gutters": -2.7,
    # The image as a single sprite.
    "whole": 2.6,
    "whole and square": 4.5,
    "whole and round": -2.0,  # both sides are multiples of 16
    "whole and cropped": -2.4,  # the art reaches its edges
}

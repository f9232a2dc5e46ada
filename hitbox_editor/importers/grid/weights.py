"""What each piece of evidence adds to a grid's score, in log odds.

`python -m tests.benchmarks.grid_fit` fits the numbers to public art and rewrites them here.
"""

WEIGHTS = {
    # On each axis: what artists choose.
    "cut": -0.1,  # more than one cell
    "cut for nothing": -3.3,  # all the art is in one of them
    "cells": -0.3,  # the log of the number that hold art
    "multiple of 8": -0.2,
    "multiple of 16": 2.6,
    "multiple of 10": 1.1,
    "power of two": 0.8,
    "empty cells": -1.5,  # as a fraction
    "holes": -0.7,  # empty cells between others
    "spare room": -4.7,  # after the last cell
    "gutters": 0.5,  # any margin or spacing
    "gutter width": -1.9,
    "extruded": 1.2,  # gutters that copy the art beside them
    # On each axis: where the cuts fall.
    "clear cuts": 1.0,  # in gaps, or where the art narrows
    "rare gaps": 2.0,  # in gaps that a chance cut would miss
    "worst cut": -1.7,  # the most art that one cut crosses
    "seams": 0.2,  # where the picture changes more than nearby
    "no seam": -1.9,  # through art that runs on unchanged
    # On each axis: how alike the cells are.
    "specks": -2.2,  # most cells hold far less art than the fullest
    "drift": -3.0,  # the art's centre moves from cell to cell
    "gaps within cells": -6.1,
    "detail repeats": 1.8,  # edges recur one cell on
    "detail peak": 1.1,  # and less so a little before or after
    "shape peak": 0.3,  # likewise for the silhouette
    "repeats sooner": -4.4,  # edges recur within a cell
    # Both axes together.
    "named": 4.9,  # the file's name has this size or count
    "square": 3.7,
    "wide": -0.4,
    "tall": -1.8,
    "uneven gutters": -2.8,
    # The image as a single sprite.
    "whole": 2.3,
    "whole and square": 5.5,
    "whole and round": -1.4,  # both sides are multiples of 16
    "whole and cropped": -1.7,  # the art reaches its edges
}

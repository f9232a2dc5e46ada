"""What each piece of evidence adds to a grid's score, in log odds.

`python -m tests.benchmarks.grid_fit` fits the numbers to public art and rewrites them here.
"""

WEIGHTS = {
    # On each axis: what artists choose.
    "cut": -1.8,  # more than one cell
    "cut for nothing": -0.7,  # all the art is in one of them
    "cells": -1.4,  # the log of the number that hold art
    "multiple of 16": 2.0,
    "multiple of 10": 1.1,
    "power of two": 0.9,
    "empty cells": -4.4,  # as a fraction
    "holes": -2.9,  # empty cells between others
    "spare room": -5.6,  # after the last cell
    "gutters": 0.2,  # any margin or spacing
    "gutter width": -1.4,
    "extruded": 0.7,  # gutters that copy the art beside them
    # On each axis: where the cuts fall.
    "clear cuts": 3.8,  # in gaps, or where the art narrows
    "rare gaps": 1.2,  # in gaps that a chance cut would miss
    "seams": 0.3,  # where the picture changes more than nearby
    "ledges": 3.0,  # along straight stretches of the silhouette, more often than by chance
    "no seam": -1.1,  # through art that runs on unchanged
    # On each axis: how alike the cells are.
    "centred": 1.8,  # the art has as much room on one side as on the other
    "drift": -3.7,  # the art's centre moves from cell to cell
    "gaps within cells": -3.6,
    "detail repeats": 4.9,  # edges recur one cell on
    "shape peak": 0.7,  # the silhouette recurs one cell on, and less so a little before or after
    "repeats sooner": -0.8,  # edges recur within a cell
    # Both axes together.
    "named": 5.0,  # the file's name has this size or count
    "named tileset": 1.6,  # the name says tiles, and the cells are square
    "square": 3.0,
    "wide": -0.6,
    "tall": -2.4,
    "uneven gutters": -2.9,
    # The image as a single sprite.
    "whole": 2.8,
    "whole and square": 4.3,
    "whole and round": -1.2,  # both sides are multiples of 16
    "whole and cropped": -3.4,  # the art reaches its edges
}

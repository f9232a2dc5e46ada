"""Flat-coloured test art, by name: its pieces, their poses on each frame, and options for `animate`."""

import cmath
import math

from PIL import Image

from tests.tracking.puppet import Piece

RED, GREEN, BLUE, YELLOW = (220, 50, 50), (50, 200, 70), (50, 90, 220), (240, 220, 60)


def bar(name, left, top, right, bottom, colour, pivot=None, muzzle=None):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return Piece(name, corners, colour, pivot or complex(left + right, top + bottom) / 2, False, muzzle)


def disc(name, centre, radius, colour, muzzle=None):
    rim = [centre + cmath.rect(radius, step * math.pi / 12) for step in range(24)]
    return Piece(name, [(at.real, at.imag) for at in rim], colour, centre, False, muzzle)


_TANK = [bar("hull", 20, 30, 76, 66, GREEN), bar("gun", 44, 45, 72, 51, RED, 48 + 48j, 72 + 48j)]
_DISCS = [disc("a", 20 + 20j, 8, RED, 28 + 20j), disc("b", 60 + 60j, 5, GREEN), disc("c", 70 + 20j, 12, BLUE)]
_JUMPS = [(0, 0), (95, 102), (151, 190), (7, 29), (164, 12), (50, 160)]

SCENES = {
    "a gun turning on its hull": (_TANK, [[(i, 0, 0), (i, 0, 25 * i)] for i in range(9)], {}),
    "both turning, with margins": (
        _TANK,
        [[(i, 0, 7 * i), (i, 0, -25 * i)] for i in range(9)],
        {"margin": 1},
    ),
    "a spinning square": (
        [bar("square", 38, 38, 58, 58, RED, muzzle=58 + 48j)],
        [[(i, i, 30 * i)] for i in range(8)],
        {"margin": 2},
    ),
    "a bar 2 px thick": (
        [bar("bar", 10, 23, 38, 25, RED, muzzle=38 + 24j)],
        [[(0, i % 3, 13 * i)] for i in range(8)],
        {},
    ),
    "discs moving by parts of a pixel": (
        _DISCS,
        [[(3.3 * i, 1.7 * i, 0), (-2.5 * i, 1.2 * i, 0), (0, 4.4 * i, 0)] for i in range(7)],
        {"resample": Image.Resampling.BICUBIC},
    ),
    "three of a kind": (
        [bar(str(k), 10 + 25 * k, 40, 22 + 25 * k, 48, RED) for k in range(3)],
        [[(3 * i, 3 * i * (k - 1), 8 * i * k) for k in range(3)] for i in range(6)],
        {},
    ),
    "jumps of up to 200 px": (
        [
            bar("a", 10, 10, 30, 18, RED, muzzle=30 + 14j),
            bar("b", 40, 10, 52, 34, GREEN),
            disc("c", 20 + 40j, 7, YELLOW),
        ],
        [[(u, v, 20 * i), (v, u, -15 * i), (u // 2, v // 3, 0)] for i, (u, v) in enumerate(_JUMPS)],
        {"size": (256, 256)},
    ),
    "touching bars that part, with margins": (
        [bar("a", 20, 20, 40, 32, RED), bar("b", 40, 20, 60, 32, GREEN), bar("c", 20, 32, 60, 40, BLUE)],
        [[(-2 * i, -i, 0), (3 * i, 0, 6 * i), (0, 5 * i, 0)] for i in range(7)],
        {"margin": 1.5},
    ),
}

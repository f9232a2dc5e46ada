"""A ring-shaped station with four docks. Its middle is open space."""

import numpy as np
import shapely
from marking import with_point
from paint import GLASS, GOLD, IRON, RED, STEEL, Canvas, bevel, grown, lit, shifted

from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Zone, blank_frame

SIZE, OUTER, INNER = 96, 40, 25


def _quarters(corners):
    """The corners, then the same rotated clockwise by one, two and three right angles."""
    for _ in range(4):
        yield corners
        corners = [(y, -x) for x, y in corners]


def station():
    art = Canvas(SIZE, SIZE)
    x, y = art.x - SIZE / 2, art.y - SIZE / 2
    radius = np.hypot(x, y)
    along, across = np.maximum(abs(x), abs(y)), np.minimum(abs(x), abs(y))
    tube = (radius - (OUTER + INNER) / 2) / ((OUTER - INNER) / 2)
    ring = abs(tube) <= 1
    art.paint(ring, STEEL, np.clip(1.7 + 2.9 * lit(0.95 * tube * x / radius, 0.95 * tube * y / radius), 1, 5))
    art.tint(ring & (radius < INNER + 2), IRON)
    art.tint(ring & (along - across < 6), RED, -1)
    art.shade(ring & (along - across == 6), -1)
    band = (abs(radius - 32.5) < 2) & (along - across > 8)
    art.paint(band, IRON, 1)
    for centre, ramp in ((18.5, GOLD), (25, GOLD), (31.5, GLASS)):
        u, v = (np.rint(32.5 * f(np.radians(centre))) for f in (np.cos, np.sin))
        window = (abs(along - u) < 1) & (abs(across - v) < 1)
        art.paint(window, ramp, 3 + (bevel(window) > 0))

    pier = (along > 41) & (along < 46) & (across < 5)
    art.paint(pier, IRON, 3 + bevel(pier, 1, 1))
    art.paint(pier & (along > 45), GOLD, np.where(np.floor(across + 1) // 2 % 2, 1, 3))
    dock = (along > 23) & (along < 43) & (across < 8) & (abs(along - 33) + across < 16.5)
    art.shade(shifted(dock, 2, 2) & ring, -1)
    art.paint(grown(dock) & art.solid, IRON, 0)
    art.paint(dock, STEEL, 3 + bevel(dock, 1, 0) + bevel(dock, 0, 1))
    dome = np.hypot(along - 34, across) < 4.6
    art.paint(grown(dome), IRON, 1)
    nx = (x - np.where(abs(x) > abs(y), np.sign(x) * 34, 0)) / 4.8
    ny = (y - np.where(abs(y) > abs(x), np.sign(y) * 34, 0)) / 4.8
    art.paint(dome, GLASS, np.clip(1.6 + 2.2 * lit(nx, ny), 1, 4))
    art.paint(dome & (np.hypot(nx + 0.42, ny + 0.42) < 0.2), GLASS, 5)
    art.paint((abs(along - 26) < 1) & (across < 5) & (np.floor(across) % 3 != 2), IRON, 2)
    art.paint((along == 40.5) & (across == 5.5), RED, 3)
    art.outline()

    frame = blank_frame("station", (SIZE, SIZE))
    rim = [(-9, 40), (9, 40), (23, 34), (34, 23)]
    hole = [(-8, 22), (8, 22), (17, 17)]
    outer, inner = ([corner for quarter in _quarters(part) for corner in quarter] for part in (rim, hole))
    frame = with_area(frame, Zone("ring", properties={"damage": 1}), shapely.Polygon(outer, [inner]))
    pier_corners = [(-9, 40), (9, 40), (9, 43), (5, 47), (-5, 47), (-9, 43)]
    for name, corners in zip(("north", "east", "south", "west"), _quarters(pier_corners), strict=True):
        frame = with_area(frame, Zone(f"dock_{name}", properties={"damage": 2}), shapely.Polygon(corners))
    return art.image(), with_point(frame, "launch", 48, 1, 90, kind="anchor")

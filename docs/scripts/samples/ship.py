"""The ship and its bolt. The right half of each is drawn, and mirrored."""

import numpy as np
from marking import with_outline, with_point
from paint import GLASS, GOLD, IRON, RED, STEEL, Canvas, bevel, grown, shifted

from hitbox_editor.model import blank_frame


def _wing(art):
    wing = art.polygon((30, 18), (41, 28), (46, 31.5), (46, 37), (40, 37), (30, 34))
    art.paint(wing, STEEL, 3 + bevel(wing))
    flap = wing & art.polygon((30, 30.5), (41, 33.8), (41, 40), (30, 40))
    art.paint(flap, STEEL, 2 + np.minimum(bevel(wing), 0) - (bevel(flap) > 0))
    art.shade(flap & art.box(36, 0, 37, 48) & (art.step == 2), -1)
    art.tint(wing & ~shifted(wing, 0, 4), RED)
    art.shade(shifted(wing, 0, 4) & ~shifted(wing, 0, 5) & wing, 1)
    art.tint(wing & (art.x > 44), RED, 0)
    art.paint(art.box(34, 28, 36, 29) | art.box(35, 29, 38, 30), GOLD, 3)
    art.shade(wing & (art.x < 32), -1)

    barrel = art.box(41, 19, 43, 27)
    art.paint(barrel, IRON, np.where(art.x < 42, 5, 3))
    art.paint(art.box(41, 19, 43, 20), GLASS, 4)
    art.paint(art.box(41, 20, 43, 21), GLASS, 2)
    art.shade(art.box(41, 23, 43, 24), -2)
    pod = art.box(40, 26, 44, 36) | art.box(41, 25, 43, 37)
    art.shade(grown(pod) & wing, -1)
    art.paint(pod, STEEL, np.select([art.x < 41, art.x < 42, art.x < 43], [3, 4, 3], 2) + bevel(pod))
    art.tint(art.box(40, 29, 44, 31), GOLD)
    art.shade(art.box(40, 33, 44, 34), -1)


def _engine(art):
    across = np.select([art.x < 25, art.x < 26, art.x < 28, art.x < 29], [1, 3, 4, 3], 2)
    art.paint(art.box(24, 37, 30, 41), IRON, across)
    art.paint(art.box(25, 41, 30, 44), IRON, across + 1)
    art.shade(art.box(24, 38, 30, 39) | art.box(24, 41, 30, 42), -2)
    art.paint(art.box(25, 44, 30, 45), GOLD, 1)
    art.paint(art.box(26, 43, 29, 46), GOLD, 2)
    art.paint(art.box(26, 44, 29, 45) | art.box(27, 43, 28, 46), GOLD, 4)
    art.paint(art.box(27, 44, 28, 45), GOLD, 5)


def _fuselage(art):
    hull = art.polygon((23, 2), (25, 2), (27.3, 7), (29, 15), (30, 19), (30, 38), (23, 38))
    half_width = np.maximum((hull & (art.x > 24)).sum(axis=1, keepdims=True), 1)
    out = (art.x - 24) / half_width
    art.paint(grown(hull) & art.solid & (art.y < 38), STEEL, 0)
    art.paint(hull, STEEL, np.select([out < 0.5, out < 0.8], [4, 3], 2))
    art.tint(hull & (art.y < 8 + (art.x - 24)), RED, -1)
    art.paint(art.box(24, 3, 25, 6), RED, 4)
    art.paint(art.box(24, 10, 25, 14), STEEL, 5)
    art.shade(hull & (art.box(26, 14, 31, 15) | art.box(24, 37, 31, 38)), -1)

    canopy = art.ellipse(24, 21.5, 3.2, 6)
    art.paint(grown(canopy), IRON, 1)
    art.paint(canopy, GLASS, np.select([art.y < 19, art.y < 22, art.y < 25], [4, 3, 2], 1) - (art.x > 26))
    art.paint(art.box(24, 17, 25, 19), GLASS, 5)
    art.paint(art.box(24, 26, 25, 27), GLASS, 2)
    art.tint(art.box(24, 29, 25, 38), RED, -1)
    for row in (30, 32, 34):
        art.paint(art.box(26, row, 29, row + 1), IRON, 2)


def ship():
    art = Canvas(48, 48)
    _wing(art)
    _engine(art)
    _fuselage(art)
    art.mirror()
    art.outline()

    def flipped(corners):
        return [(48 - u, v) for u, v in corners]

    def symmetric(right):
        return right + flipped(right)[::-1]

    wing = [(31, 18), (40, 26), (40, 18), (44, 18), (45, 29), (47, 32), (47, 38), (40, 38), (31, 35)]
    frame = blank_frame("ship", (48, 48))
    frame = with_outline(frame, "nose", symmetric([(25, 1), (28, 6), (30, 14)]), properties={"damage": 2})
    body = symmetric([(30, 14), (31, 18), (31, 35), (31, 38)])
    frame = with_outline(frame, "body", body, properties={"damage": 1})
    frame = with_outline(frame, "engine", symmetric([(31, 38), (30, 47)]), properties={"damage": 3})
    for side, corners in (("left", flipped(wing)), ("right", wing)):
        properties = {"damage": 1, "gun": f"laser_{side}"}
        frame = with_outline(frame, f"{side}_wing", corners, properties=properties)
    frame = with_point(frame, "laser_left", 6, 18, 90)
    return art.image(), with_point(frame, "laser_right", 42, 18, 90)


def bolt():
    art = Canvas(8, 20)
    glow = art.polygon((3, 1), (5, 1), (7, 3.4), (7, 8), (4.6, 19), (3, 19))
    art.paint(glow, GLASS, np.where(art.y < 14, 2, 1))
    art.paint(art.box(4, 2, 5, 15) | art.box(4, 3, 6, 10), GLASS, 3)
    art.paint(art.box(4, 3, 5, 12) | art.box(4, 4, 6, 7), GLASS, 4)
    art.paint(art.box(4, 3, 5, 9), GLASS, 5)
    art.mirror()
    corners = [(3, 1), (5, 1), (7, 3), (7, 8), (5, 19), (3, 19), (1, 8), (1, 3)]
    frame = blank_frame("bolt", (8, 20))
    return art.image(), with_outline(frame, "bolt", corners, kind="hit", properties={"damage": 2})

"""Random hitbox files, and what shapely says of them. It reads the file's own numbers, not the runtime's."""

import math
import random
from functools import cache

import numpy as np
import shapely
from shapely import affinity

from hitbox_editor.runtime import EPSILON, Body, Hitbox, from_dict

KINDS = ("solid", "hurt", "hit")
UNSURE = 20 * EPSILON
"""Gaps above rounding noise and below this may go either way."""


def document(zones, **frame):
    """A one-frame file from {name: polygon}, or {name: (polygon or None, circles, kind)}."""
    vertices, rows = {}, []
    for name, zone in zones.items():
        area, circles, kind = zone if isinstance(zone, tuple) else (zone, [], "solid")
        parts = shapely.constrained_delaunay_triangles(area).geoms if area else []
        triangles = [[vertices.setdefault(c, len(vertices)) for c in t.exterior.coords[:3]] for t in parts]
        rows.append({"name": name, "kind": kind, "triangles": triangles, "circles": circles})
    frame = {"name": "f", "size": [16, 16], "vertices": [list(v) for v in vertices], "zones": rows, **frame}
    return {"format": "hitbox", "version": 1, "frames": [frame]}


def star(rng, x, y, radius, corners):
    angles = [(i + rng.uniform(0.1, 0.9)) * math.tau / corners for i in range(corners)]
    radii = [radius * rng.uniform(0.35, 1) for _ in angles]
    return shapely.Polygon(
        [(x + r * math.cos(a), y + r * math.sin(a)) for a, r in zip(angles, radii, strict=True)]
    )


def random_area(rng):
    x, y = rng.randint(-12, 12), rng.randint(-12, 12)
    style = rng.randrange(7)
    if style == 0:
        return shapely.box(x, y, x + rng.randint(1, 14), y + rng.randint(1, 14))
    if style == 1:  # a hole
        return star(rng, x, y, 18, 10).difference(star(rng, x, y, 5.5, 5))
    if style == 2:  # a sliver
        sliver = shapely.Polygon([(x - 15, y), (x + 15, y), (x + rng.uniform(-20, 20), y + 1e-3)])
        return affinity.rotate(sliver, rng.uniform(0, 180))
    if style == 3:  # islands
        return shapely.union_all([star(rng, x + 9 * i, y + rng.randint(-9, 9), 4, 5) for i in (-1, 0, 1)])
    if style == 4:  # pixel art, with corners that meet
        cells = [(x + 3 * rng.randint(-3, 2), y + 3 * rng.randint(-3, 2)) for _ in range(14)]
        return shapely.union_all([shapely.box(i, j, i + 3, j + 3) for i, j in cells])
    return star(rng, x, y, 14, 70 if rng.random() < 0.15 else rng.randint(4, 9))


def random_hitbox(rng):
    """A hitbox, and for each of its zones the (geometry, radius) pairs that make it up."""
    style = rng.random()
    if style < 0.1:
        radius = rng.uniform(0.2, 9)
        return Hitbox.circle(radius), {"hull": [(shapely.Point(0, 0), radius)]}
    if style < 0.2:
        w, h = rng.randint(1, 40), rng.randint(1, 12)
        return Hitbox.box(w, h), {"hull": [(shapely.box(-w / 2, -h / 2, w / 2, h / 2), 0)]}
    if style < 0.3:
        ends = [rng.randint(-20, -1), rng.choice((0, 0, 7)), rng.randint(0, 20), rng.choice((0, 0, -11))]
        return Hitbox.segment(*ends), {"hull": [(shapely.LineString([ends[:2], ends[2:]]), 0)]}
    if style < 0.38:
        outline = star(rng, 0, 0, 18, rng.randint(4, 20))
        return Hitbox.polygon(outline.exterior.coords[:: rng.choice((1, -1))]), {"hull": [(outline, 0)]}
    zones, truth = {}, {}
    for index in range(rng.randint(1, 4)):
        count = rng.choice((0, 0, 0, 1, 2))
        circles = [[rng.randint(-15, 15), rng.randint(-15, 15), rng.randint(1, 6)] for _ in range(count)]
        area = None if circles and rng.random() < 0.5 else random_area(rng)
        zones[f"z{index}"] = (area, circles, rng.choice(KINDS))
        truth[f"z{index}"] = [(area, 0)] * bool(area) + [(shapely.Point(x, y), r) for x, y, r in circles]
    return from_dict(document(zones)), truth


@cache
def hitboxes(seed=0, count=80):
    rng = random.Random(seed)
    return [random_hitbox(rng) for _ in range(count)]


def random_body(rng, spread=25, pool=None, **extra):
    """A third of the poses are on whole pixels and right angles, where shapes touch exactly."""
    hitbox, truth = rng.choice(pool or hitboxes())
    if rng.random() < 0.33:
        pose = rng.randint(-spread, spread), rng.randint(-spread, spread), 90 * rng.randint(-4, 4), 1
    else:
        scale = rng.choice((1, 1, rng.uniform(0.3, 2.5)))
        pose = rng.uniform(-spread, spread), rng.uniform(-spread, spread), rng.uniform(-720, 720), scale
    return Body(hitbox, *pose, rng.random() < 0.3, rng.random() < 0.3, data=truth, **extra)


def placed(body, dx=0, dy=0, turn=0):
    """{zone name: [(geometry, radius)]} of a body made by `random_body`."""
    angle = math.radians(body.angle + turn)
    c, s = math.cos(angle), math.sin(angle)
    sx, sy = body.scale * (-1 if body.flip_x else 1), body.scale * (-1 if body.flip_y else 1)
    matrix, shift = [[c * sx, s * sx], [-s * sy, c * sy]], [body.x + dx, body.y + dy]
    return {
        name: [
            (shapely.transform(shape, lambda xy: xy @ matrix + shift), r * body.scale) for shape, r in parts
        ]
        for name, parts in body.data.items()
    }


def everything(zones):
    return [part for parts in zones.values() for part in parts]


def gap(parts, others):
    """The distance between two lists of (geometry, radius); zero or less if they touch."""
    return min(a.distance(b) - r - s for a, r in parts for b, s in others)


def bounding_radius(body):
    """How far the body reaches from its position."""
    return max(
        np.hypot(*(shapely.get_coordinates(shape) - (body.x, body.y)).T).max() + radius
        for shape, radius in everything(placed(body))
    )


def _simplices(parts):
    """The corners of every triangle, segment and point, each as three, and their radii."""
    corners, radii = [], []
    for shape, radius in parts:
        for each in shapely.constrained_delaunay_triangles(shape).geoms if shape.area else [shape]:
            corners.append(np.resize(shapely.get_coordinates(each), (3, 2)))
            radii.append(radius)
    return np.array(corners), np.array(radii)


def penetration_depth(parts, others):
    """Bounds on the distance from (0, 0) to the outside of the Minkowski difference."""
    return [area.boundary.distance(shapely.Point(0, 0)) for area in minkowski_differences(parts, others)]


def minkowski_differences(parts, others):
    """Two areas, between which lies the Minkowski difference.

    shapely's circles are polygons, so they are taken once inside the true ones and once outside.
    """
    (mine, my_radii), (theirs, their_radii) = _simplices(parts), _simplices(others)
    corners = (theirs[None, :, None, :] - mine[:, None, :, None]).reshape(-1, 9, 2)
    hulls = shapely.convex_hull(shapely.multipoints(corners))
    radii = (my_radii[:, None] + their_radii).ravel()
    areas = []
    for grown in (radii + 1.9 * EPSILON, radii * 1.001 + 2.1 * EPSILON):
        rounded = shapely.buffer(hulls[radii > 0], grown[radii > 0], quad_segs=20)
        forbidden = [*rounded, *shapely.buffer(hulls[radii == 0], grown[radii == 0], quad_segs=2)]
        areas.append(shapely.union_all(forbidden))
    return areas


def check_set(found, gaps):
    """`found` must be, in order, the keys of `gaps` whose gap is nil."""
    found = list(found)
    expected = [key for key, size in gaps.items() if size < 1e-10 or (size < UNSURE and key in found)]
    assert found == expected, (found, expected)

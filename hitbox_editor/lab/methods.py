"""Five collision methods, each run by the runtime, and the ground truth to score them against."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from hitbox_editor.art.frames import frame_image
from hitbox_editor.autofit.arrays import Mask, Mode
from hitbox_editor.autofit.circles import circle_curve
from hitbox_editor.autofit.frame import FitOptions, frame_mask
from hitbox_editor.autofit.pixels import pixel_outline
from hitbox_editor.geometry.mesh import to_hull, zone_shape
from hitbox_editor.model import Circle, Frame, Vec
from hitbox_editor.runtime import Body, Hitbox, HitboxError, Zone
from hitbox_editor.runtime import Frame as PlainFrame
from hitbox_editor.runtime.numeric import cos_sin

BOX, CIRCLE, CIRCLES, VERTICES, EXACT = METHODS = range(5)

Pose = tuple[float, float, float]
"""The second body's x, y and angle. The first is at (0, 0), unrotated."""

_HULL_CELLS = 128
"""Cells across the grid on which circles are fitted to a hull. More would not move them visibly."""
_RIM_POINTS = 12
"""The number of vertices that approximate a circle in the vertex test."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A body under test, with its shape for each method. Positions are pixels from its origin, y up."""

    truth: BaseGeometry
    from_pixels: bool
    hitboxes: tuple[Hitbox, ...]
    """By method."""
    vertices: tuple[Vec, ...]
    bounding_circle: Circle
    """Encloses the ground truth and the hull."""


def method_names(circles: int) -> tuple[str, ...]:
    return ("Bounding box", "One circle", f"{circles} circles", "Vertex test", "Exact hull")


def make_subject(frame: Frame, hitbox: Hitbox, circles: int, fit: Mode, *, pixels: bool = True) -> Subject:
    """Builds a subject whose ground truth is the opaque pixels or, without `pixels` or art, the hull.

    A frame with no zones is a plain circle or segment, which every method uses unchanged.
    """
    hull = shapely.union_all([zone_shape(frame, zone) for zone in frame.zones] or _plain_shapes(hitbox))
    vertices = _vertices(hitbox.frames[0].zones)
    if not frame.zones:
        return Subject(hull, False, (hitbox,) * len(METHODS), vertices, _bounding_circle(hull))
    if hull.is_empty:
        raise HitboxError(f"The zones of frame {frame.name!r} have no area.")
    mask = _art_mask(frame) if pixels else None
    if mask is not None:
        truth = to_hull(frame, pixel_outline(mask))
        grid, (left, top), cell = mask, frame.to_hull(0, 0), 1.0
    else:
        truth = hull
        grid, (left, top), cell = _hull_mask(hull)
    curve = circle_curve(grid, circles, fit)
    one, many = (
        _circles((left + u * cell, top - v * cell, r * cell) for u, v, r in found.circles)
        for found in (curve[0], curve[-1])
    )
    x0, y0, x1, y1 = truth.bounds
    box = Hitbox.polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    bounding_circle = _bounding_circle(shapely.GeometryCollection([truth, hull]))
    return Subject(truth, mask is not None, (box, one, many, hitbox, hitbox), vertices, bounding_circle)


def collision_test(method: int, first: Subject, second: Subject) -> Callable[[Pose], bool]:
    """Returns a function that sets the second body's pose and tests it by this method, as a game would."""
    a, b = Body(first.hitboxes[method]), Body(second.hitboxes[method])

    def overlaps(pose: Pose) -> bool:
        b.pose = pose
        return a.overlaps(b)

    def any_vertex_inside(pose: Pose) -> bool:
        b.pose = pose
        return any(b.zones_at(x, y) for x, y in first.vertices) or any(
            a.zones_at(x, y) for x, y in transformed(second.vertices, pose)
        )

    return any_vertex_inside if method == VERTICES else overlaps


def transformed(points: Iterable[Vec], pose: Pose) -> Iterable[Vec]:
    x, y, angle = pose
    cos, sin = cos_sin(angle)
    return ((x + cos * px - sin * py, y + sin * px + cos * py) for px, py in points)


def posed_truth(body: Subject, pose: Pose) -> BaseGeometry:
    cos, sin = cos_sin(pose[2])
    return shapely.transform(body.truth, lambda points: points @ [[cos, sin], [-sin, cos]] + pose[:2])


def truly_touch(first: Subject, second: Subject, pose: Pose) -> bool:
    """Returns whether the ground truths intersect, with pixels as exact rotated squares. Not thread-safe."""
    shapely.prepare(first.truth)
    return bool(first.truth.intersects(posed_truth(second, pose)))


def _art_mask(frame: Frame) -> Mask | None:
    try:
        mask = frame_mask(frame, frame_image(frame), FitOptions())
    except HitboxError:
        return None
    return mask if mask.any() else None


def _hull_mask(hull: BaseGeometry) -> tuple[Mask, Vec, float]:
    """Rasterises the hull. Returns the mask, its top-left corner and the side of a cell."""
    x0, y0, x1, y1 = hull.bounds
    cell = max(x1 - x0, y1 - y0) / _HULL_CELLS
    steps = (np.arange(_HULL_CELLS) + 0.5) * cell
    mask = shapely.contains_xy(hull, x0 + steps[None, :], y1 - steps[:, None])
    return np.asarray(mask), (x0, y1), cell


def _plain_shapes(hitbox: Hitbox) -> list[BaseGeometry]:
    zones = hitbox.frames[0].zones
    return [
        *(shapely.LineString(piece) for zone in zones for piece in zone.pieces),
        *(shapely.Point(x, y).buffer(r, quad_segs=64) for zone in zones for x, y, r in zone.circles),
    ]


def _circles(circles: Iterable[Circle]) -> Hitbox:
    return Hitbox([PlainFrame("circles", (1, 1), (0, 0), [Zone("hull", "solid", 0, (), circles, {})])])


def _vertices(zones: Iterable[Zone]) -> tuple[Vec, ...]:
    angles = [math.tau * step / _RIM_POINTS for step in range(_RIM_POINTS)]
    found: list[Vec] = []
    for zone in zones:
        found += [corner for ring in zone.triangles or zone.pieces for corner in ring]
        found += [(x + r * math.cos(t), y + r * math.sin(t)) for x, y, r in zone.circles for t in angles]
    return tuple(dict.fromkeys(found))


def _bounding_circle(shape: BaseGeometry) -> Circle:
    outer = shape.convex_hull
    centre = shapely.minimum_bounding_circle(outer).centroid
    return centre.x, centre.y, float(shapely.minimum_bounding_radius(outer))

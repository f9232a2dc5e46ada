"""Compiled bounds and exact tests. They decide by the same rule as `overlap`, so they find the same hits."""

from math import cos, pi, sin
from typing import Any

import numpy as np
from numba import float64, from_dtype, int32, uint8

from .jit import helper, kernel

NODE = np.dtype(
    [(name, "f8") for name in ("x", "y", "w", "h", "radius")]
    + [(name, "u4") for name in ("first", "last", "end", "form")]
)
"""A shape, a zone or a piece: the centre and the half sizes of its box, and its children.

A shape has its reach as `radius`, its zones from `first` to `last`, and `form` 1 if it is slender. A zone has
its pieces from `first` to `last` and its kind's number as `end`. A piece has, in the table of numbers, its
points from `first` to `last` and its slanted planes from there to `end`.
"""
NODE_FORMAT = "=5d4I"
POLYGON, BOX, CIRCLE = 0, 1, 2

Frame = tuple[float, float, float, float, float]
"""From one body's coordinates to another's: scaled cosine and sine, the shift, and the slack for touching."""

_NODES = from_dtype(NODE)[::1]
_ONE, _TWO, _THREE = np.uint32(1), np.uint32(2), np.uint32(3)


@helper
def _reduced(degrees: float) -> float:
    return degrees if abs(degrees) < 720.0 else np.fmod(degrees, 360.0)


@kernel(float64[:, ::1], float64[:, ::1], _NODES, float64, float64[:, ::1])
def fill_boxes(poses: Any, traits: Any, nodes: Any, epsilon: float, boxes: Any) -> None:
    """Every body's quick bounds."""
    for i in range(len(poses)):
        shape, scale = nodes[np.uint32(traits[i, 0])], traits[i, 1]
        x = y = 0.0
        w = h = shape.radius * scale + epsilon
        if shape.form:
            angle = _reduced(poses[i, 2]) * (pi / 180)
            c, s = cos(angle) * scale, sin(angle) * scale
            x, y = c * shape.x - s * shape.y, s * shape.x + c * shape.y
            w, h = (
                abs(c) * shape.w + abs(s) * shape.h + epsilon,
                abs(s) * shape.w + abs(c) * shape.h + epsilon,
            )
        boxes[i, 0], boxes[i, 1] = poses[i, 0] + (x - w), poses[i, 1] + (y - h)
        boxes[i, 2], boxes[i, 3] = poses[i, 0] + (x + w), poses[i, 1] + (y + h)


@helper
def _box_in(node: Any, frame: Frame) -> tuple[float, float, float, float]:
    """The centre and the half sizes of a node's box in the other body's coordinates."""
    c, s, tx, ty, slack = frame
    x, y = c * node.x - s * node.y + tx, s * node.x + c * node.y + ty
    return x, y, abs(c) * node.w + abs(s) * node.h + slack, abs(s) * node.w + abs(c) * node.h + slack


@helper
def _meets(box: tuple[float, float, float, float], node: Any) -> Any:
    return (abs(box[0] - node.x) <= box[2] + node.w) & (abs(box[1] - node.y) <= box[3] + node.h)


@helper
def _beyond(piece: Any, other: Any, numbers: Any, frame: Frame) -> Any:
    """Whether `other` lies wholly outside one side of the piece's box, or one of its slanted planes."""
    c, s, tx, ty, slack = frame
    if other.form != BOX:
        x0 = y0 = np.inf
        x1 = y1 = -np.inf
        at = np.uint64(other.first)
        while at < other.last:
            x, y = c * numbers[at] - s * numbers[at + _ONE], s * numbers[at] + c * numbers[at + _ONE]
            x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
            at += _TWO
        x, y, w, h = piece.x - tx, piece.y - ty, piece.w + slack, piece.h + slack
        if (x0 > x + w) | (x1 < x - w) | (y0 > y + h) | (y1 < y - h):
            return True
    plane = np.uint64(piece.last)
    apart = False
    while plane < piece.end:
        nx, ny = numbers[plane], numbers[plane + _ONE]
        mx, my = nx * c + ny * s, ny * c - nx * s
        least = np.inf
        at = np.uint64(other.first)
        while at < other.last:
            least = min(least, mx * numbers[at] + my * numbers[at + _ONE])
            at += _TWO
        apart |= least > numbers[plane + _TWO] + slack - nx * tx - ny * ty
        plane += _THREE
    return apart


@helper
def _reaches(piece: Any, numbers: Any, x: float, y: float, radius: float) -> Any:
    """Whether a piece comes within `radius` of a point."""
    px, py = abs(x - piece.x), abs(y - piece.y)
    if piece.form == CIRCLE:
        return px * px + py * py <= (radius + piece.radius) * (radius + piece.radius)
    px, py = max(px - piece.w, 0.0), max(py - piece.h, 0.0)
    if piece.form == BOX:
        return px * px + py * py <= radius * radius
    inside = px + py == 0.0
    for at in range(piece.last, piece.end, 3):
        inside &= numbers[at] * x + numbers[at + 1] * y <= numbers[at + 2]
    x0, y0 = numbers[piece.last - 2], numbers[piece.last - 1]
    for at in range(piece.first, piece.last, 2):
        ex, ey, px, py = numbers[at] - x0, numbers[at + 1] - y0, x - x0, y - y0
        along = min(max((px * ex + py * ey) / (ex * ex + ey * ey), 0.0), 1.0)
        px, py = px - along * ex, py - along * ey
        inside |= px * px + py * py <= radius * radius
        x0, y0 = numbers[at], numbers[at + 1]
    return inside


@helper
def _zones_touch(
    zone_a: Any, zone_b: Any, nodes: Any, numbers: Any, to_b: Frame, to_a: Frame, ratio: float
) -> bool:
    for i in range(zone_a.first, zone_a.last):
        p = nodes[i]
        box_p = _box_in(p, to_b)
        if not _meets(box_p, zone_b):
            continue
        for j in range(zone_b.first, zone_b.last):
            q = nodes[j]
            box_q = _box_in(q, to_a)
            if not (_meets(box_p, q) & _meets(box_q, p)):
                continue
            if p.form == CIRCLE:
                if _reaches(q, numbers, box_p[0], box_p[1], p.radius * ratio + to_b[4]):
                    return True
            elif q.form == CIRCLE:
                if _reaches(p, numbers, box_q[0], box_q[1], q.radius / ratio + to_a[4]):
                    return True
            elif not (_beyond(q, p, numbers, to_b) or _beyond(p, q, numbers, to_a)):
                return True
    return False


@kernel(
    int32[:, ::1], float64[:, ::1], float64[:, ::1], _NODES, float64[::1], uint8[::1], float64, int32[:, ::1]
)
def find_hits(
    pairs: Any, poses: Any, traits: Any, nodes: Any, numbers: Any, roles: Any, epsilon: float, hits: Any
) -> int:
    """Fill `hits` with rows of two bodies and the nodes of two zones. Returns how many rows that needs.

    `roles` has for each kind: 1 if it may be a hit's first zone, plus 2 if it may be the second.
    """
    found = 0
    for pair in range(len(pairs)):
        i, j = np.uint32(pairs[pair, 0]), np.uint32(pairs[pair, 1])
        a, b = nodes[np.uint32(traits[i, 0])], nodes[np.uint32(traits[j, 0])]
        scale_a, scale_b = traits[i, 1], traits[j, 1]
        dx, dy = poses[i, 0] - poses[j, 0], poses[i, 1] - poses[j, 1]
        reach = a.radius * scale_a + b.radius * scale_b + 2 * epsilon
        if dx * dx + dy * dy > reach * reach:
            continue
        angle_b = _reduced(poses[j, 2])
        angle = (_reduced(poses[i, 2]) - angle_b) * (pi / 180)
        c, s = cos(angle_b * (pi / 180)), sin(angle_b * (pi / 180))
        tx, ty = (c * dx + s * dy) / scale_b, (c * dy - s * dx) / scale_b
        c, s, ratio = cos(angle), sin(angle), scale_a / scale_b
        to_b = (c * ratio, s * ratio, tx, ty, epsilon / scale_b)
        c, s = c / ratio, -s / ratio
        to_a = (c, s, s * ty - c * tx, -s * tx - c * ty, epsilon / scale_a)
        for za in range(a.first, a.last):
            zone_a = nodes[za]
            box_a = _box_in(zone_a, to_b)
            if not _meets(box_a, b):
                continue
            role_a = roles[zone_a.end]
            for zb in range(b.first, b.last):
                zone_b = nodes[zb]
                if not (_meets(box_a, zone_b) & _meets(_box_in(zone_b, to_a), zone_a)):
                    continue
                role_b = roles[zone_b.end]
                forward = role_a & (role_b >> 1)
                if (forward | (role_b & (role_a >> 1))) and _zones_touch(
                    zone_a, zone_b, nodes, numbers, to_b, to_a, ratio
                ):
                    at = min(found, len(hits) - 1)
                    hits[at, 1 - forward], hits[at, forward] = i, j
                    hits[at, 3 - forward], hits[at, 2 + forward] = za, zb
                    found += 1
    return found

"""Gradient descent on the vertices of balanced outlines, which frees them from the pixel corners."""

from __future__ import annotations

import numpy as np

from hitbox_editor.autofit.arrays import Complexes, Floats, Ints, as_complex, ring_links
from hitbox_editor.autofit.outline.chords import Loop, reanchored
from hitbox_editor.autofit.target import Target

_STEPS = 40
_MOMENTUM = 0.6

#: The last step as a fraction of the first.
_COOLING = 0.04

#: Samples of the mask per outline and step, divided among its edges.
_SAMPLES = 640

#: Keeps a vertex between edges that are almost in line from shooting along them.
_DAMPING = 0.02

#: Pixels left between edges that had crossed: well clear of rounding, and too little to see.
_SEPARATION = 0.03

_GOLDEN = 0.6180339887


def relax(outlines: list[list[Loop]], target: Target, step: float, iou: float) -> list[list[Loop]]:
    """Improves several outlines at once. `step` is roughly their edges' error in pixels.

    An edge is pushed out where it runs over solid pixels and in where it runs over empty ones. The push in is
    weaker by the factor `iou`, the IoU so far, which makes this the gradient of the IoU.
    """
    loops = [loop for outline in outlines for loop in outline]
    sizes = [len(loop.points) for loop in loops]
    after, before = ring_links(sizes)
    points = as_complex(np.concatenate([loop.points for loop in loops]))
    pairs = _edge_pairs([sum(len(loop.points) for loop in outline) for outline in outlines], after)
    samples = int(np.clip(_SAMPLES * len(outlines) // len(points), 10, 48))
    height, width = target.padded.shape
    solid = target.padded.ravel()
    velocity = np.zeros_like(points)
    for number in range(_STEPS):
        t = ((np.arange(samples) + (0.5 + number * _GOLDEN) % 1) / samples).astype(np.float32)
        weights = np.stack([1 - t, t])
        ends = np.stack([points, points[after]], axis=1) + (1 + 1j)
        x = (ends.real.astype(np.float32) @ weights).clip(0, width - 1).astype(np.intp)
        y = (ends.imag.astype(np.float32) @ weights).clip(0, height - 1).astype(np.intp)
        push = (solid.take(y * width + x).astype(np.float32) - iou / (1 + iou)) @ weights.T * (4 / samples)

        normal = (points[after] - points) * -1j
        length = np.abs(normal) + 1e-9
        force = normal * push[:, 0] + (normal * push[:, 1])[before]
        # Solve (sum of length * n n^T over both edges) move = force; n n^T z is (z + n^2 conj(z)) / 2.
        skew = normal * normal / length
        skew, mass = skew + skew[before], (length + length[before]) * (1 + 2 * _DAMPING)
        move = 2 * (mass * force - skew * force.conj()) / (mass * mass - np.abs(skew) ** 2)
        velocity = velocity * _MOMENTUM + move * (step * _COOLING ** (number / (_STEPS - 1)))
        room = 0.3 * np.minimum(length, length[before])
        velocity *= room / np.maximum(np.abs(velocity), room)
        points = points + velocity
        if number % 4 == 3:
            for _ in range(6 if number == _STEPS - 1 else 1):
                if not _uncross(points, velocity, after, pairs):
                    break

    moved = iter(np.split(np.stack([points.real, points.imag], axis=1), np.cumsum(sizes)))
    return [[reanchored(loop, next(moved), 0.7) for loop in outline] for outline in outlines]


def _edge_pairs(sizes: list[int], after: Ints) -> Ints:
    """Returns every pair of edges of one outline that are not adjacent."""
    offsets = np.cumsum(sizes) - sizes
    every = [np.array(np.triu_indices(size, 1)) + offset for size, offset in zip(sizes, offsets, strict=True)]
    pairs = np.concatenate(every, axis=1)
    return pairs[:, (after[pairs[0]] != pairs[1]) & (after[pairs[1]] != pairs[0])]


def _uncross(
    points: Complexes,
    velocity: Complexes,
    after: Ints,
    pairs: Ints,
) -> bool:
    """Uncrosses edges in place, by moving back the end that overshoots least. Returns whether any crossed."""
    along = points[after] - points
    length = np.abs(along) + 1e-9
    middle = points + along / 2
    one, other = pairs[
        :, 2 * np.abs(middle[pairs[0]] - middle[pairs[1]]) <= length[pairs[0]] + length[pairs[1]]
    ]
    vertex, edge = np.stack([one, after[one], other, after[other]]), np.stack([other, other, one, one])
    local = (points[vertex] - points[edge]) * (along / length).conj()[edge]
    depth: Floats = local.imag
    crossing = np.flatnonzero((depth[0] * depth[1] < 0) & (depth[2] * depth[3] < 0))
    if not len(crossing):
        return False
    least = np.abs(depth[:, crossing]).argmin(axis=0)
    vertex, edge, depth = vertex[least, crossing], edge[least, crossing], depth[least, crossing]
    shift = 1j * (along / length)[edge] * (depth + np.sign(depth) * _SEPARATION) / 2
    for moved, by in ((vertex, -shift), (edge, shift), (after[edge], shift)):
        points[moved] += by
        velocity[moved] = 0
    return True

"""How a character stands: which way its art faces, and where its feet are."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from hitbox_editor.art.framing import Bounds, bounds_of, painted_bounds
from hitbox_editor.model import Document, Frame, Vec

SIDES = ("right", "left")
FARTHEST = 9999
"""The greatest coordinate of the feet, in pixels."""
_STANDING = re.compile("idle|stand", re.IGNORECASE)
_ANKLES = 0.1
"""An origin no higher than this fraction of the character's height is taken to be on the ground."""


class Stance(NamedTuple):
    faces: str
    """The way that the art is drawn facing: "right" or "left"."""
    feet: Vec
    """The point that stands on the ground, in pixels from the origin. It is the same on every frame."""


class Placement(NamedTuple):
    """A body's `x`, `y` and `flip_x`, with the ground at y = 0 and y up."""

    x: float
    y: float
    flip_x: bool


def placed(stance: Stance, at: Vec, facing: str) -> Placement:
    """Returns the placement that puts a character's feet at a position, facing one way."""
    flip = stance.faces != facing
    return Placement(at[0] + (stance.feet[0] if flip else -stance.feet[0]), at[1] - stance.feet[1], flip)


def standing_frame(document: Document) -> int:
    """Returns the first frame of an animation or a frame named "idle" or "stand", or else the first frame."""
    animated = (each.frames[0] for each in document.animations if each.frames and _STANDING.search(each.name))
    named = (index for index, frame in enumerate(document.frames) if _STANDING.search(frame.name))
    return next(animated, next(named, 0))


def stance_of(document: Document, kinds: Collection[str] = ("hit",)) -> Stance:
    """Returns the stance that the file's properties `faces` and `feet` state, with a guess for the rest."""
    guess, faces, feet = _guess(document, kinds), *map(document.properties.get, Stance._fields)
    match feet:
        case [int() | float() as x, int() | float() as y] if max(abs(x), abs(y)) <= FARTHEST:
            guess = guess._replace(feet=(x, y))
    return guess._replace(faces=faces) if faces in SIDES else guess


def _guess(document: Document, kinds: Collection[str]) -> Stance:
    """Returns the stance of the standing frame. It faces the side on which zones of `kinds` reach farther.

    The origin serves as the feet, except on an axis on which it is clearly somewhere else.
    """
    frame = document.frames[standing_frame(document)]
    others = {zone.kind for zone in frame.zones} - {*kinds}
    body = painted_bounds(frame) or _zone_bounds([frame], others) or bounds_of([frame])
    trunk = _zone_bounds([frame], ["push"]) or _zone_bounds([frame], others) or body
    middle = (trunk.left + trunk.right) / 2
    x = 0 if body.left <= 0 <= body.right else round(middle)
    y = 0 if -body.bottom <= _ANKLES * body.height else body.bottom
    strikes = _zone_bounds(document.frames, kinds)
    return Stance("left" if strikes and middle - strikes.left > strikes.right - middle else "right", (x, y))


def _zone_bounds(frames: Iterable[Frame], kinds: Collection[str]) -> Bounds | None:
    positions: list[Vec] = []
    for frame in frames:
        for zone in frame.zones:
            if zone.kind in kinds:
                positions += [frame.vertices[vertex] for vertex in zone.vertex_ids()]
                positions += [(x + s * r, y + s * r) for x, y, r in zone.circles for s in (-1, 1)]
    xs, ys = [x for x, _ in positions], [y for _, y in positions]
    return Bounds(min(xs), min(ys), max(xs), max(ys)) if positions else None

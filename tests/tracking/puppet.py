"""Test art whose parts move and turn by known amounts. Image pixels, y down; turns are clockwise."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from PIL import Image, ImageDraw

from hitbox_editor.geometry.mesh import to_hull, with_area
from hitbox_editor.model import Document, Point, Zone, blank_frame


@dataclass(frozen=True)
class Piece:
    name: str
    corners: list
    colour: tuple
    pivot: complex = 0
    textured: bool = True
    muzzle: complex | None = None


def moved(piece, pose, place):
    """Where a pose (dx, dy, degrees) takes a place on the piece."""
    dx, dy, degrees = pose
    return piece.pivot + complex(dx, dy) + cmath.rect(1, math.radians(degrees)) * (place - piece.pivot)


def draw(pieces, poses, size, resample=Image.Resampling.NEAREST):
    """A pose of None leaves its piece out."""
    picture = Image.new("RGBA", size)
    for seed, (piece, pose) in enumerate(zip(pieces, poses, strict=True)):
        if pose is None:
            continue
        paint = Image.new("RGBA", size, piece.colour)
        shape = shapely.Polygon(piece.corners)
        left, top, right, bottom = shape.bounds
        random, spot = np.random.default_rng(seed), max(3, size[0] // 32)
        for _ in range(int((right - left) * (bottom - top) / spot**2 / 5) * piece.textured):
            u, v = random.uniform((left, top), (right, bottom))
            ImageDraw.Draw(paint).ellipse(
                (u, v, u + spot, v + spot), tuple(random.integers(0, 256, 3).tolist())
            )
        v, u = np.mgrid[: size[1], : size[0]] + 0.5
        paint.putalpha(Image.fromarray(shapely.contains_xy(shape, u, v)).convert("L"))
        turn = {"center": (piece.pivot.real, piece.pivot.imag), "translate": pose[:2]}
        picture.alpha_composite(paint.rotate(-pose[2], resample, **turn))
    return picture


def animate(folder, pieces, script, size=(96, 96), resample=Image.Resampling.NEAREST, margin=0):
    """A frame for each row of poses, with a zone for each piece on the first, whose poses must be zero.

    With a margin, the zones are rough rectangles.
    """
    frames = []
    for index, poses in enumerate(script):
        draw(pieces, poses, size, resample).save(folder / f"{index}.png")
        frames.append(blank_frame(str(index), size, folder / f"{index}.png"))
    for piece in pieces:
        shape = shapely.Polygon(piece.corners)
        shape = shape.envelope.buffer(margin, join_style="mitre") if margin else shape
        frames[0] = with_area(frames[0], Zone(piece.name), to_hull(frames[0], shape))
        if piece.muzzle is not None:
            at = frames[0].to_hull(piece.muzzle.real, piece.muzzle.imag)
            frames[0] = frames[0].with_point(Point(piece.name, at))
    return Document(tuple(frames))


def worst_error(document, pieces, script):
    """The farthest that any vertex or muzzle lies from where its piece took it, in pixels."""
    first, errors = document.frames[0], []
    for frame, poses in zip(document.frames, script, strict=True):
        for piece, pose in zip(pieces, poses, strict=True):
            ids = (sorted(each.zone(piece.name).vertex_ids()) for each in (first, frame))
            for old, new in zip(*ids, strict=True):
                wanted = moved(piece, pose, complex(*first.to_image(*first.vertices[old])))
                errors.append(abs(complex(*frame.to_image(*frame.vertices[new])) - wanted))
            if piece.muzzle is not None:
                at = complex(*frame.to_image(*frame.point(piece.name).position))
                errors.append(abs(at - moved(piece, pose, piece.muzzle)))
    return max(errors)


def robot(scale=1, textured=True):
    pieces = [
        Piece("leg", [(43, 62), (51, 62), (51, 78), (57, 80), (57, 84), (43, 84)], (60, 170, 90), 47 + 62j),
        Piece("body", [(38, 34), (56, 34), (58, 48), (55, 61), (39, 61), (36, 48)], (60, 100, 210), 47 + 48j),
        Piece("head", [(41, 19), (52, 17), (57, 26), (52, 33), (41, 33)], (240, 200, 70), 47 + 33j),
        Piece("arm", [(59, 37), (80, 38), (80, 43), (59, 44)], (220, 60, 60), 59 + 40j),
    ]
    return [
        replace(
            p,
            corners=[(u * scale, v * scale) for u, v in p.corners],
            pivot=p.pivot * scale,
            textured=textured,
        )
        for p in pieces
    ]


def dance(count, scale=1):
    """Poses for the robot, in which each part goes its own way."""
    script = []
    for i in range(count):
        dx, dy = 6.3 * scale * math.sin(i / 3), 3.7 * scale * math.sin(i / 2)
        turns = (35 * math.sin(i / 1.5), 0, 14 * math.sin(i / 2.5), -65 * math.sin(i / 2))
        script.append([(dx, dy, turn) for turn in turns])
    return script

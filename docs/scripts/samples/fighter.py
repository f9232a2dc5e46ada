"""A fighter facing right, drawn over a posed skeleton: one row of the sheet for each animation."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from marking import with_box, with_circle, with_outline, with_point
from paint import GOLD, INK, IRON, RED, SKIN, STEEL, TEAL, Canvas, grown, lit, shifted
from PIL import Image

from hitbox_editor.model import Animation, Document, Frame

CELL = (72, 64)
ORIGIN = (30, 63)
THIGH, SHIN, UPPER_ARM, FOREARM, SPINE = 12.5, 11.5, 8.5, 9, 15

HEAD = (
    "...h..hh.....",
    "..hHh.hHh.h..",
    "h.hHHhHHHhHh.",
    "hhhhHHHhHHHhh",
    ".hhhhhhhhhhh.",
    ".rrRRRRPPPRr.",
    ".rrrRRRRRRRr.",
    ".hhhdsskksSk.",
    ".hhsdsSwkSSk.",
    "..hsdsSSSSSSs",
    "...ddssSSSSs.",
    "....dsssddS..",
    ".....ddssss..",
)
HEAD_COLOURS = {
    "h": (IRON, 1),
    "H": (IRON, 3),
    "r": (RED, 1),
    "R": (RED, 2),
    "P": (RED, 3),
    "d": (SKIN, 2),
    "s": (SKIN, 3),
    "S": (SKIN, 4),
    "w": (STEEL, 5),
    "k": ((INK,), 0),
}


@dataclass(frozen=True)
class Pose:
    """The hip and ankles are measured from the origin and the fists from the neck, with y up."""

    hip: tuple = (0, 24)
    lean: float = 6
    near_fist: tuple = (5, -8)
    far_fist: tuple = (14, -2)
    near_ankle: tuple = (-10, 3)
    far_ankle: tuple = (9, 3)
    flutter: float = 0
    strike: str = ""
    ms: int = 110


def _walk(cycle):
    def ankle(phase, middle):
        return (middle - 9 * math.cos(phase), 3 + 4.5 * max(0, math.sin(phase)))

    sway = 1.5 * math.cos(cycle)
    hip = (0, 25 + round(abs(math.sin(cycle))))
    return Pose(
        hip, 8, (5 + sway, -8), (14 - sway, -2), ankle(cycle, -1), ankle(cycle + math.pi, 1), cycle, ms=90
    )


ANIMATIONS = {
    "idle": [
        Pose(
            hip=(0, 24 - dip),
            near_fist=(5, -8 + lag),
            far_fist=(14, -2 + lag),
            flutter=i * math.pi / 2,
            ms=150,
        )
        for i, (dip, lag) in enumerate([(0, 0), (1, 1), (2, 0), (1, -1)])
    ],
    "walk": [_walk(i * math.pi / 4) for i in range(8)],
    "punch": [
        Pose((-1, 23), -2, (-1, -9), (14, -3), ms=80),
        Pose((1, 23), 10, (10, -4), (11, -3), flutter=1, ms=40),
        Pose((4, 22), 20, (18, -1), (6, -8), flutter=2, strike="fist", ms=60),
        Pose((4, 22), 17, (17, -2), (6, -8), flutter=3, strike="fist", ms=80),
        Pose((2, 23), 11, (9, -6), (11, -4), flutter=4, ms=90),
    ],
    "kick": [
        Pose((2, 24), 6, near_ankle=(-7, 6), far_ankle=(6, 3), ms=70),
        Pose((4, 26), -8, (2, -8), (12, -1), (8, 15), (4, 3), 1, ms=70),
        Pose((6, 26), -26, (-6, -12), (12, 1), (30, 32), (4, 3), 2, "foot", 70),
        Pose((6, 26), -24, (-5, -12), (12, 1), (30, 29), (4, 3), 3, "foot", 100),
        Pose((4, 26), -10, (1, -9), (12, -1), (11, 16), (4, 3), 4, ms=80),
        Pose((1, 24), 3, near_ankle=(-6, 5), far_ankle=(7, 3), flutter=5, ms=80),
    ],
}


def _unit(vector):
    return vector / np.hypot(*vector)


def _left(vector):
    return np.array([vector[1], -vector[0]])


def _limb(root, target, first, second, bend):
    """Returns the root, joint and end of two bones, by inverse kinematics toward a target."""
    reach = min(np.hypot(*(target - root)), first + second - 0.02)
    ahead = _unit(target - root)
    along = (first**2 - second**2 + reach**2) / (2 * reach)
    return (
        root,
        root + ahead * along + _left(ahead) * bend * math.sqrt(first**2 - along**2),
        root + ahead * reach,
    )


def _tube(art, joints, radii):
    """The mask of a rounded, tapering limb, and the light on it."""
    nearest, nx, ny = np.full(art.x.shape, np.inf), 0, 0
    for a, b, ra, rb in zip(joints, joints[1:], radii, radii[1:], strict=False):
        dx, dy = b - a
        t = np.clip(((art.x - a[0]) * dx + (art.y - a[1]) * dy) / (dx * dx + dy * dy), 0, 1)
        radius = ra + (rb - ra) * t
        x, y = (art.x - a[0] - t * dx) / radius, (art.y - a[1] - t * dy) / radius
        closer = np.hypot(x, y) < nearest
        nearest, nx, ny = (
            np.minimum(nearest, np.hypot(x, y)),
            np.where(closer, x, nx),
            np.where(closer, y, ny),
        )
    # The fighter is lit from the side that he faces.
    return nearest <= 1, lit(-nx, ny)


def _part(art, joints, radii, ramp, step, edge=True):
    mask, light = _tube(art, joints, radii)
    if edge:
        art.paint(grown(mask) & art.solid, ramp, 0)
    art.paint(mask, ramp, step + (light > 0.8) - (light < 0.3) - (light < -0.3) * (step > 2))
    return mask


def _toe(leg, kicking):
    _, knee, ankle = leg
    if kicking:
        ahead = _unit(ankle - knee)
        return ankle + 3 * ahead + 3.5 * _left(ahead)
    return np.array([ankle[0] + 4.5, min(ankle[1] + 2.5, ORIGIN[1] - 2.4)])


def _leg(art, leg, toe, step):
    hip, knee, ankle = leg
    _part(art, [ankle, toe], [2.2, 1.6], SKIN, step)
    cuff = ankle + _unit(knee - ankle) * 3.6
    _part(art, [cuff, ankle + _unit(knee - ankle)], [2, 2], STEEL, step + 1, edge=False)
    _part(art, [hip, knee, cuff + _unit(knee - ankle)], [4.4, 4, 3], TEAL, step)


def _arm(art, arm, step):
    shoulder, elbow, fist = arm
    ahead = _unit(fist - elbow)
    _part(art, [shoulder, elbow, fist], [3, 2.2, 2], SKIN, step)
    _part(art, [fist - 3.5 * ahead, fist], [2.2, 2.2], STEEL, step + 1, edge=False)
    _part(art, [fist - 0.3 * ahead, fist + 0.7 * ahead], [2.9, 2.9], RED, step, edge=False)


def _ribbon(art, start, drift, flutter, ramp):
    joints = [start + np.array(drift) * i + (0, 0.5 * i * math.sin(flutter - i)) for i in range(4)]
    art.paint(_tube(art, joints, [1.1, 1.1, 1, 0.8])[0], ramp, 2 + (art.x // 3 % 2))


def _sleeve(joints, radii, beyond):
    """Six corners around a limb of two bones, with a mitre at the joint."""
    a, b, c = joints
    first, second = _unit(b - a), _unit(c - b)
    mitre = _left(_unit(first + second))
    stretch = 1 / max(mitre @ _left(first), 0.72)
    ends = (a - first * radii[0] * 0.6, b, c + second * beyond)
    sides = (_left(first) * radii[0], mitre * radii[1] * stretch, _left(second) * radii[2])
    one, other = ([end + sign * side for end, side in zip(ends, sides, strict=True)] for sign in (1, -1))
    return one, other


def _snapped(corners):
    return [(round(2 * u) / 2, round(2 * v) / 2) for u, v in corners]


def _cell(name, pose):
    def down(vector):
        return np.array([vector[0], -vector[1]], float)

    hip = ORIGIN + down(pose.hip)
    up = down((math.sin(math.radians(pose.lean)), math.cos(math.radians(pose.lean))))
    front = -_left(up)
    neck = np.rint(hip + up * SPINE)
    reach = 4 if pose.strike == "fist" else 0
    near_arm = _limb(neck - 2 * up + (reach - 2) * front, neck + down(pose.near_fist), UPPER_ARM, FOREARM, -1)
    far_arm = _limb(neck - 2 * up + (3 - reach) * front, neck + down(pose.far_fist), UPPER_ARM, FOREARM, -1)
    near_leg = _limb(hip - (1.5, 0), ORIGIN + down(pose.near_ankle), THIGH, SHIN, 1)
    far_leg = _limb(hip + np.array([1.5, 0]), ORIGIN + down(pose.far_ankle), THIGH, SHIN, 1)
    near_toe, far_toe = _toe(near_leg, pose.strike == "foot"), _toe(far_leg, False)
    head = np.rint(neck + up * 7 + (1, 0))

    art = Canvas(*CELL)
    _ribbon(art, head + np.array([-5, -1]), (-2.6, 0.8), pose.flutter, RED)
    _arm(art, far_arm, 2)
    _leg(art, far_leg, far_toe, 2)
    _leg(art, near_leg, near_toe, 3)
    torso = _part(art, [hip + 4 * up, neck - 4.5 * up], [5, 6.6], STEEL, 4)
    height = (art.x - hip[0]) * up[0] + (art.y - hip[1]) * up[1]
    forward = (art.x - hip[0]) * front[0] + (art.y - hip[1]) * front[1]
    lapel = abs(forward - 2.5) - (height - 8) * 0.42
    art.tint(torso & (lapel < 1.3), TEAL, -2)
    art.tint(torso & (lapel < 0), SKIN, 1)
    art.paint(
        (abs(height - 2.5) < 1.3) & (abs(forward) < 5.6), GOLD, np.where(height > 2.5, 3, 2) - (forward < -2)
    )
    tie = hip + 2 * up + 3.5 * front
    _part(art, [tie, tie + np.array([1.5 + math.sin(pose.flutter), 6])], [1.3, 1], GOLD, 2, edge=False)
    face = np.zeros_like(torso)
    for row, line in enumerate(HEAD):
        for column, letter in enumerate(line):
            if letter in HEAD_COLOURS:
                u, v = head + np.array([column - 7, row - 7])
                face |= (pixel := art.box(u, v, u + 1, v + 1))
                art.paint(pixel, *HEAD_COLOURS[letter])
    art.shade(shifted(face, 0, 1) & ~face & torso, -2)
    _arm(art, near_arm, 3)
    art.outline()

    frame = Frame(name, CELL, ORIGIN)
    if pose.strike == "fist":
        u, v = _snapped([near_arm[2] + (0.5, 0)])[0]
        frame = with_circle(frame, "fist", u, v, 5, kind="hit", properties={"damage": 8})
    if pose.strike == "foot":
        u, v = np.rint(near_leg[2]).tolist()
        frame = with_box(frame, "foot", u - 6, v - 7, u + 6, v + 4, kind="hit", properties={"damage": 12})
    u, v = head.tolist()
    hurt = {"kind": "hurt", "share": False}
    frame = with_circle(
        frame, "head", u - 0.5, v - 0.5, 7, kind="hurt", properties={"weakness": 2}, colour="#ff6bd6"
    )
    chest = [hip - 6 * front, hip + 6 * front, neck + 7.5 * front - 4 * up, neck + 4 * front + up]
    chest += [neck - 4 * front + up, neck - 7.5 * front - 4 * up]
    frame = with_outline(frame, "torso", _snapped(chest), colour="#2fb8ff", **hurt)
    for side, arm, colour in (("near", near_arm, "#3ddc84"), ("far", far_arm, "#ffb020")):
        one, other = _sleeve(arm, (3.5, 3, 3.5), 4)
        frame = with_outline(frame, f"{side}_arm", _snapped(one + other[::-1]), colour=colour, **hurt)
    for side, leg, toe, colour in (
        ("near", near_leg, near_toe, "#22d3c5"),
        ("far", far_leg, far_toe, "#a88bff"),
    ):
        one, other = _sleeve(leg, (5, 4.8, 3.4), 0)
        ahead = _unit(toe - leg[2])
        heel = leg[2] - 2 * ahead - 3 * _left(ahead)
        foot = [toe + 2.5 * ahead + 1.5 * _left(ahead), toe + 1.5 * ahead - 2.4 * _left(ahead), heel]
        instep = one[2] + _unit(leg[1] - leg[2]) * 1.5
        corners = _snapped([*one[:2], instep, *foot, other[1], other[0]])
        if not shapely.Polygon(corners).is_valid:
            corners.pop(2)
        frame = with_outline(frame, f"{side}_leg", corners, colour=colour, **hurt)
    frame = with_box(frame, "push", ORIGIN[0] - 8, 20, ORIGIN[0] + 10, ORIGIN[1], kind="push")
    dx, dy = near_arm[2] - near_arm[1]
    u, v = _snapped([near_arm[2]])[0]
    return art.image(), with_point(
        frame, "hand", u, v, round(math.degrees(math.atan2(-dy, dx))), kind="anchor"
    )


def fighter():
    width, height = CELL
    sheet = Image.new("RGBA", (width * max(map(len, ANIMATIONS.values())), height * len(ANIMATIONS)))
    frames, animations = [], []
    for row, (name, poses) in enumerate(ANIMATIONS.items()):
        indices = tuple(range(len(frames), len(frames) + len(poses)))
        animations.append(Animation(name, indices, tuple(p.ms for p in poses), loop=name in ("idle", "walk")))
        for column, pose in enumerate(poses):
            image, frame = _cell(f"{name}_{column}", pose)
            sheet.paste(image, (column * width, row * height))
            frames.append(replace(frame, region=(column * width, row * height, width, height)))
    return sheet, Document(tuple(frames), tuple(animations))

"""The questions put to every engine, and the comparison of its answers with the runtime's.

All is in pixels and degrees with y down. A case places a frame's origin at x, y and turns it. Its answer has
`hits`, the zone names at each probe; `zones`, each name's kind and properties; `points`, each one's x, y and
angle; and, from an engine that places art, `art`: rows of u, v in the untrimmed frame and x, y in the world.
"""

import math
from dataclasses import replace

import pytest
import shapely

from hitbox_editor.geometry.mesh import zone_shape
from hitbox_editor.runtime import Body, from_dict
from hitbox_editor.storage.encode import to_data

POSES = ((200, 100, 0), (-70, 45, 90), (31, -160, -143))
CLEARANCE = 0.5
"""Pixels between a probe and any outline: more than Matter's circles are out by."""


def place(case, x, y):
    cos, sin = math.cos(math.radians(case["angle"])), math.sin(math.radians(case["angle"]))
    return [case["x"] + x * cos - y * sin, case["y"] + x * sin + y * cos]


def unplace(case, x, y):
    return place({"x": 0, "y": 0, "angle": -case["angle"]}, x - case["x"], y - case["y"])


def make_cases(document, poses=POSES, step=3, clearance=CLEARANCE):
    """Each frame at each pose, then each animation at some times, with a grid of probes over the frame."""
    hitbox = _hitbox(document)
    shows = [({"frame": index}, pose) for index in range(len(document.frames)) for pose in poses]
    for animation in document.animations:
        times = [sum(animation.durations_ms[:step]) + 10 for step in range(len(animation.frames) + 1)]
        for ms in times:
            shown = {"frame": hitbox.frame_at(animation.name, ms), "animation": animation.name, "ms": ms}
            shows.append((shown, poses[0]))
    cases = []
    for shown, (x, y, angle) in shows:
        frame = document.frames[shown["frame"]]
        case = {**shown, "name": frame.name, "x": x, "y": y, "angle": angle}
        outlines = shapely.union_all([zone_shape(frame, z).boundary for z in frame.zones if not z.is_empty()])
        width, height = frame.size
        spots = [
            frame.to_hull(u + 0.4, v + 0.3) for u in range(0, width, step) for v in range(0, height, step)
        ]
        near = shapely.dwithin(outlines, shapely.points(spots), clearance)
        case["probes"] = [place(case, x, -y) for (x, y), skip in zip(spots, near, strict=True) if not skip]
        cases.append(case)
    return cases


def _hitbox(document):
    return from_dict(to_data(replace(document, y_axis="down", scale=(1.0, 1.0)), convex=False))


def compare(document, cases, answers):
    """Raises AssertionError at the first difference."""
    hitbox = _hitbox(document)
    for case, answer in zip(cases, answers, strict=True):
        frame, where = document.frames[case["frame"]], (case["name"], case["angle"], case.get("ms"))
        body = Body(hitbox, x=case["x"], y=case["y"], angle=case["angle"], frame=case["frame"])
        for probe, names in zip(case["probes"], answer["hits"], strict=True):
            expected = {zone.name for zone in body.zones_at(*probe)}
            assert set(names) == expected, f"wrong zones at {unplace(case, *probe)} on {where}"
        for zone in frame.zones:
            assert answer["zones"][zone.name] == [zone.kind, zone.properties], where
        assert answer["points"].keys() == body.points().keys(), where
        for name, (x, y, angle) in body.points().items():
            found = answer["points"][name]
            assert found[:2] == pytest.approx([x, y], abs=0.01), f"{name} is misplaced on {where}"
            assert (found[2] - angle + 180) % 360 == pytest.approx(180, abs=0.01), (
                f"{name} is turned on {where}"
            )
        if "art" in answer:
            assert len(answer["art"]) >= 3, where
            for u, v, x, y in answer["art"]:
                expected = place(case, u - frame.origin[0], v - frame.origin[1])
                assert [x, y] == pytest.approx(expected, abs=0.01), f"the art is misplaced on {where}"

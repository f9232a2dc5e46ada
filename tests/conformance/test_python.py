"""The Python runtime passes the conformance cases on both back ends. docs/conformance.md has their format."""

import json
from functools import cache
from pathlib import Path

import pytest
import shapely

from hitbox_editor.runtime import Animator, Body, Hitbox, HitboxError, World, Zone, from_dict, loads

FOLDER = Path(__file__).with_name("cases")
FILES = {path.stem: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json"))}
HULLS = FILES.pop("hulls")
OPTIONS = ("kinds", "other_kinds", "up", "max_slope", "snap", "drop_through", "sideways")


@cache
def make_hitbox(name, load):
    if "frames" in (hull := HULLS[name]):
        return from_dict(hull, **json.loads(load))
    (shape, size), *options = hull.items()
    return getattr(Hitbox, shape)(*(size if shape in ("box", "segment") else [size]), **dict(options))


def make_body(spec, mirrored=False):
    spec = dict(spec)
    body = Body(make_hitbox(spec.pop("hull"), json.dumps(spec.pop("load", {}))), **spec)
    body.flip_y ^= mirrored
    return body


def measured(rings):
    """The area, length and centroid that a zone's rings enclose, by their winding."""
    areas = [
        (shapely.Polygon(ring), 1 if shapely.LinearRing(ring).is_ccw else -1) for ring in rings if ring[2:]
    ]
    area = sum(each.area * sign for each, sign in areas)
    moments = [sum(each.centroid.coords[0][i] * each.area * sign for each, sign in areas) for i in (0, 1)]
    centroid = [moment / (area or 1) for moment in moments]
    length = sum(each.length for each, _ in areas)
    return {"area": area, "length": length, "centroid": centroid, "rings": len(areas)}


def load_error(data):
    try:
        loads(data) if isinstance(data, str) else from_dict(data)
    except HitboxError as error:
        return str(error)
    return None


class Run:
    def __init__(self, case, backend, mirrored):
        self.world = World(backend)
        self.bodies = [self.world.add(make_body(spec, mirrored)) for spec in case["bodies"]]
        self.animators = [Animator(body) for body in self.bodies]

    def plain(self, value):
        """A result as JSON: bodies by index, zones by name, and a miss as false."""
        if isinstance(value, Body | Zone):
            return self.bodies.index(value) if isinstance(value, Body) else value.name
        if hasattr(value, "_asdict"):
            value = value._asdict() | getattr(value, "__dict__", {})
        if isinstance(value, dict):
            return {key: self.plain(each) for key, each in value.items()}
        if value is None or isinstance(value, str | int | float):
            return False if value is None else value
        return [self.plain(each) for each in value]

    def do(self, step):
        world, options = self.world, {key: step[key] for key in OPTIONS if key in step}
        a, b = (self.bodies[step[key]] if key in step else None for key in "ab")
        animator = a and self.animators[step["a"]]
        match step["do"]:
            case "hits" | "overlaps" | "contact" as query:
                return getattr(a, query)(b, **options)
            case "zones_at":
                return a.zones_at(*step["at"])
            case "bounds":
                return a.bounds()
            case "outlines":
                return {name: measured(rings) for name, rings in a.polygons().items()}
            case "point":
                return a.point(step["name"])
            case "raycast" | "world_raycast":
                return (a or world).raycast(step["from"], step["to"])
            case "sweep":
                dx, dy, turn = step["other_by"]
                return a.sweep(b, *step["by"], other_dx=dx, other_dy=dy, other_turn=turn)
            case "world_sweep":
                return world.sweep(a, *step["by"])
            case "world_hits":
                return world.hits(a)
            case "world_zones_at" | "zones_in_circle" | "zones_in_box" as query:
                return getattr(world, query.removeprefix("world_"))(*step["at"])
            case "collisions" | "changes" as query:
                return getattr(world, query)(**options)
            case "move":
                return world.move(a, *step["by"], **options)._asdict() | {"x": a.x, "y": a.y}
            case "set":
                return [setattr(a, key, value) for key, value in step["values"].items()]
            case "play":
                animator.speed = step.get("speed", 1)
                return animator.play(step["name"], step.get("restart", False))
            case "advance":
                return {
                    "events": animator.advance(step["ms"]),
                    "frame": a.frame,
                    "finished": animator.finished,
                }
            case "strikes":
                return animator.strikes(world)
            case "frame_at":
                return a.hitbox.frame_at(step["name"], step["ms"])
            case "load":
                return load_error(step["file"])
        raise ValueError(step["do"])


def matches(found, expected, tolerance):
    if isinstance(expected, dict):
        if "contains" in expected:
            return isinstance(found, str) and expected["contains"] in found
        return isinstance(found, dict) and all(
            matches(found.get(k), v, tolerance) for k, v in expected.items()
        )
    if isinstance(expected, list):
        is_as_long = isinstance(found, list) and len(found) == len(expected)
        return is_as_long and all(matches(*pair, tolerance) for pair in zip(found, expected, strict=True))
    if type(expected) in (int, float):
        return type(found) in (int, float) and abs(found - expected) <= tolerance
    return found == expected and type(found) is type(expected)


def failures(cases, backend, mirrored=False):
    for case in cases:
        run = Run(case, backend, mirrored)
        for index, step in enumerate(case["steps"]):
            found = run.plain(run.do(step))
            if "expect" in step and not matches(found, step["expect"], step.get("tolerance", 1e-6)):
                yield f"{case['name']}, step {index}: {step} gave {found}"
                break


@pytest.mark.parametrize("backend", ["python", "numba"])
@pytest.mark.parametrize("name", FILES)
def test_every_case_passes(name, backend):
    assert FILES[name] and list(failures(FILES[name], backend)) == []


@pytest.mark.parametrize("name", FILES)
def test_a_flipped_axis_fails(name):
    assert next(failures(FILES[name], "python", mirrored=True), None)

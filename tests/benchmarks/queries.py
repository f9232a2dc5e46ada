"""Single calls on two ships whose centres are within 60 px, each time at a new pose.

    python -m tests.benchmarks.queries

Times include setting the pose. shapely gets one geometry of the whole ship, and the other ship prepared.
"""

import math
import random
import time
from statistics import median

import numpy as np
import pymunk
import shapely

from hitbox_editor.runtime import Body, Hitbox, from_dict, load
from tests.runtime.oracle import document, star

from .world import ROUNDS, SHIP, figure, table


def microseconds(calls, poses):
    """For each call: the median CPU time over the rounds, and how many poses gave a hit."""
    times, hits = {name: [] for name in calls}, {}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            start = time.process_time()
            hits[name] = sum([bool(call(*pose)) for pose in poses])
            times[name].append((time.process_time() - start) * 1e6 / len(poses))
    return {name: (median(each), hits[name]) for name, each in times.items()}


def ours(hitbox, other, query):
    a, b = Body(hitbox), Body(other)

    def call(*pose):
        a.pose = pose
        return query(a, b)

    return call


def with_shapely(ship, query):
    fixed = shapely.union_all([shapely.Polygon(zone.outlines[0]) for zone in ship.frames[0].zones])
    shapely.prepare(fixed)

    def call(x, y, angle):
        c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        return query(shapely.transform(fixed, lambda xy: xy @ np.array([[c, s], [-s, c]]) + (x, y)), fixed)

    return call


def with_pymunk(ship, query):
    space = pymunk.Space()
    a, b = (pymunk.Body(body_type=pymunk.Body.KINEMATIC) for _ in "ab")
    mine = [pymunk.Poly(a, ring) for zone in ship.frames[0].zones for ring in zone.pieces]
    theirs = [pymunk.Poly(b, ring) for zone in ship.frames[0].zones for ring in zone.pieces]
    for group, shapes in enumerate((mine, theirs), 1):
        for shape in shapes:
            shape.filter = pymunk.ShapeFilter(group=group)
    space.add(a, b, *mine, *theirs)

    def call(x, y, angle):
        a.position, a.angle = (x, y), math.radians(angle)
        space.reindex_shapes_for_body(a)
        return query(space, mine)

    return call


def main():
    rng = random.Random(0)
    poses = [(rng.uniform(-42, 42), rng.uniform(-42, 42), rng.uniform(0, 360)) for _ in range(1000)]
    ship, ball, crate = load(SHIP), Hitbox.circle(20), Hitbox.box(30, 40)
    ray = (-90, -20), (90, 20)
    line, not_b = shapely.LineString(ray), pymunk.ShapeFilter(group=2)
    rows = {
        "`overlaps`": {
            "runtime": ours(ship, ship, Body.overlaps),
            "shapely": with_shapely(ship, lambda a, b: b.intersects(a)),
            "pymunk": with_pymunk(ship, lambda space, mine: any(map(space.shape_query, mine))),
        },
        "`raycast`": {
            "runtime": ours(ship, ship, lambda a, _: a.raycast(*ray)),
            "shapely": with_shapely(ship, lambda a, _: line.intersection(a)),
            "pymunk": with_pymunk(ship, lambda space, _: space.segment_query_first(*ray, 0, not_b)),
        },
        "`hits`": {"runtime": ours(ship, ship, Body.hits)},
        "`overlaps`, circle and ship": {"runtime": ours(ball, ship, Body.overlaps)},
        "`overlaps`, two circles": {"runtime": ours(ball, ball, Body.overlaps)},
        "`overlaps`, two boxes": {"runtime": ours(crate, crate, Body.overlaps)},
        "`contact`": {"runtime": ours(ship, ship, Body.contact)},
    }
    results = {
        name: microseconds(calls, poses[: 100 if "contact" in name else None]) for name, calls in rows.items()
    }
    far = [(x - 200, y, angle) for x, y, angle in poses[:60]]
    for name, shape, turn in (
        ("a circle", Hitbox.circle(2), 0),
        ("a ship", ship, 0),
        ("a rotating ship", ship, 90),
    ):
        call = ours(shape, ship, lambda a, b, turn=turn: a.sweep(b, 400, 0, turn))
        results[f"`sweep` {name} over 400 px"] = microseconds({"runtime": call}, far)
    data = document({"hull": star(rng, 0, 0, 200, 500)})
    results["`from_dict` and `Body`, 500 vertices"] = microseconds(
        {"runtime": lambda: Body(from_dict(data))}, [()] * 5
    )
    for name, row in results.items():
        if len({hits for _, hits in row.values()}) > 1:
            raise SystemExit(f"the contestants disagree on {name}: {row}")
    columns = ["runtime", "shapely", "pymunk"]
    cells = [
        (name, [figure(row[c][0]) if c in row else "" for c in columns]) for name, row in results.items()
    ]
    table("µs a call", columns, cells)


if __name__ == "__main__":
    main()

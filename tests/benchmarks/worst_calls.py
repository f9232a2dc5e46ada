"""The slowest single calls of the three runtimes, on the same cases, and whether their results agree.

    python -m tests.benchmarks.worst_calls [js | luajit | lua5.1 ...]

Each call is a conformance case of one step, and counts by the best of three runs.
"""

import json
import random
import sys
import tempfile
import time
import timeit
from collections import Counter
from functools import partial
from math import cos, sin, tau
from pathlib import Path
from statistics import mean

import shapely

from hitbox_editor import authoring
from tests.conformance import rules
from tests.conformance.test_python import HULLS, Run, make_body
from tests.inputs import SAMPLES, SHARED
from tests.ports import fuzz, javascript, lua_runner
from tests.runtime.oracle import document

from .world import figure, table

PAIRS = 500
PAIR = {"a": 0, "b": 1}
SLOPES = [10.0**-power for power in range(1, 10)]


def traced_files():
    """The public sprites, or else the samples, traced with up to 64 vertices."""
    art = sorted((SHARED / "sprites" if SHARED.is_dir() else SAMPLES).glob("*.png"))
    with tempfile.TemporaryDirectory() as folder:
        authoring.trace(art, folder, vertices=64, jobs=None)
        return {path.name: json.loads(path.read_bytes()) for path in sorted(Path(folder).glob("*.json"))}


def on_traced_hulls(names):
    """Random pairs: deeply overlapping for `contact`, and otherwise passing by or into each other."""
    rng = random.Random(0)

    def placed(least, most):
        a, b = ({"hull": rng.choice(names), "angle": rng.uniform(0, 360)} for _ in "ab")
        reach = sum(max(map(abs, make_body(body).bounds())) for body in (a, b))
        apart, bearing = reach * rng.uniform(least, most), rng.uniform(0, tau)
        return [a | {"x": apart * cos(bearing), "y": apart * sin(bearing)}, b], reach

    contacts = [(placed(0, 0.5)[0], {"do": "contact", **PAIR}) for _ in range(PAIRS)]
    rotating, straight, rays = [], [], []
    for _ in range(PAIRS):
        bodies, reach = placed(0.6, 1.3)
        x, y = bodies[0]["x"], bodies[0]["y"]
        dx, dy = (rng.uniform(-reach, reach) / 2 - value * rng.uniform(0, 2) for value in (x, y))
        rotating.append((bodies, sweep(dx, dy, rng.choice((10, 45, 90, 180, -360)), rng.choice((0, 90)))))
        straight.append((bodies, sweep(dx, dy)))
        rays.append((bodies, {"do": "raycast", "a": 1, "from": [x, y], "to": [x + dx, y + dy]}))
    return {"`contact`": contacts, "rotating `sweep`": rotating, "straight `sweep`": straight, "ray": rays}


def sweep(dx, dy, turn=0, other_turn=0):
    return {"do": "sweep", **PAIR, "by": [dx, dy, turn], "other_by": [0, 0, other_turn]}


def grazing():
    """Paths that meet a floor of 8,000 units halfway or end just above it, and bodies that stay in touch."""
    wall, tiles = [{"hull": "wall", "x": 4000, "y": 8}], rules.level("#" * 500)
    paths = [(4000 * slope, drop * slope) for slope in SLOPES for drop in (8000, 3000)]
    rows = {}
    for name, floor in (("a long wall", wall), ("500 tiles", tiles)):
        rows[f"a ray nearly parallel to {name}"] = [
            (floor, rules.ray([1, -height], [7999, drop - height], None)) for height, drop in paths
        ]
        rows[f"a bullet nearly parallel to {name}"] = [
            (rules.walker(1, -height - 2, "bullet") + floor, rules.sweep(7998, drop, None))
            for height, drop in paths
        ]
    rows["a body that slides along 500 tiles in one `move`"] = [
        (rules.walker(8, 0, hull) + tiles, rules.move(7900, 1, 0, 0)) for hull in ("walker", "ball", "dot")
    ]
    rows["two touching wheels that rotate"] = [
        ([{"hull": "wheel"}, {"hull": "wheel", "x": 40}], sweep(0, 0, turn, other))
        for turn, other in ((90, -90), (90, 90), (720, 0), (3600, -3600))
    ]
    rows["a wheel that rolls up to 400 units along them"] = [
        (rules.walker(30, -20, "wheel") + tiles, rules.sweep(dx, 0, None, dx * 360 / tau / 20))
        for dx in (5, 100, 400)
    ]
    return rows


def in_python(case):
    """The best time in ms. The step is given its result to expect."""
    run, (step,) = Run(case, "python", False), case["steps"]
    step["expect"] = fuzz.settled(step, run.plain(run.do(step)))

    def restore():
        run.bodies[0].x, run.bodies[0].y = (case["bodies"][0].get(axis, 0) for axis in "xy")

    return 1000 * min(timeit.repeat(partial(run.do, step), restore, time.process_time, repeat=3, number=1))


def main():
    ports, traced = sys.argv[1:] or ["js", "luajit"], traced_files()
    HULLS.update(traced)
    HULLS["wall"] = {"box": [8000, 16]}
    HULLS["wheel"] = document({"tyre": (None, [[0, 0, 20]], "solid"), "hub": shapely.box(-2, -2, 2, 2)})
    groups = {
        name: [rules.case(name, bodies, step) for bodies, step in calls]
        for name, calls in (on_traced_hulls(list(traced)) | grazing()).items()
    }
    cases = [case for group in groups.values() for case in group]
    columns = [list(map(in_python, cases))]
    for port in ports:
        run = javascript.results if port == "js" else partial(lua_runner.results, port)
        results = run(
            HULLS, cases + [case | {"timed": True} for case in cases]
        )  # the first pass also warms up
        wrong = Counter(name for name, *_ in fuzz.disagreements(cases, results[: len(cases)]))
        print(f"{port}: of {len(cases):,} results, these differ from Python's: {dict(wrong)}")
        columns.append([ms for (ms,) in results[len(cases) :]])

    def cell(name, column):
        times = [ms for case, ms in zip(cases, column, strict=True) if case["name"] == name]
        return f"{figure(max(times))} ({figure(mean(times))})"

    rows = [(name, [cell(name, column) for column in columns]) for name in groups]
    table("ms for the worst call (the mean)", ["Python", *ports], rows)


if __name__ == "__main__":
    main()

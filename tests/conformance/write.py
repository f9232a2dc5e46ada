"""Writes the conformance cases: `python -m tests.conformance.write`."""

import json
import random
from pathlib import Path

import shapely

from tests.runtime import oracle
from tests.runtime.test_animator import fighter_data

from . import rules
from .geometry import Scene, Unsure

FOLDER = Path(__file__).with_name("cases")
RANDOM = [f"random_{index}" for index in range(14)]
PLAIN = ["bullet", "walker", "line", "dot", "hook"]


def file_of(zones, one_way=False, **fields):
    data = oracle.document(zones) | fields
    for zone in data["frames"][0]["zones"] if one_way else ():
        zone["properties"] = {"one_way": True}
    return data


def foreign_file():
    """From another tool: repeated vertices, both windings, T-junctions, a stale `convex`, unknown fields."""
    vertices = []

    def zone(name, *boxes):
        triangles = []
        for x0, y0, x1, y1 in boxes:
            triangles += [[len(vertices) + i for i in corners] for corners in ((0, 1, 2), (0, 3, 2))]
            vertices.extend([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])
        return {"name": name, "kind": "solid", "triangles": triangles, "circles": [], "colour": [None, {}]}

    bricks = zone(
        "__proto__", (-12, -4, 12, 2), (-12, 2, -3, 9), (-3, 2, 4, 6), (7, 2, 10, 12), (-5, -9, 5, -4)
    )
    # Two brackets that meet at two corners, around a gap that is no hole.
    brackets = zone("constructor", (14, -9, 16, 3), (16, 0, 18, 3), (16, -9, 18, -6), (18, -6, 21, 0))
    zones = [[bricks | {"convex": [[0, 1, 2]]}, brackets], [zone("toString", (4, 0, 12, 4))]]
    names = ("__proto__", "constructor")
    return {
        "format": "hitbox",
        "version": 1,
        "tool": {"name": "another"},
        "frames": [
            {"name": name, "size": [48, 32], "vertices": vertices, "zones": each, "layer": 3}
            for name, each in zip(names, zones, strict=True)
        ],
        "animations": [
            {"name": name, "frames": frames, "durations_ms": [10, 10]}
            for name, frames in zip(names, ([1, 0], [0, 1]), strict=True)
        ],
    }


def make_hulls(rng):
    hulls = {
        "bullet": {"circle": 2},
        "dot": {"segment": [0, 0, 0, 0]},
        "line": {"segment": [0, -50, 0, 50]},
        "square": {"box": [10, 10]},
        "hook": {"polygon": [[-9, -9], [9, -9], [9, 9], [3, 9], [3, -3], [-3, -3], [-3, 4], [-9, 4]]},
        "walker": {"polygon": [[-5, 0], [5, 0], [5, -14], [-5, -14]]},
        "leaning": {"polygon": [[-4, 0], [14, 0], [14, -40], [-4, -40]]},
        "push": {"polygon": [[-15, 0], [15, 0], [15, -12], [-15, -12]], "kind": "push"},
        "ball": file_of({"hull": (None, [[0, -6, 6]], "solid")}, y_axis="down"),
        "tile": {"polygon": [[0, 0], [16, 0], [16, -16], [0, -16]]},
        "slope_up": {"polygon": [[0, 0], [16, 0], [16, -16]]},
        "slope_down": {"polygon": [[0, 0], [16, 0], [0, -16]]},
        "steep": {"polygon": [[10, 0], [16, 0], [16, -16]]},
        "thin_wall": {"polygon": [[7, 0], [7.5, 0], [7.5, -16], [7, -16]]},
        "platform": {"polygon": [[0, -13], [16, -13], [16, -16], [0, -16]], "properties": {"one_way": True}},
        "ledge": file_of({"hull": shapely.box(-50, -1, 50, 1)}, True),
        "shelves": file_of(
            {"hull": shapely.box(-20, 0, 20, 2) | shapely.box(-20, -12, 20, -10)}, True, y_axis="down"
        ),
        "halves": file_of({"left": shapely.box(-10, -10, 0, 10), "right": shapely.box(0, -10, 10, 10)}),
        "ring": file_of({"hull": shapely.box(-10, -10, 10, 10) - shapely.box(-5, -5, 5, 5)}),
        "boxer": fighter_data(),
        "foreign": foreign_file(),
    }
    for index, name in enumerate(RANDOM):
        zones = {}
        for zone in range(rng.randint(1, 3)):
            circles = [[rng.randint(-15, 15), rng.randint(-15, 15), rng.randint(1, 6)]] * (rng.random() < 0.3)
            area = shapely.transform(oracle.random_area(rng), lambda xy: xy.round(5))
            zones[f"z{zone}"] = (area, circles, rng.choice(oracle.KINDS))
        hulls[name] = file_of(zones, y_axis=("up", "down")[index % 2])
        hulls[name]["frames"][0]["points"] = [
            {"name": "gun", "position": [index, 9], "angle": 25 * index + 5}
        ]
    hulls[RANDOM[0]]["scale"] = [0.5, 0.5]
    return hulls


def pose(rng, spread, exact=False):
    """With `exact`, on whole pixels and right angles, where shapes touch exactly."""
    if exact:
        return {
            "x": rng.randint(-spread, spread),
            "y": rng.randint(-spread, spread),
            "angle": 90 * rng.randint(-4, 4),
        }
    x, y, angle = (round(rng.uniform(-most, most), 3) for most in (spread, spread, 720))
    return {"x": x, "y": y, "angle": angle, "scale": rng.choice((1, 1, round(rng.uniform(0.4, 2), 2)))}


def bodies(rng, *spreads, exact=False, hull=None):
    y_axis, made = rng.choice(("up", "down")), []
    for spread in spreads:
        body = {"hull": hull or rng.choice(RANDOM + PLAIN), **pose(rng, spread, exact)}
        body |= {flip: True for flip in ("flip_x", "flip_y") if rng.random() < 0.3}
        if body["hull"] in RANDOM:
            body["load"] = {"y_axis": y_axis} | ({"scale": 1.5} if rng.random() < 0.15 else {})
        made.append(body)
    return made


def toward(rng, body, speed=1):
    return [round((rng.uniform(-14, 14) - body[axis]) * speed, 3) for axis in "xy"]


def overlap(rng, scene):
    kinds = {"kinds": rng.sample(oracle.KINDS, 2), "other_kinds": rng.sample(oracle.KINDS, 1)}
    points = [scene.zones_at(0, rng.randint(-14, 14), rng.randint(-14, 14)) for _ in range(3)]
    return [*scene.hits(0, 1), *scene.hits(1, 0, **kinds), *points]


def placing(rng, scene):
    is_file = scene.bodies[0]["hull"] in RANDOM
    return [scene.bounds(0), scene.outlines(0), *([scene.point(0, "gun")] if is_file else [])]


def rays(rng, scene):
    start = pose(rng, 45)
    dx, dy = toward(rng, start, rng.choice((1, 2, 50)))
    return [
        scene.raycast(0, [start["x"], start["y"]], [round(start["x"] + dx, 3), round(start["y"] + dy, 3)])
    ]


def straight(rng, scene):
    other = rng.choice(([0, 0, 0], [rng.randint(-9, 9), rng.randint(-9, 9), 0]))
    return [scene.sweep(0, 1, [*toward(rng, scene.bodies[0], rng.choice((0.7, 2, 1000))), 0], other)]


def rotating(rng, scene):
    other = rng.choice(([0, 0, 0], [rng.randint(-9, 9), rng.randint(-9, 9), rng.randint(-90, 90)]))
    return [
        scene.sweep(
            0, 1, [*toward(rng, scene.bodies[0], rng.choice((0.5, 2))), rng.randint(-200, 200)], other
        )
    ]


def world(rng, scene):
    steps = []
    for index in range(len(scene.bodies)):
        steps.append(
            scene.set(index, layer=rng.choice((1, 2, 2**31)), mask=rng.choice((3, 2**32 - 1, 2**32 - 1)))
        )
        steps.append(scene.set(index, static=rng.random() < 0.3))
    hits = []
    for _ in range(3):
        steps += scene.collisions(hits)
        hits = steps[-2]["expect"]
        steps += [scene.world_hits(0), *scene.world_zones(rng.randint(-40, 40), rng.randint(-40, 40), 12)]
        steps += [scene.set(index, **pose(rng, 60)) for index in rng.sample(range(len(scene.bodies)), 4)]
    return steps


def world_casts(rng, scene):
    ray = scene.raycast(None, [-150, rng.randint(-40, 40)], [150, rng.randint(-40, 40)])
    return [ray, scene.set(0, x=-150), scene.sweep(0, None, [300, rng.randint(-40, 40), 0])]


def random_cases(rng, hulls, steps_of, count, *spreads, exact=False, hull=None):
    made = 0
    while made < count:
        placed = bodies(rng, *spreads, exact=exact, hull=hull)
        try:
            steps = steps_of(rng, Scene(hulls, placed))
        except Unsure:
            continue
        made += 1
        yield rules.case(f"{steps_of.__name__} {'exact ' * exact}{made}", placed, *steps)


def exact_touches(hulls):
    for hull, x, y in (
        *[("square", 15 + gap, y) for gap in (0, 0.01) for y in (0, 15)],
        *[("bullet", x, 0) for x in (0, 2.99, 3, 12, 12.01)],
        *[(hull, x, 0) for hull in ("dot", "line") for x in (0, 5, 10, 10.01)],
        ("square", 0, 0),
    ):
        for target in ("ring", "halves"):
            placed = [{"hull": target}, {"hull": hull, "x": x, "y": y}]
            scene = Scene(hulls, placed)
            yield rules.case(
                f"{hull} at {x}, {y} on {target}", placed, *scene.hits(0, 1), scene.zones_at(0, x, y)
            )
    placed = [{"hull": "halves", "load": {"y_axis": "down", "scale": [2, 0.5]}, "angle": 30}]
    yield rules.case(
        "an uneven scale", placed, Scene(hulls, placed).bounds(0), Scene(hulls, placed).outlines(0)
    )


def contacts(rng, scene):
    return [scene.contact(0, 1)]


def on_a_foreign_file(rng, hulls):
    placed = [{"hull": "foreign"}]
    outlines = Scene(hulls, placed).outlines(0)
    outlines["expect"]["__proto__"]["rings"], outlines["expect"]["constructor"]["rings"] = 1, 2
    yield rules.case("T-junctions leave no line inside an outline", placed, outlines)
    for steps_of, spread in ((overlap, 16), (rays, 16), (straight, 60), (rotating, 60), (contacts, 12)):
        for each in random_cases(rng, hulls, steps_of, 4, spread, 5, hull="foreign"):
            yield each | {"name": f"foreign {each['name']}"}


def rounded(value):
    """Results to nine decimals, as plain floats."""
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [rounded(each) for each in value]
    return round(float(value), 9) + 0.0 if isinstance(value, float) else value


def write(name, rows, brackets):
    text = f"{brackets[0]}\n" + ",\n".join(rows) + f"\n{brackets[1]}\n"
    (FOLDER / f"{name}.json").write_text(text, encoding="utf-8", newline="\n")


def main():
    rng = random.Random(1)
    hulls = make_hulls(rng)
    write("hulls", [f"{json.dumps(name)}: {json.dumps(hull)}" for name, hull in hulls.items()], "{}")

    def some(*arguments, **options):
        return list(random_cases(rng, hulls, *arguments, **options))

    for name, cases in {
        "loading": [*rules.bad_files(), *some(placing, 40, 50)],
        "overlaps": [*exact_touches(hulls), *some(overlap, 40, 8, 16), *some(overlap, 40, 8, 16, exact=True)],
        "rays": some(rays, 80, 5),
        "sweeps": [*rules.touching(), *some(straight, 60, 60, 5), *some(rotating, 40, 60, 5)],
        "contacts": some(contacts, 60, 12, 12),
        "worlds": [*some(world, 4, *[60] * 14), *some(world_casts, 8, *[50] * 5)],
        "moves": list(rules.moving()),
        "animators": list(rules.animating()),
        "foreign": [*rules.odd_names(), *on_a_foreign_file(rng, hulls)],
    }.items():
        for step in (step for case in cases for step in case["steps"] if "expect" in step):
            step["expect"] = rounded(step["expect"])
        write(name, map(json.dumps, cases), "[]")


if __name__ == "__main__":
    main()

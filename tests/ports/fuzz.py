"""Random conformance cases whose expected results are the Python runtime's, to compare a port with.

python -m tests.ports.fuzz [SEEDS] [PORT]    compares at length; PORT is js, the default, or a Lua interpreter
"""

import random
import sys
from collections import Counter
from functools import partial

from tests.conformance import rules, write
from tests.conformance.test_python import HULLS, Run, matches

from . import javascript, lua_runner

TOLERANCE = 1e-5


def walk(rng, ticks=200):
    """A character in a random level. Each move starts from where Python's last one ended."""
    tiles = [" ", *rules.TILES]
    rows = ["#" + "".join(rng.choices(tiles, [20, *[1] * len(rules.TILES)], k=10)) + "#" for _ in range(6)]
    hero = {
        "hull": rng.choice(("walker", "walker", "ball", "hook", "push")),
        "x": rng.randint(40, 150),
        "y": -99,
    }
    rival = {"hull": "push", "x": rng.randint(40, 150), "y": -rng.randint(0, 60)}
    yield [hero, rival, *rules.level("#" * 12, "#" + " " * 10 + "#", *rows, "#" * 12)]
    options, vx, vy = rng.choice(({"up": [0, -1]}, {"up": [0, -1], "snap": 4}, {})), 0, 0
    for _ in range(ticks):
        if rng.random() < 0.1:
            vx = rng.choice((0, 1, -1, 2.5, -2.5, 16, -16, 500, -500, rng.uniform(-4, 4)))
        vy = rng.choice((-7, -7, -300, 300)) if rng.random() < 0.06 else vy + 0.5
        moved = yield {"do": "move", "a": 0, "by": [vx, vy], "drop_through": rng.random() < 0.05, **options}
        vy = 0 if moved["on_floor"] or moved["on_ceiling"] else vy
        nudge = rng.uniform(-3, 3) if rng.random() < 0.02 else 0
        yield rules.put(x=moved["x"] + nudge, y=moved["y"] + nudge / 3)


def queries(rng, count=12, hull=None):
    """Every query of two bodies, on whole pixels and right angles for a third of the seeds."""
    exact = rng.random() < 1 / 3
    yield write.bodies(rng, 5, 5, exact=exact, hull=hull)
    for _ in range(count):
        pose = write.pose(rng, 35, exact)
        yield rules.put(**pose)
        (dx, dy), pair = write.toward(rng, pose, rng.choice((1, 2, 300))), {"a": 0, "b": 1}
        yield {"do": "hits", **pair}
        yield {"do": "contact", **pair}
        yield {"do": "zones_at", "a": 1, "at": [rng.randint(-14, 14), rng.randint(-14, 14)]}
        yield {
            "do": "raycast",
            "a": 1,
            "from": [pose["x"], pose["y"]],
            "to": [pose["x"] + dx, pose["y"] + dy],
        }
        yield {"do": "sweep", **pair, "by": [dx, dy, 0], "other_by": [rng.randint(-9, 9), 0, 0]}
        turns = rng.randint(-200, 200), rng.choice((0, rng.randint(-90, 90)))
        yield {"do": "sweep", **pair, "by": [dx, dy, turns[0]], "other_by": [0, 0, turns[1]]}
    yield {"do": "outlines", "a": 0}
    yield {"do": "bounds", "a": 0}


def crowd(rng, count=30, ticks=40):
    """A world whose bodies drift, jump, flip and change their filters."""
    yield write.bodies(rng, *[110] * count)
    filters = [{}, {"kinds": "hit", "other_kinds": "hurt"}, {"kinds": ["solid", "hurt"]}]
    for _ in range(ticks):
        for index in rng.sample(range(count), rng.choice((1, 3, count))):
            flags = {name: rng.random() < 0.3 for name in ("static", "flip_x")}
            flags |= {
                "enabled": rng.random() < 0.9,
                "layer": rng.choice((1, 2**31)),
                "mask": rng.choice((1, -1, -1)),
            }
            yield rules.put(index, **(write.pose(rng, 110) if rng.random() < 0.7 else flags))
        yield {"do": "collisions", **rng.choice(filters)}
        yield {"do": "changes", **rng.choice(filters)}
        for _ in range(3):
            x, y, u, v = (rng.uniform(-130, 130) for _ in range(4))
            yield {"do": "world_hits", "a": rng.randrange(count)}
            yield {"do": "world_raycast", "from": [x, y], "to": [u, v]}
            yield {"do": "zones_in_circle", "at": [x, y, abs(u) / 4]}
            yield {"do": "zones_in_box", "at": [x, y, x + u / 4, y + v / 4]}
        yield {"do": "world_sweep", "a": rng.randrange(count), "by": [u, v, 0]}


def fight(rng, ticks=150):
    yield [{"hull": "boxer", "x": x, "flip_x": x > 0} for x in (0, rng.uniform(15, 30), rng.uniform(15, 30))]
    names = [animation["name"] for animation in HULLS["boxer"]["animations"]]
    for _ in range(ticks):
        a = rng.randrange(2)
        if rng.random() < 0.2:
            options = {"restart": rng.random() < 0.5, "speed": rng.choice((1, 1, 0, 2.5))}
            yield {"do": "play", "a": a, "name": rng.choice(names), **options}
        if rng.random() < 0.9:
            yield {"do": "advance", "a": a, "ms": rng.choice((rules.TICK, rules.TICK, 0, 50, 333))}
        if rng.random() < 0.8:
            yield {"do": "strikes", "a": a}


SCRIPTS = (walk, queries, crowd, fight)


def settled(step, result):
    """A result without the parts that rounding may decide, where two answers are equally right."""
    if not isinstance(result, dict):
        return result
    if step["do"] == "contact":
        return {"depth": result["depth"]}
    if step["do"] == "move":
        return {key: value for key, value in result.items() if key != "touches"}
    if step["do"].endswith("sweep"):
        keys = ("t", "body", "zone_a", "zone_b", *(("point", "normal") if result["t"] else ()))
        return {key: result[key] for key in keys}
    return result


def random_case(script, seed, **options):
    steps = script(random.Random(seed), **options)
    case = rules.case(f"{script.__name__} {seed}", next(steps))
    run, result = Run(case, "python", False), None
    try:
        while step := steps.send(result):
            result = run.plain(run.do(step))
            case["steps"].append(step if step["do"] == "set" else step | {"expect": settled(step, result)})
    except StopIteration:
        return case


def disagreements(cases, results):
    """Yields the case's name, the index, the step and the result for each step that a port gets wrong."""
    for case, founds in zip(cases, results, strict=True):
        for index, (step, found) in enumerate(zip(case["steps"], founds, strict=True)):
            if "expect" in step and not matches(found, step["expect"], TOLERANCE):
                yield case["name"], index, step, found


def main():
    seeds = int(sys.argv[1]) if sys.argv[1:] else 100
    port = sys.argv[2] if sys.argv[2:] else "js"
    results = javascript.results if port == "js" else partial(lua_runner.results, port)
    for script in SCRIPTS:
        cases = [random_case(script, seed) for seed in range(seeds // 10 if script is crowd else seeds)]
        wrong = list(disagreements(cases, results(HULLS, cases)))
        for each in wrong[:5]:
            print(*each)
        tried = Counter(step["do"] for case in cases for step in case["steps"] if "expect" in step)
        differ = Counter(step["do"] for _, _, step, _ in wrong)
        print(
            f"{script.__name__}:",
            ", ".join(f"{name} {differ[name]} of {n:,} differ" for name, n in tried.items()),
        )


if __name__ == "__main__":
    main()

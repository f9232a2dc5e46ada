"""The tests' comparisons with shapely, over a million random poses. It takes some minutes.

    python -m tests.benchmarks.long_run [POSES]

Each failure is printed with the seed that repeats it, and the exit status is 1 if there is any.
"""

import random
import sys

from hitbox_editor.runtime import World
from tests.runtime import properties
from tests.runtime.oracle import hitboxes, random_body

from .world import table

CROWD = 500


def check_worlds(rng, pool):
    """One crowd, judged by shapely once and then required of every back end and broad phase."""
    bodies = [random_body(rng, 300, pool, static=rng.random() < 0.2) for _ in range(CROWD)]
    expected = None
    for backend in ("python", "numba"):
        for broad_phase in ("auto", "quadtree"):
            world = World(backend, broad_phase)
            for body in bodies:
                world.add(body)
            if expected is None:
                properties.check_collisions(world)
                expected = world.collisions()
            assert world.collisions() == expected
            world.clear()
    return len(expected)


# The check, its share of the poses, and how many of them one case counts for.
PLAN = {
    "`collisions`, all four kinds of world": (check_worlds, 0.6, CROWD),
    "`hits`, `overlaps`": (properties.check_hits, 0.2, 1),
    "`zones_at`": (properties.check_point, 0.08, 1),
    "`raycast`": (properties.check_ray, 0.105, 1),
    "`contact`": (properties.check_contact, 0.004, 1),
    "`contact` is the minimum translation": (properties.check_penetration_depth, 0.001, 1),
    "`sweep`, straight": (properties.check_straight_sweep, 0.005, 1),
    "`sweep`, rotating": (properties.check_rotating_sweep, 0.005, 1),
}


def main():
    poses = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    rows, failed = [], False
    for name, (check, share, size) in PLAN.items():
        cases, hits, failures = round(poses * share / size), 0, 0
        for seed in range(cases):
            try:
                hits += check(random.Random(seed), hitboxes(1 + seed * 10 // cases))
            except AssertionError:
                failures += 1
                print(f"{check.__name__} fails with seed {seed}, pool {1 + seed * 10 // cases}", flush=True)
        failed |= failures > 0
        rows.append((name, [f"{number:,}" for number in (cases * size, hits, failures)]))
    table("query", ["poses", "hits", "disagreements"], rows)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()

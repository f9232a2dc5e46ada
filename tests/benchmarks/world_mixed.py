"""A game's scene: 300 bodies of 100 hulls, 500 bullets and 200 static walls, with every hit read out.

    python -m tests.benchmarks.world_mixed

Bullets ignore each other. A tick sets all poses from a list and reads each hit's bodies and zones.
"""

import math
import random

from hitbox_editor.runtime import Body, Hitbox, World, load
from tests.runtime.oracle import star

from .world import ROUNDS, SHIP, figure, flight, race, table

HULLS, BULLETS, WALLS = 300, 500, 200
MOVING = HULLS + BULLETS


def scene():
    rng = random.Random(0)
    hulls = [load(SHIP)] * 25 + [
        Hitbox.polygon(star(rng, 0, 0, rng.uniform(12, 60), rng.randint(6, 16)).exterior.coords)
        for _ in range(99)
    ]
    shots, wall, side = (
        (Hitbox.circle(2), Hitbox.segment(-8, 0, 8, 0)),
        Hitbox.box(160, 12),
        120 * MOVING**0.5,
    )
    bodies = [Body(hulls[i % len(hulls)], flip_x=i % 2) for i in range(HULLS)]
    bodies += [Body(shots[i % 2], layer=2, mask=1) for i in range(BULLETS)]
    bodies += [
        Body(wall, rng.uniform(0, side), rng.uniform(0, side), 90 * (i % 2), static=True)
        for i in range(WALLS)
    ]
    return bodies


def ours(backend):
    world = World(backend)
    for index, body in enumerate(scene()):
        world.add(body).data = index
    walls = [body.pose for body in world.bodies[MOVING:]]

    def tick(poses):
        world.set_poses(poses + walls)
        return len(
            {(a.data, b.data, zone_a.name, zone_b.name) for a, b, zone_a, zone_b in world.collisions()}
        )

    return tick


def pymunk_space():
    import pymunk

    space, moving, found = pymunk.Space(), [], set()
    for index, source in enumerate(scene()):
        body = pymunk.Body(body_type=pymunk.Body.STATIC if source.static else pymunk.Body.KINEMATIC)
        body.position, body.angle = (
            (source.x, source.y) if source.static else (99 * index, 0),
            math.radians(source.angle),
        )
        space.add(body)
        moving += [body] * (not source.static)
        source.pose = 0, 0, 0
        for name, rings in source.pieces().items():
            shapes = [pymunk.Poly(body, r) if len(r) > 2 else pymunk.Segment(body, *r, 0) for r in rings]
            for shape in shapes + [pymunk.Circle(body, r, (x, y)) for x, y, r in source.circles()[name]]:
                shape.sensor, shape.key = True, (index, name)
                shape.filter = pymunk.ShapeFilter(categories=source.layer, mask=source.mask)
                space.add(shape)

    def note(arbiter, space, data):
        a, b = arbiter.shapes
        found.add((a.key, b.key) if a.key < b.key else (b.key, a.key))

    space.on_collision(pre_solve=note)

    def tick(poses):
        for body, (x, y, angle) in zip(moving, poses, strict=True):
            body.position, body.angle = (x, y), math.radians(angle)
        found.clear()
        space.step(1e-9)
        return len(found)

    return tick


def main():
    ticks = [poses.tolist() for poses in flight(MOVING, 2 + ROUNDS * 30)]
    contestants = {
        "compiled": ours("numba"),
        "plain Python": ours("python"),
        "pymunk, callbacks": pymunk_space(),
    }
    table(
        "mixed scene", ["ms a tick"], [(name, [figure(ms)]) for name, ms in race(contestants, ticks).items()]
    )
    print(f"\nThe last tick had {contestants['compiled'](ticks[-1])} hits.")


if __name__ == "__main__":
    main()

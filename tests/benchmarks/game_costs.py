"""How the costs of a game's tick grow.

    python -m tests.benchmarks.game_costs [bullets | tiles | contact | volley | drawing ...]

Prints the tables on a game's tick and on drawing in docs/runtime-speed.md.
"""

import gc
import math
import random
import sys
import time
from functools import partial
from itertools import count, product
from statistics import median

import numpy as np
import pygame

from hitbox_editor.adapters.pygame_adapter import Sprites
from hitbox_editor.runtime import Body, Hitbox, World, load
from tests.inputs import SAMPLES

from .world import ROUNDS, SHIP, figure, table

BACKENDS = ("python", "numba", "auto")
SHIPS, BULLETS = 1, 2


def milliseconds(calls, repeats=1):
    """For each call, the median CPU time over the rounds, in which they take turns."""
    times = [[] for _ in calls]
    for call in calls:
        call()
    gc.collect()
    gc.freeze()  # so that nobody pays for collecting the others' objects
    for _ in range(ROUNDS):
        for each, call in zip(times, calls, strict=True):
            start = time.process_time()
            for _ in range(repeats):
                call()
            each.append((time.process_time() - start) * 1000 / repeats)
    gc.unfreeze()
    return [median(each) for each in times]


def with_ratio(small, large):
    return [figure(small), figure(large), f"{figure(large / small)}x"]


def firefight(backend, shots, hitbox=None, mask=SHIPS, ships=0.2):
    """Bullets scattered as densely as the crowd, at 20 px a tick, among `ships` times as many ships."""
    rng, world, ship = random.Random(0), World(backend), load(SHIP)
    side, hitbox = 120 * math.sqrt(shots), hitbox or Hitbox.circle(2)

    def scatter(hitbox, **filters):
        return world.add(
            Body(hitbox, rng.uniform(0, side), rng.uniform(0, side), rng.uniform(0, 360), **filters)
        )

    for _ in range(round(shots * ships)):
        scatter(ship, layer=SHIPS)
    bullets = [scatter(hitbox, layer=BULLETS, mask=mask) for _ in range(shots)]
    return world, bullets, [tuple(pygame.Vector2(20, 0).rotate(each.angle)) for each in bullets], side


def bullets():
    def ticker(backend, shots, mask):
        world, bullets, moves, side = firefight(backend, shots, mask=mask)

        def tick():
            for bullet, (dx, dy) in zip(bullets, moves, strict=True):
                jump = 30 if world.sweep(bullet, dx, dy) else 1  # as if a new one were fired elsewhere
                bullet.x, bullet.y = (bullet.x + dx * jump) % side, (bullet.y + dy * jump) % side

        return tick

    rows = [
        (
            f"`{backend}`, {name}",
            with_ratio(*milliseconds([ticker(backend, n, mask) for n in (300, 3000)], 3)),
        )
        for backend in BACKENDS[:2]
        for name, mask in (("bullets hit ships", SHIPS), ("bullets also hit each other", SHIPS | BULLETS))
    ]
    table("ms to sweep and move each bullet", ["300", "3,000", "ratio"], rows)


def tiles():
    fighter, tile = load(SAMPLES / "fighter.hitbox.json", y_axis="down"), Hitbox.box(16, 16)

    def ticker(backend, total, movers, walks):
        world, ticks = World(backend), count()
        for i in range(total):  # floors of 100 tiles
            world.add(Body(tile, 16 * (i % 100), 8 + 160 * (i // 100), static=True))
        bodies = [world.add(Body(fighter, 20 + 120 * (i % 10), 160 * (i // 10))) for i in range(movers)]

        def tick():
            now = next(ticks)
            step = 2 if now % 80 < 40 else -2
            for body in bodies:
                body.frame = now % len(fighter.frames)
                if walks:
                    world.move(body, step, 1, up=(0, -1), kinds="push")
                else:
                    body.x += step
            return walks or list(world.collisions())

        return tick

    for title, movers, walks in (
        ("1 mover, `collisions`", 1, False),
        ("20 movers, `collisions`", 20, False),
        ("1 mover, `move`", 1, True),
    ):
        calls = [ticker(backend, total, movers, walks) for backend in BACKENDS for total in (1000, 10_000)]
        times = milliseconds(calls, 200 // movers)
        rows = [(f"`{name}`", with_ratio(*times[2 * i : 2 * i + 2])) for i, name in enumerate(BACKENDS)]
        table(f"ms a tick: {title}", ["1,000 tiles", "10,000 tiles", "ratio"], rows)


def contact():
    rng, ship, poses = random.Random(0), load(SHIP), []
    a, b = Body(ship), Body(ship)
    while len(poses) < 300:
        a.pose = rng.uniform(-42, 42), rng.uniform(-42, 42), rng.uniform(0, 360)
        if a.overlaps(b):
            poses.append(a.pose)

    def at_each_pose(query):
        def call():
            for a.pose in poses:
                query(a, b)

        return call

    times = [
        ms * 1000 / len(poses) for ms in milliseconds([at_each_pose(Body.hits), at_each_pose(Body.contact)])
    ]
    table("µs a call", ["`hits`", "`contact`", "ratio"], [("two overlapping ships", with_ratio(*times))])


def volley():
    rows = []
    shapes = {"circles": Hitbox.circle(2), "segments": Hitbox.segment(-5, 0, 5, 0), "boxes": Hitbox.box(6, 2)}
    for ships, (name, hitbox) in product((200, 1000), shapes.items()):
        world, shots, moves, _ = firefight("numba", 1000, hitbox, ships=ships / 1000)
        poses, array = np.array([body.pose for body in world.bodies]), np.array(moves)
        queries = (
            world.collisions,
            partial(world.sweep_many, shots, array),
            partial(world.sweep_many, shots, moves),
            lambda w=world, s=shots, m=moves: [w.sweep(shot, *move) for shot, move in zip(s, m, strict=True)],
        )
        times = milliseconds(
            [lambda w=world, p=poses, q=query: (w.set_poses(p), list(q())) for query in queries], 10
        )
        hits = sum(map(bool, queries[1]()))
        cells = [f"{figure(ms)} ({figure(ms / times[0])}x)" for ms in times[1:]]
        rows.append((f"{name}, {ships:,} ships, {hits} hits", [figure(times[0]), *cells]))
    table(
        "ms for 1,000 bullets",
        ["`collisions`", "`sweep_many`, array", "`sweep_many`, list", "one by one"],
        rows,
    )


def drawing():
    ship, screen, rng = (
        load(SAMPLES / "ship.hitbox.json", y_axis="down"),
        pygame.Surface((1280, 720)),
        random.Random(0),
    )
    rows = []
    for scale, options in ((1, {}), (3, {}), (3, {"angle_step": 2})):
        sprites = Sprites(ship, **options)
        art = pygame.transform.scale_by(sprites.frames[0], scale)
        bodies = [
            Body(ship, rng.uniform(0, 1280), rng.uniform(0, 720), rng.uniform(0, 360), scale)
            for _ in range(300)
        ]
        cache = [pygame.transform.rotate(art, -step / 2) for step in range(720)]

        def cached(body, cache=cache):
            image = cache[round(body.angle * 2) % 720]
            screen.blit(image, image.get_rect(center=(body.x, body.y)))

        def uncached(body, art=art):
            image = pygame.transform.rotate(art, -body.angle)
            screen.blit(image, image.get_rect(center=(body.x, body.y)))

        def tick(draw, bodies=bodies):
            for body in bodies:
                body.angle += 1.3
                draw(body)

        calls = [partial(tick, draw) for draw in (partial(sprites.draw, screen), cached, uncached)]
        name = f"{art.get_width()} px" + "".join(f", `{key}={value}`" for key, value in options.items())
        rows.append((name, [figure(ms * 1000 / len(bodies)) for ms in milliseconds(calls, 4)]))
    table(
        "µs to draw a spinning sprite",
        ["`Sprites.draw`", "a list of all 720 images", "`rotate` each time"],
        rows,
    )


def main():
    parts = {part.__name__: part for part in (bullets, tiles, contact, volley, drawing)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()

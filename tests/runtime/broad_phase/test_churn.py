"""A world that is changed in every way between queries must answer as its bodies do one by one."""

import copy
import pickle
import random
from itertools import combinations
from operator import attrgetter

import numpy as np
import pytest

from hitbox_editor.runtime import Body, Hitbox, HitboxError, SweepStats, World, from_dict, load, loads
from tests.inputs import SAMPLES
from tests.runtime.oracle import document

FIGHTER = load(SAMPLES / "fighter.hitbox.json")
HITBOXES = [
    FIGHTER,
    load(SAMPLES / "ship.hitbox.json"),
    from_dict(document({})),
    Hitbox.circle(4),
    Hitbox.box(16, 16),
    Hitbox.segment(0, 0, 90, 0),
    Hitbox.segment(3, 3, 3, 3),
]
SCENES = {  # the spread of places, where they lie, and the scales
    "plain": (90, [0], [1, 1, 2]),
    "one spot": (0, [5], [1]),
    "far apart": (40, [-1e7, 0, 1e7], [1]),
    "all sizes": (90, [0], [1e-4, 0.1, 1, 30, 1e4]),
    "metres": (0.9, [0], [0.01]),
}


@pytest.fixture(params=["python", "numba"])
def backend(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    return request.param


def meet(a, b):
    return a.layer & b.mask and b.layer & a.mask and a.enabled and b.enabled


def churn(world, scene, seed, ticks):
    rng, (spread, homes, scales) = random.Random(seed), SCENES[scene]
    kept, bodies = [], []

    def pose():
        x, y = (rng.choice(homes) + spread * rng.uniform(-1, 1) for _ in "xy")
        return x, y, rng.choice((0, 90, rng.uniform(-999, 999)))

    def change(body):
        values = {
            "pose": pose(),
            "x": np.float32(pose()[0]),
            "angle": pose()[2],
            "scale": rng.choice(scales),
            "flip_x": not body.flip_x,
            "flip_y": np.bool_(not body.flip_y),
            "frame": np.int64(rng.randrange(len(body.hitbox.frames))),
            "hitbox": rng.choice(HITBOXES),
            "layer": rng.choice((0, 1, 2, 1 << 31)),
            "mask": rng.choice((-1, -1, ~1, 1)),
            "static": not body.static,
            "enabled": rng.random() < 0.5,
        }
        setattr(body, *rng.choice(list(values.items())))

    for _ in range(ticks):
        for _ in range(rng.randint(0, 4) if len(bodies) < 22 else 0):
            body = Body(rng.choice(HITBOXES), *pose(), rng.choice(scales), static=rng.random() < 0.6)
            bodies.append(world.add(body))
        for body in rng.sample(bodies, min(len(bodies), rng.choice((0, 1, 3, 12)))):
            change(body)
        if rng.random() < 0.3:
            rows = [body.pose if rng.random() < 0.8 else pose() for body in bodies]
            world.set_poses(rng.choice((rows, iter(rows), np.array(rows, order="F"), np.float32(rows))))
        if bodies and rng.random() < 0.2:
            saved = world.snapshot()
            bodies[0].pose, bodies[-1].scale, bodies[-1].flip_x = pose(), 3, True
            world.collisions(), world.zones_at(0, 0)
            world.restore(saved)
            assert world.snapshot() == saved

        probe, start, end = Body(HITBOXES[4], *pose(), scales[0]), pose()[:2], pose()[:2]
        assert world.hits(probe) == [hit for b in bodies if meet(probe, b) for hit in probe.hits(b)]
        live = [b for b in bodies if b.layer and b.enabled]
        assert world.zones_at(*start) == [(b, zone) for b in live for zone in b.zones_at(*start)]
        for found, each in (
            (world.raycast(start, end), [b.raycast(start, end) for b in live]),
            (world.sweep(probe, spread, 0), [probe.sweep(b, spread, 0) for b in bodies if meet(probe, b)]),
        ):
            assert (found.t if found else 2) == pytest.approx(
                min([h.t for h in each if h], default=2), abs=1e-6
            )
        pairs = [(a, b) for a, b in combinations(bodies, 2) if meet(a, b) and not (a.static and b.static)]
        expected = [hit for a, b in pairs for hit in a.hits(b)]
        kept.append((world.collisions(), expected))
        for hit in world.collisions() if rng.random() < 0.5 else ():
            if hit.b in world and rng.random() < 2 / len(expected):
                world.remove(hit.b)
                bodies.remove(hit.b)
                if rng.random() < 0.3:
                    bodies.append(world.add(hit.b))
    assert world.bodies == tuple(bodies)
    assert all(found == expected for found, expected in kept)
    return sum(len(expected) for _, expected in kept)


@pytest.mark.parametrize("broad_phase", ["auto", "quadtree"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_world_in_constant_change_agrees_with_its_bodies(backend, broad_phase, scene):
    assert churn(World(backend, broad_phase), scene, 0, 40) > 5


class Enemy(Body):
    __slots__ = ("__dict__", "health")

    def __init__(self, health):
        super().__init__(FIGHTER, 5, 6, 7, 2, True, frame=3, layer=4, mask=6, static=True)
        self.health, self.name = health, "guard"


class Stage(World):
    def __init__(self, backend, title):
        super().__init__(backend)
        self.title = title


def unpickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, unpickled])
def test_a_copy_of_a_body_is_in_no_world(clone):
    world = World()
    original = world.add(Enemy(9))
    original.data = ["loot"]
    twin = world.add(clone(original))
    state = attrgetter(
        "pose", "scale", "flip_x", "frame", "layer", "mask", "static", "data", "health", "name"
    )
    assert state(twin) == state(original)
    twin.x = 99
    assert (type(twin), original.x) == (Enemy, 5)


@pytest.mark.parametrize("clone", [copy.deepcopy, unpickled])
@pytest.mark.parametrize("start", ["world", "body"])
def test_a_saved_game_keeps_its_links_and_needs_no_numpy(backend, clone, start):
    world = Stage(backend, "cave")
    a, b = (world.add(Body(HITBOXES[3], x, data={"world": world})) for x in (0, 5))
    a.data["target"] = b
    assert world.changes().began
    assert b"numpy" not in pickle.dumps((world, world.collisions()))
    twin = clone(world) if start == "world" else clone(b).data["world"]
    c, d = twin.bodies
    assert (twin.title, twin.backend, c.data) == ("cave", backend, {"world": twin, "target": d})
    assert twin.changes() == ([], [])
    d.x = 50
    assert [hit.b for hit in twin.changes().ended] == [d]
    assert len(world.collisions()) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda _: load(None),
        lambda _: load(0),
        lambda _: loads(None),
        lambda _: loads(7),
        lambda _: Hitbox.polygon(None),
        lambda _: Hitbox.circle(1, kind=["hit"]),
        lambda _: FIGHTER.frame_at(["punch"], 0),
        lambda _: FIGHTER.frame_index([]),
        lambda body: body.hits(body, kinds=[1]),
        lambda body: body.hits(body, other_kinds=b"hurt"),
        lambda body: body.sweep(body, 1, 0, stats=SweepStats),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(call):
    with pytest.raises(HitboxError):
        call(Body(FIGHTER))

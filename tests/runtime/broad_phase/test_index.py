"""The index follows bodies as they come, move and go, and does no work for those that stay put."""

import random

import pytest

from hitbox_editor.runtime import Body, Hitbox, World, backends, load
from hitbox_editor.runtime.collision.bvh import DynamicBVH
from tests.inputs import SAMPLES

FIGHTER, TILE, BALL = load(SAMPLES / "fighter.hitbox.json"), Hitbox.box(16, 16), Hitbox.circle(2)


@pytest.fixture(params=["python", "numba"])
def world(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    return World(request.param)


@pytest.fixture
def measured(monkeypatch):
    """The bodies whose AABBs are computed in plain Python."""
    bodies, aabb = [], Body._loose_aabb
    monkeypatch.setattr(Body, "_loose_aabb", lambda body, *shape: bodies.append(body) or aabb(body, *shape))
    return bodies


@pytest.mark.parametrize("start", [0, 10, 400])
@pytest.mark.parametrize("spread", [0, 300])
def test_a_dynamic_bvh_agrees_with_a_scan_as_it_fills_and_empties(start, spread):
    rng = random.Random(start)

    def box(size=20):
        x, y = rng.uniform(0, spread), rng.uniform(0, spread)
        return x, y, x + rng.uniform(0, size), y + rng.uniform(0, size)

    boxes = {item: box() for item in range(start)}
    tree = DynamicBVH(boxes)
    for adding in (0.9, 0.0, 0.7):
        for step, item in enumerate(rng.sample(range(600), 600)):
            if rng.random() < adding:
                boxes[item] = box()
                tree.update(item, boxes[item])
            else:
                boxes.pop(item, None)
                tree.discard(item)
            if step % 20 == 0:
                x0, y0, x1, y1 = box(150)
                near = [i for i, (a, b, c, d) in boxes.items() if a <= x1 and c >= x0 and b <= y1 and d >= y0]
                assert sorted(tree.near(x0, y0, x1, y1)) == sorted(near)


def test_bullets_that_move_one_by_one_are_found_without_rebuilding_the_index(world, measured):
    rng = random.Random(0)
    bullets = [world.add(Body(BALL, rng.uniform(0, 400), rng.uniform(0, 400))) for _ in range(300)]
    for bullet in bullets * 2:
        world.sweep(bullet, 9, 9)
        bullet.x, bullet.y = (bullet.x + 40) % 400, bullet.y + 9
        assert bullet in [found.body for found in world.zones_at(bullet.x, bullet.y)]
    assert len(measured) < 10 * len(bullets)


def test_a_tick_does_not_look_at_tiles_that_stay_put(world, measured):
    tiles = [world.add(Body(TILE, 16 * i, -8, static=True)) for i in range(1000)]
    hero = world.add(Body(FIGHTER))
    world.collisions()
    measured.clear()
    for tick in range(20):
        hero.frame, hero.x = tick % len(FIGHTER.frames), 50 * tick
        shot = world.add(Body(BALL, 0, 200))
        world.move(hero, 3, -1, up=(0, 1))
        assert world.collisions() == [hit for tile in tiles[:80] for hit in tile.hits(hero)] != []
        world.remove(shot)
    assert set(measured).isdisjoint(tiles)


def test_a_tile_that_set_poses_moves_is_found_in_its_new_place(world):
    bodies = [world.add(Body(TILE, 20 * i, 0, static=i % 3 > 0)) for i in range(9)]
    for body in bodies:
        world.zones_at(0, 0)
        world.set_poses([(each.x, 99 * (each is body), 0) for each in bodies])
        assert [found.body for found in world.zones_in_box(0, 99, 999, 99)] == [body]


def test_auto_does_not_load_numba_for_a_level_of_tiles(monkeypatch):
    asked = []
    monkeypatch.setattr(backends, "compiled_if_ready", lambda: asked.append(True))
    world = World()
    for i in range(1000):
        world.add(Body(TILE, 16 * i, 0, static=i > 0))
    assert world.collisions() and world.zones_at(0, 0) and not asked
    for tile in world.bodies[:100]:
        tile.static = False
    assert world.collisions() and asked

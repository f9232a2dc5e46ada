"""Cases that other hitbox tools get wrong, and the exact answers to simple ones."""

import copy
import math
import pickle

import pytest
import shapely
from shapely import box

from hitbox_editor.runtime import EPSILON, Body, Hitbox, HitboxError, World, from_dict, load
from tests.inputs import REFERENCE_SHIP, needs_shared

from .oracle import document

U = Hitbox.polygon([(-10, -10), (10, -10), (10, 10), (6, 10), (6, -6), (-6, -6), (-6, 10), (-10, 10)])
MUZZLE = {"name": "gun", "position": [10, 3], "angle": 30}


def test_shapes_that_cross_hit_though_no_vertex_is_inside():
    triangle = Hitbox.polygon([(-9, -5), (9, -5), (0, 10)])
    assert Body(triangle).overlaps(Body(triangle, angle=180))
    assert Body(triangle).overlaps(Body(Hitbox.segment(-50, 0, 50, 1)))


def test_a_square_in_the_notch_of_a_u_misses_at_any_rotation():
    for angle in range(0, 360, 7):
        assert not Body(U, 5, 5, angle).overlaps(Body(Hitbox.box(11.9, 11.9), 5, 5, angle))
        assert Body(U, 5, 5, angle).overlaps(Body(Hitbox.box(12, 12), 5, 5, angle))


@pytest.mark.parametrize(
    "small", [U, Hitbox.circle(1), Hitbox.segment(0, 0, 1, 1), Hitbox.segment(1, 1, 1, 1)]
)
@pytest.mark.parametrize("large", [Hitbox.box(99, 99), Hitbox.circle(50)])
def test_a_body_wholly_inside_another_hits(small, large):
    assert Body(small, 3, 4, 20).overlaps(Body(large)) and Body(large).overlaps(Body(small, 3, 4, 20))


@pytest.mark.parametrize(("x", "y"), [(900, 3), (-900, 3), (-3, -900), (3, -900), (-900, -3), (3, 900)])
def test_boxes_far_from_the_diagonal(x, y):
    for dx in range(-24, 25, 4):
        for dy in range(-6, 7):
            expected = box(x - 20, y - 1, x + 20, y + 1).intersects(
                box(x + dx - 1, y + dy - 3, x + dx + 1, y + dy + 3)
            )
            assert Body(Hitbox.box(40, 2), x, y).overlaps(Body(Hitbox.box(2, 6), x + dx, y + dy)) == expected


def test_touching_counts_within_epsilon_at_any_scale():
    for scale in (1e-3, 1, 1e3):
        for hitbox in (Hitbox.box(2, 2), Hitbox.circle(1)):
            assert Body(hitbox, scale=scale).overlaps(Body(hitbox, 2 * scale + EPSILON / 2, 0, 90, scale))
            assert not Body(hitbox, scale=scale).overlaps(Body(hitbox, 2 * scale + EPSILON * 2, 0, 90, scale))


def test_bounds_follow_the_zones_and_not_the_image():
    world = World()
    sword = world.add(Body(from_dict(document({"blade": box(50, 0, 58, 2)}))))
    world.add(Body(Hitbox.circle(1), 58.5, 1))
    assert sword.bounds() == (50, 0, 58, 2) and len(world.collisions()) == 1


def test_a_flip_mirrors_about_an_off_centre_origin():
    body = Body(from_dict(document({"z": box(1, 0, 12, 5)}, origin=[2, 14], points=[MUZZLE])), 100, 50)
    before = body.polygons(), body.points()
    body.flip_x = True
    assert (body.bounds(), body.point("gun")) == ((88, 50, 99, 55), (90, 53, 150))
    body.flip_y = True
    assert (body.bounds(), body.point("gun")) == ((88, 45, 99, 50), (90, 47, -150))
    body.flip_x = body.flip_y = False
    assert (body.polygons(), body.points()) == before


@pytest.mark.filterwarnings("ignore:no hitbox has the kind")
def test_a_muzzle_on_a_later_frame_rotated_flipped_and_scaled():
    data = document({})
    data["frames"] = [{"name": f"f{i}", "size": [8, 8], "points": [MUZZLE] * (i == 3)} for i in range(4)]
    body = Body(from_dict(data), 100, 200, angle=90, scale=2, flip_x=True, frame=3)
    assert body.point("gun") == (94, 180, -120)
    assert body.points(kind="muzzle") == {"gun": (94, 180, -120)} and body.points(kind="foot") == {}
    body.frame = "f2"
    with pytest.raises(HitboxError, match="frame 'f2' has no point 'gun'"):
        body.point("gun")


@pytest.mark.parametrize("order", [1, -1])
def test_the_earlier_zone_wins_a_shot_on_a_seam(order):
    zones = dict([("left", box(-9, -5, 0, 5)), ("right", box(0, -5, 9, 5))][::order])
    for angle in range(0, 360, 11):
        body = Body(from_dict(document(zones)), 3, 4, angle)
        c, s = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        for lean in (0, 30, -30):
            start = (3 + c * lean - s * 20, 4 + s * lean + c * 20)
            move = (2 * (3 - s * 5 - start[0]), 2 * (4 + c * 5 - start[1]))
            ray = body.raycast(start, (start[0] + move[0], start[1] + move[1]))
            assert (ray.zone.name, ray.t) == (next(iter(zones)), pytest.approx(0.5))
            assert ray.normal == pytest.approx((-s, c))
        hit = Body(Hitbox.circle(1), 3 - s * 20, 4 + c * 20).sweep(body, s * 50, -c * 50)
        assert hit.zone_b.name == next(iter(zones)) and hit.normal == pytest.approx((-s, c))


def test_rays_that_start_inside_end_on_the_surface_or_have_no_length():
    body = Body(Hitbox.box(10, 10))
    assert body.raycast((1, 1), (1, 9))[::3] == (0, (0, -1))
    assert body.raycast((-9, 0), (-5, 0))[::3] == (1, (-1, 0))
    assert body.raycast((-15, 5), (5, 5))[::3] == (0.5, (-1, 0))
    assert body.raycast((1, 1), (1, 1)).t == 0 and body.raycast((6, 6), (6, 6)) is None
    assert Body(Hitbox.circle(1)).raycast((1, 0), (9, 0))[::3] == (0, (-1, 0))
    assert Body(Hitbox.circle(1)).raycast((-1e9, 0), (1e9, 0)).point == pytest.approx((-1, 0), abs=1e-6)


def test_kinds_filter_every_query():
    body = Body(
        from_dict(document({"skin": (box(0, 0, 9, 9), [], "hurt"), "fist": (None, [[20, 0, 3]], "hit")}))
    )
    ball = Body(Hitbox.circle(1), 20)
    assert body.overlaps(ball, kinds="hit") and not body.overlaps(ball, kinds=["hurt", "push"])
    assert not ball.hits(body, other_kinds="hurt") and not ball.contact(body, other_kinds="hurt")
    assert not body.zones_at(20, 0, kinds="hurt") and not body.overlaps(ball, kinds=[])
    assert body.raycast((40, 1), (0, 1), kinds="hurt").zone.name == "skin"
    assert ball.sweep(body, -20, 0, other_kinds="hurt").t == pytest.approx(0.5)
    assert body.circles(kinds="hit") == {"fist": [(20, 0, 3)]} and body.bounds(kinds="hit") == (17, -3, 23, 3)
    assert shapely.Polygon(*body.polygons()["fist"]).area == pytest.approx(9 * math.pi, rel=0.002)


def test_contact_pushes_out_of_a_notch_that_is_too_narrow():
    contact = Body(Hitbox.box(14, 4), 0, 6).contact(Body(U))
    assert (contact.normal, contact.depth) == (pytest.approx((0, 1)), pytest.approx(6))
    corner = Body(Hitbox.box(4, 4), 5, -5).contact(Body(U))
    assert corner.normal == pytest.approx((-(0.5**0.5), 0.5**0.5)) and corner.depth == pytest.approx(
        2**0.5, 1e-5
    )
    assert Body(Hitbox.circle(2)).contact(Body(Hitbox.circle(3))).depth == pytest.approx(5)
    assert Body(Hitbox.box(4, 4), 0, -4).contact(Body(U)).point == pytest.approx((0, -6))


def test_outlines_have_no_slit_where_triangles_meet_in_a_t():
    data = document({"z": box(0, 0, 1, 1)})
    data["frames"][0]["vertices"] = [[0, 0], [4, 0], [2, 3], [1, 0], [3, 0], [2, -2]]
    data["frames"][0]["zones"][0]["triangles"] = [[0, 1, 2], [3, 4, 5]]
    (ring,) = Body(from_dict(data)).polygons()["z"]
    assert len(ring) == 6 and shapely.Polygon(ring).area == 8


@pytest.mark.parametrize(
    "make",
    [
        lambda: Hitbox.circle(0),
        lambda: Hitbox.box(1, -1),
        lambda: Hitbox.segment(0, 0, math.nan, 1),
        lambda: Hitbox.polygon([]),
        lambda: Hitbox.polygon([(0, 0), (1, 1), (2, 2)]),
        lambda: Hitbox.polygon([(0, 0), (4, 4), (4, 0), (0, 3)]),
        lambda: Hitbox.polygon([(0, 0), (1,), (2, 2)]),
        lambda: Body(U).zones_at(math.nan, 0),
        lambda: Body(U).raycast((0, 0), (math.inf, 0)),
        lambda: Body(U).overlaps(U),
        lambda: Body(U).sweep(Body(U), math.nan, 0),
        lambda: Body(U).sweep(Body(U), 1, 0, method="guess"),
        lambda: Body(U, -50).sweep(Body(U), 1e9, 0, method="step"),
        lambda: World(backend="gpu"),
        lambda: World(broad_phase="octree"),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(HitboxError):
        make()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_world_can_be_copied_or_pickled(clone):
    world = World()
    world.add(Body(U)), world.add(Body(U, 5))
    assert world.collisions() and world.zones_at(-8, 0)
    twin = clone(world)
    twin.bodies[1].x = 99
    assert not twin.collisions() and world.collisions()


@needs_shared
def test_the_reference_ship():
    ship = Body(load(REFERENCE_SHIP), angle=90)
    assert [shapely.Polygon(*rings).area for rings in ship.polygons().values()] == [132, 520, 180, 233, 233]
    assert ship.raycast((-99, 0), (0, 0))[1:3] == (ship.hitbox.frames[0].zones[0], (-24, 0))
    assert ship.point("laser_left") == (4, -19, 180)

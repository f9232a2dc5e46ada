"""What a game does from tick to tick: discard, switch off, follow changes, roll back and reload."""

import copy
import json
import pickle
import struct
import warnings

import pytest
from shapely import box

from hitbox_editor.runtime import Body, Hitbox, HitboxError, UnknownKindWarning, World, from_dict, load

from .oracle import document

BALL = Hitbox.circle(5)
PUNCHES = {"kinds": "hit", "other_kinds": "hurt"}


def frames(**zones):
    """A file with one frame for each keyword."""
    rows = [document(each, name=name)["frames"][0] for name, each in zones.items()]
    return {**document({}), "frames": rows}


TORSO = {"torso": (box(-5, 0, 5, 30), [], "hurt")}
BOXER = from_dict(frames(idle=TORSO, punch={"fist": (box(5, 20, 28, 25), [], "hit"), **TORSO}))


@pytest.fixture(params=["python", "numba"])
def world(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    return World(request.param)


def boxers(world):
    return world.add(Body(BOXER, data="left")), world.add(Body(BOXER, 30, flip_x=True, data="right"))


def attackers(changes):
    return [[hit.a.data for hit in hits] for hits in changes]


def test_a_bullet_with_two_hits_is_discarded_once(world):
    boxer, bullet = world.add(Body(BOXER, frame="punch")), world.add(Body(BALL, 5, 22))
    assert [world.discard(hit.b) for hit in world.collisions()] == [True, False] and bullet not in world
    assert world.bodies == (boxer,)
    assert not World().discard(boxer) and boxer in world
    with pytest.raises(HitboxError):
        world.discard(None)


@pytest.mark.parametrize("static", [False, True])
def test_a_disabled_body_meets_nothing_and_keeps_its_layer(world, static):
    door, ball = world.add(Body(BALL, static=static, layer=6)), world.add(Body(BALL, 8))

    def queries():
        by_position = world.zones_at(-2, 0), world.zones_in_box(-3, 0, -2, 1), world.raycast((-9, 0), (0, 0))
        by_body = world.hits(ball), world.hits(door), world.sweep(ball, 1, 0), world.sweep(door, 1, 0)
        return [world.collisions(), *by_position, *by_body]

    assert all(queries()) and world.changes().began
    door.enabled = False
    assert not any(queries()) and world.changes().ended
    assert door.layer == 6 and door.overlaps(ball) and not copy.copy(door).enabled
    door.layer = 2
    assert not any(queries())
    door.enabled = True
    assert all(queries()) and world.zones_at(-2, 0, mask=2)


def test_snapshots_hold_which_bodies_are_enabled(world):
    ghost, _ = world.add(Body(BALL, flip_y=True, enabled=False)), world.add(Body(BALL))
    off = world.snapshot()
    ghost.enabled = True
    on = world.snapshot()
    world.restore(off)
    assert (ghost.enabled, ghost.flip_x, ghost.flip_y, len(world.collisions())) == (False, False, True, 0)
    world.restore(on)
    assert ghost.enabled and world.collisions()


def test_the_bytes_of_a_plain_snapshot_are_fixed():
    world = World()
    body = world.add(Body(BOXER))
    data = b"HBS1" + struct.pack("<IB3dHBd", 1, 14, 1, 2, 3, 1, 3, 0.5)
    world.restore(data)
    assert (body.pose, body.frame, body.flip_x, body.flip_y, body.scale) == ((1, 2, 3), 1, True, True, 0.5)
    assert world.snapshot() == data


def test_a_zone_by_name():
    body = Body(BOXER, frame="punch")
    assert body.zone("torso") is BOXER.frames[1].zone("torso") is BOXER.frames[1].zones[1]
    body.frame = "idle"
    with pytest.raises(HitboxError, match=r"frame 'idle' has no zone 'fist'; it has \['torso'\]"):
        body.zone("fist")
    with pytest.raises(HitboxError):
        body.zone(["torso"])


@pytest.mark.parametrize(
    ("make", "arguments"),
    [
        (Hitbox.circle, [2]),
        (Hitbox.box, [2, 2]),
        (Hitbox.segment, [0, 0, 2, 2]),
        (Hitbox.polygon, [[(0, 0), (2, 0), (0, 2)]]),
    ],
)
def test_plain_shapes_take_a_copy_of_their_properties(make, arguments):
    given = {"damage": 3}
    shot = Body(make(*arguments, properties=given))
    given["damage"] = 4
    assert shot.hits(Body(BALL))[0].zone_a.properties == {"damage": 3}
    assert Body(make(*arguments)).zone("hull").properties == {}
    with pytest.raises(HitboxError, match="properties"):
        make(*arguments, properties=["damage"])


@pytest.mark.parametrize("per_zone", [False, True])
def test_a_trade_and_a_counter_begin_in_both_directions(world, per_zone):
    left, right = boxers(world)

    def tick(*shown):
        left.frame, right.frame = shown
        return attackers(world.changes(**PUNCHES, per_zone=per_zone))

    assert tick("punch", "punch") == [["left", "right"], []]
    assert tick("punch", "idle") == [[], ["right"]]
    assert tick("idle", "punch") == [["right"], ["left"]]
    assert tick("punch", "punch") == [["left"], []]


def test_a_hit_that_fits_both_ways_begins_once_and_ends_neither_direction(world):
    left, right = boxers(world)
    right.frame = "punch"
    assert attackers(world.changes(kinds="hit")) == [["right"], []]
    left.frame, right.x = "punch", 50  # only the fists touch
    assert attackers(world.changes(kinds="hit")) == [["left"], []]
    right.x = 99
    assert attackers(world.changes(kinds="hit")) == [[], ["left", "right"]]
    right.x = 50
    assert attackers(world.changes(kinds="hit")) == [["left"], []]


@pytest.mark.parametrize("query", [{}, PUNCHES, {**PUNCHES, "per_zone": True}])
def test_a_replay_from_any_tick_gives_the_same_changes(world, query):
    left, right = boxers(world)
    script = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0)]

    def tick(shown):
        left.frame, right.frame = shown
        changes = world.changes(**query)
        left.frame = 0  # the game reacts before it saves
        return changes

    saved, played = zip(*[(world.snapshot(changes=True), tick(shown)) for shown in script], strict=True)
    assert any(each.began for each in played) and any(each.ended for each in played)
    for start, data in enumerate(saved):
        world.restore(data)
        assert world.snapshot(changes=True) == data
        assert tuple(map(tick, script[start:])) == played[start:]


def test_touching_pairs_restore_into_another_world_or_not_at_all():
    server, client = World(), World()
    boxers(server)[0].frame = "punch"
    boxers(client)
    bullet = server.add(Body(BALL))
    server.changes()
    server.remove(bullet)
    data, before = server.snapshot(changes=True), client.snapshot()
    for bad in (data[:-1], data.replace(b"[0,1,0]", b"[0,7,0]"), data.replace(b"null", b"1234")):
        with pytest.raises(HitboxError):
            client.restore(bad)
        assert client.snapshot() == before
    client.restore(data)
    assert client.changes() == ([], [])
    client.restore(before)  # a plain snapshot leaves the pairs alone
    assert attackers(client.changes()) == [[], ["left"]]


def test_a_mistyped_kind_warns_at_the_line_that_has_it(world):
    left, right = boxers(world)
    for call in (
        lambda: world.collisions(kinds="hitt"),
        lambda: left.hits(right, other_kinds=["hurt", "hitt"]),
    ):
        with pytest.warns(UnknownKindWarning, match="'hitt'.*'hurt'") as caught:
            assert not call()
        assert {each.filename for each in caught} == {__file__}
    unpickled = pickle.loads(pickle.dumps(Hitbox.circle(1, kind="lava")).replace(b"lava", b"mist"))
    with warnings.catch_warnings(action="error"):
        assert not world.collisions(kinds=["lava", "sensor"])
        assert Body(unpickled).zones_at(0, 0, kinds="mist")


def test_a_changed_file_is_reloaded_into_a_running_world(world, tmp_path):
    path = tmp_path / "boxer.hitbox.json"
    path.write_text(json.dumps(frames(idle=TORSO, duck=TORSO)))
    old = load(path, y_axis="up")
    boxer, ball = world.add(Body(old, frame="duck")), world.add(Body(BALL, 20))
    assert not world.collisions()
    path.write_text(json.dumps(frames(idle=TORSO, jump=TORSO, duck={"torso": box(-20, 0, 20, 9)})))
    with pytest.raises(HitboxError, match="y up"):
        world.replace_hitbox(old, load(path, y_axis="down"))
    new = load(old.path, y_axis="up")
    world.replace_hitbox(old, new)
    assert (boxer.hitbox, boxer.frame, ball.hitbox) == (new, 2, BALL)
    assert [hit.zone_a for hit in world.changes().began] == [new.frames[2].zone("torso")]
    world.replace_hitbox(new, load(path, y_axis="up"))
    world.restore(world.snapshot(changes=True))
    assert world.changes() == ([], [])

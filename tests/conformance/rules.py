"""Cases of the rules that geometry alone does not settle. Their results are worked out from the manual."""

import json
from math import sqrt

UP, FLOOR, HALF = [0, -1], [0, -1], sqrt(0.5)
TICK = 1000 / 60
TILES = {"#": "tile", "/": "slope_up", "`": "slope_down", "S": "steep", "-": "platform", "|": "thin_wall"}


def level(*rows):
    """Tiles of 16 with y down, each placed by its bottom left corner. The top of the last row is at 0."""
    return [
        {"hull": TILES[tile], "x": 16 * i, "y": 16 - 16 * j, "static": True}
        for j, row in enumerate(reversed(rows))
        for i, tile in enumerate(row)
        if tile in TILES
    ]


def case(name, bodies, *steps):
    return {"name": name, "bodies": bodies, "steps": list(steps)}


def put(a=0, **values):
    return {"do": "set", "a": a, "values": values}


def move(dx, dy, x, y, on="", **options):
    """Body 0 moves by (dx, dy), and ends at (x, y) on what `on` names. Passing `up=None` leaves it out."""
    options = {key: value for key, value in ({"up": UP} | options).items() if value is not None}
    expect = {"x": x, "y": y, **{f"on_{side}": side in on for side in ("floor", "wall", "ceiling")}}
    return {"do": "move", "a": 0, "by": [dx, dy], **options, "expect": expect, "tolerance": 1e-4}


def walker(x, y, hull="walker"):
    """A box of 10 by 14, or a ball of radius 6, placed by its feet."""
    return [{"hull": hull, "x": x, "y": y}]


def sweep(dx, dy, expect, turn=0):
    return {"do": "world_sweep", "a": 0, "by": [dx, dy, turn], "expect": expect, "tolerance": 1e-5}


def ray(start, end, expect):
    return {"do": "world_raycast", "from": start, "to": end, "expect": expect}


def touching():
    floor = level("    #", "    #", "#####")
    yield case(
        "a resting body slides over seams, leaves freely and stops at a wall",
        walker(8, 0) + floor,
        sweep(40, 0, False),
        sweep(5, -5, False),
        sweep(0, 5, {"t": 0, "normal": FLOOR}),
        sweep(102, 0, {"t": 0.5, "normal": [-1, 0]}),
        put(x=11),
        sweep(1, 1, {"t": 0, "normal": FLOOR}),
        put(x=59, y=-2),
        sweep(0, -25, False),
        put(x=30, y=3),
        sweep(0, -9, {"t": 0}),
    )
    yield case(
        "a ball rolls over seams and lands on one",
        walker(8, 0, "ball") + floor,
        sweep(40, 0, False),
        put(x=16, y=-10),
        sweep(0, 20, {"t": 0.5, "normal": FLOOR, "point": [16, 0], "body": 1}),
    )
    for hull, radius in (("dot", 0), ("bullet", 2)):
        yield case(
            f"a {hull} passes neither between tiles nor through a wall with no thickness",
            [{"hull": hull, "x": 16, "y": -10 - radius}, *floor, {"hull": "line", "x": -100}],
            sweep(0, 100, {"t": 0.1, "normal": FLOOR}),
            sweep(-1e6, 0, {"t": (116 - radius) / 1e6, "point": [-100, -10 - radius], "normal": [1, 0]}),
        )
    yield case(
        "rays meet seams, and the earlier body wins a tie",
        floor,
        ray([16, -10], [16, 30], {"t": 0.25, "body": 0, "normal": FLOOR, "point": [16, 0]}),
        ray([8, 8], [8, -30], {"t": 0, "body": 0, "normal": [0, 1]}),
        ray([-10, 0], [30, 0], {"t": 0.25, "body": 0}),
        ray([8, -10], [8, 0], {"t": 1, "body": 0}),
        ray([8, -10], [8, -0.001], False),
    )
    yield case(
        "the earlier zone wins a tie on a seam, and a hole is empty",
        [{"hull": "halves"}, {"hull": "ring", "x": 100}],
        ray([0, 20], [0, -20], {"t": 0.25, "zone": "left", "normal": [0, 1]}),
        ray([100, 0], [120, 0], {"t": 0.25, "body": 1, "normal": [-1, 0]}),
        ray([97, 0], [103, 4], False),
    )
    yield case(
        "a rotating bar meets a wall that neither of its end poses touches",
        [{"hull": "line"}, {"hull": "line", "x": 25}],
        sweep(0, 0, {"t": 1 / 6, "normal": [-1, 0], "point": [25, -25 * sqrt(3)]}, turn=180),
        sweep(0, 0, False, turn=29),
    )


def moving():
    room = level("#####", "    #", "    #", "#####")
    yield case(
        "without up it only slides",
        walker(10, -10) + room,
        move(20, 25, 30, 0, "wall", up=None),
        move(1e6, 5, 59, 0, "wall", up=None),
    )
    yield case(
        "floor, wall and ceiling",
        walker(20, -5) + room,
        move(0, 1, 20, -4),
        move(0, 9, 20, 0, "floor"),
        move(0, 0, 20, 0, "floor"),
        move(50, 1, 59, 0, "floor wall"),
        move(3, -4, 59, -4, "wall"),
        move(-3, -40, 56, -18, "ceiling"),
    )
    hill = level("   /#`   ", "  /###`  ", "#########")

    def height(x):
        return -min(max(min(x + 5 - 32, 112 - (x - 5)), 0), 32)

    for speed, snap in ((1, None), (4, 4), (11, None)):
        there = range(10, 134, speed)
        yield case(
            f"over a hill and back at speed {speed}, on the ground",
            walker(10, 0) + hill,
            *[move(speed, 0.5, x, height(x), "floor", snap=snap) for x in there[1:]],
            *[move(-speed, 0.5, x, height(x), "floor", snap=snap) for x in there[-2::-1]],
        )
    yield case(
        "it stands still on a slope",
        walker(40, -60) + hill,
        *[move(0, fall, 40, -13, "floor") for fall in (100, 3, 3, 0)],
    )
    yield case(
        "a ball stands still on a slope",
        walker(44, -60, "ball") + hill,
        *[move(0, fall, 44, -6 - 6 / HALF, "floor") for fall in (100, 3, 3)],
    )
    yield case(
        "snap is for a body on the floor that is not rising",
        walker(85, -32) + hill,
        move(3, 0, 88, -32, snap=1),
        move(1, 0, 89, -32, snap=9),
        put(x=85),
        move(3, -1, 88, -33, snap=9),
    )
    yield case(
        "a steep slope is a wall",
        walker(20, 0) + level("  S#", "####"),
        move(30, 1, 37, 0, "floor wall"),
        move(3, 1, 37, 0, "floor wall"),
        move(3, 1, 40, -8, "floor", max_slope=70),
        move(3, 7.3, 37.6, -1.6, "wall"),
    )
    yield case(
        "the seams of a wall are no ledges",
        walker(11, -64) + level(*[" #"] * 7),
        *[move(2, 8, 11, y, "wall") for y in range(-56, 1, 8)],
        *[move(2, -2, 11, y, "wall") for y in range(-2, -20, -2)],
    )
    yield case(
        "a one-way platform",
        walker(32, 0) + level(" --- ", "     ", "#####"),
        move(0, -25, 32, -25),
        move(0, 100, 32, 0, "floor"),
        move(0, -40, 32, -40),
        move(0, 1000, 32, -32, "floor"),
        move(11, 1, 43, -32, "floor"),
        move(11, 1, 54, -32, "floor"),
        move(0, 1, 54, -31, drop_through=True),
        move(0, 100, 54, 0, "floor"),
        put(x=0, y=-25),
        move(80, 0, 80, -25),
    )
    for options, (x, y) in (
        ({"load": {"y_axis": "up"}}, (0, 1)),
        ({"load": {"y_axis": "down"}}, (0, -1)),
        ({"load": {"y_axis": "down"}, "flip_y": True}, (0, 1)),
        ({"load": {"y_axis": "down"}, "angle": 90}, (1, 0)),
    ):
        yield case(
            f"the top of a one-way zone with {options}",
            [{"hull": "bullet", "x": -10 * x, "y": -10 * y}, {"hull": "ledge", **options}],
            move(20 * x, 20 * y, 10 * x, 10 * y, up=None),
            move(-20 * x, -20 * y, 3 * x, 3 * y, "wall", up=None),
        )
    yield case(
        "with its head in one platform it stands on another of the same zone",
        [*walker(0, -1), {"hull": "shelves"}],
        move(0, 9, 0, 0, "floor"),
    )
    yield case(
        "it is freed from a wall of tiles by the shortest way",
        walker(30, -9) + level("##  ", "##  ", "##  ", "####"),
        move(0, 0, 37, -9, up=None),
        put(x=20, y=-3),
        move(0, 0, 37, -3, up=None),
        put(x=35, y=2),
        move(0, 0, 37, 0, "floor"),
    )
    for wall, face in (("#", 16), ("|", 7.5)):
        yield case(
            f"backing into the wall {wall} and flipping",
            walker(50, 0, "leaning") + level(*[wall] * 4, "#####"),
            move(-100, 1, face + 4, 0, "floor wall"),
            put(flip_x=True),
            move(2, 1, face + 16, 0, "floor"),
        )
    yield case(
        "push boxes block and part sideways",
        walker(60, 0, "push") + walker(100, 0, "push") + level("##########"),
        move(100, 1, 70, 0, "floor wall"),
        put(x=97),
        move(5, 1, 70, 0, "floor wall"),
        put(x=104, y=-30),
        move(0, 20, 130, -10),
        put(x=104, y=-30),
        move(0, 20, 104, -12, "floor", sideways=[]),
        put(x=60, y=0),
        move(80, 1, 140, 0, "floor", other_kinds=["solid"]),
    )


def play(name, a=0, **options):
    return {"do": "play", "a": a, "name": name, **options}


def advance(ms, frame, *events, a=0, finished=False):
    events = [{"name": name} for name in events]
    return {
        "do": "advance",
        "a": a,
        "ms": ms,
        "expect": {"frame": frame, "events": events, "finished": finished},
    }


def strikes(*expect, a=0):
    return {"do": "strikes", "a": a, "expect": list(expect), "tolerance": 1e-4}


def animating():
    duel = [{"hull": "boxer"}, {"hull": "boxer", "x": 20, "flip_x": True}]
    jab = {"a": 0, "b": 1, "zone_a": "fist", "zone_b": "head", "point": [19, 21], "frame": 1}
    hook = {"b": 1, "zone_b": "torso", "point": [18.5, 12], "frame": 2}
    yield case(
        "a punch, tick by tick",
        duel,
        play("punch"),
        advance(TICK, 0, "shout"),
        strikes(),
        advance(TICK, 0),
        advance(TICK, 1, "whoosh"),
        strikes(jab),
        strikes(),
        advance(TICK, 1),
        strikes(),
        advance(TICK, 0, "done"),
        advance(49, 0),
        advance(1, 0, finished=True),
        play("punch"),
        advance(60, 0, finished=True),
        play("punch", restart=True),
        advance(60, 1, "shout", "whoosh"),
        strikes(jab),
    )
    yield case(
        "one long step skips no event, hit group or swing",
        duel,
        play("punch"),
        advance(1000, 0, "shout", "whoosh", "done", finished=True),
        strikes(jab),
        play("combo"),
        advance(1000, 1, finished=True),
        strikes(jab, hook),
        play("spin"),
        advance(210, 0, "left", "right", "left", "right", "left"),
        strikes(jab, jab),
    )
    yield case(
        "a hit zone is not active for a tick too many",
        duel,
        put(1, x=100),
        play("spin"),
        advance(90, 1, "left", "right"),
        strikes(),
        put(1, x=20),
        advance(TICK, 0, "left"),
        strikes(),
    )
    yield case(
        "the zone of highest priority strikes, and a speed of 0 pauses",
        duel,
        play("slash"),
        strikes({"zone_a": "tip", "zone_b": "torso", "point": [22.5, 6.5]}),
        play("spin", speed=0),
        advance(500, 0, "left"),
        play("spin", speed=2),
        advance(25, 1, "right"),
    )
    yield case(
        "both fighters hit on one tick",
        duel,
        play("punch"),
        play("punch", a=1),
        advance(60, 1, "shout", "whoosh"),
        advance(60, 1, "shout", "whoosh", a=1),
        {
            "do": "changes",
            "kinds": ["hit"],
            "other_kinds": ["hurt"],
            "expect": {"began": [{"a": 1}, {"a": 0}]},
        },
        strikes(jab),
        play("idle", a=1),
        strikes({"a": 1, "b": 0, "zone_b": "head", "point": [1, 21]}, a=1),
    )
    yield case(
        "a loop that takes no time plays once",
        duel,
        play("instant"),
        {"do": "advance", "a": 0, "ms": 5, "expect": {"events": [{"step": 1, "properties": {"n": 1}}]}},
        advance(5, 1, finished=True),
    )
    times = (
        ("spin", 49, 0),
        ("spin", 50, 1),
        ("spin", 100, 0),
        ("spin", -1, 1),
        ("combo", 100, 1),
        ("combo", -5, 0),
    )
    yield case(
        "frame_at",
        duel,
        *[{"do": "frame_at", "a": 0, "name": name, "ms": ms, "expect": frame} for name, ms, frame in times],
    )


def bad_files():
    frame = {"name": "f", "size": [8, 8], "vertices": [[0, 0], [4, 0], [0, 4]]}
    good = {"format": "hitbox", "version": 1, "frames": [frame]}

    def zone(**fields):
        return {"frames": [frame | {"zones": [{"name": "z", **fields}]}]}

    def animation(**fields):
        return {"animations": [{"name": "a", "frames": [0], "durations_ms": [9], **fields}]}

    for change, field in (
        ({"format": "atlas"}, "not a hitbox file"),
        ({"version": 2}, "version"),
        ({"y_axis": "left"}, "y_axis"),
        ({"scale": [0, 1]}, "scale"),
        ({"frames": []}, "frames"),
        ({"frames": [frame, frame]}, "frames[1].name"),
        ({"frames": [frame | {"vertices": [[0, "1"]]}]}, "frames[0].vertices[0]"),
        ({"frames": [frame | {"points": [{"name": "p"}]}]}, "frames[0].points[0].position"),
        (zone(triangles=[[0, 1, 3]]), "frames[0].zones[0].triangles[0]"),
        (zone(triangles=[[0, 1, 1.5]]), "frames[0].zones[0].triangles[0]"),
        (zone(convex=[[0, 1, 3]]), "frames[0].zones[0].convex[0]"),
        (zone(convex=[[0, 1]]), "frames[0].zones[0].convex[0]"),
        (
            {"frames": [{"name": "f", "size": [8, 8], "zones": [{"name": "z", "triangles": [[0, 1, 2]]}]}]},
            "index 0 is out of range for 0 vertices",
        ),
        (zone(circles=[[0, 0, -1]]), "frames[0].zones[0].circles[0]"),
        (zone(kind=3), "frames[0].zones[0].kind"),
        (animation(frames=[1]), "animations[0].frames[0]"),
        (animation(durations_ms=[1, 2]), "animations[0].durations_ms"),
        (animation(durations_ms=[-1]), "animations[0].durations_ms[0]"),
        (animation(events=["own", {"step": 7, "name": "late"}]) | {"unknown": 1}, False),
        (zone(triangles=[[0, 2, 1], [0, 0, 1]]), False),
    ):
        step = {"do": "load", "file": good | change, "expect": field and {"contains": field}}
        yield case(f"a file with {change}"[:100], [], step)
    yield case("a byte-order mark", [], {"do": "load", "file": "\ufeff" + json.dumps(good), "expect": False})


def odd_names():
    """Names that every JavaScript object or Lua class has already."""
    yield case(
        "zones, frames and animations may have any name",
        [{"hull": "foreign", "frame": "constructor"}],
        {"do": "zones_at", "a": 0, "at": [8, 1], "expect": ["toString"]},
        put(frame="__proto__"),
        {"do": "zones_at", "a": 0, "at": [8, 1], "expect": ["__proto__"]},
        {"do": "frame_at", "a": 0, "name": "__proto__", "ms": 15, "expect": 0},
        {"do": "play", "a": 0, "name": "constructor"},
        {"do": "advance", "a": 0, "ms": 15, "expect": {"frame": 1}},
        {"do": "outlines", "a": 0, "expect": {"toString": {"area": 32}}},
    )

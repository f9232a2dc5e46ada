import copy
import json
import math
import random
import re

import pytest
import shapely

from hitbox_editor.runtime import Body, HitboxError, from_dict, load, loads
from hitbox_editor.runtime.reading import limits, text
from tests.runtime.oracle import document


def sample():
    data = document(
        {"крыло": (shapely.box(2, 1, 10, 5), [[-4, 6, 2]], "hurt")},
        points=[{"name": "gun", "position": [10, 3], "angle": 45}],
        image="art\\ship.png",
        region=[0, 0, 16, 16],
    )
    data["frames"] += [{"name": "b", "size": [11, 9]}, {"name": "c", "size": [1, 1]}]
    data["frames"][0]["zones"][0]["properties"] = {"damage": 2}
    data["animations"] = [
        {"name": name, "frames": [2, 1, 0], "durations_ms": [100, 0, 50], "loop": name == "walk"}
        for name in ("walk", "die")
    ]
    return data


TEXT = json.dumps(sample(), indent=1, ensure_ascii=False)


def summary(hitbox):
    body = Body(hitbox)
    return (
        body.polygons(),
        body.points(),
        hitbox.frames[0].size,
        hitbox.frames[0].region,
        hitbox.frame_at("walk", 0),
    )


def test_fields_and_defaults():
    hitbox = from_dict(sample())
    first, second, _ = hitbox.frames
    assert (hitbox.y_axis, hitbox.scale, first.image, second.origin) == (
        "up",
        (1, 1),
        "art/ship.png",
        (5.5, 4.5),
    )
    assert (first.zones[0].kind, first.zones[0].properties, first.points[0].kind) == (
        "hurt",
        {"damage": 2},
        "muzzle",
    )


def test_frame_at():
    hitbox = from_dict(sample())
    times = (-1, 0, 99.9, 100, 149, 150, 1e6)
    assert [hitbox.frame_at("walk", ms) for ms in times] == [0, 2, 2, 0, 0, 2, 0]
    assert [hitbox.frame_at("die", ms) for ms in times] == [2, 2, 2, 0, 0, 0, 0]
    with pytest.raises(HitboxError, match=r"no animation 'run'.*walk"):
        hitbox.frame_at("run", 0)


def test_axis_and_scale_convert_from_what_the_file_has():
    body = Body(from_dict(sample(), y_axis="down", scale=0.5))
    assert (body.point("gun"), body.circles()) == ((5, -1.5, -45), {"крыло": [(-2, -3, 1)]})
    assert shapely.LinearRing(body.pieces()["крыло"][0]).is_ccw and body.zones_at(3, -1)
    stored = {**sample(), "y_axis": "down", "scale": [2, 2]}
    assert Body(from_dict(stored)).point("gun") == (10, 3, 45)
    assert Body(from_dict(stored, y_axis="up", scale=1)).point("gun") == (5, -1.5, -45)


def test_uneven_scale_makes_ellipses_and_treats_angles_as_directions():
    body = Body(from_dict(sample(), scale=(1, 3**0.5)))
    assert body.point("gun")[2] == pytest.approx(60) and body.circles() == {"крыло": []}
    area = sum(shapely.Polygon(ring).area for ring in body.pieces()["крыло"])
    assert area == pytest.approx((32 + 4 * math.pi) * 3**0.5, rel=0.001)


def test_repeated_vertices_either_winding_flat_triangles_and_a_stale_convex():
    data = sample()
    frame, zone = data["frames"][0], data["frames"][0]["zones"][0]
    frame["vertices"] = [frame["vertices"][i] for triangle in zone["triangles"] for i in triangle] + [
        [90, 90]
    ]
    zone.update(triangles=[[0, 1, 2], [5, 4, 3], [0, 0, 6]], convex=[[0, 1, 6]])
    body = Body(from_dict(data))
    assert [shapely.Polygon(ring).area for ring in body.pieces()["крыло"]] == [32]


@pytest.mark.parametrize(
    "content",
    [
        *[TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")],
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(sample(), sort_keys=True).encode(),
        json.dumps(json.loads(TEXT, parse_int=float)).encode(),
        json.dumps({**sample(), "editor": 5, "new": ["<<<<<<< \U0001f680"]}).encode(),
    ],
    ids=range(10),
)
def test_ordinary_variants_read_as_the_clean_file(tmp_path, content):
    path = tmp_path / "мой ship.json"
    path.write_bytes(content)
    assert summary(load(path)) == summary(loads(content)) == summary(loads("\ufeff" + TEXT))


BAD_TEXT = {
    "empty": (b" \r\n", "empty"),
    "cut off": (TEXT[:200].encode(), r"line \d+, column \d+: the JSON is cut off"),
    "conflict": (b'{\r\n"a": 1,\r\n<<<<<<< HEAD\r\n', "line 3: a merge-conflict marker"),
    "image": (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    "zeros": (bytes(64), "zero bytes"),
    "code page": (TEXT.encode("cp1251"), r"line \d+: the text is not UTF-8"),
    "syntax": (b'{"a": 1,\n }', "line [12], column .*not valid JSON"),
    "nan": (b'["NaN",\n NaN]', "line 2, column 2: NaN is not a finite number"),
    "overflow": (b"[1e999]", "1e999 is not a finite"),
    "long integer": (b"[" + b"9" * 5000 + b"]", "not a finite"),
    "very deep": (b"[" * 200_000, "nested"),
    "deep": (b"[" * 101 + b"]" * 101, "nested"),
    "half a character": (b'["\\ud800"]', "half of a character"),
    "other JSON": (b"[]", "not a hitbox file"),
}


@pytest.mark.parametrize(("content", "cause"), BAD_TEXT.values(), ids=BAD_TEXT)
def test_bad_text_names_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(content)
    with pytest.raises(HitboxError, match=f"^{re.escape(str(path))}: .*{cause}"):
        load(path)


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10)
    (tmp_path / "big").write_text(TEXT, "utf-8")
    for name, cause in (("gone", "no such file"), ("", "a folder"), ("big", "limit"), ("a\0", "file name")):
        with pytest.raises(HitboxError, match=cause):
            load(tmp_path / name)


def put(data, path, value):
    for key in path[:-1]:
        data = data[key]
    data[path[-1]] = value


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("version", 2, "newer"),
        ("y_axis", "left", "up"),
        ("scale", [1, 0], "above zero"),
        ("frames", [], "at least one"),
        ("frames", [{}] * (limits.MAX_FRAMES + 1), "limit"),
        ("frames[1].name", "f", "already"),
        ("frames[0].size", [1.5, 2], "whole"),
        ("frames[0].vertices", [[0, 0]] * (limits.MAX_VERTICES + 1), "limit"),
        ("frames[0].vertices[1]", [True, 0], "number"),
        ("frames[0].vertices[1]", [math.nan, 0], "finite"),
        ("frames[0].vertices[1]", [1e30, 0], "within"),
        ("frames[0].zones[0].triangles[1]", [0, 1, 4], "out of range"),
        ("frames[0].zones[0].triangles[1]", [0, 1, -1], "out of range"),
        ("frames[0].zones[0].triangles[1]", [0, 1, 1.5], "index"),
        ("frames[0].zones[0].circles[0]", [0, 0, 0], "radius"),
        ("animations[0].frames[2]", 3, "out of range"),
        ("animations[0].durations_ms", [1], "1 durations for 3 frames"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_structure_names_the_place(place, value, cause):
    data = sample()
    put(data, [int(key) if key.isdigit() else key for key in re.findall(r"\w+", place)], value)
    with pytest.raises(HitboxError, match=f"^{re.escape(place)}: .*{cause}"):
        from_dict(data)


def paths(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [found for key, child in children for found in [(*path, key), *paths(child, (*path, key))]]


def survives(read):
    """Whether a file loads and can be used. Otherwise it must be refused in one line."""
    try:
        hitbox = read()
    except HitboxError as error:
        assert "\n" not in str(error)
        return False
    a, b = Body(hitbox), Body(hitbox, 1, 1, 30)
    assert (a.contact(b) is not None) == a.overlaps(b)
    a.polygons(), a.raycast((-9, -9), (9, 9)), a.sweep(b, 5, 5, 5)
    assert all(hitbox.frames[hitbox.frame_at(name, 7)] for name in hitbox.animations)
    return True


def test_any_value_anywhere_loads_or_is_refused():
    odd = [
        None,
        True,
        -1,
        0,
        1.5,
        1e9,
        1e-300,
        10**400,
        math.inf,
        "",
        "a\nb",
        [],
        [[]],
        {},
        [0, 0],
        [1, 2, 3],
    ]
    outcomes = []
    for path in paths(sample()):
        for value in odd:
            data = json.loads(TEXT)
            put(data, path, copy.deepcopy(value))
            outcomes.append(survives(lambda data=data: from_dict(data)))
    assert 100 < sum(outcomes) < len(outcomes) / 2


def test_damaged_bytes_load_or_are_refused():
    rng = random.Random(0)
    outcomes = []
    for _ in range(1500):
        content = bytearray(TEXT.encode(rng.choice(("utf-8", "utf-8", "utf-16"))))
        at = rng.randrange(len(content))
        content[at : at + rng.choice((0, 1, 1, 9, 9999))] = rng.choice((b"", b"7", b"-", rng.randbytes(1)))
        outcomes.append(survives(lambda content=content: loads(bytes(content))))
    assert 20 < sum(outcomes) < 1000

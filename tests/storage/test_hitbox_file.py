"""What is written, and what comes back."""

import difflib
import json
import math
import shutil
from dataclasses import replace

import pytest

from hitbox_editor.edits import transform
from hitbox_editor.edits.selection import Selection
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.geometry.plane import signed_area
from hitbox_editor.model.names import file_name, mirrored_name, unique_name
from hitbox_editor.runtime import Body, HitboxError, load
from hitbox_editor.storage.hitbox_file import document_bytes, open_document, save_document
from tests.inputs import REFERENCE_SHIP, SAMPLES, needs_shared


@pytest.fixture
def path(tmp_path):
    for name in ("ship.png", "ship.hitbox.json"):
        shutil.copyfile(SAMPLES / name, tmp_path / name)
    return tmp_path / "ship.hitbox.json"


def rewritten(path, data):
    path.write_text(json.dumps(data))
    return json.loads(document_bytes(open_document(path), path))


def one_frame(**fields):
    return {
        "format": "hitbox",
        "version": 1,
        "frames": [{"name": "f", "size": [8, 8], "origin": [4, 4], **fields}],
    }


@needs_shared
def test_the_reference_ship_keeps_its_vertices_and_triangles(tmp_path):
    before = json.loads(REFERENCE_SHIP.read_bytes())["frames"][0]
    after = json.loads(document_bytes(open_document(REFERENCE_SHIP), tmp_path / "ship.hitbox.json"))[
        "frames"
    ][0]
    assert after["vertices"] == before["vertices"] and after["points"] == before["points"]
    assert [sorted(map(sorted, zone["triangles"])) for zone in after["zones"]] == [
        sorted(map(sorted, zone["triangles"])) for zone in before["zones"]
    ]


def test_moving_one_vertex_changes_one_line(path):
    document = open_document(path)
    frame = document.frames[0]
    top = max(frame.vertices, key=lambda vertex: frame.vertices[vertex][::-1])
    moved = document.with_frame(0, transform.move(frame, Selection(frozenset({top})), 0, 0.25))
    lines = [document_bytes(each, path).decode().splitlines() for each in (document, moved)]
    assert [line[0] for line in difflib.ndiff(*lines) if line[0] in "+-"] == ["-", "+"]


def test_repeated_vertices_and_either_winding_are_normalised(path):
    vertices = [[0, 0], [0, 2], [2, 0], [2, 0], [2, 2], [0, 2], [7, 7]]
    data = one_frame(vertices=vertices, zones=[{"name": "a", "triangles": [[0, 1, 2], [3, 4, 5]]}])
    frame = rewritten(path, data)["frames"][0]
    assert frame["vertices"] == [[0, 0], [0, 2], [2, 0], [2, 2]] and frame["editor"] == {
        "landmarks": [[7, 7]]
    }
    assert [signed_area(*(frame["vertices"][i] for i in t)) for t in frame["zones"][0]["triangles"]] == [2, 2]


def test_unknown_fields_survive_at_every_level(path):
    data = json.loads(path.read_bytes())
    data["animations"] = [{"name": "idle", "frames": [0], "durations_ms": [50], "loop": False}]

    def levels(file):
        frame = file["frames"][0]
        return [file, frame, frame["zones"][0], frame["points"][0], file["animations"][0]]

    for number, level in enumerate(levels(data)):
        level["future"] = {"n": [number, None, "é🚀"]}
        level.setdefault("editor", {})["later"] = number
    for number, level in enumerate(levels(rewritten(path, data))):
        assert level["future"] == {"n": [number, None, "é🚀"]} and level["editor"]["later"] == number


@pytest.mark.parametrize("nonsense", [3, "x", [[1]], [[99, 1]], [[-1, "a"]], {"a": 1}, None, [[1e300, 0]]])
def test_nonsense_under_editor_is_passed_over(path, nonsense):
    clean, data = open_document(path).frames[0], json.loads(path.read_bytes())
    data["frames"][0]["editor"] = {"landmarks": nonsense}
    data["frames"][0]["zones"][0]["editor"] = {"parted": nonsense, "colour": nonsense, "box": nonsense}
    rewritten(path, data)
    frame = open_document(path).frames[0]
    assert frame.zones == clean.zones


@pytest.mark.parametrize("scale", [(1, 1), (1 / 32, 1 / 32), (0.01, 0.03), (3, 0.7)])
@pytest.mark.parametrize("y_axis", ["up", "down"])
def test_y_axis_and_scale_are_converted_and_kept(path, y_axis, scale):
    plain = open_document(path)
    point = replace(plain.frames[0].points[0], angle=30.0)
    plain = plain.with_frame(0, plain.frames[0].with_point(point))
    document = replace(plain, y_axis=y_axis, scale=scale)
    save_document(document, path)
    assert open_document(path) == document
    sign = 1 if y_axis == "up" else -1
    angle = math.degrees(math.atan2(0.5 * scale[1], math.sqrt(0.75) * scale[0]))
    expected = (point.position[0] * scale[0], sign * point.position[1] * scale[1], sign * angle % 360)
    x, y, turned = Body(load(path)).point(point.name)
    assert (x, y, turned % 360) == pytest.approx(expected)


def test_a_circle_in_an_unevenly_scaled_file_opens_as_its_ellipse(path):
    data = {**one_frame(zones=[{"name": "a", "triangles": [], "circles": [[0, 0, 4]]}]), "scale": [2, 1]}
    path.write_text(json.dumps({**data, "y_axis": "down"}))
    frame = open_document(path).frames[0]
    assert zone_area(frame, frame.zones[0]).bounds == pytest.approx((-2, -4, 2, 4))


def test_ordinary_variants_of_the_text_open_alike(path):
    clean, text = open_document(path), path.read_text()
    as_floats = json.dumps(json.loads(text, parse_int=float), sort_keys=True)
    for content in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\n", "\r\n").encode(),
        as_floats.encode(),
    ):
        path.write_bytes(content)
        assert open_document(path) == clean


@pytest.mark.parametrize(
    "stated", ["Art Ω/ship.png", "Art Ω\\ship.png", "art ω/SHIP.PNG", "./x/../Art Ω/ship.png"]
)
def test_image_paths_as_people_write_them_are_found_and_rebased(path, tmp_path, stated):
    (tmp_path / "Art Ω").mkdir()
    image = (tmp_path / "ship.png").rename(tmp_path / "Art Ω" / "ship.png")
    path.write_text(json.dumps(one_frame(image=stated)))
    document = open_document(path)
    assert document.frames[0].image.samefile(image)
    written = json.loads(document_bytes(document, tmp_path / "out" / "a.json"))["frames"][0]["image"]
    assert written.casefold() == "../art ω/ship.png"


def test_an_image_on_another_drive_is_found_beside_the_file_or_else_kept_as_stated(path, tmp_path):
    assert rewritten(path, one_frame(image="Q:\\art\\ship.png"))["frames"][0]["image"] == "ship.png"
    assert rewritten(path, one_frame(image="Q:\\art\\gone.png"))["frames"][0]["image"] == "Q:/art/gone.png"


def test_a_document_that_would_not_open_again_is_not_written(path):
    before, document = path.read_bytes(), open_document(path)
    far = document.with_frame(0, transform.set_origin(document.frames[0], (1e12, 0)))
    with pytest.raises(HitboxError, match="would not open"):
        save_document(far, path)
    assert path.read_bytes() == before


def test_names():
    assert [mirrored_name(name) for name in ("left_wing", "armL", "RIGHT leg", "cleft", "LeftGun2")] == [
        *("right_wing", "armR", "LEFT leg", "cleft", "RightGun2")
    ]
    assert unique_name("zone_2", {"zone_2", "zone_3"}) == "zone_4"
    assert [file_name(name) for name in ("../a:b?", "CON", "nul.txt", "end. ", "")] == [
        *("_a_b_", "_CON", "_nul.txt", "end", "_")
    ]

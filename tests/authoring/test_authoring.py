"""The API for scripts, on real files."""

import shutil
import subprocess
import sys

import pytest
from PIL import Image

from hitbox_editor import authoring as a
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.model.progress import Cancelled
from hitbox_editor.runtime import Body, load
from tests.inputs import SAMPLES

BOX, TRIANGLE = (0, 0, 4, 3), [(0, 0), (4, 0), (0, 4)]


@pytest.fixture(scope="module")
def sheet():
    return a.import_art(str(SAMPLES / "fighter.png"), grid=(72, 64))


def area(document, name, index=0):
    return zone_area(document.frames[index], document.frames[index].zone(name)).area


def test_a_scripted_file_collides_in_a_game(sheet, tmp_path):
    doc = a.add_box(sheet, "torso", (-5, -5, 5, 5), kind="hurt", frames=["fighter_1", 2])
    doc = a.add_outline(doc, "torso", [(-1, -1), (1, -1), (1, 1), (-1, 1)], hole=True, frames=2)
    doc = a.add_circle(doc, "head", (0, 20), 3, frames="fighter_1")
    doc = a.add_point(doc, "gun", (7, 1), 90, properties={"rate": 2}, frames=1)
    assert a.add_circle(doc, "head", (0, 20), 3, frames=1) == doc
    assert [bool(frame.art_hash) for frame in doc.frames[:4]] == [False, True, True, False]
    assert (area(doc, "torso", 1), area(doc, "torso", 2)) == (100, 96)
    assert doc.frames[1].zone("torso").is_box and not sheet.frames[1].zones

    a.save_document(a.set_origin(doc, (26, 32)), str(tmp_path / "a.hitbox.json"))
    body = Body(load(tmp_path / "a.hitbox.json"), frame=1)
    assert body.raycast((-50, 0), (50, 0)).point == pytest.approx((5, 0))
    assert body.raycast((10, 50), (10, 0)).point == pytest.approx((10, 23))
    frame = a.open_document(str(tmp_path / "a.hitbox.json")).frames[1]
    gun = frame.point("gun")
    assert (frame.zone("torso").kind, gun.position, gun.angle, gun.properties) == (
        "hurt",
        (17, 1),
        90,
        {"rate": 2},
    )


def test_zones_are_changed_and_removed_where_they_are(sheet):
    doc = a.set_zone(a.add_box(sheet, "a", BOX, frames=[0, 1]), "a", properties={"x": 1, "y": 2})
    doc = a.set_zone(doc, "a", name="b", kind="hit", colour="#ff0000", properties={"x": None}, frames=0)
    zone = doc.frames[0].zone("b")
    assert (zone.kind, zone.colour, zone.properties) == ("hit", "#ff0000", {"y": 2})
    assert doc.frames[1].zone("a").properties == {"x": 1, "y": 2}
    assert not any(frame.is_annotated() for frame in a.remove(doc, ["a", "b"]).frames)
    with pytest.raises(a.HitboxError, match=r"fighter_1.*locked"):
        a.remove(a.set_zone(doc, "a", locked=True), "a")


def test_an_edit_leaves_a_mirror_twin_as_it_is():
    from hitbox_editor.edits.mirror import set_live_mirror

    ship = a.open_document(SAMPLES / "ship.hitbox.json")
    ship = ship.with_frame(0, set_live_mirror(ship.frames[0], True))
    assert ship.frames[0].zone("right_wing").twin == "left_wing"
    for doc in (a.remove(ship, "left_wing"), a.add_circle(ship, "left_wing", (-9, 0), 2)):
        assert area(doc, "right_wing") == area(ship, "right_wing")
        assert doc.frames[0].zone("right_wing").twin is None


def test_landmarks_come_in_any_order(sheet):
    doc = a.triangulate(sheet, "wing", [(0, 0), (4, 4), (4, 0), (0, 4)], frames=0)
    assert area(doc, "wing") == 16 and not doc.frames[0].loose_ids()


def test_fit_and_follow(sheet):
    doc = a.fit(sheet, "body", kind="hurt", shape="box", mode="cover", frames=0)
    doc = a.add_box(doc, "other", BOX, frames=0)
    followed = a.follow(doc, "fighter_0", frames=[1], zones="body")
    assert followed.frames[0] == doc.frames[0] and not followed.frames[2].zones
    assert [(zone.name, zone.kind) for zone in followed.frames[1].zones] == [("body", "hurt")]
    assert area(followed, "body", 1) == pytest.approx(area(doc, "body"), rel=0.2)


def test_a_colour_is_traced_on_the_frames_that_have_it(tmp_path):
    image = Image.new("RGBA", (48, 16))
    for left, width in ((0, 0), (16, 5), (32, 8)):
        image.paste("#204080", (left, 4, left + 6, 16))
        image.paste("#ffffff", (left + 6, 6, left + 6 + width, 8))
    image.save(tmp_path / "swing.png")
    doc = a.add_box(a.import_art(tmp_path / "swing.png", grid=(16, 16)), "slash", BOX, frames=0)
    doc = a.fit(doc, "slash", kind="hit", colour="#ffffff")
    assert not doc.frames[0].zones and [area(doc, "slash", i) for i in (1, 2)] == [10, 16]
    assert doc.frames[2].zone("slash").kind == "hit"
    with pytest.raises(a.HitboxError, match="colour"):
        a.fit(doc, colour="auto")


def test_the_grid_is_guessed(sheet):
    assert a.import_art(SAMPLES / "fighter.png", grid="auto").frames == sheet.frames
    assert len(a.import_art(SAMPLES / "ship.png", grid="auto").frames) == 1
    with pytest.warns(UserWarning, match="no whole"):
        a.import_art(SAMPLES / "fighter.png", grid=(100, 100))


def test_check_export_and_render(sheet, tmp_path):
    doc = a.add_box(sheet, "far", (900, 900, 910, 910), frames=1)
    assert [(problem.code, problem.frame) for problem in a.check(doc) if problem.severity != "note"] == [
        ("off-art", 1)
    ]
    assert tmp_path / "a.lua" in a.export_document(doc, "love", str(tmp_path / "a.lua")).files
    assert "far" in (tmp_path / "a.lua").read_text()
    assert a.render(doc, str(tmp_path / "a.gif"), animation="row_0", zoom=1) == []
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


def test_trace_reports_its_progress_and_can_be_cancelled(tmp_path):
    shutil.copy(SAMPLES / "ship.png", tmp_path)
    (tmp_path / "bad.png").write_bytes(b"no image")

    def cancel(done, total):
        assert (done, total) == (0, 1)
        raise Cancelled

    with pytest.raises(Cancelled):
        a.trace(f"{tmp_path}/*.png", tmp_path / "out", progress=cancel)
    assert not (tmp_path / "out").exists()
    report = a.trace(f"{tmp_path}/*.png", tmp_path / "out", shape="convex_hull")
    assert report.written == [tmp_path / "out" / "ship.hitbox.json"]
    assert [problem.severity for problem in report.problems] == ["error"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: a.add_box("a.hitbox.json", "a", BOX), "document must be"),
        (lambda d: a.add_box(d, " ", BOX), "name must be"),
        (lambda d: a.add_box(d, "a", (0, 0, 1)), "box must be"),
        (lambda d: a.add_box(d, "a", (0, 0, 0, 1)), "a width and a height"),
        (lambda d: a.add_box(d, "a", (0, 0, "1", 1)), "x1 of box"),
        (lambda d: a.add_box(d, "a", BOX, kind=3), "kind must be"),
        (lambda d: a.add_box(d, "a", BOX, frames=[-1]), "from 0 to"),
        (lambda d: a.add_box(d, "a", BOX, frames=True), "frame index"),
        (lambda d: a.add_box(d, "a", BOX, frames="idle"), "no frame 'idle'"),
        (lambda d: a.add_outline(d, "a", [0, 0, 4, 0, 0, 4]), r"\(x, y\)"),
        (lambda d: a.add_outline(d, "a", [(0, 0), (4, 4), (4, 0), (0, 4)]), "crosses itself"),
        (lambda d: a.add_outline(d, "a", TRIANGLE, hole=True), "cuts nothing"),
        (lambda d: a.add_circle(d, "a", (0, 0), 0), "radius must be"),
        (lambda d: a.add_point(d, "a", (0, float("nan"))), "y of position"),
        (lambda d: a.add_point(d, "a", (0, 0), properties={"a": {1}}), "JSON"),
        (lambda d: a.triangulate(d, "a", [(0, 0), (1, 1), (2, 2)]), "in a line"),
        (lambda d: a.set_origin(d, None), "origin must be"),
        (lambda d: a.set_zone(d, "a", kind="hit"), "no zone 'a'"),
        (lambda d: a.set_zone(d, "a", colour="red"), "colour must be"),
        (lambda d: a.remove(d, "a"), "no zone or point"),
        (lambda d: a.fit(d, vertex=8), "no fit option"),
        (lambda d: a.fit(d, vertices=8.5), "vertices must be"),
        (lambda d: a.fit(d, shape="star"), "shape must be"),
        (lambda d: a.follow(d, 0), "no zones or points"),
        (lambda d: a.check(d, "nowhere"), "nowhere"),
        (lambda d: a.import_art([]), "no files"),
        (lambda d: a.import_art("a.png", grid="32x32"), "grid must be"),
        (lambda d: a.import_art("a.png", grid=(0, 32)), "grid must be"),
        (lambda d: a.trace("a.png", "out", margin=1), "need grid"),
        (lambda d: a.open_document(None), "expected a path"),
        (lambda d: a.save_document("a.json", d), "expected a path"),
        (lambda d: a.export_document(d, "love", "a.lua", "y_down"), "options must be"),
        (lambda d: a.render(d, "a.jpg"), "a .png or a .gif"),
    ],
)
def test_a_bad_argument_is_named(sheet, call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(a.HitboxError, match=message):
        call(sheet)


def test_importing_is_light():
    script = "import sys, hitbox_editor.cli.group, hitbox_editor.authoring; print(*sys.modules)"
    assert not {"numpy", "PySide6"} & set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )

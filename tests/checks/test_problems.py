"""Each problem is found, its fix removes it, and sound work raises no alarm."""

from dataclasses import replace

import pytest
import shapely
from PIL import Image

from hitbox_editor.checks import check_document
from hitbox_editor.checks import document as checking
from hitbox_editor.checks.fixes import apply_fix
from hitbox_editor.geometry.mesh import with_triangles, zone_area
from hitbox_editor.model import Animation, Point, Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.decode import from_data
from hitbox_editor.storage.encode import to_data
from tests.checks.hulls import document_of, frame_with, painted

BODY = ("body", (-10, -10, 10, 10))


def codes(*frames, **fields):
    return [problem.code for problem in check_document(document_of(*frames, **fields))]


def fixed(document, code):
    (problem,) = check_document(document)
    assert problem.code == code
    after = apply_fix(document, problem)
    assert check_document(after) == []
    assert apply_fix(after, problem) is after
    return problem, after


def test_a_sliver_that_sticks_out_is_removed():
    spike = [(-10, -10), (10, -10), (10, 0), (22, 0.05), (10, 0.1), (10, 10), (-10, 10)]
    problem, after = fixed(document_of(frame_with(("body", spike))), "sliver")
    assert (problem.zone, problem.frame, problem.position[0] > 10) == ("body", 0, True)
    assert zone_area(after.frames[0], after.frames[0].zones[0]).area == pytest.approx(400)
    assert not after.frames[0].loose_ids()


def test_a_zone_that_is_only_a_sliver_goes():
    _, after = fixed(document_of(frame_with(("thin", [(0, 0), (20, 0), (10, 0.01)]))), "sliver")
    assert not after.frames[0].is_annotated()


def test_thin_triangles_in_a_broad_zone_and_one_pixel_antennas_are_sound():
    broad = with_triangles(
        frame_with(), Zone("a"), [((0, 0), (10, -0.05), (20, 0)), ((0, 0), (20, 0), (10, 9))]
    )
    assert codes(broad) == []
    assert codes(frame_with(("antenna", (0, -20, 1, 20)))) == []
    assert codes(frame_with(("needle", [(0, -20), (1, -20), (0, 20)]))) == []
    assert codes(frame_with(("disc", shapely.Point(0, 0).buffer(20, quad_segs=64)))) == []


def test_overlapping_triangles_are_triangulated_again():
    frame = with_triangles(frame_with(), Zone("a"), [((0, 0), (8, 0), (0, 8)), ((1, 1), (9, 1), (1, 9))])
    problem, after = fixed(document_of(frame), "overlap")
    assert problem.severity == "error"
    assert shapely.Polygon([(1, 1), (7, 1), (1, 7)]).contains(shapely.Point(problem.position))
    assert zone_area(after.frames[0], after.frames[0].zones[0]).area == pytest.approx(46)


def test_fixing_one_gap_leaves_the_other():
    document = document_of(frame_with(BODY, ("l", (-20, -5, -11, 5)), ("r", (11, -5, 20, 5))))
    first, second = check_document(document)
    assert check_document(apply_fix(document, first)) == [second]


def test_a_slit_that_the_artist_drew_is_no_gap(tmp_path):
    legs = frame_with(("left", (-6, -10, 0, 10)), ("right", (1, -10, 7, 10)))
    assert codes(painted(legs, tmp_path / "slit.png", (18, 14, 24, 34), (25, 14, 31, 34))) == []
    assert codes(painted(legs, tmp_path / "whole.png", (18, 14, 31, 34))) == ["gap"]
    assert codes(painted(legs, tmp_path / "blank.png")) == ["gap"]


@pytest.mark.parametrize(
    ("kind", "box", "expected"),
    [
        ("solid", (-24, -24, 24, 24), []),
        ("hurt", (-14, 10, -8, 20), []),
        ("hurt", (10, -20, 20, -10), ["off-art"]),
        ("solid", (200, 0, 210, 10), ["off-art"]),
        ("hit", (30, 0, 70, 10), []),
        ("push", (10, -20, 20, -10), []),
        ("sensor", (-500, -500, 500, 500), []),
        ("hit", (400, 0, 410, 10), ["off-art"]),
    ],
)
def test_only_a_zone_far_off_the_art_is_reported(tmp_path, kind, box, expected):
    assert codes(painted(frame_with((Zone("z", kind), box)), tmp_path / "a.png", (2, 2, 8, 12))) == expected


def test_a_fighter_raises_no_alarm(tmp_path):
    frame = frame_with(
        (Zone("torso", "hurt"), (-8, -10, 8, 10)),
        (Zone("head", "hurt", circles=((0, 14, 5),)), shapely.Polygon()),
        (Zone("push", "push"), (-7, -24, 7, 9)),
        (Zone("fist", "hit"), (9, 0, 40, 8)),
    )
    assert codes(painted(frame, tmp_path / "a.png", (16, 6, 32, 46))) == []


def test_a_missing_or_damaged_sheet_is_reported_once(tmp_path):
    frames = [frame_with(BODY, name=name, image=tmp_path / "sheet.png") for name in "abc"]
    assert codes(*frames) == ["missing-image"]
    (tmp_path / "sheet.png").write_bytes(b"not a picture")
    assert codes(*frames) == ["bad-image"]


@pytest.mark.parametrize("size", [(48, 48), (64, 48)])
def test_repainted_art_is_stale_until_accepted(tmp_path, size):
    frame = painted(frame_with(BODY), tmp_path / "a.png", (14, 14, 34, 34))
    assert codes(frame) == []
    longer = Image.new("RGBA", size)
    longer.paste((200, 80, 40, 255), (14, 14, size[0] - 2, 34))
    longer.save(tmp_path / "a.png")
    _, after = fixed(document_of(frame), "stale")
    assert (after.frames[0].vertices, after.frames[0].origin) == (frame.vertices, frame.origin)


def test_a_frame_to_review_is_accepted(tmp_path):
    frame = painted(frame_with(BODY), tmp_path / "a.png", (14, 14, 34, 34))
    _, after = fixed(document_of(replace(frame, review=True, editor={"other": 1})), "review")
    assert after.frames[0].editor == {"other": 1} and not after.frames[0].review


@pytest.mark.parametrize(
    ("review", "named"),
    [
        (["gun", "body", "deleted"], "'body', 'gun'"),
        (True, "the hull"),
        ([7, {}], "the hull"),
        ("body", "the hull"),
    ],
)
def test_a_review_names_what_is_unsure(tmp_path, review, named):
    frame = painted(frame_with(BODY), tmp_path / "a.png", (14, 14, 34, 34))
    frame = replace(frame, zones=(replace(frame.zones[0], name="body"),), points=(Point("gun", (0, 0)),))
    data = to_data(document_of(frame), tmp_path)
    data["frames"][0]["editor"] = {"review": review}
    problem, _ = fixed(from_data(data, tmp_path), "review")
    assert problem.message.startswith(f"{named} may not have followed")


def test_dropping_a_frame_whose_art_has_gone_renumbers_the_animations():
    a, b, c = (frame_with(BODY, name=name) for name in "abc")
    gone = replace(b, gone=True)
    animations = (Animation("all", (0, 1, 2), (10, 20, 30)), Animation("only", (1,), (10,)))
    _, after = fixed(document_of(a, gone, c, animations=animations), "art-gone")
    assert (after.frames, after.animations) == ((a, c), (Animation("all", (0, 1), (10, 30)),))
    assert [problem.fix for problem in check_document(document_of(gone))] == [None]


def test_a_missing_muzzle_is_copied_from_the_nearest_frame():
    frames = [frame_with(BODY, name=name) for name in "abcde"]
    frames[0] = frames[0].with_point(Point("gun", (1, 0))).with_point(Point("spark", (0, 0), kind="anchor"))
    frames[3] = frames[3].with_point(Point("gun", (4, 0)))
    document = document_of(*frames, animations=(Animation("walk", (0, 1, 2, 3), (1, 1, 1, 1)),))
    problem, after = fixed(document, "missing-point")
    assert (problem.frame, problem.point) == (1, "gun")
    assert [frame.point("gun").position[0] for frame in after.frames[:4]] == [1, 1, 4, 4]
    assert after.frames[4] is frames[4]


def test_after_an_edit_only_that_frame_is_checked_again(monkeypatch):
    looked_at = []
    check_zones = checking.check_zones
    monkeypatch.setattr(
        checking, "check_zones", lambda frame: looked_at.append(frame.name) or check_zones(frame)
    )
    leaky = frame_with(BODY, ("wing", (11, -5, 20, 5)), name="leaky")
    document = document_of(frame_with(BODY, name="a"), leaky)
    assert [problem.frame for problem in check_document(document)] == [1]
    edited = document_of(leaky, frame_with(BODY, name="new"))
    assert [problem.frame for problem in check_document(edited)] == [0]
    assert looked_at == ["a", "leaky", "new"]


def test_an_unknown_target_is_refused():
    with pytest.raises(HitboxError, match="no export format 'flash'"):
        check_document(document_of(frame_with(BODY)), "flash")

"""Pieces that an engine would abort on are repaired within the tolerance, or refused by name."""

import json
import math
import random
from itertools import combinations

import pytest
import shapely
from shapely import affinity

from hitbox_editor.checks import check_document
from hitbox_editor.exporters import export_document, plan_export
from hitbox_editor.geometry.mesh import with_triangles, zone_area
from hitbox_editor.model import Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.engines import EngineFailed, run
from tests.exporters.proof import POSES, compare, make_cases
from tests.inputs import SAMPLES

FAMILY = ["box2d", "love", "libgdx"]
SLIVER = [(0, 0), (20, 0), (10, 0.01)]


def rough_document(seed, count=25):
    """Jagged outlines, slivers, specks and nearly straight corners."""
    rng = random.Random(seed)
    frames = []
    for index in range(count):
        turns = sorted(rng.uniform(0, math.tau) for _ in range(rng.randrange(5, 30)))
        radii = [rng.uniform(rng.choice([2, 19.9]), 20) for _ in turns]
        jagged = shapely.Polygon(
            [(r * math.cos(t), r * math.sin(t)) for r, t in zip(radii, turns, strict=True)]
        )
        sliver = shapely.Polygon(
            [(0, 0), (rng.uniform(1, 20), 0), (rng.uniform(-3, 9), 10 ** rng.uniform(-2, 0))]
        )
        speck = shapely.Point(rng.uniform(-22, 22), 22).buffer(
            10 ** rng.uniform(-2, 0), quad_segs=rng.randint(1, 3)
        )
        areas = {"jagged": jagged, "sliver": affinity.rotate(sliver, rng.uniform(0, 360)), "speck": speck}
        frames.append(frame_with(*areas.items(), name=f"f{index}"))
    return document_of(*frames)


def exported(document, tmp_path, **options):
    path = tmp_path / "a.json"
    plan = plan_export(document, "box2d", path, options)
    return json.loads(plan.files[path]), plan.warnings


def assert_fit_for_box2d(ring):
    assert 3 <= len(ring) <= 8
    assert min(math.dist(a, b) for a, b in combinations(ring, 2)) > 0.02
    for place, (x, y) in enumerate(ring):
        (ax, ay), (bx, by) = ring[place - 1], ring[(place + 1) % len(ring)]
        assert ((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / math.hypot(bx - ax, by - ay) > 0.01


@pytest.mark.parametrize(("metre", "tolerance"), [(1, 0.05), (32, 1), (100, 3)])
def test_repaired_pieces_are_within_the_limits_and_the_reported_distance(tmp_path, metre, tolerance):
    document = rough_document(metre)
    options = {"pixels_per_metre": metre, "tolerance": tolerance}
    data, _ = exported(document, tmp_path, **options)
    problems = check_document(document, "box2d", options)
    said = {(p.frame, p.zone): float(p.message.split()[-2]) for p in problems if p.code == "mended"}
    assert max(said.values(), default=0) <= tolerance
    for index, (frame, written) in enumerate(zip(document.frames, data["frames"], strict=True)):
        for zone, pieces in zip(frame.zones, written["zones"], strict=True):
            for ring in pieces["polygons"]:
                assert_fit_for_box2d(ring)
            made = affinity.scale(
                shapely.union_all([shapely.Polygon(ring) for ring in pieces["polygons"]]),
                metre,
                metre,
                1,
                (0, 0),
            )
            area, reach = zone_area(frame, zone), said.get((index, zone.name), 0.02) * 1.01 + 0.001
            assert area.buffer(reach).covers(made)
            assert made.buffer(reach).covers(area)


@pytest.mark.parametrize("engine", ["box2d", "planck", "love"])
def test_the_engines_take_every_repaired_piece_as_it_is(tmp_path, engine):
    document = rough_document(7)
    cases = make_cases(document, POSES[1:2], step=4, clearance=1.05)
    answers = getattr(drivers, engine)(document, tmp_path, cases)
    compare(document, cases, answers)
    if engine == "box2d":
        frames = json.loads((tmp_path / "hitbox.json").read_bytes())["frames"]
        corners = [sum(len(ring) for zone in frame["zones"] for ring in zone["polygons"]) for frame in frames]
        assert [answer["corners"] for answer in answers] == corners


@pytest.mark.parametrize(
    "ring", [[[0, 0], [0.001, 0], [0, 0.001]], [[300, 300], [300.03, 300], [300.03, 300.03], [300, 300.03]]]
)
def test_this_box2d_does_abort_on_a_speck_and_on_a_small_far_piece(tmp_path, ring):
    document = document_of(frame_with(("a", (0, 0, 8, 8))))
    drivers.box2d(document, tmp_path, make_cases(document))
    data = json.loads((tmp_path / "hitbox.json").read_bytes())
    data["frames"][0]["zones"][0]["polygons"] = [ring]
    (tmp_path / "hitbox.json").write_text(json.dumps(data))
    with pytest.raises(EngineFailed, match="Assertion"):
        run(tmp_path, drivers.box2d_program(tmp_path))


def test_a_sliver_is_repaired_and_named(tmp_path):
    frames = (frame_with(("blade", SLIVER), name=name) for name in "abc")
    data, (warning,) = exported(document_of(*frames), tmp_path)
    assert_fit_for_box2d(data["frames"][0]["zones"][0]["polygons"][0])
    assert "frame 'a': zone 'blade'" in warning
    assert "within 0.32 px (likewise on 2 more" in warning


def test_a_flat_corner_is_cut_through_rather_than_moved(tmp_path):
    frame = frame_with(("a", [(0, 0), (10, -0.2), (20, 0), (20, 10), (0, 10)]))
    data, warnings = exported(document_of(frame), tmp_path)
    areas = [shapely.Polygon(ring).area * 32**2 for ring in data["frames"][0]["zones"][0]["polygons"]]
    assert (warnings, len(areas), sum(areas)) == ((), 2, pytest.approx(202, abs=0.01))


@pytest.mark.parametrize("target", FAMILY)
def test_a_piece_that_cannot_be_repaired_is_refused_and_nothing_is_written(tmp_path, target):
    document, options = document_of(frame_with(("pin", (0, 0, 1, 1)))), {"pixels_per_metre": 2000}
    with pytest.raises(
        HitboxError, match=r"not written: frame 'ship': zone 'pin' .* more than the tolerance"
    ):
        export_document(document, target, tmp_path / "a", options)
    assert not list(tmp_path.iterdir())
    assert [(p.severity, p.code, p.zone) for p in check_document(document, target, options)] == [
        ("error", "unfit-piece", "pin")
    ]
    assert check_document(document) == []


@pytest.mark.parametrize("target", FAMILY)
@pytest.mark.parametrize("zone", [("dot", (900, 900, 902, 902)), (Zone("dot", circles=((900, 900, 1),)), [])])
def test_a_tiny_zone_far_from_the_origin_is_refused_by_name(tmp_path, target, zone):
    with pytest.raises(HitboxError, match="zone 'dot' is so small and so far from the origin"):
        plan_export(document_of(frame_with(zone)), target, tmp_path / "a")


@pytest.mark.parametrize("engine", ["box2d", "planck", "love"])
def test_a_far_speck_on_a_sound_body_is_named_and_loads(tmp_path, engine):
    zones = [("dot", (9000, 9000, 9001, 9001)), ("body", (-9, -9, 9, 9))]
    document = document_of(frame_with(*zones), frame_with(*zones[::-1], name="other"))
    assert "zone 'dot'" in exported(document, tmp_path, tolerance=20)[1][-1]
    cases = make_cases(document)
    compare(document, cases, getattr(drivers, engine)(document, tmp_path, cases, tolerance=20))


@pytest.mark.parametrize("engine", ["phaser", "godot3"])
def test_a_piece_with_almost_no_area_spoils_nothing(tmp_path, engine):
    frame = frame_with(("body", (-20, -9, -2, 9)))
    frame = with_triangles(
        frame, Zone("body2"), [((0, 0), (20, 0), (10, 0.000001)), ((0, 3), (9, 3), (0, 12))]
    )
    document = document_of(frame)
    cases = make_cases(document)
    arguments = (3,) if engine == "phaser" else ()
    compare(document, cases, getattr(drivers, engine)(*arguments, document, tmp_path, cases))


@pytest.mark.parametrize("target", FAMILY)
def test_the_samples_are_within_every_engines_limits(target):
    for path in sorted(SAMPLES.glob("*.hitbox.json")):
        assert check_document(open_document(path), target) == [], path.name

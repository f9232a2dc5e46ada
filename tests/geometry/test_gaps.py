import random
from dataclasses import replace
from itertools import combinations

import pytest
import shapely
from shapely import affinity

from hitbox_editor.geometry.gaps import close_gaps, find_gaps
from hitbox_editor.geometry.mesh import boundary_edges, zone_area
from hitbox_editor.geometry.triangulate import polygons_of
from hitbox_editor.model import Zone
from hitbox_editor.storage.hitbox_file import open_document
from tests.checks.hulls import frame_with
from tests.inputs import REFERENCE_SHIP, needs_shared


def areas(frame):
    return [zone_area(frame, zone) for zone in frame.zones]


def seam_length(frame, a, b):
    """The length of the edges that two zones share by vertex id."""
    theirs = {(q, p) for p, q in boundary_edges(b.triangles)}
    shared = theirs & set(boundary_edges(a.triangles))
    return sum(shapely.LineString([frame.vertices[p], frame.vertices[q]]).length for p, q in shared)


def assert_closed(before, after):
    assert find_gaps(after) == []
    for old, new in zip(areas(before), areas(after), strict=True):
        assert old.difference(new.buffer(0.003)).area < 1e-9
        assert new.difference(old.buffer(3)).area == 0
    for a, b in combinations(after.zones, 2):
        common = zone_area(after, a).intersection(zone_area(after, b))
        assert common.area < 1e-9
        assert seam_length(after, a, b) == pytest.approx(common.length)
    assert after.loose_ids() == before.loose_ids()


@needs_shared
def test_the_reference_ship_becomes_one_piece():
    ship = open_document(REFERENCE_SHIP).frames[0]
    assert {name for gap in find_gaps(ship) for name in gap.zones} == {zone.name for zone in ship.zones}
    closed = close_gaps(ship)
    assert_closed(ship, closed)
    (union,) = polygons_of(shapely.union_all(areas(closed)))
    assert not union.interiors
    assert len(closed.vertices) <= len(ship.vertices) + 8


def test_two_boxes_stay_boxes_and_share_their_seam():
    frame = frame_with((Zone("a", is_box=True), (0, 0, 10, 8)), (Zone("b", is_box=True), (11, 0, 15, 8)))
    (gap,) = find_gaps(frame)
    assert (gap.zones, gap.position, gap.area.area) == (("a", "b"), (10.5, 4), pytest.approx(8))
    closed = close_gaps(frame)
    assert [area.area for area in areas(closed)] == [88, 32]
    assert len(closed.vertices) == 6
    assert all(zone.is_box for zone in closed.zones)


@pytest.mark.parametrize(
    "other",
    [
        ("b", (10, 0, 20, 8)),
        ("b", (9, 2, 20, 6)),
        ("b", (12, 0, 20, 8)),
        ("b", (11, 8, 20, 16)),
        ("b", [(10, 0), (20, 0), (15, 8)]),
        ("b", [(11, 4), (20, 0), (20, 8)]),
        (Zone("b", "hit"), (11, 0, 20, 8)),
    ],
    ids=["touching", "overlapping", "wide", "corners", "notch", "tip", "other kind"],
)
def test_what_is_no_gap(other):
    frame = frame_with(("a", (0, 0, 10, 8)), other)
    assert find_gaps(frame) == []
    assert close_gaps(frame) is frame


def test_a_gap_under_a_third_zone_or_a_circle_lets_nothing_through():
    frame = frame_with(("a", (0, 0, 10, 8)), ("b", (11, 0, 20, 8)))
    assert find_gaps(frame.with_zone(Zone("c", circles=((10, 4, 6),)))) == []
    assert find_gaps(frame_with(("a", (0, 0, 10, 8)), ("b", (11, 0, 20, 8)), ("c", (5, -1, 15, 9)))) == []


def test_a_wedge_from_a_shared_corner_is_a_gap():
    frame = frame_with(("a", (0, 0, 10, 20)), ("b", [(10, 0), (20, 0), (20, 20), (10.6, 20)]))
    assert len(find_gaps(frame)) == 1
    assert_closed(frame, close_gaps(frame))


def test_a_locked_zone_stays_as_it_is():
    frame = frame_with((Zone("a", locked=True), (0, 0, 10, 8)), ("b", (11, 0, 15, 8)))
    closed = close_gaps(frame)
    assert closed.zones[0] == frame.zones[0]
    assert areas(closed)[1].area == 40
    both = frame.with_zone(replace(frame.zones[1], locked=True))
    assert close_gaps(both) is both


@pytest.mark.parametrize("seed", range(40))
def test_slanted_gaps_close_with_shared_seams(seed):
    rng = random.Random(seed)
    gap, angle, cut = rng.uniform(0.05, 1), rng.uniform(0, 360), rng.uniform(4, 14)
    boxes = [
        (0, 0, 10, 20),
        (10 + gap, rng.uniform(-3, 1), 22, cut),
        (10 + gap, cut + gap, 19, rng.uniform(18, 25)),
    ]
    rotated = [affinity.rotate(shapely.box(*box), angle, (0, 0)) for box in boxes]
    frame = frame_with(*zip("abc", rotated, strict=True))
    assert find_gaps(frame)
    closed = close_gaps(frame)
    assert_closed(frame, closed)
    (union,) = polygons_of(shapely.union_all(areas(closed)))
    assert not union.interiors


def clicked_twice(seed):
    rng = random.Random(seed)
    seam = [(rng.randint(16, 24), y) for y in (0, *sorted(rng.sample(range(4, 37, 3), 2)), 40)]
    again = [(x + rng.choice([0, 1, 1]), y + rng.choice([-1, 0, 0, 1])) for x, y in seam]
    return frame_with(("a", [(0, 0), *seam, (0, 40)]), ("b", [(40, 0), (40, 40), *again[::-1]]))


@pytest.mark.parametrize("seed", range(40))
def test_a_seam_clicked_twice_gains_no_vertex_and_loses_no_area(seed):
    frame = clicked_twice(seed)
    closed = close_gaps(frame)
    assert find_gaps(closed) == []
    assert shapely.union_all(areas(closed)).buffer(0.003).covers(shapely.union_all(areas(frame)))
    for old, new, other in zip(areas(frame), areas(closed), areas(frame)[::-1], strict=True):
        assert new.union(other).buffer(0.003).covers(old) and old.buffer(1.5).covers(new)
    assert len(closed.vertices) <= len(frame.vertices)


def test_seams_clicked_twice_stay_on_whole_pixels():
    closed = [close_gaps(clicked_twice(seed)).vertices.values() for seed in range(40)]
    assert sum(any(x % 1 or y % 1 for x, y in vertices) for vertices in closed) <= 1


def test_a_seam_that_crosses_its_twin_becomes_one():
    seam, again = [(17, 0), (20, 10), (17, 31), (23, 40)], [(18, 0), (21, 11), (17, 30), (24, 40)]
    frame = frame_with(("a", [(0, 0), *seam, (0, 40)]), ("b", [(40, 0), (40, 40), *again[::-1]]))
    closed = close_gaps(frame)
    assert len(closed.vertices) == 8 and sum(area.area for area in areas(closed)) == 1600
    assert seam_length(closed, *closed.zones) == pytest.approx(shapely.LineString(seam).length)
    locked = frame.with_zone(replace(frame.zones[1], locked=True))
    assert areas(close_gaps(locked))[1] == areas(frame)[1]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([(4, 9), (3, 13), (12, 12), (11, 10)], [(1, 4), (0, 5), (6, 9)]),
        ([(2, 1), (7, 1), (4, 7)], [(10, 10), (9, 10), (2, 9), (12, 8)]),
    ],
)
def test_sharp_corners_whose_mitred_offset_crosses_itself_are_no_gap(a, b):
    frame = frame_with(("a", a), ("b", b))
    assert find_gaps(frame) == [] and close_gaps(frame) is frame

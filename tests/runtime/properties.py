"""One random case of each query, judged by shapely. The tests run a few hundred; the long run, many more."""

import math

import pytest
import shapely

from hitbox_editor.runtime import EPSILON

from .oracle import (
    UNSURE,
    bounding_radius,
    check_set,
    everything,
    gap,
    penetration_depth,
    placed,
    random_body,
)


def check_hits(rng, pool=None):
    a, b = random_body(rng, 18, pool), random_body(rng, 18, pool)
    mine, theirs = placed(a), placed(b)
    hits = a.hits(b)
    names = [(hit.zone_a.name, hit.zone_b.name) for hit in hits]
    check_set(names, {(i, j): gap(mine[i], theirs[j]) for i in mine for j in theirs})
    assert a.overlaps(b) == b.overlaps(a) == bool(hits)
    return bool(hits)


def check_point(rng, pool=None):
    body = random_body(rng, 5, pool)
    x, y = (rng.choice((rng.randint(-12, 12), rng.uniform(-12, 12))) for _ in "xy")
    found = [zone.name for zone in body.zones_at(x, y)]
    check_set(found, {name: gap(parts, [(shapely.Point(x, y), 0)]) for name, parts in placed(body).items()})
    return bool(found)


def random_ray(rng, spread):
    start = rng.randint(-spread, spread), rng.randint(-spread, spread)
    end = rng.uniform(-spread, spread), rng.uniform(-spread, spread)
    return start, rng.choice((end, end, (start[0], end[1]), (end[0], start[1])))


def line(start, end):
    return [(shapely.LineString([start, end]), 0)]


def check_ray_hit(hit, start, end, solids):
    """Nothing lies before the hit, and its point and normal are on the surface."""
    if hit is None:
        assert not solids or gap(solids, line(start, end)) > 1e-10
        return
    dx, dy = end[0] - start[0], end[1] - start[1]
    assert hit.point == pytest.approx((start[0] + dx * hit.t, start[1] + dy * hit.t))
    assert gap(placed(hit.body)[hit.zone.name], [(shapely.Point(hit.point), 0)]) < UNSURE
    assert math.hypot(*hit.normal) == pytest.approx(1)
    assert hit.normal[0] * dx + hit.normal[1] * dy < 1e-6
    if (before := hit.t - 1e-3 / math.hypot(dx, dy)) > 0:
        assert gap(solids, line(start, (start[0] + dx * before, start[1] + dy * before))) > 0


def check_ray(rng, pool=None):
    body = random_body(rng, 5, pool)
    start, end = random_ray(rng, 35)
    hit = body.raycast(start, end)
    solids = everything(placed(body))
    check_ray_hit(hit, start, end, solids)
    if hit and hit.t > 0 and body.angle % 90:
        outside = shapely.Point(hit.point[0] + hit.normal[0] * 1e-5, hit.point[1] + hit.normal[1] * 1e-5)
        assert gap(solids, [(outside, 0)]) == pytest.approx(1e-5, rel=0.01)
    return hit is not None


def check_contact(rng, pool=None):
    a, b = random_body(rng, 10, pool), random_body(rng, 10, pool)
    contact = a.contact(b)
    assert (contact is not None) == a.overlaps(b)
    if contact is None:
        return False
    theirs = everything(placed(b))
    assert gap(theirs, [(shapely.Point(contact.point), 0)]) < UNSURE
    x, y = a.x, a.y
    a.x, a.y = x + contact.normal[0] * contact.depth, y + contact.normal[1] * contact.depth
    assert not a.overlaps(b)
    assert EPSILON < gap(everything(placed(a)), theirs) < UNSURE
    return True


def check_penetration_depth(rng, pool=None):
    a, b = random_body(rng, 14, pool), random_body(rng, 14, pool)
    if contact := a.contact(b):
        least, most = penetration_depth(everything(placed(a)), everything(placed(b)))
        assert least - UNSURE <= contact.depth <= most + UNSURE
    return contact is not None


def swept(parts, dx, dy):
    """All that the parts cover on a straight move."""
    covered = list(parts)
    for shape, radius in parts:
        for piece in shapely.get_parts(shape):
            for ring in shapely.get_rings(piece) if piece.area else [piece]:
                points = shapely.get_coordinates(ring).tolist()
                edges = zip(points, points[1:] + points[-1:], strict=True)
                corners = [[p, q, (p[0] + dx, p[1] + dy), (q[0] + dx, q[1] + dy)] for p, q in edges]
                covered += [(hull, radius) for hull in shapely.convex_hull(shapely.multipoints(corners))]
    return covered


def check_sweep_hit(hit, a, dx, dy, turn, b, other=(0, 0, 0)):
    """The zones touch at the hit's time, at its point."""
    mine = placed(a, dx * hit.t, dy * hit.t, turn * hit.t)[hit.zone_a.name]
    theirs = placed(b, *(value * hit.t for value in other))[hit.zone_b.name]
    assert gap(mine, theirs) < 1.5 * EPSILON
    assert math.hypot(*hit.normal) == pytest.approx(1)
    if hit.t > 0:
        spot = [(shapely.Point(hit.point), 0)]
        assert max(gap(mine, spot), gap(theirs, spot)) < 1e-3


def check_straight_sweep(rng, pool=None):
    a, b = random_body(rng, 50, pool), random_body(rng, 5, pool)
    speed = rng.choice((0.7, 2, 1000))
    dx, dy = (rng.randint(-20, 20) - a.x) * speed, (rng.randint(-20, 20) - a.y) * speed * (rng.random() < 0.8)
    hit = a.sweep(b, dx, dy)
    mine, theirs = everything(placed(a)), everything(placed(b))
    if gap(mine, theirs) < UNSURE:
        if any(p.area and q.area and p.intersection(q).area > 1e-3 for p, _ in mine for q, _ in theirs):
            assert hit.t == 0
        return False
    clear = 1 if hit is None else hit.t - 1e-3 / math.hypot(dx, dy)
    if clear > 0:
        assert gap(swept(mine, dx * clear, dy * clear), theirs) > 1e-10
    bisected = a.sweep(b, dx, dy, method="halve")
    assert (hit is None) == (bisected is None)
    if hit:
        check_sweep_hit(hit, a, dx, dy, 0, b)
        assert abs(bisected.t - hit.t) * math.hypot(dx, dy) < 5e-3
        assert hit.normal[0] * dx + hit.normal[1] * dy <= 1e-6 * math.hypot(dx, dy)
    return hit is not None


def check_rotating_sweep(rng, pool=None):
    a, b = random_body(rng, 50, pool), random_body(rng, 5, pool)
    if a.overlaps(b):
        return False
    dx, dy = (
        (rng.uniform(-30, 30) - a.x * 1.5, rng.uniform(-30, 30) - a.y * 1.5) if rng.random() < 0.8 else (0, 0)
    )
    turn = rng.uniform(-400, 400)
    other = rng.choice(((0, 0, 0), (rng.uniform(-20, 20), rng.uniform(-20, 20), rng.uniform(-200, 200))))
    hit = a.sweep(b, dx, dy, turn, other_dx=other[0], other_dy=other[1], other_turn=other[2])
    if hit:
        check_sweep_hit(hit, a, dx, dy, turn, b, other)
    # Nothing touches sooner. No point closes faster than `speed`, so each step is as long as is safe.
    speed = math.hypot(dx - other[0], dy - other[1]) + sum(
        abs(math.radians(spin)) * bounding_radius(body) for body, spin in ((a, turn), (b, other[2]))
    )
    t, end = 0.0, hit.t - 1e-3 / speed if hit else 1.0
    while t < end:
        theirs = placed(b, *(value * t for value in other))
        room = gap(everything(placed(a, dx * t, dy * t, turn * t)), everything(theirs))
        assert room > 0
        t += max(room, 0.02) / speed
    return hit is not None


def check_collisions(world):
    """A world's hits are those that shapely finds. Returns their number."""
    bodies = world.bodies
    zones = [placed(body) for body in bodies]
    boxes = []
    for each in zones:
        bounds = [(*shape.bounds, r + 1) for shape, r in everything(each)]
        corners = [c for x0, y0, x1, y1, r in bounds for c in ((x0 - r, y0 - r), (x1 + r, y1 + r))]
        boxes.append(shapely.MultiPoint(corners).envelope)
    gaps = {
        (bodies[i], bodies[j], name, other): gap(zones[i][name], zones[j][other])
        for i, j in sorted(shapely.STRtree(boxes).query(boxes).T.tolist())
        if i < j and bodies[i].layer & bodies[j].mask and bodies[j].layer & bodies[i].mask
        if not (bodies[i].static and bodies[j].static)
        for name in zones[i]
        for other in zones[j]
    }
    hits = world.collisions()
    found = [(hit.a, hit.b, hit.zone_a.name, hit.zone_b.name) for hit in hits]
    check_set(found, gaps)
    return len(hits)

"""Cases of the geometric queries, with the results that shapely gives. The runtime is never asked."""

import math
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import shapely
from shapely import affinity

from tests.runtime import oracle

CLEAR = 1e-3
"""Results that a change of this many units could alter are left out, unless the shapes touch exactly."""


class Unsure(Exception):
    """The case is too near a tie to have one right answer."""


def zones_of(hull, body):
    """{zone name: [(geometry, radius)]} about the origin, and each zone's kind, from the hull's data."""
    if "frames" not in hull:
        if "circle" in hull:
            part = shapely.Point(0, 0), hull["circle"]
        elif "box" in hull:
            w, h = hull["box"]
            part = shapely.box(-w / 2, -h / 2, w / 2, h / 2), 0
        elif "segment" in hull:
            part = shapely.MultiPoint(np.reshape(hull["segment"], (2, 2))).convex_hull, 0
        else:
            part = shapely.Polygon(hull["polygon"]), 0
        return {"hull": [part]}, {"hull": hull.get("kind", "solid")}
    frame, (fx, fy) = hull["frames"][body.get("frame", 0)], factors(hull, body)
    vertices, zones = np.reshape(frame["vertices"], (-1, 2)) * (fx, fy), {}
    for zone in frame["zones"]:
        triangles = [shapely.Polygon(vertices[triangle]) for triangle in zone["triangles"]]
        zones[zone["name"]] = [(shapely.union_all(triangles), 0)] if triangles else []
        zones[zone["name"]] += [(shapely.Point(x * fx, y * fy), r * fx) for x, y, r in zone["circles"]]
    return zones, {zone["name"]: zone["kind"] for zone in frame["zones"]}


def factors(hull, body):
    load, stored = body.get("load", {}), hull.get("scale", (1, 1))
    sx, sy = np.broadcast_to(load.get("scale", stored), 2) / stored
    return sx, sy if load.get("y_axis", hull.get("y_axis", "up")) == hull.get("y_axis", "up") else -sy


class Scene:
    """Bodies as a case states them. Each method returns one step with its expected result."""

    def __init__(self, hulls, bodies):
        self.hulls, self.bodies = hulls, [dict(body) for body in bodies]

    def pose(self, index):
        defaults = {"x": 0, "y": 0, "angle": 0, "scale": 1, "flip_x": False, "flip_y": False}
        return SimpleNamespace(**defaults | {"layer": 1, "mask": -1, "static": False} | self.bodies[index])

    def placed(self, index, kinds=None, move=(0, 0, 0)):
        body = self.pose(index)
        zones, kind_of = zones_of(self.hulls[body.hull], self.bodies[index])
        body.data = {name: parts for name, parts in zones.items() if kinds is None or kind_of[name] in kinds}
        return oracle.placed(body, *move)

    def _touching(self, parts, others):
        if 1e-10 < (gap := oracle.gap(parts, others)) < CLEAR:
            raise Unsure
        return gap <= 1e-10

    def _hits(self, a, b, kinds=None, other_kinds=None):
        mine, theirs = self.placed(a, kinds), self.placed(b, other_kinds)
        pairs = [(i, j) for i in mine for j in theirs if self._touching(mine[i], theirs[j])]
        return [{"a": a, "b": b, "zone_a": i, "zone_b": j} for i, j in pairs]

    def hits(self, a, b, **filters):
        found = self._hits(a, b, **filters)
        return [
            {"do": "hits", "a": a, "b": b, **filters, "expect": found},
            {"do": "overlaps", "a": a, "b": b, **filters, "expect": bool(found)},
        ]

    def _zones_in(self, index, area, radius=0):
        return [name for name, parts in self.placed(index).items() if self._touching(parts, [(area, radius)])]

    def zones_at(self, a, x, y):
        return {"do": "zones_at", "a": a, "at": [x, y], "expect": self._zones_in(a, shapely.Point(x, y))}

    def bounds(self, a):
        boxes = np.array([np.add(g.bounds, (-r, -r, r, r)) for g, r in oracle.everything(self.placed(a))])
        return {"do": "bounds", "a": a, "expect": [*boxes[:, :2].min(0), *boxes[:, 2:].max(0)]}

    def outlines(self, a):
        zones = {name: parts[0][0] for name, parts in self.placed(a).items() if parts[-1][0].area}
        measures = {
            name: {"area": area.area, "length": area.length, "centroid": list(area.centroid.coords[0])}
            for name, area in zones.items()
        }
        return {"do": "outlines", "a": a, "expect": measures, "tolerance": 1e-4}

    def point(self, a, name):
        body, hull = self.pose(a), self.hulls[self.bodies[a]["hull"]]
        (point,) = [
            each for each in hull["frames"][getattr(body, "frame", 0)]["points"] if each["name"] == name
        ]
        (x, y), angle = point["position"], math.radians(point["angle"])
        arrow = shapely.LineString([(x, y), (x + math.cos(angle), y + math.sin(angle))])
        body.data = {name: [(affinity.scale(arrow, *factors(hull, self.bodies[a]), origin=(0, 0)), 0)]}
        (x, y), (x1, y1) = oracle.placed(body)[name][0][0].coords
        if abs(angle := math.degrees(math.atan2(y1 - y, x1 - x))) > 179.9:
            raise Unsure
        return {"do": "point", "a": a, "name": name, "expect": [x, y, angle]}

    def _impact(self, mine_at, targets, speed, other_move=(0, 0, 0)):
        """The first impact by conservative advancement: no step is longer than the gap allows."""

        def nearest(t):
            found = [
                (p.distance(q) - r - s, b, zone_a, zone_b, p, q, s)
                for b in targets
                for zone_b, others in self.placed(b, move=[value * t for value in other_move]).items()
                for zone_a, parts in mine_at(t).items()
                for p, r in parts
                for q, s in others
            ]
            return sorted(found, key=lambda each: each[0])

        t, least, before = 0.0, math.inf, None
        for _ in range(400):
            gaps = nearest(t) or [(math.inf,)]
            least = min(least, gap := gaps[0][0])
            if gap < CLEAR and t == 0:
                raise Unsure
            if gap < 1e-9:
                break
            before = gaps[0] if gap > 1e-6 else before
            if (t := t + gap / speed) > 1:
                if least < CLEAR or (gaps[0][1:] and nearest(1)[0][0] < CLEAR):
                    raise Unsure
                return False
        else:
            raise Unsure
        if before is None or (len(gaps) > 1 and gaps[1][0] < CLEAR):
            raise Unsure
        _, b, zone_a, zone_b, p, q, radius = before
        start, end = np.array(shapely.shortest_line(q, p).coords)
        normal = (end - start) / np.hypot(*(end - start))
        point = list(start + normal * radius)
        return {"t": t, "body": b, "zone_a": zone_a, "zone_b": zone_b, "normal": list(normal), "point": point}

    def raycast(self, a, start, end):
        """With `a` as None, it is the world's."""
        move = np.subtract(end, start)
        targets = range(len(self.bodies)) if a is None else [a]
        hit = self._impact(lambda t: {"": [(shapely.Point(start + move * t), 0)]}, targets, np.hypot(*move))
        if hit:
            hit["zone"], _ = hit.pop("zone_b"), hit.pop("zone_a")
        call = {"do": "world_raycast"} if a is None else {"do": "raycast", "a": a}
        return call | {"from": start, "to": end, "expect": hit, "tolerance": 1e-3}

    def sweep(self, a, b, move, other_move=(0, 0, 0)):
        """With `b` as None, it is the world's."""
        speed = math.dist(move[:2], other_move[:2])
        for index, (_, _, turn) in ((a, move), (b, other_move)):
            if turn:
                body = self.pose(index)
                body.data = zones_of(self.hulls[body.hull], self.bodies[index])[0]
                speed += abs(math.radians(turn)) * oracle.bounding_radius(body)
        targets = [b] if b is not None else [i for i in range(len(self.bodies)) if self._may_meet(a, i)]
        hit = self._impact(lambda t: self.placed(a, move=[v * t for v in move]), targets, speed, other_move)
        call = {"do": "world_sweep"} if b is None else {"do": "sweep", "b": b, "other_by": list(other_move)}
        return call | {"a": a, "by": list(move), "expect": hit, "tolerance": 1e-3}

    def contact(self, a, b):
        step = {"do": "contact", "a": a, "b": b}
        if not self._hits(a, b):
            return step | {"expect": False}
        mine, theirs = oracle.everything(self.placed(a)), oracle.everything(self.placed(b))
        inner, outer = (area.boundary for area in oracle.minkowski_differences(mine, theirs))
        origin = shapely.Point(0, 0)
        least, most = inner.distance(origin), outer.distance(origin)
        expect = {"depth": (least + most) / 2}
        nearest = shapely.Point(shapely.shortest_line(inner, origin).coords[0])
        is_unique = inner.difference(nearest.buffer(least / 10)).distance(origin) > least * 1.002
        if least > 0.1 and most - least < 1e-6 and is_unique:
            expect["normal"] = [nearest.x / least, nearest.y / least]
        return step | {"expect": expect, "tolerance": round(most - least + 1e-4, 4)}

    def _may_meet(self, a, b):
        first, second = self.pose(a), self.pose(b)
        return a != b and bool(first.layer & second.mask and second.layer & first.mask)

    def _collisions(self):
        pairs = [(a, b) for a, b in combinations(range(len(self.bodies)), 2) if self._may_meet(a, b)]
        moving = [(a, b) for a, b in pairs if not (self.pose(a).static and self.pose(b).static)]
        return [hit for a, b in moving for hit in self._hits(a, b)]

    def collisions(self, before=()):
        """The steps `collisions` and `changes`, given the hits at the last call."""
        now = self._collisions()
        old, new = ({(hit["a"], hit["b"]): hit for hit in reversed(hits)} for hits in (before, now))
        began, ended = sorted(new.keys() - old.keys()), sorted(old.keys() - new.keys())
        changes = {"began": [new[pair] for pair in began], "ended": [old[pair] for pair in ended]}
        return [{"do": "collisions", "expect": now}, {"do": "changes", "expect": changes}]

    def world_hits(self, a):
        found = [hit for b in range(len(self.bodies)) if self._may_meet(a, b) for hit in self._hits(a, b)]
        return {"do": "world_hits", "a": a, "expect": found}

    def world_zones(self, x, y, size):
        areas = [
            ("world_zones_at", [x, y], shapely.Point(x, y), 0),
            ("zones_in_circle", [x, y, size], shapely.Point(x, y), size),
            ("zones_in_box", [x, y, x + size, y + size], shapely.box(x, y, x + size, y + size), 0),
        ]
        everyone = range(len(self.bodies))
        return [
            {
                "do": call,
                "at": at,
                "expect": [
                    {"body": i, "zone": name} for i in everyone for name in self._zones_in(i, area, r)
                ],
            }
            for call, at, area, r in areas
        ]

    def set(self, a, **values):
        self.bodies[a] |= values
        return {"do": "set", "a": a, "values": values}

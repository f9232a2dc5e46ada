"""What `World.changes` remembers from one call to the next: the pairs that were touching."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .body import Body, Hit
from .collision.zone import Zone
from .errors import HitboxError
from .results import Changes

Query = tuple[frozenset[str] | None, frozenset[str] | None, bool]
"""The arguments of `changes`: kinds, other_kinds and per_zone."""

Touching = dict[Query, dict[object, Hit]]
"""For each query, the first hit of each pair."""


def update(touching: Touching, query: Query, hits: Iterable[Hit]) -> Changes:
    """Record a query's hits, and return how its pairs differ from those recorded before."""
    kinds, other_kinds, _ = query
    before = touching.get(query, {})
    now: dict[object, Hit] = {}
    for hit in hits:
        now.setdefault(_pair(query, hit), hit)
        if kinds != other_kinds and _fits(hit.zone_b, kinds) and _fits(hit.zone_a, other_kinds):
            # A hit that fits both ways round begins one pair, but keeps the other from ending.
            reverse = Hit(hit.b, hit.a, hit.zone_b, hit.zone_a)
            if (pair := _pair(query, reverse)) in before:
                now.setdefault(pair, reverse)
    touching[query] = now
    began = [hit for pair, hit in now.items() if pair not in before]
    return Changes(began, [hit for pair, hit in before.items() if pair not in now])


def by_pair(query: Query, hits: Iterable[Hit]) -> dict[object, Hit]:
    """Saved hits, one for each pair, under the keys that `update` uses."""
    return {_pair(query, hit): hit for hit in hits}


def _fits(zone: Zone, kinds: frozenset[str] | None) -> bool:
    return kinds is None or zone.kind in kinds


def _pair(query: Query, hit: Hit) -> object:
    """The key of a hit's pair. It has a direction if the two sides' kinds differ."""
    kinds, other_kinds, per_zone = query
    ends = ((hit.a, hit.zone_a.name), (hit.b, hit.zone_b.name)) if per_zone else hit[:2]
    return frozenset(ends) if kinds == other_kinds else ends


def pack(touching: Touching, bodies: Sequence[Body]) -> bytes:
    """The pairs among `bodies` as JSON, with each side of a hit as the indices of a body, frame and zone."""
    order = {body: index for index, body in enumerate(bodies)}

    def side(body: Body, zone: Zone) -> list[int] | None:
        if body not in order:
            return None
        frames = body.hitbox.frames
        found = [i for i, frame in enumerate(frames) if zone in frame.zones]
        # After a change of hitbox, a zone of the same name stands in.
        found = found or [i for i, frame in enumerate(frames) if zone.name in frame._zones]
        return [order[body], found[0], frames[found[0]].zone(zone.name).index] if found else None

    rows = []
    for (*filters, per_zone), pairs in touching.items():
        hits = [[side(hit.a, hit.zone_a), side(hit.b, hit.zone_b)] for hit in pairs.values()]
        names = [sorted(kinds) if isinstance(kinds, frozenset) else None for kinds in filters]
        rows.append([*names, per_zone, [hit for hit in hits if None not in hit]])
    return json.dumps(rows, separators=(",", ":")).encode()


def unpack(data: bytes, bodies: Sequence[Body]) -> Touching:
    """The pairs that `pack` wrote. Raises HitboxError if they are damaged or for other bodies."""

    def hit(*sides: Any) -> Hit:
        (a, zone_a), (b, zone_b) = [
            (bodies[body], bodies[body].hitbox.frames[frame].zones[zone]) for body, frame, zone in sides
        ]
        return Hit(a, b, zone_a, zone_b)

    touching: Touching = {}
    try:
        for *filters, per_zone, rows in json.loads(data):
            kinds, other_kinds = [None if names is None else frozenset(names) for names in filters]
            query = (kinds, other_kinds, bool(per_zone))
            touching[query] = by_pair(query, [hit(*row) for row in rows])
    except (TypeError, ValueError, LookupError, RecursionError):
        raise HitboxError("the snapshot's touching pairs are damaged, or are of other hitboxes") from None
    return touching

"""Many bodies at once: all their hits in one call, and spatial queries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import hypot
from typing import TYPE_CHECKING, Any

from . import backends, snapshot, touching
from .body import Body, Hit, RayHit, SweepHit, checked_body
from .broad_phase.pairs import quadtree_pairs
from .broad_phase.plain import PlainEngine
from .collision.motion import Motion, SweepStats, distance
from .collision.overlap import zones_near
from .errors import HitboxError, brief
from .hitbox import Hitbox
from .movement import Blockers, Moved, Mover
from .numeric import AABB, EPSILON, ROUNDING, SKIN, Kinds, Vec, finite, kind_set, vector
from .placement import ALL_LAYERS, checked_hitbox, layer_bits
from .results import Changes, Found, Stages
from .rows import as_doubles
from .store import Store

if TYPE_CHECKING:
    from .compiled.engine import CompiledEngine

Ignore = Body | Iterable[Body] | None


class World:
    """A set of bodies. Change them through their own attributes, or all together with `set_poses`.

    `backend` is "python", "numba" (which may take seconds to start) or "auto": plain Python, until the world
    is large and numba has loaded in the background. `broad_phase` is "quadtree" or "auto", the fastest for
    the back end. Every choice gives the same results in the same order.

    Spatial queries take `kinds`, `mask` (the layers to look in) and `ignore` (a body or several).
    """

    def __init__(self, backend: str = "auto", broad_phase: str = "auto") -> None:
        if backend not in ("auto", "python", "numba"):
            raise HitboxError(f'backend must be "auto", "python" or "numba", not {brief(backend)}')
        if broad_phase not in ("auto", "quadtree"):
            raise HitboxError(f'broad_phase must be "auto" or "quadtree", not {brief(broad_phase)}')
        self._options = (backend, broad_phase)
        self._store = Store()
        self._quadtree = broad_phase == "quadtree"
        self._plain = PlainEngine(self._store, self._quadtree)
        self._engine: PlainEngine | CompiledEngine = self._plain
        if backend == "numba" and (make := backends.require_compiled()):
            self._engine = make(self._store, self._quadtree)
        self._may_compile = backend == "auto"
        self._last_hits: tuple[object, Sequence[Hit]] = (None, ())
        self._last_snapshot: tuple[object, bytes] = (None, b"")
        self._last_styles = (-1, (0, b""))
        self._touching: touching.Touching = {}

    @property
    def backend(self) -> str:
        """The back end in use now: "python" or "numba"."""
        return self._engine.name

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The bodies, in the order added."""
        return self._store.bodies()

    def __contains__(self, body: object) -> bool:
        return isinstance(body, Body) and body._store is self._store

    def add(self, body: Body) -> Body:
        """Add a body and return it. Raises HitboxError if it is in a world already."""
        self._store.add(checked_body(body))
        return body

    def remove(self, body: Body) -> None:
        """Remove a body; it keeps its pose. Raises HitboxError if it is not in this world."""
        self._store.remove(checked_body(body))

    def discard(self, body: Body) -> bool:
        """Remove a body if it is in this world, and return whether it was."""
        if present := checked_body(body) in self:
            self._store.remove(body)
        return present

    def clear(self) -> None:
        """Remove every body."""
        for body in self.bodies:
            self._store.remove(body)

    def replace_hitbox(self, old: Hitbox, new: Hitbox) -> None:
        """Give `new` to every body that has `old`. Each keeps its frame by name, or else by index."""
        checked_hitbox(old)
        self._store.check_axis(checked_hitbox(new).y_axis)
        for body in self.bodies:
            if body.hitbox is old:
                name = old.frames[body.frame].name
                body.hitbox = new
                body.frame = new._indices.get(name, body.frame)

    def set_poses(self, rows: Any) -> None:
        """Set one (x, y, angle) for each of `bodies`, from a list or an array; float64 is copied directly.

        Raises HitboxError, changing nothing, for a wrong count or a value that is not finite.
        """
        count = len(self._store.bodies())
        with as_doubles(rows, count, "pose", ("x", "y", "angle")) as poses:
            if not self._engine.all_finite(poses):
                for at, value in enumerate(poses):
                    finite(value, f"row {at // 3} of the poses")
            self._store.set_poses(poses)

    def collisions(self, *, kinds: Kinds = None, other_kinds: Kinds = None) -> Sequence[Hit]:
        """Every touching pair of zones, by the bodies' order and then the zones'. It stays valid.

        A hit's `a` is the body that was added first, unless only the other way round has `zone_a` among
        `kinds` and `zone_b` among `other_kinds`.
        """
        key = (self._store.version, kind_set(kinds), kind_set(other_kinds))
        if key != self._last_hits[0]:
            self._last_hits = (key, self._best_engine().collisions(key[1], key[2]))
        return self._last_hits[1]

    def changes(self, *, kinds: Kinds = None, other_kinds: Kinds = None, per_zone: bool = False) -> Changes:
        """The pairs that began and ended touching since the last call with the same arguments.

        Each pair of bodies is given by its first hit; with `per_zone`, each pair of zone names has its own.
        Where `kinds` and `other_kinds` differ, a touching b and b touching a are two pairs. A body that was
        removed ends its pairs.
        """
        query = (kind_set(kinds), kind_set(other_kinds), bool(per_zone))
        return touching.update(self._touching, query, self.collisions(kinds=query[0], other_kinds=query[1]))

    def hits(
        self, body: Body, *, kinds: Kinds = None, other_kinds: Kinds = None, ignore: Ignore = None
    ) -> list[Hit]:
        """The hits of one body, in this world or not, with the bodies that its layer and mask allow."""
        kinds, other_kinds = kind_set(kinds), kind_set(other_kinds)
        others = self._partners(body, checked_body(body)._loose_aabb(), 0.0, 0.0, ignore)
        return [hit for other in others for hit in body._hits(other, kinds, other_kinds, False)]

    def zones_at(
        self, x: float, y: float, *, kinds: Kinds = None, mask: int = ALL_LAYERS, ignore: Ignore = None
    ) -> list[Found]:
        """The zones that contain a point."""
        return self.zones_in_circle(x, y, 0.0, kinds=kinds, mask=mask, ignore=ignore)

    def zones_in_circle(
        self,
        x: float,
        y: float,
        radius: float,
        *,
        kinds: Kinds = None,
        mask: int = ALL_LAYERS,
        ignore: Ignore = None,
    ) -> list[Found]:
        """The zones that a circle touches."""
        x, y, radius, kinds = finite(x, "x"), finite(y, "y"), distance(radius, "radius"), kind_set(kinds)
        if radius < 0.0:
            raise HitboxError(f"radius cannot be negative, not {radius:g}")
        return [
            Found(body, zone)
            for body in self._near((x - radius, y - radius, x + radius, y + radius), 0.0, 0.0, mask, ignore)
            for zone in zones_near(body._only(kinds), *body._to_local(x, y), (radius + EPSILON) / body._scale)
        ]

    def zones_in_box(
        self,
        x0: float,
        y0: float,
        x1: float,
        y1: float,
        *,
        kinds: Kinds = None,
        mask: int = ALL_LAYERS,
        ignore: Ignore = None,
    ) -> list[Found]:
        """The zones that an axis-aligned box touches. Its corners may come in either order."""
        x0, x1 = sorted((finite(x0, "x0"), finite(x1, "x1")))
        y0, y1 = sorted((finite(y0, "y0"), finite(y1, "y1")))
        kinds = kind_set(kinds)
        bodies = self._near((x0, y0, x1, y1), 0.0, 0.0, mask, ignore)
        if not bodies:
            return []
        w, h = max(x1 - x0, ROUNDING), max(y1 - y0, ROUNDING)
        hitbox = Hitbox._box(distance(w, "the box"), distance(h, "the box"))
        box = Body(hitbox, x0 / 2 + x1 / 2, y0 / 2 + y1 / 2)
        return [Found(body, hit.zone_b) for body in bodies for hit in box._hits(body, None, kinds, False)]

    def raycast(
        self,
        start: Sequence[float],
        end: Sequence[float],
        *,
        kinds: Kinds = None,
        mask: int = ALL_LAYERS,
        ignore: Ignore = None,
    ) -> RayHit | None:
        """The first zone that the segment from `start` to `end` meets. Of tied bodies the earliest wins."""
        (x, y), (x1, y1), kinds = vector(start, "start"), vector(end, "end"), kind_set(kinds)
        dx, dy = distance(x1 - x, "the ray"), distance(y1 - y, "the ray")
        length = hypot(dx, dy) or 1.0
        ux, uy, tie = dx / length, dy / length, SKIN / length
        # Nearest first, by where along the ray each body's bounding circle could begin.
        candidates = sorted(
            ((body.x - x) * ux + (body.y - y) * uy - body._shape.radius * body._scale, order, body)
            for order, body in enumerate(self._near((x, y, x, y), dx, dy, mask, ignore))
        )
        best, best_order = None, 0
        for along, order, body in candidates:
            if best is not None and along > (best.t + 2 * tie) * length:
                break
            hit = body._cast(body._only(kinds), x, y, dx, dy)
            if hit and (not best or hit.t < best.t - tie or (hit.t <= best.t + tie and order < best_order)):
                best, best_order = hit, order
        return best

    def sweep(
        self,
        body: Body,
        dx: float,
        dy: float,
        turn: float = 0.0,
        *,
        kinds: Kinds = None,
        other_kinds: Kinds = None,
        ignore: Ignore = None,
        method: str = "auto",
        step: float | None = None,
        stats: SweepStats | None = None,
    ) -> SweepHit | None:
        """As `Body.sweep`, against every body that this one's layer and mask allow.

        The body need not be in the world. Sliding along a floor of tiles, it is not stopped by their seams.
        """
        motion, other_kinds = (
            Motion(checked_body(body), body._only(kinds), dx, dy, turn),
            kind_set(other_kinds),
        )
        x, y, radius = motion.x, motion.y, motion.radius + EPSILON
        box = (
            (x - radius, y - radius, x + radius, y + radius)
            if motion.rotation
            else body._loose_aabb(motion.shape)
        )
        others = self._partners(body, box, motion.dx, motion.dy, ignore)
        targets = [Motion(other, other._only(other_kinds)) for other in others]
        return body._sweep(motion, targets, method, step, stats)

    def sweep_many(
        self,
        bodies: Iterable[Body],
        moves: Any,
        *,
        kinds: Kinds = None,
        other_kinds: Kinds = None,
        ignore: Ignore = None,
    ) -> list[SweepHit | None]:
        """What `sweep` gives for each body and its (dx, dy) in `moves`, a list or an array. Nothing moves."""
        if not isinstance(bodies, Iterable):
            raise HitboxError(f"expected a list of bodies, not {brief(bodies)}")
        bodies, ignored = list(bodies), ignored_bodies(ignore)
        kinds, other_kinds = kind_set(kinds), kind_set(other_kinds)
        with as_doubles(moves, len(bodies), "move", ("dx", "dy")) as flat:
            hits, left = self._best_engine(len(bodies)).sweep_many(bodies, flat, kinds, other_kinds, ignored)
            for i in left:
                dx, dy = flat[2 * i], flat[2 * i + 1]
                hits[i] = self.sweep(bodies[i], dx, dy, kinds=kinds, other_kinds=other_kinds, ignore=ignored)
        return hits

    def move(
        self,
        body: Body,
        dx: float,
        dy: float,
        *,
        up: Vec | None = None,
        max_slope: float = 45.0,
        snap: float | None = None,
        kinds: Kinds = None,
        other_kinds: Kinds = None,
        ignore: Ignore = None,
        drop_through: bool = False,
        sideways: Kinds = "push",
    ) -> Moved:
        """Move a body by (dx, dy), sliding along what it meets. One that starts in a wall is freed first.

        With `up`, surfaces within `max_slope` degrees of level are floors, and a body on one is pulled down
        by up to `snap` to stay on it: by default, enough for the steepest floor. Zones of the `sideways`
        kinds on bodies that are not static then block only sideways. `drop_through` passes one-way zones.
        """
        shape, ignored = checked_body(body)._only(kinds), ignored_bodies(ignore)
        blockers = Blockers(
            lambda box, dx, dy: self._partners(body, box, dx, dy, ignored),
            kind_set(other_kinds),
            kind_set(sideways) or frozenset(),
            drop_through,
        )
        return Mover(body, shape, blockers, up, max_slope).move(dx, dy, snap)

    def snapshot(self, *, single: bool = False, changes: bool = False) -> bytes:
        """Every body's pose, frame, flips, scale and `enabled`. Until one changes, the bytes are cached.

        That is 24 bytes a body and restores exactly; `single` precision halves it, for sending. With
        `changes` it also holds the pairs that `changes` last saw, so that a replay gives the same changes.
        """
        store = self._store
        if self._last_snapshot[0] != (store.version, single):
            if self._last_styles[0] != store.style_version:
                self._last_styles = (store.style_version, snapshot.pack_styles(store.bodies()))
            packed = snapshot.pack(store, self._last_styles[1], single)
            self._last_snapshot = ((store.version, single), packed)
        packed = self._last_snapshot[1]
        return snapshot.with_touching(packed, store, self._touching) if changes else packed

    def restore(self, data: bytes) -> None:
        """Apply a snapshot of as many bodies. Raises HitboxError, changing nothing, if it does not fit."""
        if (pairs := snapshot.restore(self._store, data)) is not None:
            self._touching = pairs

    def stages(self) -> Stages:
        """For a debug view: how many pairs of bodies survive each stage. It runs in plain Python."""
        return self._plain.stages()

    def quadtree_cells(self) -> list[AABB]:
        """For a debug view: the cells (x0, y0, x1, y1) that the quadtree makes of the bodies as they are."""
        cells: list[AABB] = []
        quadtree_pairs(self._plain.boxes(), cells)
        return cells

    def _best_engine(self, sweeps: int = 0) -> PlainEngine | CompiledEngine:
        if not self._may_compile:
            return self._engine
        store, least = self._store, backends.COMPILE_FROM
        due = sweeps >= least or (len(store) >= least and not store.is_mostly_still)
        if due and (make := backends.compiled_if_ready()):
            self._engine, self._may_compile = make(self._store, self._quadtree), False
        return self._engine

    def _near(self, box: AABB, dx: float, dy: float, mask: int, ignore: Ignore) -> list[Body]:
        mask, ignored = layer_bits(mask, "mask"), ignored_bodies(ignore)
        near = self._best_engine().near(box, dx, dy, mask)
        return [body for body in near if body._layer & mask and body not in ignored]

    def _partners(self, body: Body, box: AABB, dx: float, dy: float, ignore: Ignore) -> list[Body]:
        self._store.check_axis(body._hitbox.y_axis)
        layer, mask, ignored = body._layer, body._mask, ignored_bodies(ignore)
        return [
            other
            for other in self._best_engine().near(box, dx, dy, mask)
            if other._layer & mask and other._mask & layer and other is not body and other not in ignored
        ]

    def __getstate__(self) -> tuple[Any, ...]:
        """What a deep copy or a pickle holds: no caches, and nothing of the back end."""
        own = vars(World("python")).keys() - {"_touching"}
        attributes = {name: value for name, value in vars(self).items() if name not in own}
        return self._options, self.bodies, attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        options, bodies, attributes = state
        World.__init__(self, *options)
        for body in bodies:
            self._store.add(body)
        vars(self).update(attributes)
        self._touching = {
            query: touching.by_pair(query, old.values()) for query, old in self._touching.items()
        }

    def __repr__(self) -> str:
        return f"<World of {len(self._store)} bodies, {self.backend}>"


class _Ignored(set[Body]):
    """Bodies that have been checked, so that a call that makes many queries checks them once."""


def ignored_bodies(ignore: Ignore) -> set[Body]:
    """An `ignore=` argument as a set."""
    if ignore is None:
        return _Ignored()
    if type(ignore) is _Ignored:
        return ignore
    return _Ignored(map(checked_body, ignore if isinstance(ignore, Iterable) else [ignore]))

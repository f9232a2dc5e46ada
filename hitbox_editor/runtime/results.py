"""What queries return. Points are in world units; normals have length 1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, overload

from .numeric import Vec

if TYPE_CHECKING:
    from .body import Body
    from .hitbox import Zone


class Hit(NamedTuple):
    """A zone of body `a` touches a zone of body `b`."""

    a: Body
    b: Body
    zone_a: Zone
    zone_b: Zone


class Found(NamedTuple):
    """A zone that a world's point, box or circle query met."""

    body: Body
    zone: Zone


class RayHit(NamedTuple):
    """Where a ray first meets a body: `t` runs from 0 at its start to 1 at its end."""

    t: float
    zone: Zone
    point: Vec
    normal: Vec
    body: Body


class Contact(NamedTuple):
    """Moving a by `normal` times `depth` leaves it just apart from b, closest to it at `point`."""

    normal: Vec
    depth: float
    point: Vec
    zone_a: Zone
    zone_b: Zone


class SweepHit(NamedTuple):
    """The first touch on a move, a share `t` of the way. `normal` points out of `body`, which was hit."""

    t: float
    zone_a: Zone
    zone_b: Zone
    point: Vec
    normal: Vec
    body: Body
    tests: int


class Probe(NamedTuple):
    """One test of a sweep: the circle holds the moving body from `t0` to `t1`; `clear` if nothing is met."""

    t0: float
    t1: float
    x: float
    y: float
    radius: float
    clear: bool


class SweepStats:
    """Pass one to a sweep as `stats=` to learn what it tried, hit or miss. Each sweep starts it afresh."""

    __slots__ = ("probes", "tests")

    def __init__(self) -> None:
        self.tests = 0
        self.probes: list[Probe] = []

    def __repr__(self) -> str:
        return f"<SweepStats: {self.tests} tests>"


class Stages(NamedTuple):
    """How many pairs of bodies there are, and how many are left after each stage of `collisions`."""

    pairs: int
    broad_phase: int
    body_bounds: int
    zone_bounds: int
    exact: int


class Changes(NamedTuple):
    """The pairs that began and ended touching."""

    began: list[Hit]
    ended: list[Hit]


class Hits(Sequence[Hit]):
    """A read-only sequence of hits that later changes to the world leave alone."""

    __slots__ = ("_hits",)

    def __init__(self, hits: list[Hit]) -> None:
        self._hits = hits

    def _all(self) -> list[Hit]:
        return self._hits

    def __len__(self) -> int:
        return len(self._hits)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return self._all()[index]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self._all())

    def __eq__(self, other: object) -> bool:
        return self._all() == list(other) if isinstance(other, Hits | list | tuple) else NotImplemented

    def __reduce__(self) -> tuple[type[Hits], tuple[list[Hit]]]:
        return Hits, (self._all(),)

    def __repr__(self) -> str:
        return repr(self._all())

"""What only a world's queries return. The results of a body's queries are declared with Body."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, overload

from .body import Body, Hit
from .collision.zone import Zone


class Found(NamedTuple):
    """A zone that a world's point, box or circle query found."""

    body: Body
    zone: Zone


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
    """A read-only sequence of hits that stays valid when the world changes."""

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

    def __reduce__(self) -> tuple[type["Hits"], tuple[list[Hit]]]:
        return Hits, (self._all(),)

    def __repr__(self) -> str:
        return repr(self._all())

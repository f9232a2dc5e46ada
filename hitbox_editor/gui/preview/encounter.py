"""The collisions between the preview's two bodies, and the timing of its animation. No Qt."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from hitbox_editor.model import Document, Vec
from hitbox_editor.model.names import printable
from hitbox_editor.runtime import Body

_DEFAULT_FRAME_MS = 100.0
"""For a frame that is in no animation."""


@dataclass(frozen=True)
class Beam:
    muzzle: str
    start: Vec
    end: Vec
    zone: str | None
    """The zone that the beam hit, if any."""


@dataclass(frozen=True)
class Encounter:
    pairs: tuple[tuple[str, str], ...] = ()
    """The names of touching zones: the first body's, then the second's."""
    beams: tuple[Beam, ...] = ()
    """From the first body's muzzles."""
    return_beams: tuple[Beam, ...] = ()

    def hit_zones(self, side: int) -> list[str]:
        """Returns the zones of the first (0) or the second (1) body that are touched or shot."""
        shot = (beam.zone for beam in (self.return_beams, self.beams)[side] if beam.zone is not None)
        return [*(pair[side] for pair in self.pairs), *shot]

    def summary(self) -> str:
        """Returns a line for each touching pair, and for each beam that hits."""
        lines = [f"{own}  ↔  {other}" for own, other in self.pairs]
        lines += [f"{b.muzzle} → its {b.zone}" for b in self.beams if b.zone is not None]
        lines += [f"its {b.muzzle} → {b.zone}" for b in self.return_beams if b.zone is not None]
        return "\n".join(map(printable, lines))


def encounter(a: Body, b: Body, kind: str | None, other_kind: str | None, beam_length: float) -> Encounter:
    """Collides two bodies and casts their muzzles' beams. A kind of None means all kinds."""
    kinds, other_kinds = (None if each is None else (each,) for each in (kind, other_kind))
    hits = a.hits(b, kinds=kinds, other_kinds=other_kinds)
    return Encounter(
        tuple((hit.zone_a.name, hit.zone_b.name) for hit in hits),
        tuple(_beams(a, b, other_kinds, beam_length)),
        tuple(_beams(b, a, kinds, beam_length)),
    )


def _beams(source: Body, target: Body, kinds: tuple[str] | None, length: float) -> Iterable[Beam]:
    for name, (x, y, angle) in source.points(kind="muzzle").items():
        end = (x + length * math.cos(math.radians(angle)), y + length * math.sin(math.radians(angle)))
        hit = target.raycast((x, y), end, kinds=kinds)
        yield Beam(name, (x, y), end, None) if hit is None else Beam(name, (x, y), hit.point, hit.zone.name)


class Playback:
    """Frames played in a loop, each for its duration."""

    def __init__(self, document: Document, animation: str | None) -> None:
        """Plays the named animation or, if there is none, all frames, each timed as in its first one."""
        chosen = next((each for each in document.animations if each.name == animation), None)
        self.frames: Sequence[int]
        if chosen is not None and chosen.frames:
            self.frames, durations = chosen.frames, chosen.durations_ms
        else:
            known: dict[int, float] = {}
            for each in reversed(document.animations):
                known.update(zip(each.frames, each.durations_ms, strict=True))
            self.frames = range(len(document.frames))
            durations = tuple(known.get(index, _DEFAULT_FRAME_MS) for index in self.frames)
        self._starts = [0.0, *accumulate(durations)]

    def start_of(self, frame: int) -> float:
        """Returns when the frame first shows, in milliseconds, or 0 if it never does."""
        return self._starts[self.frames.index(frame)] if frame in self.frames else 0.0

    def frame_at(self, ms: float) -> int:
        total = self._starts[-1]
        return self.frames[bisect_right(self._starts, ms % total) - 1 if total > 0 else 0]

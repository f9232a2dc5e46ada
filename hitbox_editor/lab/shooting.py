"""A round bullet against a static hull, tested only at ticks or swept between them. Units are pixels."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hitbox_editor.lab.rays import Ray, bounding_circle, even_rays
from hitbox_editor.model import Vec
from hitbox_editor.runtime import Body, Hitbox, Probe, SweepStats

TICKS, STEP, HALVE, AUTO = MODES = ("ticks", "step", "halve", "auto")
"""All but the first are methods of `Body.sweep`."""

SHOTS = 1000


@dataclass(frozen=True)
class Flight:
    ticks: tuple[Vec, ...]
    """Where the bullet is at each tick, from the last before the target to the first past it."""
    probes: tuple[Probe, ...]
    """Every test that was made, in order."""
    zone: str | None
    end: Vec
    """Where the bullet was stopped, or else its last tick."""


def fire_bullet(target: Body, radius: float, through: Vec, stride: float, mode: str, step: float) -> Flight:
    """Fires toward +x at `stride` pixels per tick, timed so that one tick falls on `through`."""
    left, _, right, _ = target.bounds()
    first = math.ceil((left - radius - through[0]) / stride) - 1
    last = math.floor((right + radius - through[0]) / stride) + 1
    ticks = tuple((through[0] + tick * stride, through[1]) for tick in range(first, last + 1))
    bullet, stats = Body(Hitbox.circle(radius)), SweepStats()
    probes: list[Probe] = []
    for x, y in ticks if mode == TICKS else ticks[:-1]:
        bullet.pose = (x, y, 0)
        if mode == TICKS:
            hits = target.hits(bullet)
            probes.append(Probe(0, 0, x, y, radius, not hits))
            if hits:
                return Flight(ticks, tuple(probes), hits[0].zone_a.name, (x, y))
        else:
            hit = bullet.sweep(target, stride, 0, method=mode, step=step, stats=stats)
            probes += stats.probes
            if hit is not None:
                return Flight(ticks, tuple(probes), hit.zone_b.name, (x + hit.t * stride, y))
    return Flight(ticks, tuple(probes), None, ticks[-1])


def tunnelling(
    hitbox: Hitbox, radius: float, strides: Sequence[float], check: Callable[[], None]
) -> list[float]:
    """Returns, for each stride, the fraction of true hits from all directions that every tick misses.

    `check` is called often, and stops the work by raising.
    """
    target, bullet = Body(hitbox), Body(Hitbox.circle(radius))
    shots = list(_true_hits(target, bullet, radius, check))

    def seen(ray: Ray, stride: float, phase: float) -> bool:
        check()
        (x, y), (x1, y1) = ray
        length = math.dist(*ray)
        for tick in range(math.floor(length / stride - phase) + 1):
            t = (tick + phase) * stride / length
            bullet.pose = (x + (x1 - x) * t, y + (y1 - y) * t, 0)
            if bullet.overlaps(target):
                return True
        return False

    # Steps of an irrational size spread the phases of the ticks evenly over the shots.
    phases = [(index + 0.5) * math.sqrt(2) % 1 for index in range(len(shots))]
    return [
        sum(not seen(ray, stride, phase) for ray, phase in zip(shots, phases, strict=True))
        / (len(shots) or 1)
        for stride in strides
    ]


def _true_hits(target: Body, bullet: Body, radius: float, check: Callable[[], None]) -> Iterator[Ray]:
    """Yields each shot that hits the target, as a ray that starts at its time of impact."""
    x, y, target_radius = bounding_circle(target)
    for (x0, y0), (x1, y1) in even_rays((x, y, target_radius + radius), SHOTS):
        check()
        bullet.pose = (x0, y0, 0)
        if (hit := bullet.sweep(target, x1 - x0, y1 - y0)) is not None:
            yield (x0 + (x1 - x0) * hit.t, y0 + (y1 - y0) * hit.t), (x1, y1)
